import { keyOf, type Node } from '../../kube';
import {
  addResources,
  keyOfAmounts,
  raiseResources,
  recovered,
  type Resources,
} from '../../placement';
import { slotsFor } from '../../scheduler';
import {
  allocatableOf,
  type AgentRequests,
  type NodeWithAgents,
} from '../nodeCapacity';
import type { Agent } from './readAgents';

interface Claim {
  agent: Agent;
  /** Of each version that could run on the node. */
  sizes: Resources[];
}

function sumUp(claims: Claim[]): AgentRequests {
  const byAgent = new Map<string, Map<string, bigint>>();
  const lasting = new Map<string, Resources>();
  const largestOf = (sizes: Resources[]) =>
    sizes.reduce<Map<string, bigint>>(
      (most, each) => raiseResources(most, each),
      new Map(),
    );
  for (const { agent, sizes } of claims) {
    // While a roll-out adopts a DaemonSet, both stand for the same pod.
    const key = keyOf(agent.object);
    const asked = addResources(
      new Map(),
      largestOf(sizes),
      agent.surges ? 2 : 1,
    );
    byAgent.set(key, raiseResources(asked, byAgent.get(key) ?? new Map()));
    lasting.set(key, sizes.at(-1) ?? new Map());
  }
  return {
    byAgent,
    lasting: [...lasting.values()].reduce<Map<string, bigint>>(
      (sum, each) => addResources(sum, each),
      new Map(),
    ),
  };
}

/** Returns the function that adds to a node what these agents ask of it. Alike nodes share the answer. */
export function withAgents(
  agents: readonly Agent[],
): (node: Node) => NodeWithAgents {
  const known = new Map<string, AgentRequests>();
  return node => {
    const claims = agents
      .map(agent => ({
        agent,
        sizes: agent.versions
          .map(version => version.requestsOn(recovered(node)))
          .filter(size => size !== undefined)
          .filter(size => slotsFor(allocatableOf(node), size) > 0),
      }))
      .filter(({ sizes }) => sizes.length > 0);
    if (claims.length === 0) return node;
    const key = claims
      .map(
        ({ agent, sizes }) =>
          agent.object.metadata.uid +
          sizes.map(each => keyOfAmounts(each)).join(';'),
      )
      .join(' ');
    if (!known.has(key)) known.set(key, sumUp(claims));
    return { ...node, agents: known.get(key) };
  };
}
