// An earlier release knew no use, no turns and no classes of pods, so none of them counts against a workload that it queued.
import type { EquivalenceClass, PendingWorkload } from '../workload';
import { compareRanks } from './rank';
import type { Cursor, Tournament } from './Tournament';

/** What a priority counts for against the other. */
export const priorityAgainst = (
  { priority, ofPods = 0 }: Pick<EquivalenceClass, 'priority' | 'ofPods'>,
  other: Pick<EquivalenceClass, 'predatesUpgrade'>,
) => (other.predatesUpgrade ? priority - ofPods : priority);

function ownRank(workload: PendingWorkload) {
  const { ofPods } = workload.equivalenceClass;
  return ofPods
    ? { ...workload, priority: workload.priority - ofPods }
    : workload;
}

export const compareOwnRanks = (a: PendingWorkload, b: PendingWorkload) =>
  compareRanks(ownRank(a), ownRank(b));

/** Who is first in the lane of an older workload, by the earlier release's order. */
export function frontOf(tournament: Tournament, older: Cursor): Cursor {
  const first = tournament.firstBeside(older);
  return compareOwnRanks(first.head, older.head) < 0 ? first : older;
}

/** The first by that order of those lanes' fronts, and of the one whose turn it would be. */
export function firstAsBefore(
  next: Cursor,
  fronts: readonly Cursor[],
  costOf: (workload: Cursor['head']) => number,
): Cursor {
  const laneOf = ({ head }: Cursor) => head.equivalenceClass.quota.lane;
  const hasFront = fronts.some(each => laneOf(each) === laneOf(next));
  return (hasFront ? fronts : [next, ...fronts])
    .map(cursor => ({ cursor, cost: costOf(cursor.head) }))
    .reduce((a, b) =>
      (a.cost - b.cost || compareOwnRanks(a.cursor.head, b.cursor.head)) < 0
        ? a
        : b,
    ).cursor;
}
