// How a workload gets past the reservation without delaying it.
import { addResources, raiseResources, type Resources } from '../../placement';
import { podSetsToPlace } from '../assign/destinations';
import { avoiding, fits, mightFit } from '../assign/pack';
import type { BackfillConstraints } from '../assignment';
import type { Charge } from '../limits/limit';
import { covers, slotsFor, type NodeInfo } from '../snapshot/nodeInfo';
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
  for (const { requests, count, filter } of podSets) {
    const pods = Math.min(count, slotsFor(info.forJobs, requests));
    if (pods > 0 && nodes.poolOf(filter).members.has(info))
      addResources(most, requests, pods);
  }
  return most;
}

/** Whether the reserved workload still has its quota if these charges never end. */
const sparesQuota = ({ spareQuota }: Reservation, charges: readonly Charge[]) =>
  charges.every(({ limit, amounts }) =>
    [...(spareQuota.get(limit.key) ?? [])].every(
      ([resource, spare]) =>
        !amounts.has(resource) || (amounts.get(resource) ?? 0n) <= spare,
    ),
  );

function offNodes(demand: Demand, names: readonly string[]) {
  if (names.length > demand.mostNodesAvoided) return undefined;
  return names.length > 0 ? { avoidNodes: names } : {};
}

/** Off the reserved nodes on which its pods could take more than there is to spare. */
function besideNodes(
  snapshot: Snapshot,
  demand: Demand,
  cluster: string,
): BackfillConstraints | undefined {
  const { reservation } = snapshot;
  if (reservation?.cluster !== cluster) return {};
  const { nodes } = snapshot.cluster(cluster);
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
  const names = avoided.map(([{ name }]) => name).sort();
  return fits(nodes, podSets, avoiding(names))
    ? offNodes(demand, names)
    : undefined;
}

/** For one that fits there now. Only one that `isBehind` the reservation is held to its time. */
export function backfillConstraints(
  snapshot: Snapshot,
  { demand, goneWithin }: EquivalenceClass,
  { cluster, charges }: Destination,
  isBehind: boolean,
): BackfillConstraints | undefined {
  const { reservation, now } = snapshot;
  if (!reservation) return {};
  const beside = snapshot.ask(besideNodes, demand, cluster);
  const forGood =
    beside && sparesQuota(reservation, charges) ? beside : undefined;
  const { goneAt } = reservation.ahead;
  const endsInTime = isBehind && now + goneWithin <= goneAt;
  return endsInTime && (!forGood || forGood.avoidNodes)
    ? { goneBy: goneAt }
    : forGood;
}

/** For one that would evict others: off the reserved nodes altogether, whoever is there now. */
export function offReservedNodes(
  { reservation }: Snapshot,
  { demand }: EquivalenceClass,
  { cluster, charges }: Destination,
): BackfillConstraints | undefined {
  if (!reservation) return {};
  const nodes = reservation.cluster === cluster ? reservation.nodes : [];
  return sparesQuota(reservation, charges)
    ? offNodes(demand, nodes)
    : undefined;
}

/** Until a workload's pods have nodes, they may take any reserved node that they do not avoid. */
export function lessUnboundPods(
  snapshot: Snapshot,
  reservation: Reservation,
  workloads: readonly AdmittedWorkload[],
): Reservation {
  const { nodes } = snapshot.cluster(reservation.cluster);
  const spare = new Map(
    [...reservation.spare].map(([n, s]) => [n, new Map(s)]),
  );
  for (const { cluster, unbound } of workloads) {
    if (!unbound || cluster !== reservation.cluster) continue;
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
