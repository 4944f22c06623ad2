// Which nodes a pod may not use, and why.
import type { PodSet } from '../appwrapper/model';
import { memoizeByObject, type Node } from '../kube';
import {
  HOLD_TAINT,
  holderOf,
  isNodeReady,
  outdatedMarks,
  raiseResources,
  toResourceList,
  whyNotStart,
  type Resources,
} from '../placement';
import {
  MEMBER_LABEL,
  roomForJobs,
  slotsFor,
  type Nodes,
  type NodeWithAgents,
} from './room';

const CAUSE_WORDS = {
  selector: 'not matching its node selector',
  affinity: 'not matching its node affinity',
  taint: 'with a taint that it does not tolerate',
  notReady: 'not ready',
  cordoned: 'cordoned',
  held: 'held for an update',
  outdated: 'still to get the update that it was requeued for',
};
type Cause = keyof typeof CAUSE_WORDS;

/** A node as it will be once it is ready, uncordoned, updated and released again, with only the room that jobs can have. */
export const recovered = memoizeByObject((node: NodeWithAgents): Node => {
  const taints = node.spec?.taints?.filter(
    ({ key }) => !key.startsWith('node.kubernetes.io/') && key !== HOLD_TAINT,
  );
  const allocatable = node.agents
    ? toResourceList(roomForJobs(node))
    : node.status?.allocatable;
  const labels = { ...node.metadata.labels };
  for (const [key] of outdatedMarks(labels)) delete labels[key];
  const conditions = [{ type: 'Ready', status: 'True' }];
  return {
    metadata: { ...node.metadata, labels, resourceVersion: '' },
    spec: { taints: taints ?? [] },
    status: { allocatable, conditions },
  };
});

/** Undefined when the pods may use the node. A lasting cause goes before a passing one. */
export function causeOfExclusion(set: PodSet, node: Node): Cause | undefined {
  const whyNot = (candidate: Node) => {
    const causes = set.rules.map(rules => whyNotStart(rules, candidate));
    return causes.includes(undefined) ? undefined : causes[0];
  };
  const lasting = whyNot(recovered(node));
  if (lasting) return lasting;
  if (!isNodeReady(node)) return 'notReady';
  if (node.spec?.unschedulable) return 'cordoned';
  if (holderOf(node) !== undefined) return 'held';
  const passing = whyNot(node);
  return passing === 'affinity' ? 'outdated' : passing;
}

export function describeRuledOut(ruledOut: Record<string, number>): string {
  return Object.entries(CAUSE_WORDS)
    .filter(([cause]) => ruledOut[cause])
    .map(([cause, words]) => `${ruledOut[cause]} ${words}`)
    .join(', ');
}

/** The nodes that one cause rules out. Most pods fit the least of them, or not even the most. */
class Excluded {
  readonly sizes: Resources[] = [];
  private readonly most = new Map<string, bigint>();
  private least?: Map<string, bigint>;

  add(size: Resources): void {
    this.sizes.push(size);
    raiseResources(this.most, size);
    this.least ??= new Map(size);
    for (const [resource, amount] of this.least) {
      const there = size.get(resource) ?? 0n;
      if (there < amount) this.least.set(resource, there);
    }
  }

  largeEnoughFor(podSets: readonly PodSet[]): number {
    const holdsOne = (size: Resources) =>
      podSets.some(set => slotsFor(size, set.requests) > 0);
    if (!holdsOne(this.most)) return 0;
    return holdsOne(this.least ?? this.most)
      ? this.sizes.length
      : this.sizes.filter(holdsOne).length;
  }
}

interface Known {
  version?: number;
  groups: Map<Cause, Excluded>;
  causes: WeakMap<Node, Cause | undefined>;
}

const knownOf = memoizeByObject((_pool: object): Known => ({
  groups: new Map(),
  causes: new WeakMap(),
}));

function excludedFrom(nodes: Nodes, podSets: readonly PodSet[]) {
  const pool = nodes.poolOf(podSets);
  const known = knownOf(pool);
  const [first] = podSets;
  if (!first || known.version === nodes.version) return known.groups;
  known.version = nodes.version;
  known.groups = new Map();
  const member = first.rules[0]?.nodeSelector?.[MEMBER_LABEL];
  for (const { node, forJobs } of pool.ruledOut) {
    if (node?.metadata.labels?.[MEMBER_LABEL] !== member) continue;
    const cause =
      node && (known.causes.get(node) ?? causeOfExclusion(first, node));
    if (!cause) continue;
    const group = known.groups.get(cause) ?? new Excluded();
    known.causes.set(node, cause);
    known.groups.set(cause, group);
    group.add(forJobs);
  }
  return known.groups;
}

/** How many nodes each cause rules out for all of these pods. */
export function countRuledOut(
  nodes: Nodes,
  podSets: readonly PodSet[],
  among: 'all' | 'largeEnough',
): Record<string, number> | undefined {
  const counts = [...excludedFrom(nodes, podSets)]
    .map(([cause, group]): [Cause, number] => [
      cause,
      among === 'all' ? group.sizes.length : group.largeEnoughFor(podSets),
    ])
    .filter(([, count]) => count > 0);
  return counts.length ? Object.fromEntries(counts) : undefined;
}
