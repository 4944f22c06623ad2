import { formatDuration } from '../../kube';
import type { BusyNode } from '../busy/findBusyNodes';
import { resolveCount, type RolloutStrategy } from '../strategy';
import { resourceGrace } from '../verdicts/safeguards';
import { listNames, said } from '../wording';

interface RolloutCourse {
  strategy: RolloutStrategy;
  waves: { number: number; nodes: string[]; duration?: number }[];
  rest: string[];
  fleetSize: number;
  busy: ReadonlyMap<string, BusyNode>;
}

/** When the slow start lets the last of these pods be created. */
function slowStartLength({ strategy, rest, fleetSize }: RolloutCourse): number {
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
function minReadyLength({ strategy, rest, fleetSize }: RolloutCourse): number {
  const batch = Math.max(1, resolveCount(strategy.maxUnavailable, fleetSize));
  return strategy.onDelete
    ? 0
    : Math.ceil(rest.length / batch) * strategy.minReady;
}

function aboutJobs({ strategy, busy, waves, rest }: RolloutCourse) {
  if (!strategy.busyNodes?.waits) return {};
  const { maxWait } = strategy.busyNodes;
  const all = [...waves.flatMap(({ nodes }) => nodes), ...rest];
  const names = all.filter(name => busy.has(name));
  const endless = names.filter(name => busy.get(name)?.until === Infinity);
  const limit =
    maxWait < Infinity
      ? `; each node is waited for up to ${formatDuration(maxWait)}`
      : '';
  return {
    basis:
      endless.length < names.length &&
      'the expected ends of the jobs that run now, and no new job on their nodes',
    unknown:
      endless.length && `when the jobs on ${listNames(endless)} end${limit}`,
  };
}

/** No wave passes the verdict on resources before one grace has. */
function lengthOfWave({ safeguards }: RolloutStrategy, duration = 0): number {
  const holds = safeguards.verdicts.resources?.holdsWave;
  return Math.max(duration, holds ? resourceGrace(safeguards) : 0);
}

/** A lower bound: each wave waits for its jobs and then for its clock, and the rest follow. */
export function estimateLength(course: RolloutCourse, now: number) {
  const { strategy, waves, rest, busy } = course;
  const { waits, maxWait = Infinity } = strategy.busyNodes ?? {};
  const freeAt = (nodes: string[], start: number) =>
    nodes.reduce((latest, name) => {
      const until = (waits && busy.get(name)?.until) || Infinity;
      if (until === Infinity) return latest;
      return Math.max(latest, Math.min(until - now, start + maxWait));
    }, start);
  let [promotedAt, healthy] = [0, 0];
  for (const { nodes, duration } of waves) {
    promotedAt = freeAt(nodes, promotedAt) + lengthOfWave(strategy, duration);
    healthy += lengthOfWave(strategy, duration);
  }
  const slowStart = slowStartLength(course);
  const pace = Math.max(slowStart, minReadyLength(course));
  const brake = pace > slowStart ? 'minReadySeconds' : 'slow start';
  const manual = waves.flatMap(w => (w.duration === undefined ? w.number : []));
  const jobs = aboutJobs(course);
  const mayHold = waves.length > 0 && strategy.canary?.verdicts?.prometheus;
  const end = Math.max(promotedAt + pace, freeAt(rest, promotedAt));
  return {
    /** In milliseconds. */
    atLeast: Math.ceil(end / 1000) * 1000,
    /** What that rests on. */
    basis: said(
      healthy && `${formatDuration(healthy)} of healthy time`,
      pace && `${formatDuration(pace)} of ${brake}`,
      jobs.basis,
      'pods that stop and become ready at once',
    ),
    /** What may add any amount to it. */
    unknowns: said(
      manual.length && `when a person ends wave ${manual.join(', ')}`,
      strategy.onDelete && 'when the pods are deleted',
      jobs.unknown,
      mayHold && 'when the verdicts have enough data',
    ),
  };
}
