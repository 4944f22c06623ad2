// Sets room aside for the pods of admitted wrappers that have no node yet.
import { endOfStart } from '../appwrapper/lifecycle';
import type { PodSet, Wrapper } from '../appwrapper/model';
import { keyOfAmounts } from '../placement';
import { compareRanks } from './order';
import type { Room, Share } from './room';
import type { Holder } from './state/tenant';

/** A StatefulSet or an operator may make its pods after those of later admissions. */
export function comesLate({ items, record }: Wrapper, now: number): boolean {
  const isStarting = record.phase === 'Queued' || now < endOfStart(record);
  return (
    isStarting &&
    items.some(item => item.inferred.length > 0 && !item.adapter.prompt)
  );
}

const areAlike = (a: PodSet, b: PodSet) =>
  a.rulesKey === b.rulesKey &&
  a.avoids === b.avoids &&
  keyOfAmounts(a.requests) === keyOfAmounts(b.requests);

/** Neighbours in the order whose pods are all alike. One placement serves a whole burst. */
function inRuns(holders: Holder[]): Holder[][] {
  const runs: Holder[][] = [];
  for (const holder of holders) {
    const run = runs.at(-1);
    const [ours, theirs] = [holder.unbound, run?.[0]?.unbound ?? []];
    const joins =
      ours.length === 1 &&
      theirs.length === 1 &&
      areAlike(ours[0] as PodSet, theirs[0] as PodSet);
    if (run && joins) run.push(holder);
    else runs.push([holder]);
  }
  return runs;
}

export class Promised {
  private readonly held = new Map<Holder, () => Share[]>();
  /** When the first of the late ones stops counting as starting. */
  wakeAt = Infinity;

  constructor(room: Room, holders: Iterable<Holder>, now: number) {
    const { late = [], prompt = [] } = Object.groupBy(
      [...holders].sort(compareRanks),
      ({ wrapper }) => (comesLate(wrapper, now) ? 'late' : 'prompt'),
    );
    for (const run of inRuns(prompt)) this.holdRun(room, run);
    for (const holder of late) {
      const hold = room.hold(holder.unbound, true);
      this.held.set(holder, () => hold.shares);
      this.wakeAt = Math.min(this.wakeAt, endOfStart(holder.wrapper.record));
    }
  }

  readonly sharesOf = (holder: Holder): Share[] =>
    this.held.get(holder)?.() ?? [];

  private holdRun(room: Room, run: Holder[]): void {
    const sets = run.flatMap(({ unbound }) => unbound);
    const count = sets.reduce((sum, set) => sum + set.count, 0);
    const isAlone = run.length === 1;
    // Pods of one size are spread one by one, so each has a share of its own.
    const { shares } = room.hold(
      isAlone ? sets : [{ ...(sets[0] as PodSet), count }],
    );
    let end = 0;
    for (const holder of run) {
      const start = end;
      end += holder.unbound[0]?.count ?? 0;
      // The last also has what was overbooked.
      const stop = holder === run.at(-1) ? undefined : end;
      this.held.set(holder, () => shares.slice(start, stop));
    }
  }
}
