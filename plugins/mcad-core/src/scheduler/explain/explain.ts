// "Why am I waiting?", at the end of a cycle, so that the next over the same cluster finds the same causes.
import { fitsNow, openDestinations } from '../assign/destinations';
import { backfillConstraints } from '../backfill/constraints';
import type { Reservation } from '../backfill/reservation';
import { setApart, type QueuedWorkload } from '../cache/members';
import type { PendingQueue } from '../cache/PendingQueue';
import type { CycleState } from '../CycleState';
import {
  areSameObstacles,
  hasSameCause,
  isLasting,
  type PendingReason,
} from '../reasons';
import type { Snapshot } from '../snapshot/Snapshot';
import type { EquivalenceClass } from '../workload';
import { obstaclesBesideLimits, obstaclesOf } from './obstacles';

const PAUSED: PendingReason = { state: 'Paused', obstacles: [] };
const BEHIND_FIRST: PendingReason = { state: 'BehindFirst', obstacles: [] };
const KEPT_BACK: PendingReason = {
  state: 'BehindReservation',
  obstacles: [],
  isBehind: true,
};

/** It would fit, but in no way that spares the reservations ahead of it. */
function isKeptBack(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  ahead: readonly Reservation[],
): boolean {
  const open = openDestinations(snapshot, workloads);
  const around = { ahead, others: [] };
  return (
    open.length > 0 &&
    !open.some(each => backfillConstraints(snapshot, workloads, each, around))
  );
}

function sharedReason(
  { snapshot, reserver, searches }: CycleState,
  workload: QueuedWorkload,
): PendingReason {
  const { equivalenceClass } = workload;
  if (reserver.isBlocked && fitsNow(snapshot, equivalenceClass))
    return BEHIND_FIRST;
  const ahead = reserver.aheadOf(workload);
  const isBehind = ahead.length > 0;
  if (isBehind && isKeptBack(snapshot, equivalenceClass, ahead))
    return KEPT_BACK;
  const obstacles = obstaclesOf(snapshot, equivalenceClass);
  return {
    state: 'Obstructed',
    obstacles,
    besideLimits: obstacles.every(({ cause }) => cause === 'LimitExceeded')
      ? obstaclesBesideLimits(snapshot, equivalenceClass)
      : undefined,
    isBehind,
    awaitsGuarantee: searches.awaitsGuarantee(workload, ahead) || undefined,
  };
}

/** The end of its pause would not help one that can never fit. */
const whilePaused = ({ obstacles }: PendingReason): PendingReason =>
  obstacles.length > 0 && obstacles.every(isLasting)
    ? { state: 'Obstructed', obstacles }
    : PAUSED;

/** For a workload that this cycle has not admitted, with the present figures. */
export function reasonFor(
  cycle: CycleState,
  workload: QueuedWorkload,
  ofItsClass?: PendingReason,
): PendingReason {
  const { id, isPaused } = workload;
  if (isPaused) return whilePaused(ofItsClass ?? sharedReason(cycle, workload));
  const own = cycle.nominated.get(id);
  if (own) return own;
  const isReserved = cycle.reserver.hasReservation(workload);
  const { reason: before } = workload;
  if (cycle.isCutShort && before && !isReserved && before.state !== 'Reserved')
    return before;
  const ordinary = sharedReason(cycle, workload);
  const reservation = cycle.reserver.histories.get(id);
  const unreserved = cycle.reserver.unreserved.get(id);
  if (isReserved)
    return { ...ordinary, state: 'Reserved', reservation, isBehind: false };
  return (reservation ?? unreserved)
    ? { ...ordinary, reservation, unreserved }
    : ordinary;
}

export interface ReasonChange {
  workload: QueuedWorkload;
  before: PendingReason | undefined;
}

const isUnchanged = (reason: PendingReason, before?: PendingReason) =>
  reason.isBehind === before?.isBehind &&
  hasSameCause(reason, before) &&
  areSameObstacles(reason.besideLimits, before?.besideLimits);

/** Those with no reason yet that could not start if they had their turns. */
function obstructedNewcomers(cycle: CycleState, queue: PendingQueue) {
  const { snapshot, admissions, reserver } = cycle;
  const mayStart = (each: QueuedWorkload) =>
    fitsNow(snapshot, each.equivalenceClass) &&
    (snapshot.reservations.length === 0 ||
      !isKeptBack(snapshot, each.equivalenceClass, reserver.aheadOf(each)));
  return [...queue.byShape.values()].flatMap(({ reason, workloads }) => {
    const last = workloads.at(-1);
    return !last || reason || mayStart(last)
      ? []
      : workloads.filter(
          each => !each.reason && !admissions.has(each) && !mayStart(each),
        );
  });
}

/** For a cycle that was cut short. The others keep the reasons that they had, or may well be next. */
function explainSome(cycle: CycleState, queue: PendingQueue): ReasonChange[] {
  const { nominated, reserver, admissions } = cycle;
  const promised = [
    ...nominated.keys(),
    ...reserver.earlier.keys(),
    ...reserver.histories.keys(),
  ]
    .flatMap(id => queue.byId.get(id) ?? [])
    .filter(each => !admissions.has(each));
  const all = new Set([...promised, ...obstructedNewcomers(cycle, queue)]);
  return [...all].flatMap(workload => {
    const [before, reason] = [workload.reason, reasonFor(cycle, workload)];
    setApart(workload);
    workload.reason = reason;
    return isUnchanged(reason, before) ? [] : { workload, before };
  });
}

/** Gives each pending workload its reason. Returns those whose reason has changed in more than its figures. */
export const explain = (
  cycle: CycleState,
  queue: PendingQueue,
): ReasonChange[] =>
  (cycle.isCutShort ? explainSome : explainAll)(cycle, queue);

/** Those whose reasons are their own affair. */
function specialOnes({ nominated, reserver }: CycleState, queue: PendingQueue) {
  const ids = [
    ...nominated.keys(),
    ...reserver.histories.keys(),
    ...reserver.unreserved.keys(),
  ];
  return new Set([
    ...ids.flatMap(id => queue.byId.get(id) ?? []),
    ...queue.paused,
  ]);
}

/** Gives each member of a group its reason. `front` is that of `first`, and of all who are like it. */
function retell(
  cycle: CycleState,
  [first, front]: [QueuedWorkload, PendingReason],
  isLikeFirst: (workload: QueuedWorkload) => boolean,
  changes: ReasonChange[],
): void {
  const { admissions, privileges } = cycle;
  const group = privileges.groupOf(first);
  for (const workload of group.workloads) {
    if (admissions.has(workload) || privileges.groupOf(workload) !== group)
      continue;
    const reason = isLikeFirst(workload)
      ? front
      : reasonFor(cycle, workload, front);
    if (isUnchanged(reason, workload.reason)) continue;
    changes.push({ workload, before: workload.reason });
    setApart(workload);
    workload.reason = reason;
  }
}

function explainAll(cycle: CycleState, queue: PendingQueue): ReasonChange[] {
  const { reserver, privileges } = cycle;
  const special = specialOnes(cycle, queue);
  const mixed = new Set([...special].map(each => privileges.groupOf(each)));
  const changes: ReasonChange[] = [];
  const behind = (each: QueuedWorkload) => reserver.aheadOf(each).length;
  // A class that has lost its privileges may still have the reason that they gave it.
  for (const { first } of queue.explainedApart.splice(0))
    if (first && !privileges.has(first)) setApart(first);
  for (const first of privileges.representatives(queue)) {
    const group = privileges.groupOf(first);
    const isApart = privileges.has(first);
    if (isApart) queue.explainedApart.push(group);
    const front = sharedReason(cycle, first);
    const isSplit =
      isApart && behind(first) !== behind(group.workloads.at(-1) ?? first);
    const shared = isSplit || mixed.has(group) ? undefined : front;
    if (shared && isUnchanged(shared, group.reason)) continue;
    const isLikeFirst = (each: QueuedWorkload) =>
      !special.has(each) && !(isSplit && behind(each) !== behind(first));
    retell(cycle, [first, front], isLikeFirst, changes);
    group.reason = shared;
  }
  return changes;
}
