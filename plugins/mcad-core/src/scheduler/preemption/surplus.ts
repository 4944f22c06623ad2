// Elastic workloads shrink before anyone is evicted, and by no more than the winner needs.
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload } from '../workload';
import { leastImportantFirst } from './victimCost';
import type { VictimSearch } from './victims';

const setOf = ({ id, surplus }: AdmittedWorkload) => `${id} ${surplus?.set}`;
const positionOf = ({ surplus }: AdmittedWorkload) => surplus?.position ?? 0;

/** Each set in its own order. What would not help comes last, since a reclaim may take only so much. */
function inOrder(
  snapshot: Snapshot,
  search: VictimSearch,
  parts: AdmittedWorkload[],
): AdmittedWorkload[] {
  const useful = search.useful(parts);
  const [helps, helpingSets] = [new Set(useful), new Set(useful.map(setOf))];
  const isIdle = (part: AdmittedWorkload) =>
    Number(
      !(part.surplus?.isOrdered
        ? helpingSets.has(setOf(part))
        : helps.has(part)),
    );
  return parts.toSorted(
    (a, b) =>
      isIdle(a) - isIdle(b) ||
      (a.id === b.id
        ? setOf(a).localeCompare(setOf(b), 'en') ||
          positionOf(a) - positionOf(b)
        : leastImportantFirst(snapshot)(a, b)),
  );
}

/** Gives back what the winner can do without, the last taken first. Returns the rest. */
function stillNeeded(
  snapshot: Snapshot,
  search: VictimSearch,
  taken: AdmittedWorkload[],
) {
  const fitsAfter = search.follow();
  const fixed = new Set<string>();
  const needed: AdmittedWorkload[] = [];
  for (const part of taken.toReversed()) {
    if (!fixed.has(setOf(part))) {
      snapshot.occupy(part, 1);
      if (fitsAfter(part)) continue;
      snapshot.occupy(part, -1);
      fitsAfter(part);
    }
    if (part.surplus?.isOrdered) fixed.add(setOf(part));
    needed.push(part);
  }
  return needed.reverse();
}

/** As `search.choose`, with surplus pods before any whole workload. One that is evicted takes its surplus along. */
export function surplusFirst(
  snapshot: Snapshot,
  search: VictimSearch,
  candidates: AdmittedWorkload[],
): AdmittedWorkload[] | undefined {
  const parts = candidates.filter(({ surplus }) => surplus);
  if (parts.length === 0) return search.choose(candidates);
  return snapshot.whatIf(() => {
    const order = inOrder(snapshot, search, parts);
    const fitsAfter = search.follow();
    const taken: AdmittedWorkload[] = [];
    const isEnough = order.some(part => {
      if (!search.mayEvict(part)) return false;
      snapshot.occupy(part, -1);
      taken.push(part);
      return fitsAfter(part);
    });
    const evicted = isEnough
      ? []
      : search.choose(candidates.filter(({ surplus }) => !surplus));
    if (!evicted) return undefined;
    const ids = new Set(evicted.map(({ id }) => id));
    const isTaken = new Set(taken);
    const along = parts.filter(({ id }) => ids.has(id));
    for (const each of [...evicted, ...along])
      if (!isTaken.has(each)) snapshot.occupy(each, -1);
    const others = taken.filter(({ id }) => !ids.has(id));
    return [...stillNeeded(snapshot, search, others), ...evicted, ...along];
  });
}
