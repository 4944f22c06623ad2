// Which of several reservations a workload is behind.
import { openDestinations } from '../assign/destinations';
import { backfillConstraints } from '../backfill/constraints';
import type { Reservation } from '../backfill/reservation';
import type { QueuedWorkload } from '../cache/members';
import type { CycleState } from '../CycleState';

/** For one that is kept back: the reservation with the longest gap that it could start in, or else the first that it would delay. */
export function reservationInTheWay(
  { snapshot, reserver }: CycleState,
  workload: QueuedWorkload,
): Reservation | undefined {
  const { equivalenceClass } = workload;
  const ahead = reserver.aheadOf(workload);
  if (ahead.length < 2) return ahead[0];
  const meetings = openDestinations(snapshot, equivalenceClass).flatMap(
    destination =>
      ahead
        .filter(each => {
          const way = backfillConstraints(
            snapshot,
            equivalenceClass,
            destination,
            { ahead: [], others: [each] },
          );
          return !way || way.avoidNodes;
        })
        .map(reservation => ({ destination, reservation })),
  );
  const withGap = meetings
    .map(each => ({
      ...each,
      goneWithin: each.reservation.ahead.goneAt - snapshot.now,
    }))
    .filter(({ goneWithin }) => goneWithin > 0)
    .sort((a, b) => b.goneWithin - a.goneWithin)
    .find(({ destination, goneWithin }) =>
      backfillConstraints(
        snapshot,
        { ...equivalenceClass, goneWithin },
        destination,
        { ahead, others: [] },
      ),
    );
  const gapless = meetings.find(
    ({ reservation }) => reservation.ahead.goneAt <= snapshot.now,
  );
  return (withGap ?? gapless ?? meetings[0])?.reservation;
}
