// Some causes come and go with each job that starts or ends, which must not cost a write for each wrapper that waits.
import type { Waiting } from '../appwrapper/api';
import { hasSameCause, isLasting, type PendingReason } from '../scheduler';

/** The gap before a reservation fills and empties with each backfilled job. */
const staysBehind = (
  { isBehind, state, obstacles }: PendingReason,
  told?: Waiting,
) =>
  told?.reason === 'BehindReservation' &&
  !!isBehind &&
  (state === 'BehindReservation' || !obstacles.every(isLasting));

/** A quota that is as large as the cluster fills and empties with it. */
const staysShort = ({ besideLimits }: PendingReason, told?: Waiting) =>
  told?.reason === 'InsufficientResources' || told?.reason === 'Fragmentation'
    ? besideLimits
    : undefined;

/** What a wrapper has been told, for as long as that holds too. */
export function steadyReason(
  reason: PendingReason,
  told?: Waiting,
): PendingReason {
  if (staysBehind(reason, told))
    return { ...reason, state: 'BehindReservation' };
  const obstacles = staysShort(reason, told);
  return obstacles ? { ...reason, obstacles } : reason;
}

/** Whether a wrapper that has been told of `before` needs to hear of `reason`. */
export function isNews(
  reason: PendingReason | undefined,
  before: PendingReason | undefined,
  told?: Waiting,
): boolean {
  if (!reason || !before || reason.reservation || before.reservation)
    return true;
  if (staysBehind(reason, told)) return false;
  return (
    staysBehind(before, told) ||
    !hasSameCause(steadyReason(reason, told), steadyReason(before, told))
  );
}
