// One scheduling cycle: assume, book, order, assign, move or preempt, reserve, grow, explain.
import { assume } from './assume';
import type { BatchLimits } from './Batch';
import type { NodeBooking } from './bookings/booking';
import { book } from './bookings/placeBookings';
import type { PendingQueue } from './cache/PendingQueue';
import { CycleState, type CycleMemory } from './CycleState';
import { explain } from './explain/explain';
import { grow } from './growth/grow';
import { order } from './order/order';
import { PreFilter } from './order/PreFilter';
import type { Snapshot } from './snapshot/Snapshot';

/** What it decides is in the snapshot, until the caller rolls that back. */
export function runCycle(
  snapshot: Snapshot,
  queue: PendingQueue,
  memory: CycleMemory & { bookings: readonly NodeBooking[] },
  limits: BatchLimits,
) {
  const ranked = queue.inOrder(snapshot.now);
  const cycle = new CycleState(snapshot, memory, queue.firstReserveAt, limits);
  const { reserver, defragmenter } = cycle;

  // Admitted pods that have no node yet, the places of moves, bookings and a standing reservation come before all else.
  assume(snapshot);
  defragmenter.resume();
  book(snapshot, memory.bookings);
  reserver.resume(queue);

  const filter = new PreFilter(cycle, queue);
  for (const workload of order(cycle, queue, filter)) {
    if (reserver.isBlocked || cycle.isCutShort) break;
    const admission = cycle.findAssignment(workload);
    const nomination = admission ? undefined : cycle.findVictims(workload);
    if (admission ?? nomination) cycle.turns.take(workload.fellows);
    if (admission) cycle.admit(workload, admission);
    else if (nomination) cycle.nominate(workload, nomination);
    else if (!filter.passOver(workload)) reserver.consider(workload);
  }
  defragmenter.resettle(queue);
  reserver.close(cycle.admissions.keys());
  const growths = grow(cycle, ranked);

  return { cycle, ranked, growths, explain: () => explain(cycle, queue) };
}
