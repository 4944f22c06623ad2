// Room that a node keeps for its agents, whether their pods are there or not.
import { WRAPPER_UID_LABEL } from '../../appwrapper/api';
import { controllerOf, type Node, type Pod } from '../../kube';
import { addResources, type Resources } from '../../placement';
import { ROLLOUT_LABELS } from '../../rollout/api/names';

/** What the agents of one node ask for. */
export interface AgentRequests {
  /** By `namespace/name`. During an update, enough for either version. */
  byAgent: ReadonlyMap<string, Resources>;
  /** Their sum once no update is under way. */
  lasting: Resources;
}

/** A node as the planner is told of it. */
export interface NodeWithAgents extends Node {
  agents?: AgentRequests;
}

/** `namespace/name` of the DaemonSet or roll-out that a pod is of. */
export function agentOfPod(pod: Pod): string | undefined {
  const { namespace, labels } = pod.metadata;
  if (labels?.[WRAPPER_UID_LABEL] !== undefined) return undefined;
  const owner = controllerOf(pod);
  const name =
    labels?.[ROLLOUT_LABELS.daemonSet] ??
    (owner?.kind === 'DaemonSet' ? owner.name : undefined);
  return name && `${namespace}/${name}`;
}

/** One node's agents: what they ask for, and what their pods have taken of it. */
export class AgentRoom {
  requests?: AgentRequests;
  private readonly taken = new Map<string, Map<string, bigint>>();

  count(agent: string, requests: Resources, sign: 1 | -1): void {
    const sum = addResources(
      this.taken.get(agent) ?? new Map(),
      requests,
      sign,
    );
    if (sum.get('pods')) this.taken.set(agent, sum);
    else this.taken.delete(agent);
  }

  /** What they, or one of them, ask for beyond what their pods have. */
  unclaimed(only?: string): Resources {
    const total = new Map<string, bigint>();
    const byAgent = this.requests?.byAgent;
    for (const agent of only ? [only] : (byAgent?.keys() ?? [])) {
      for (const [resource, asked] of byAgent?.get(agent) ?? []) {
        const rest = asked - (this.taken.get(agent)?.get(resource) ?? 0n);
        if (rest > 0n) total.set(resource, (total.get(resource) ?? 0n) + rest);
      }
    }
    return total;
  }
}
