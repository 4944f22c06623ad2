// Which clusters and flavors could take a workload now, and which is tried first.
import type { Resources } from '../../placement';
import { totalOf } from '../assignment';
import { isWithinLimits } from '../limits/limit';
import { borrowing } from '../limits/quotaTree';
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
import { needsNewNodes } from './newNodes';
import { fits } from './pack';
import { mightFit, type SpotOptions } from './spots';
import { compareCosts } from './strategies';

/** The pods that must find a node before their workload is admitted. */
export const podSetsToPlace = ({ settings }: Snapshot, { podSets }: Demand) =>
  settings.checksNodes ? podSets : [];

/** The nodes that any of these pods may use. */
export function filterOf(podSets: readonly PodSet[]): NodeFilter {
  if (podSets[0] && podSets.length === 1) return podSets[0].filter;
  const byKey = new Map(podSets.map(({ filter }) => [filter.key, filter]));
  const [only, second] = byKey.values();
  if (only && !second) return only;
  const anyOf = [...byKey.values()].flatMap(filter => filter.anyOf);
  const isOneScope = podSets.every(set => set.filter.scope === only?.scope);
  return {
    ...{ key: [...byKey.keys()].join(), anyOf, except: only?.except },
    scope: isOneScope ? only?.scope : undefined,
  };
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

function withNodes(snapshot: Snapshot, destinations: readonly Destination[]) {
  const hasNodes = ({ cluster, demand }: Destination) =>
    demand.podSets.every(
      ({ filter }) =>
        snapshot.cluster(cluster).whenEmpty.poolOf(filter).members.size > 0,
    );
  const found = destinations.filter(hasNodes);
  if (found.length === destinations.length) return destinations;
  return destinations.filter(
    each =>
      found.includes(each) ||
      !found.some(({ cluster }) => cluster === each.cluster),
  );
}

/** Without the flavors that its own rules keep it off, where it has another. */
const usable = (snapshot: Snapshot, destinations: readonly Destination[]) =>
  destinations.length > 1
    ? snapshot.ask(withNodes, destinations)
    : destinations;

/** Those that it can use, without the nodes that bookings keep it off. */
export const destinationsOf = (
  snapshot: Snapshot,
  workloads: EquivalenceClass,
) =>
  snapshot.calendar.narrow(usable(snapshot, workloads.destinations), workloads);

export const borrowingAt = (snapshot: Snapshot, { quota }: Destination) =>
  snapshot.ask(borrowing, quota);

/** The least that it could get by with. */
export function leastBorrowing(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
): number {
  if (workloads.quota.leaves.length === 0) return 0;
  let least = Infinity;
  for (const each of destinationsOf(snapshot, workloads))
    least = Math.min(least, borrowingAt(snapshot, each));
  return least < Infinity ? least : 0;
}

export function fitsNodes(snapshot: Snapshot, demand: Demand, cluster: string) {
  return fits(
    snapshot.cluster(cluster).nodes,
    podSetsToPlace(snapshot, demand),
  );
}

const NOWHERE: readonly Destination[] = [];

function fitting(snapshot: Snapshot, destinations: readonly Destination[]) {
  const fitsOn = ({ cluster, demand, charges }: Destination) =>
    snapshot.ask(fitsNodes, demand, cluster) &&
    snapshot.ask(isWithinLimits, charges);
  if (!destinations.some(fitsOn)) return NOWHERE;
  return bestFirst(snapshot, destinations.filter(fitsOn));
}

/** Where it fits as things are, if nothing were reserved: the best first. */
export const openDestinations = (
  snapshot: Snapshot,
  workloads: EquivalenceClass,
) => snapshot.ask(fitting, destinationsOf(snapshot, workloads));

export const fitsNow = (snapshot: Snapshot, workloads: EquivalenceClass) =>
  openDestinations(snapshot, workloads).length > 0;

/** The used share of the scarcest thing that it asks for, on the nodes that it may use. */
function fullness(snapshot: Snapshot, { cluster, demand }: Destination) {
  const { nodes } = snapshot.cluster(cluster);
  const pool = nodes.poolOf(filterOf(demand.podSets));
  const [free, size] = [
    snapshot.ask(freeInPool, pool),
    nodes.ask(sizeOfPool, pool),
  ];
  const shares = [...totalOf(demand.podSets)]
    .filter(([, amount]) => amount > 0n)
    .map(
      ([each]) => Number(free.get(each) ?? 0n) / Number(size.get(each) || 1n),
    );
  return 1 - Math.min(1, ...shares);
}

const SIGN_OF_FULLNESS = { ordered: 0, spread: 1, pack: -1 };

/** By the workload's own preference, then on nodes that exist, then where it borrows least, then where nodes are booked for it, then by the policy for clusters. */
export function bestFirst(
  snapshot: Snapshot,
  destinations: readonly Destination[],
): readonly Destination[] {
  if (destinations.length < 2) return destinations;
  const sign = SIGN_OF_FULLNESS[snapshot.settings.clusterPolicy];
  return destinations
    .map(each => ({
      each,
      cost: [
        each.rank ?? 0,
        Number(snapshot.ask(needsNewNodes, each.demand, each.cluster)),
        borrowingAt(snapshot, each),
        Number(!each.booked?.ownNodes.size),
        sign && sign * fullness(snapshot, each),
      ],
    }))
    .sort((a, b) => compareCosts(a.cost, b.cost))
    .map(({ each }) => each);
}

/** False when it surely would not fit even without the freed work. It takes no packing. */
export function mightFitWithout(
  freed: Freed,
  { cluster, demand, charges }: Destination,
  options?: SpotOptions,
): boolean {
  const { snapshot } = freed;
  return (
    freed.allows(charges) &&
    mightFit(
      snapshot.cluster(cluster).nodes,
      podSetsToPlace(snapshot, demand),
      { ...options, extra: freed.byNode },
    )
  );
}
