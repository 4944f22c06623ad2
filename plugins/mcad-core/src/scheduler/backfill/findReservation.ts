// What could be reserved for a workload: the capacity that will be free soonest, on any of its clusters.
import { addResources, sumOf } from '../../placement';
import { mightFitWithout } from '../assign/destinations';
import { allQuotaLeft } from '../limits/limit';
import type { WhyUnreserved } from '../reasons';
import { Freed } from '../snapshot/Freed';
import { slotsFor } from '../snapshot/nodeInfo';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  Destination,
  EquivalenceClass,
  PendingWorkload,
} from '../workload';
import { awaitedWork, goneBy } from './awaitedWork';
import { lessUnboundPods } from './constraints';
import type { Reservation, ReservationHistory } from './reservation';
import {
  findFutureCapacity,
  type CapacitySearch,
  type FutureCapacity,
} from './search';

type Choice = FutureCapacity & { search: CapacitySearch };

const soonerFirst = ({ ahead: a }: Choice, { ahead: b }: Choice) =>
  a.certainty - b.certainty || a.lack - b.lack || a.goneAt - b.goneAt;

const allManagedWork = (snapshot: Snapshot) =>
  new Freed(
    snapshot,
    [...snapshot.admitted].filter(({ end }) => end),
  );

const outlasting = (snapshot: Snapshot, time = 0) =>
  [...snapshot.starting].filter(({ end }) => (end?.time ?? Infinity) > time);

function whyNot(
  snapshot: Snapshot,
  { demand, destinations }: EquivalenceClass,
) {
  const hasNodes = ({ cluster }: Destination) =>
    demand.podSets.every(({ filter, requests, count }) => {
      const { members } = snapshot.cluster(cluster).nodes.poolOf(filter);
      const slots = [...members].map(({ forJobs }) =>
        slotsFor(forJobs, requests),
      );
      return slots.reduce((sum, each) => sum + each, 0) >= count;
    });
  return !snapshot.settings.checksNodes || destinations.some(hasNodes)
    ? 'UnmanagedWork'
    : 'NodesUnavailable';
}

function reservationOf(
  snapshot: Snapshot,
  workload: PendingWorkload,
  { pods, ahead, search: { destination, awaited } }: Choice,
): Reservation {
  const { cluster, charges } = destination;
  const freed = new Freed(snapshot, goneBy(awaited[0] ?? [], ahead.goneAt));
  const spare = new Map(
    [...snapshot.cluster(cluster).nodes.sumByNode(pods, -1)].map(
      ([info, taken]) => [
        info,
        sumOf(info.free, freed.byNode.get(info), taken),
      ],
    ),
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
    { workload, cluster, pods, nodes, ahead, spare, spareQuota },
    outlasting(snapshot, ahead.goneAt),
  );
}

export function findReservation(
  snapshot: Snapshot,
  workload: PendingWorkload,
  before: ReservationHistory = {},
): Reservation | WhyUnreserved {
  const { demand, destinations } = workload.equivalenceClass;
  const hopeful = destinations.filter(
    each =>
      before.since ||
      mightFitWithout(snapshot.ask(allManagedWork, snapshot), demand, each),
  );
  const awaited = hopeful.length ? awaitedWork(snapshot, before.lapsedAt) : [];
  const find = (destination: Destination, staysPut: boolean): Choice[] => {
    const isSame = destination.cluster === before.cluster;
    const previous = new Set(isSame ? before.nodes : []);
    const search = { demand, destination, awaited, previous, staysPut };
    const found = (isSame || !staysPut) && findFutureCapacity(snapshot, search);
    return found ? [{ ...found, search }] : [];
  };
  // Pods that were kept off the reserved nodes could land on any others that it moved to.
  const mustStay = outlasting(snapshot, before.startBy).some(
    ({ unbound }) => !unbound?.areReplacements,
  );
  // A fresh packing of several sizes may be worse than the last, and a tie is no cause to move.
  const mayKeep = mustStay || demand.podSets.length > 1 || hopeful.length > 1;
  const kept = mayKeep ? hopeful.flatMap(each => find(each, true)) : [];
  const fresh =
    mustStay && kept.length ? [] : hopeful.flatMap(each => find(each, false));
  const [best] = [...kept, ...fresh].sort(soonerFirst);
  return best
    ? reservationOf(snapshot, workload, best)
    : whyNot(snapshot, workload.equivalenceClass);
}
