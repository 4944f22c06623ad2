// A victim under notice counts as leaving, but still runs, so it can be spared.
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload } from '../workload';
import { departures } from './departures';
import { leastImportantFirst } from './victimCost';

/** Its nodes may be the place of another that is moved with it. */
const isMoving = ({ moving }: Snapshot, { id }: AdmittedWorkload) =>
  [...moving].some(each => each.id === id);

/**
 * With the departures taken out: puts back each workload under notice that the winner can do
 * without, the most important first. Returns their IDs.
 */
export function spareNoticed(snapshot: Snapshot, fits: () => boolean) {
  const noticed = departures(snapshot)
    .filter(each => each.noticeUntil !== undefined && !isMoving(snapshot, each))
    .sort(leastImportantFirst(snapshot))
    .reverse();
  return [...Map.groupBy(noticed, ({ id }) => id)].flatMap(([id, parts]) => {
    for (const each of parts) snapshot.occupy(each, 1);
    if (fits()) return id;
    for (const each of parts) snapshot.occupy(each, -1);
    return [];
  });
}

/** Those that run on under a notice that was given for this winner. */
export const noticedFor = (snapshot: Snapshot, winner: string) =>
  departures(snapshot).filter(
    each => each.evictedFor === winner && each.noticeUntil !== undefined,
  );
