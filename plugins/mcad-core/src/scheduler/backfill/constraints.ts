// How a workload gets past the reservations without delaying them.
import { memoizeByObject } from '../../kube';
import { addResources, raiseResources, type Resources } from '../../placement';
import { podSetsToPlace } from '../assign/destinations';
import { needsNewNodes } from '../assign/newNodes';
import { fits } from '../assign/pack';
import { avoiding, mightFit, slotsOn } from '../assign/spots';
import type { BackfillConstraints } from '../assignment';
import type { Charge } from '../limits/limit';
import { covers, type NodeInfo } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  AdmittedWorkload,
  Demand,
  Destination,
  EquivalenceClass,
  PodSet,
} from '../workload';
import type { Reservation } from './reservation';

/** The most of a node that kube-scheduler could give to these pods. */
function mostOn(nodes: NodeTable, info: NodeInfo, podSets: readonly PodSet[]) {
  const most = new Map<string, bigint>();
  for (const set of podSets) {
    const { requests, count, filter } = set;
    if (!nodes.poolOf(filter).members.has(info)) continue;
    const pods = Math.min(count, slotsOn(info.forJobs, set));
    if (pods > 0) addResources(most, requests, pods);
  }
  return most;
}

/** Whether the reserved workload still has its quota if these charges never end. */
export function sparesQuota(
  { spareQuota }: Reservation,
  charges: readonly Charge[],
) {
  for (const { limit, amounts } of charges) {
    for (const [resource, spare] of spareQuota.get(limit.key) ?? [])
      if ((amounts.get(resource) ?? spare) > spare) return false;
  }
  return true;
}

function offNodes(
  demand: Demand,
  avoidNodes: readonly string[] = [],
): BackfillConstraints | undefined {
  if (avoidNodes.length > demand.mostNodesAvoided) return undefined;
  return avoidNodes.length > 0 ? { avoidNodes } : {};
}

/** The reserved nodes on which its pods could take more than there is to spare; undefined when it needs some of those. */
function nodesToAvoid(
  snapshot: Snapshot,
  demand: Demand,
  reservation: Reservation,
): string[] | undefined {
  const { nodes } = snapshot.cluster(reservation.destination.cluster);
  const podSets = podSetsToPlace(snapshot, demand);
  const allows = (info: NodeInfo, { requests }: PodSet) =>
    covers(reservation.spare.get(info) ?? requests, requests);
  if (!mightFit(nodes, podSets, { allows })) return undefined;
  const avoided = [...reservation.spare].filter(([info, spare]) => {
    const most = mostOn(nodes, info, demand.podSets);
    raiseResources(most, mostOn(nodes, info, demand.templates));
    // A later pod could come when what is spare has gone to another.
    return most.size > 0 && (demand.hasLaterPods || !covers(spare, most));
  });
  const names = avoided.map(([{ name }]) => name);
  return offNodes(demand, names) && fits(nodes, podSets, avoiding(names))
    ? names
    : undefined;
}

const byReservation = () => new Map<Reservation, string[] | undefined>();

/** The nodes to keep off so as never to delay a reservation; undefined where that is not enough. */
function wayPast(
  snapshot: Snapshot,
  { cluster, demand, charges }: Destination,
  reservation: Reservation,
  isNominated: boolean,
) {
  // A nominee left it enough when it was nominated. It may since have come to count on what the victims gave back.
  if (!isNominated && !sparesQuota(reservation, charges)) return undefined;
  if (reservation.destination.cluster !== cluster) return [];
  const known = snapshot.ask(byReservation, demand);
  if (!known.has(reservation))
    known.set(reservation, nodesToAvoid(snapshot, demand, reservation));
  return known.get(reservation);
}

function startAt(snapshot: Snapshot, { cluster, demand }: Destination) {
  const { now, settings } = snapshot;
  const waits = snapshot.ask(needsNewNodes, demand, cluster);
  return now + (waits ? (settings.nodeWait ?? 0) : 0);
}

/** For one that fits there now. Only the reservations `ahead` of it can hold it to a time. */
export function backfillConstraints(
  snapshot: Snapshot,
  { goneWithin, isNominated }: EquivalenceClass,
  destination: Destination,
  { ahead, others }: Record<'ahead' | 'others', readonly Reservation[]>,
): BackfillConstraints | undefined {
  const avoided: string[][] = [];
  let goneBy = Infinity;
  for (const [index, reservation] of snapshot.reservations.entries()) {
    const isAhead = index < ahead.length;
    if (!isAhead && !others.includes(reservation)) continue;
    const names = wayPast(snapshot, destination, reservation, isNominated);
    if (names?.length === 0) continue;
    const { goneAt } = reservation.ahead;
    if (isAhead && startAt(snapshot, destination) + goneWithin <= goneAt)
      goneBy = Math.min(goneBy, goneAt);
    else if (names) avoided.push(names);
    else return undefined;
  }
  const offAll = offEach(snapshot, destination, avoided);
  return offAll && goneBy < Infinity ? { ...offAll, goneBy } : offAll;
}

function offEach(
  snapshot: Snapshot,
  { cluster, demand }: Destination,
  avoided: string[][],
) {
  const { nodes } = snapshot.cluster(cluster);
  const off = offNodes(demand, avoided.flat().sort());
  const isOffAll =
    avoided.length < 2 ||
    (off &&
      fits(nodes, podSetsToPlace(snapshot, demand), avoiding(off.avoidNodes)));
  return isOffAll ? off : undefined;
}

/** In order, by cluster. Thousands of classes ask of the same few lists. */
const reservedNodes = memoizeByObject(
  (reservations: readonly Reservation[]) =>
    new Map(
      [...Map.groupBy(reservations, each => each.destination.cluster)].map(
        ([cluster, all]) => [cluster, all.flatMap(({ nodes }) => nodes).sort()],
      ),
    ),
);

/** For one that would evict others: off the reserved nodes altogether, whoever is there now. */
export const offReservedNodes = (
  ahead: readonly Reservation[],
  { cluster, demand }: Destination,
) => offNodes(demand, reservedNodes(ahead).get(cluster));

/** For one whose coming frees no quota: within that which they leave, too. */
export const offReservedCapacity = (
  ahead: readonly Reservation[],
  destination: Destination,
) =>
  ahead.every(each => sparesQuota(each, destination.charges))
    ? offReservedNodes(ahead, destination)
    : undefined;

/** Until a workload's pods have nodes, they may take any reserved node that they do not avoid. */
export function lessUnboundPods(
  snapshot: Snapshot,
  reservation: Reservation,
  workloads: readonly AdmittedWorkload[],
): Reservation {
  const { nodes } = snapshot.cluster(reservation.destination.cluster);
  const spare = new Map(
    [...reservation.spare].map(([n, s]) => [n, new Map(s)]),
  );
  for (const { cluster, unbound } of workloads) {
    if (!unbound || cluster !== reservation.destination.cluster) continue;
    const avoided = new Set(unbound.avoidNodes);
    for (const [info, left] of spare) {
      if (!avoided.has(info.name))
        addResources(left, mostOn(nodes, info, unbound.podSets), -1);
    }
  }
  return { ...reservation, spare };
}

/** The reservation beside a newcomer that may outlast it. */
export function besideNewcomer(
  snapshot: Snapshot,
  reservation: Reservation,
  newcomer: AdmittedWorkload,
): Reservation {
  const spareQuota = new Map(reservation.spareQuota);
  for (const { limit, amounts } of newcomer.charges) {
    const spare = spareQuota.get(limit.key) ?? [];
    const left = [...spare].map(
      ([r, n]) => [r, n - (amounts.get(r) ?? 0n)] as const,
    );
    if (left.length > 0) spareQuota.set(limit.key, new Map(left) as Resources);
  }
  return lessUnboundPods(snapshot, { ...reservation, spareQuota }, [newcomer]);
}
