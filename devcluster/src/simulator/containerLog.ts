import type { Container } from '@mcad/core';
import { outputOf } from './command';
import type { ContainerLife, Ending } from './containerLife';

/** One run of a container. One that goes on has no `finishedAt`. */
export type LoggedRun = Pick<Ending, 'startedAt'> & Partial<Ending>;

/** The run whose log a kubelet would give, if there is one yet. */
export function loggedRun(
  life: ContainerLife | undefined,
  previous: boolean,
): LoggedRun | undefined {
  if (previous || !life || life.state === 'waiting') return life?.last;
  return life.state === 'running' ? { startedAt: life.since } : life.ending;
}

/** What a run has printed by `now`, and when. */
export function linesOf(
  container: Container,
  run: LoggedRun,
  now: number,
): { time: number; text: string }[] {
  return outputOf(container)
    .map(({ afterMs, text }) => ({ time: run.startedAt + afterMs, text }))
    .filter(({ time }) => time <= (run.finishedAt ?? now));
}
