// Who comes after a workload that has a reservation.
import { fitsNow, leastBorrowing } from '../assign/destinations';
import { isOverBudget } from '../limits/overBudget';
import { borrowing, type QuotaRequest } from '../limits/quotaTree';
import type { Snapshot } from '../snapshot/Snapshot';
import type { PendingWorkload } from '../workload';
import {
  compareShares,
  hasFairShare,
  isIdleSince,
  priorityCounts,
} from './fairShare';
import { compareRanks } from './rank';
import { compareOwnRanks } from './upgrade';

/** With `least`: whether so are all of its lane who rank no higher and ask for no less. */
export type IsBehind = (
  workload: PendingWorkload,
  least?: QuotaRequest,
) => boolean;

/** In its own lane. It has had the turn, and keeps that until it starts. */
function isBehindInLane(workload: PendingWorkload, reserved: PendingWorkload) {
  const takesTurns =
    workload.priority === reserved.priority &&
    (workload.namespace !== reserved.namespace ||
      workload.submitter !== reserved.submitter);
  return takesTurns || compareRanks(workload, reserved) > 0;
}

/**
 * Among equal borrowers. Use changes all the time, so a reservation that stands keeps its turn.
 * A team that has been idle may start one job before it, and no team is idle twice.
 */
function isBehindByShare(
  snapshot: Snapshot,
  workload: PendingWorkload,
  reserved: PendingWorkload,
  { since, least }: { since?: number; least?: QuotaRequest },
): boolean {
  const [ours, theirs] = [
    least ?? workload.equivalenceClass.quota,
    reserved.equivalenceClass.quota,
  ];
  if (workload.priority > reserved.priority)
    return !priorityCounts(snapshot, ours, theirs);
  if (since === undefined) {
    // Or each would go before the other, and they would take the reservation in turns.
    if (
      workload.priority < reserved.priority &&
      priorityCounts(snapshot, theirs, ours)
    )
      return true;
    const order = compareShares(snapshot, ours, theirs);
    return (order || compareRanks(workload, reserved)) > 0;
  }
  return !(
    isIdleSince(snapshot, ours, since) &&
    (least || fitsNow(snapshot, workload.equivalenceClass)) &&
    compareShares(snapshot, ours, theirs) < 0
  );
}

/**
 * Owners go before borrowers, as in any cycle, but an endless stream of them would starve the
 * reservation. Those that came in time are finite, and no owner waits for a second borrower.
 * `since` is undefined for a reservation that this cycle has made.
 */
export function precedenceOf(
  snapshot: Snapshot,
  reserved: PendingWorkload,
  since: number | undefined,
): IsBehind {
  const level = leastBorrowing(snapshot, reserved.equivalenceClass);
  const { quota, predatesUpgrade } = reserved.equivalenceClass;
  const hasShare = level > 0 && hasFairShare(snapshot);
  // With preemption, an owner would take its quota back as soon as this one had started.
  const closedAt = snapshot.settings.preemption
    ? Infinity
    : (since ?? snapshot.now);
  const isBehindAcrossLanes = (
    workload: PendingWorkload,
    least: QuotaRequest | undefined,
    isLater: boolean,
    byShare: boolean,
  ) => {
    const { equivalenceClass, createdAt } = workload;
    // One of a lower priority may be older.
    const cameLate = !least && createdAt > closedAt;
    const isTooLate = isLater && (level === 0 || cameLate);
    if (isTooLate && !byShare) return true;
    const theirs = least
      ? borrowing(snapshot, least)
      : leastBorrowing(snapshot, equivalenceClass);
    if (theirs !== level) return isTooLate || theirs > level;
    return byShare
      ? isBehindByShare(snapshot, workload, reserved, { since, least })
      : isLater;
  };
  return (workload, least) => {
    const { equivalenceClass: theirs } = workload;
    if (isOverBudget(theirs.priority)) return true;
    const isInLane = theirs.quota.lane === quota.lane;
    if (predatesUpgrade || theirs.predatesUpgrade) {
      const isLater = compareOwnRanks(workload, reserved) > 0;
      return isInLane
        ? isLater
        : isBehindAcrossLanes(workload, least, isLater, false);
    }
    return isInLane
      ? isBehindInLane(workload, reserved)
      : isBehindAcrossLanes(
          workload,
          least,
          compareRanks(workload, reserved) > 0,
          hasShare,
        );
  };
}
