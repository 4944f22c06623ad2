// How long a wrapper runs, as far as that can be known.
import { DAY, parseTypedDuration } from '../../kube';
import { keyOfAmounts } from '../../placement';
import { EXPECTED_DURATION_ANNOTATION } from '../api';
import type { Wrapper } from '../model';
import { completionRule } from './completion';
import { timeLeft } from './occupancy';

export interface RunTime {
  length: number;
  basis: 'Limit' | 'Expected' | 'History';
}

const LATEST_RUNS = 20;
/** One run of a team's own says something. Others' work of the same size says less. */
const FEWEST_RUNS_OF_OTHERS = 3;
/** A longer time is as good as none, and may not be a date. */
const LONGEST_MS = 10 * 365 * DAY;

/** What its owner expects. Undefined when that is not said, or is no time above zero. */
export function expectedDuration({ object }: Wrapper): number | undefined {
  const seconds = object.spec.schedulingSpec?.dispatchDuration?.expected ?? 0;
  const text = object.metadata.annotations?.[EXPECTED_DURATION_ANNOTATION];
  const length =
    seconds > 0 ? seconds * 1000 : text && parseTypedDuration(text.trim());
  return length && length > 0 ? length : undefined;
}

/** When the clocks of its latest attempt started. */
export const startOf = ({ record }: Wrapper) =>
  Date.parse(record.startedAt ?? record.admittedAt ?? '');

export const hasSucceeded = ({ record }: Wrapper) =>
  record.phase === 'Finished' &&
  record.ending?.result === 'Succeeded' &&
  !record.array;

const endOf = ({ record }: Wrapper) => Date.parse(record.finishedAt ?? '');

function typicalAndLongest(runs: Wrapper[]): RunTime[] {
  const lengths = runs
    .map(run => ({ end: endOf(run), start: startOf(run) }))
    .filter(({ end, start }) => end > start)
    .sort((a, b) => b.end - a.end)
    .slice(0, LATEST_RUNS)
    .map(({ end, start }) => end - start)
    .sort((a, b) => a - b);
  return [lengths[lengths.length >> 1], lengths.at(-1)].flatMap(length =>
    length ? { length, basis: 'History' } : [],
  );
}

/** Equal for wrappers that ask for the same pods. */
const shapeOf = ({ podSets }: Wrapper) =>
  podSets
    .map(set => `${set.count} ${keyOfAmounts(set.requests)} ${set.rulesKey}`)
    .join('\n');

export class RunTimes {
  private readonly byShape: Map<string, Wrapper[]>;
  private readonly known = new Map<string, RunTime[]>();

  constructor(succeeded: readonly Wrapper[]) {
    this.byShape = Map.groupBy(succeeded, shapeOf);
  }

  /** The best guess first. Each later one is longer, and takes over once the last is outlasted. */
  of(wrapper: Wrapper): RunTime[] {
    const expected = expectedDuration(wrapper) ?? Infinity;
    const limit = timeLeft(wrapper);
    const stated: RunTime[] = [
      { length: expected < limit ? expected : Infinity, basis: 'Expected' },
      { length: limit, basis: 'Limit' },
    ];
    const usable = stated.filter(({ length }) => length <= LONGEST_MS);
    return usable.length ? usable : this.fromHistory(wrapper);
  }

  private fromHistory(wrapper: Wrapper): RunTime[] {
    const [shape, { namespace }] = [shapeOf(wrapper), wrapper];
    const runs = this.byShape.get(shape);
    // A service is no shorter for having the size of a job.
    if (!runs || completionRule(wrapper).by === 'nothing') return [];
    const key = `${namespace} ${shape}`;
    let times = this.known.get(key);
    if (!times) {
      const own = runs.filter(run => run.namespace === namespace);
      const others = runs.length < FEWEST_RUNS_OF_OTHERS ? [] : runs;
      times = typicalAndLongest(own.length ? own : others);
      this.known.set(key, times);
    }
    return times;
  }
}
