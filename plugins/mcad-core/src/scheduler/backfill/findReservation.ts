// What could be reserved for a workload: the capacity that will be free soonest, on any of its clusters.
import { addResources, sumOf } from '../../placement';
import { bestFirst, mightFitWithout } from '../assign/destinations';
import { slotsOn } from '../assign/spots';
import { allQuotaLeft } from '../limits/limit';
import type { WhyUnreserved } from '../reasons';
import { Freed } from '../snapshot/Freed';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  Destination,
  EquivalenceClass,
  PendingWorkload,
} from '../workload';
import { awaitedWork, goneBy } from './awaitedWork';
import {
  contestedNodes,
  offContestedNodes,
  uncontestedDestinations,
} from './competition';
import { lessUnboundPods } from './constraints';
import type { Reservation, ReservationHistory } from './reservation';
import {
  findFutureCapacity,
  type CapacitySearch,
  type FutureCapacity,
} from './search';

/** With `staysPut`, it keeps the nodes that it had if it can. */
type Earlier = ReservationHistory & { staysPut?: boolean };

type Choice = FutureCapacity & { search: CapacitySearch };

const soonerFirst = (
  { ahead: a }: FutureCapacity,
  { ahead: b }: FutureCapacity,
) => a.certainty - b.certainty || a.lack - b.lack || a.goneAt - b.goneAt;

const allManagedWork = (snapshot: Snapshot) =>
  new Freed(
    snapshot,
    [...snapshot.admitted].filter(({ end }) => end),
  );

const outlasting = (snapshot: Snapshot, time = 0) =>
  [...snapshot.starting].filter(({ end }) => (end?.time ?? Infinity) > time);

function whyNot(snapshot: Snapshot, destinations: readonly Destination[]) {
  const hasNodes = ({ cluster, demand }: Destination) =>
    demand.podSets.every(set => {
      const { filter, count } = set;
      const { members } = snapshot.cluster(cluster).nodes.poolOf(filter);
      const slots = [...members].map(({ forJobs }) => slotsOn(forJobs, set));
      return slots.reduce((sum, each) => sum + each, 0) >= count;
    });
  return !snapshot.settings.checksNodes || destinations.some(hasNodes)
    ? 'UnmanagedWork'
    : 'NodesUnavailable';
}

function reservationOf(
  snapshot: Snapshot,
  workload: PendingWorkload,
  { packing, ahead, search: { destination, awaited } }: Choice,
  lapsedAt: number | undefined,
): Reservation {
  const { cluster, demand, charges } = destination;
  const table = snapshot.cluster(cluster).nodes;
  const pods = packing.flat();
  const taken = table.sumByNode(pods, -1);
  const [all = [], residents = []] = [
    awaited,
    awaitedWork(snapshot, lapsedAt, { cluster, nodes: taken.keys() }),
  ].map(([limited = []]) => goneBy(limited, ahead.goneAt));
  const freed = new Freed(snapshot, all, residents);
  const spare = new Map(
    [...taken].map(([info, less]) => [
      info,
      sumOf(info.free, freed.byNode.get(info), less),
    ]),
  );
  const spareQuota = new Map(
    charges
      .filter(({ limit }) => limit.hard)
      .map(charge => {
        const left = allQuotaLeft(freed, charge);
        return [charge.limit.key, addResources(left, charge.amounts, -1)];
      }),
  );
  const nodes = [...spare.keys()].map(({ name }) => name).sort();
  return lessUnboundPods(
    snapshot,
    {
      ...{ workload, destination, pods, nodes, ahead, spare, spareQuota },
      contested: contestedNodes(table, demand, packing),
    },
    outlasting(snapshot, ahead.goneAt),
  );
}

function findAmong(
  snapshot: Snapshot,
  destinations: readonly Destination[],
  ahead: readonly Reservation[],
  before: Earlier,
): Choice | undefined {
  const awaited = awaitedWork(snapshot, before.lapsedAt);
  let best: Choice | undefined;
  const tryAt = (destination: Destination, staysPut: boolean) => {
    const { cluster, demand } = destination;
    const isSame = cluster === before.cluster;
    if (staysPut && !isSame) return;
    const previous = new Set(isSame ? before.nodes : []);
    const { byName } = snapshot.cluster(cluster).nodes;
    const within = staysPut
      ? [...previous].flatMap(name => byName.get(name) ?? [])
      : undefined;
    const residents = within
      ? awaitedWork(snapshot, before.lapsedAt, { cluster, nodes: within })
      : awaited;
    const options = { allows: offContestedNodes(ahead, demand), within };
    const search = { destination, awaited, residents, previous, options };
    const found = findFutureCapacity(snapshot, search, best?.ahead);
    if (found && (!best || soonerFirst(found, best) < 0))
      best = { ...found, search };
  };
  // Pods that were kept off the reserved nodes could land on any others that it moved to.
  const mustStay =
    before.staysPut ||
    outlasting(snapshot, before.startBy).some(
      ({ unbound }) => !unbound?.areReplacements,
    );
  // A fresh packing of several sizes, or in another domain, may be worse than the last, and a tie is no cause to move.
  const mayKeep =
    mustStay ||
    destinations.length > 1 ||
    destinations.some(
      ({ demand: { podSets } }) => podSets.length > 1 || podSets[0]?.topology,
    );
  for (const each of mayKeep ? destinations : []) tryAt(each, true);
  for (const each of mustStay && best ? [] : destinations) tryAt(each, false);
  return best;
}

function findAs(
  snapshot: Snapshot,
  [workload, workloads]: [PendingWorkload, EquivalenceClass],
  ahead: readonly Reservation[],
  before: Earlier,
): Reservation | WhyUnreserved {
  const destinations = bestFirst(
    snapshot,
    uncontestedDestinations(snapshot, workloads, ahead.length),
  );
  const hopeful = destinations.filter(
    each =>
      before.since ||
      mightFitWithout(snapshot.ask(allManagedWork, snapshot), each, {
        allows: offContestedNodes(ahead, each.demand),
      }),
  );
  const found =
    hopeful.length > 0 &&
    snapshot.whatIf(() => {
      for (const { destination } of ahead) snapshot.charge(destination.charges);
      const best = findAmong(snapshot, hopeful, ahead, before);
      return best && reservationOf(snapshot, workload, best, before.lapsedAt);
    });
  return found || whyNot(snapshot, destinations);
}

/** On other nodes than the reservations `ahead` of it wait for, and within the quota that those leave. */
export function findReservation(
  snapshot: Snapshot,
  workload: PendingWorkload,
  ahead: readonly Reservation[],
  before: Earlier = {},
): Reservation | WhyUnreserved {
  const { equivalenceClass } = workload;
  // It may be gone before a booking if it starts now, and not if it starts when its capacity is free.
  for (let workloads = equivalenceClass; ;) {
    const found = findAs(snapshot, [workload, workloads], ahead, before);
    if (typeof found === 'string')
      return workloads === equivalenceClass ? found : 'NodesBooked';
    const goneAt = found.ahead.goneAt + equivalenceClass.goneWithin;
    if (goneAt <= (found.destination.booked?.goneBy ?? Infinity)) return found;
    const goneWithin = goneAt - snapshot.now;
    if (goneWithin <= workloads.goneWithin) return found;
    workloads = { ...equivalenceClass, goneWithin };
  }
}
