import { formatDuration, parseDuration } from '../../kube';
import type { BusyNode } from '../busy/findBusyNodes';
import { resolveCount, type RolloutStrategy } from '../strategy';
import { listNames } from '../wording';

/** How long a roll-out should take. */
export interface RolloutLength {
  /** In milliseconds. */
  atLeast: number;
  /** What that rests on. */
  basis: string[];
  /** What may add any amount to it. */
  unknowns: string[];
}

interface Course {
  strategy: RolloutStrategy;
  waves: { number: number; nodes: string[]; duration?: number }[];
  rest: string[];
  fleetSize: number;
  busy: ReadonlyMap<string, BusyNode>;
}

/** When the slow start lets the last of these pods be created. */
function slowStartLength({ strategy, rest, fleetSize }: Course): number {
  const { slowStart, period, maxCreations } = strategy;
  const increase = Math.max(1, resolveCount(slowStart.increase, fleetSize));
  let left = rest.length;
  for (let time = 0; ; time += period) {
    const steps = 1 + Math.floor(time / slowStart.interval);
    left -= Math.max(1, Math.min(maxCreations, steps * increase));
    if (left <= 0) return time;
  }
}

/** Each batch that the budget allows is ready for `minReadySeconds` before the next. */
function minReadyLength({ strategy, rest, fleetSize }: Course): number {
  const batch = Math.max(1, resolveCount(strategy.maxUnavailable, fleetSize));
  return strategy.onDelete
    ? 0
    : Math.ceil(rest.length / batch) * strategy.minReady;
}

function aboutJobs({ strategy, busy, waves, rest }: Course) {
  if (!strategy.busyNodes?.waits) return { basis: [], unknowns: [] };
  const { maxWait } = strategy.busyNodes;
  const names = [...waves.flatMap(w => w.nodes), ...rest].filter(n =>
    busy.has(n),
  );
  const endless = names.filter(name => busy.get(name)?.until === Infinity);
  const limit =
    maxWait < Infinity
      ? `; each node is waited for up to ${formatDuration(maxWait)}`
      : '';
  return {
    basis:
      endless.length < names.length
        ? [
            'the expected ends of the jobs that run now, and no new job on their nodes',
          ]
        : [],
    unknowns: endless.length
      ? [`when the jobs on ${listNames(endless)} end${limit}`]
      : [],
  };
}

/** No wave passes the verdict on resources before one grace has. */
function lengthOfWave({ safeguards }: RolloutStrategy, duration = 0): number {
  const { resources } = safeguards.verdicts;
  const grace = resources?.holdsWave ? parseDuration(resources.grace) : 0;
  return Math.max(duration, grace ?? 0);
}

/** A lower bound: each wave waits for its jobs and then for its clock, and the rest follow. */
export function estimateLength(course: Course, now: number): RolloutLength {
  const { strategy, waves, rest, busy } = course;
  const { waits, maxWait = Infinity } = strategy.busyNodes ?? {};
  const freeAt = (nodes: string[], start: number) =>
    nodes.reduce((latest, name) => {
      const until = (waits && busy.get(name)?.until) || Infinity;
      if (until === Infinity) return latest;
      return Math.max(latest, Math.min(until - now, start + maxWait));
    }, start);
  const promotedAt = waves.reduce(
    (time, { nodes, duration }) =>
      freeAt(nodes, time) + lengthOfWave(strategy, duration),
    0,
  );
  const slowStart = slowStartLength(course);
  const pace = Math.max(slowStart, minReadyLength(course));
  const brake = pace > slowStart ? 'minReadySeconds' : 'slow start';
  const healthy = waves.reduce(
    (sum, { duration }) => sum + lengthOfWave(strategy, duration),
    0,
  );
  const gates = waves.filter(({ duration }) => duration === undefined);
  const jobs = aboutJobs(course);
  const mayHold = waves.length > 0 && strategy.canary?.verdicts?.prometheus;
  return {
    atLeast:
      Math.ceil(Math.max(promotedAt + pace, freeAt(rest, promotedAt)) / 1000) *
      1000,
    basis: [
      ...(healthy ? [`${formatDuration(healthy)} of healthy time`] : []),
      ...(pace ? [`${formatDuration(pace)} of ${brake}`] : []),
      ...jobs.basis,
      'pods that stop and become ready at once',
    ],
    unknowns: [
      ...(gates.length
        ? [
            `when a person ends wave ${gates.map(({ number }) => number).join(', ')}`,
          ]
        : []),
      ...(strategy.onDelete ? ['when the pods are deleted'] : []),
      ...jobs.unknowns,
      ...(mayHold ? ['when the verdicts have enough data'] : []),
    ],
  };
}
