// How many nodes each cause keeps some pods off.
import {
  holdingRolloutOf,
  raiseResources,
  type NodeExclusion,
  type Resources,
} from '../../placement';
import { filterOf } from '../assign/destinations';
import type { RuledOutNodes } from '../reasons';
import { covers } from '../snapshot/nodeInfo';
import type { NodePool, NodeTable } from '../snapshot/NodeTable';
import type { Demand } from '../workload';

/** The nodes that one cause rules out. Most pods fit the least of them, or not even the most. */
interface NodeSizes {
  sizes: Resources[];
  least: Map<string, bigint>;
  most: Map<string, bigint>;
}

function exclusionsFrom(_: NodeTable, { excluded }: NodePool) {
  const groups = new Map<NodeExclusion, NodeSizes>();
  const rollouts = new Set<string>();
  for (const [{ node, forJobs }, cause] of excluded) {
    if (cause === 'held') rollouts.add(holdingRolloutOf(node) ?? '');
    const group: NodeSizes = groups.get(cause) ?? {
      sizes: [],
      least: new Map(forJobs),
      most: new Map(),
    };
    groups.set(cause, group);
    group.sizes.push(forJobs);
    raiseResources(group.most, forJobs);
    for (const [resource, amount] of group.least) {
      const there = forJobs.get(resource) ?? 0n;
      if (there < amount) group.least.set(resource, there);
    }
  }
  return { groups, heldBy: [...rollouts].sort() };
}

/** A node that could not hold one of these pods anyway is worth a mention only if no other is left. */
export function ruledOutNodes(
  nodes: NodeTable,
  { podSets }: Demand,
): RuledOutNodes | undefined {
  const homeless = podSets.find(set => !nodes.poolOf(set.filter).members.size);
  const pool = nodes.poolOf(homeless?.filter ?? filterOf(podSets));
  const { groups, heldBy } = nodes.ask(exclusionsFrom, pool);
  const holdsOne = (size: Resources) =>
    !!homeless || podSets.some(set => covers(size, set.requests));
  const counts: RuledOutNodes['counts'] = {};
  for (const [cause, { sizes, least, most }] of groups) {
    if (!holdsOne(most)) continue;
    const count = holdsOne(least)
      ? sizes.length
      : sizes.filter(holdsOne).length;
    if (count > 0) counts[cause] = count;
  }
  const causes = Object.keys(counts).sort();
  const rollouts = counts.held ? heldBy : [];
  return causes.length
    ? { counts, heldBy: rollouts, causes: `${causes} ${rollouts}` }
    : undefined;
}
