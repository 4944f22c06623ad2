// Elastic workloads get what is left once every pending workload has had its turn. They evict nobody for it.
import { sumOf } from '../../placement';
import { assign, type Admission } from '../assign/assign';
import { fitsNow } from '../assign/destinations';
import { slotsOn } from '../assign/spots';
import { besideNewcomer } from '../backfill/constraints';
import type { Reservation } from '../backfill/reservation';
import type { CycleState } from '../CycleState';
import { obstaclesOf } from '../explain/obstacles';
import { compareRanks } from '../order/rank';
import type { Obstacle } from '../reasons';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  AdmittedWorkload,
  Destination,
  ElasticSet,
  EquivalenceClass,
  PendingWorkload,
  PodSet,
} from '../workload';
import { largest, withMorePods } from './largest';
import { reservationsToSpare, withEarlyReservations } from './waiting';

/** Why a workload gets no further pod. With `OthersStarting`, the pods of others are yet to take their nodes. */
export type WhyNotLarger =
  Obstacle | 'BehindReservation' | 'OthersStarting' | 'BudgetSpent';

export interface GrowthDecision {
  workload: AdmittedWorkload;
  /** How many more pods, by the ID of each set that gets some. */
  added: Map<string, number>;
  /** It passes a reservation only because it will have gone by then. */
  goneBy?: number;
  limitedBy?: WhyNotLarger;
}

/** What `ask` would answer, were these the only reservations. */
const sparing = <Answer>(
  snapshot: Snapshot,
  reservations: readonly Reservation[],
  ask: () => Answer,
) =>
  snapshot.whatIf(() => {
    snapshot.reserve(reservations);
    return ask();
  });

/** One that this cycle has admitted has no pod yet, so it is placed afresh, and may move to a larger domain. */
function enlarge(
  cycle: CycleState,
  workload: PendingWorkload,
  set: ElasticSet,
) {
  const { snapshot } = cycle;
  const { destination } = cycle.admissions.get(workload) as Admission;
  const admitted = [...snapshot.starting].findLast(
    ({ id }) => id === workload.id,
  ) as AdmittedWorkload;
  const spared = reservationsToSpare(snapshot, workload.id);
  const asking = (count: number) => ({
    ...workload.equivalenceClass,
    destinations: [withMorePods(destination, set, count)],
  });
  const before = snapshot.checkpoint();
  snapshot.assume(admitted, undefined);
  snapshot.add(admitted, -1);
  const found = sparing(snapshot, spared, () =>
    largest(set.headroom, count => assign(snapshot, asking(count), spared)),
  );
  if (found)
    cycle.admit(workload, {
      ...found.admission,
      spares: snapshot.reservations,
    });
  else snapshot.rollBack(before);
}

/** Further pods cannot be steered, so there may be no more than would be harmless on any node that is kept for others. */
function mostBesideOthers(
  snapshot: Snapshot,
  { id, cluster }: AdmittedWorkload,
  set: PodSet,
): number {
  const { nodes } = snapshot.cluster(cluster);
  const { members } = nodes.poolOf(set.filter);
  const kept = [...snapshot.assumed].flatMap(([other, { pods }]) =>
    other.id !== id && other.cluster === cluster ? pods : [],
  );
  let most = Infinity;
  for (const [info, amounts] of nodes.sumByNode(kept, 1)) {
    const slots = slotsOn(info.free, set);
    if (members.has(info) && slotsOn(sumOf(info.free, amounts), set) > slots)
      most = Math.min(most, slots);
  }
  return most;
}

/** The further pods alone, as a class of their own. */
function classOf(
  { now }: Snapshot,
  { priority, end }: AdmittedWorkload,
  destination: Destination,
  count: number,
): EquivalenceClass {
  const [set] = destination.elastic as [ElasticSet];
  const further = withMorePods(destination, set, count);
  return {
    ...{ priority, quota: further.quota, destinations: [further] },
    ...{ isNominated: false, mayEvict: false, spares: [] },
    goneWithin: (end?.time ?? Infinity) - now,
  };
}

/** The most further pods that it can have, or else why it can have none. */
function findMore(
  snapshot: Snapshot,
  workload: AdmittedWorkload,
  destination: Destination,
) {
  const [set] = destination.elastic as [ElasticSet];
  const [pods] = destination.demand.podSets as [PodSet];
  const asking = (count: number) =>
    classOf(snapshot, workload, destination, count);
  const oneMore = asking(1);
  if (!fitsNow(snapshot, oneMore)) return obstaclesOf(snapshot, oneMore)[0];
  const spared = reservationsToSpare(snapshot, workload.id);
  return sparing(snapshot, spared, () => {
    if (!assign(snapshot, oneMore, spared)) return 'BehindReservation' as const;
    const most = Math.min(
      set.headroom,
      mostBesideOthers(snapshot, workload, pods),
    );
    return (
      largest(most, count => assign(snapshot, asking(count), spared)) ??
      ('OthersStarting' as const)
    );
  });
}

/** Sets the further pods aside, as a workload of their own. */
function extend(
  snapshot: Snapshot,
  workload: AdmittedWorkload,
  { assignment, destination: { demand, quota, charges }, moved }: Admission,
) {
  const further: AdmittedWorkload = {
    ...{ ...workload, quota, charges, pods: [] },
    ...{ isPreemptible: false, growth: undefined },
    unbound: { podSets: demand.podSets },
  };
  for (const [late, pods] of moved) snapshot.assume(late, pods);
  snapshot.add(further);
  snapshot.assume(further, { pods: assignment.nodes.flat(), timing: 'prompt' });
  snapshot.reserve(
    snapshot.reservations.map(each =>
      (assignment.goneBy ?? Infinity) <= each.ahead.goneAt
        ? each
        : besideNewcomer(snapshot, each, further),
    ),
  );
}

function growSet(
  snapshot: Snapshot,
  decision: GrowthDecision,
  destination: Destination,
) {
  const { workload } = decision;
  const [set] = destination.elastic as [ElasticSet];
  const found = findMore(snapshot, workload, destination);
  if (typeof found !== 'object' || !('admission' in found)) {
    decision.limitedBy ??= found;
    return;
  }
  const { goneBy = decision.goneBy } = found.admission.assignment;
  decision.added.set(set.id, found.count);
  decision.goneBy = goneBy && Math.min(goneBy, decision.goneBy ?? Infinity);
  extend(snapshot, workload, found.admission);
}

/** Newcomers first, so that each starts with what fits. Returns what it has decided for those that were admitted before. */
export function grow(
  cycle: CycleState,
  ranked: readonly PendingWorkload[],
): GrowthDecision[] {
  const { snapshot, reserver } = cycle;
  const isOver = () => cycle.isCutShort || reserver.isBlocked;
  const newcomers = [...cycle.admissions].flatMap(([workload, admission]) =>
    (admission.destination.elastic ?? []).map(set => ({ workload, set })),
  );
  const givingWay = new Set(
    cycle.preemptions.flatMap(each => each.victims.map(v => v.workload.id)),
  );
  const due = [...snapshot.growing]
    .filter(({ growth }) => (growth?.notBefore ?? 0) <= snapshot.now)
    .filter(({ id }) => !givingWay.has(id))
    .sort(compareRanks);
  const hasRoom = (workload: AdmittedWorkload) =>
    workload.growth?.destinations.some(each =>
      fitsNow(snapshot, classOf(snapshot, workload, each, 1)),
    );
  const mayGrow = !isOver() && (newcomers.length > 0 || due.some(hasRoom));
  return withEarlyReservations(cycle, mayGrow ? ranked : [], () => {
    for (const { workload, set } of newcomers)
      if (!isOver()) enlarge(cycle, workload, set);
    return (isOver() ? [] : due).map(workload => {
      const decision: GrowthDecision = {
        workload,
        added: new Map(),
        limitedBy: workload.growth?.limitedBy,
      };
      for (const each of workload.growth?.destinations ?? [])
        growSet(snapshot, decision, each);
      return decision;
    });
  });
}
