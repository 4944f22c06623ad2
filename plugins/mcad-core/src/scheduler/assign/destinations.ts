// Which clusters could take a workload now, and which is tried first.
import type { Resources } from '../../placement';
import { totalOf } from '../assignment';
import { isWithinLimits } from '../limits/limit';
import type { Freed } from '../snapshot/Freed';
import type { NodePool } from '../snapshot/NodeTable';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  Demand,
  Destination,
  EquivalenceClass,
  NodeFilter,
  PodSet,
} from '../workload';
import { fits, mightFit, type PackOptions } from './pack';

/** The pods that must find a node before their workload is admitted. */
export const podSetsToPlace = ({ settings }: Snapshot, { podSets }: Demand) =>
  settings.checksNodes ? podSets : [];

/** The nodes that any of these pods may use. */
export function filterOf(podSets: readonly PodSet[]): NodeFilter {
  const byKey = new Map(podSets.map(({ filter }) => [filter.key, filter]));
  const [only, second] = byKey.values();
  if (only && !second) return only;
  const anyOf = [...byKey.values()].flatMap(filter => filter.anyOf);
  return { key: [...byKey.keys()].join(), anyOf, except: only?.except };
}

function sumOver({ members }: NodePool, field: 'free' | 'allocatable') {
  const total = new Map<string, bigint>();
  for (const info of members) {
    for (const [resource, amount] of info[field]) {
      if (amount > 0n)
        total.set(resource, (total.get(resource) ?? 0n) + amount);
    }
  }
  return total as Resources;
}

export const freeInPool = (_: unknown, pool: NodePool) => sumOver(pool, 'free');
const sizeOfPool = (_: unknown, pool: NodePool) => sumOver(pool, 'allocatable');

function fitsNodes(snapshot: Snapshot, demand: Demand, cluster: string) {
  return fits(
    snapshot.cluster(cluster).nodes,
    podSetsToPlace(snapshot, demand),
  );
}

const hasQuotaFor = (snapshot: Snapshot, { charges }: Destination) =>
  isWithinLimits(snapshot, charges);

/** As things are, if nothing were reserved. */
export function fitsOn(
  snapshot: Snapshot,
  demand: Demand,
  destination: Destination,
) {
  return (
    snapshot.ask(fitsNodes, demand, destination.cluster) &&
    snapshot.ask(hasQuotaFor, destination)
  );
}

export const fitsNow = (
  snapshot: Snapshot,
  { demand, destinations }: EquivalenceClass,
) => destinations.some(each => fitsOn(snapshot, demand, each));

/** The used share of the scarcest thing that it asks for, on the nodes that it may use. */
function fullness(snapshot: Snapshot, { podSets }: Demand, cluster: string) {
  const { nodes } = snapshot.cluster(cluster);
  const pool = nodes.poolOf(filterOf(podSets));
  const [free, size] = [
    snapshot.ask(freeInPool, pool),
    nodes.ask(sizeOfPool, pool),
  ];
  const shares = [...totalOf(podSets)]
    .filter(([, amount]) => amount > 0n)
    .map(
      ([each]) => Number(free.get(each) ?? 0n) / Number(size.get(each) || 1n),
    );
  return 1 - Math.min(1, ...shares);
}

export function inPolicyOrder(
  snapshot: Snapshot,
  demand: Demand,
  destinations: readonly Destination[],
): readonly Destination[] {
  const { clusterPolicy } = snapshot.settings;
  if (clusterPolicy === 'ordered' || destinations.length < 2)
    return destinations;
  const sign = clusterPolicy === 'spread' ? 1 : -1;
  return destinations
    .map(each => ({
      each,
      score: sign * fullness(snapshot, demand, each.cluster),
    }))
    .sort((a, b) => a.score - b.score)
    .map(({ each }) => each);
}

/** False when it surely would not fit even without the freed work. It takes no packing. */
export function mightFitWithout(
  freed: Freed,
  demand: Demand,
  { cluster, charges }: Destination,
  options?: PackOptions,
): boolean {
  const { snapshot } = freed;
  return (
    isWithinLimits(freed, charges) &&
    mightFit(
      snapshot.cluster(cluster).nodes,
      podSetsToPlace(snapshot, demand),
      {
        ...options,
        extra: freed.byNode,
      },
    )
  );
}
