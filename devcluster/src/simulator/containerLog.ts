import type { Container } from '@mcad/core/testing';
import { outputOf } from './command';
import type { ContainerEnding, ContainerLife } from './containerLife';

/** One run of a container. One that goes on has no `finishedAt`. */
export type LoggedRun = Pick<ContainerEnding, 'startedAt'> &
  Partial<ContainerEnding>;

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
