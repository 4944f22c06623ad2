import type { Behaviour } from './behaviour';
import type { CommandRun } from './command';

/** One finished run of a container. */
export interface ContainerEnding {
  exitCode: number;
  reason: string;
  startedAt: number;
  finishedAt: number;
}

/** Where a container stands. Times are finer than the whole seconds that its status can hold. */
export type ContainerLife = { restarts: number; last?: ContainerEnding } & (
  | { state: 'waiting'; since: number; reason: string; message?: string }
  | { state: 'running'; since: number; ready: boolean }
  | { state: 'ended'; ending: ContainerEnding }
);

/** All that decides what a container does. */
export interface ContainerPlan {
  name: string;
  image: string;
  role: 'init' | 'sidecar' | 'main';
  restartPolicy: string;
  run: CommandRun;
  behaviour: Behaviour;
}

/** A container after a step, and when it next changes by itself. */
export interface ContainerStep {
  life: ContainerLife;
  wakeAt: number;
}

type WaitingLife = Extract<ContainerLife, { state: 'waiting' }>;
type Running = Extract<ContainerLife, { state: 'running' }>;

const SIGTERM_EXIT_CODE = 143;
const SIGKILL_EXIT_CODE = 137;

/** A container whose turn has just come. */
export function newContainer(now: number): ContainerLife {
  return {
    state: 'waiting',
    since: now,
    reason: 'ContainerCreating',
    restarts: 0,
  };
}

/** Why a container cannot start however long it waits, and until when that reason holds. */
function obstacle(
  { behaviour, image }: ContainerPlan,
  since: number,
  now: number,
): { reason: string; message?: string; until: number } | undefined {
  if (behaviour.waiting) return { ...behaviour.waiting, until: Infinity };
  if (!behaviour.imagePullError) return undefined;
  const until = since + behaviour.restartPeriod;
  return now < until
    ? {
        reason: 'ErrImagePull',
        message: `failed to pull and unpack image "${image}": not found`,
        until,
      }
    : {
        reason: 'ImagePullBackOff',
        message: `Back-off pulling image "${image}"`,
        until: Infinity,
      };
}

function delay(
  { behaviour, name }: ContainerPlan,
  { since, last }: WaitingLife,
) {
  return last
    ? {
        reason: 'CrashLoopBackOff',
        message: `back-off ${behaviour.restartPeriod}ms restarting failed container=${name}`,
        until: since + behaviour.restartPeriod,
      }
    : { reason: 'ContainerCreating', until: since + behaviour.startAfter };
}

function wait(
  plan: ContainerPlan,
  life: WaitingLife,
  now: number,
): ContainerStep {
  const { since, restarts, last } = life;
  const { until, ...why } = obstacle(plan, since, now) ?? delay(plan, life);
  if (now < until) {
    return {
      life: { state: 'waiting', since, restarts, last, ...why },
      wakeAt: until,
    };
  }
  const started: Running = {
    state: 'running',
    since: now,
    ready: false,
    restarts: last ? restarts + 1 : restarts,
    last,
  };
  return run(plan, started, now);
}

function awaitRestart(
  plan: ContainerPlan,
  { restarts }: ContainerLife,
  last: ContainerEnding,
): ContainerStep {
  const since = last.finishedAt;
  return wait(
    plan,
    { state: 'waiting', since, reason: '', restarts, last },
    since,
  );
}

function outcome({ behaviour, run: own }: ContainerPlan, restarts: number) {
  if (restarts >= behaviour.failures) {
    return { ...own, reason: own.exitCode === 0 ? 'Completed' : 'Error' };
  }
  return {
    durationMs: behaviour.failAfter,
    exitCode: behaviour.exitCode,
    reason: behaviour.failReason,
  };
}

function run(plan: ContainerPlan, life: Running, now: number): ContainerStep {
  const { since, restarts, last } = life;
  const { durationMs, exitCode, reason } = outcome(plan, restarts);
  const endsAt = since + durationMs;
  if (now < endsAt) {
    const readyAt = since + plan.behaviour.readyAfter;
    const ready = now >= readyAt;
    return {
      life: { ...life, ready },
      wakeAt: ready ? endsAt : Math.min(endsAt, readyAt),
    };
  }
  const ending = { exitCode, reason, startedAt: since, finishedAt: now };
  const again =
    plan.restartPolicy === 'Always' ||
    (plan.restartPolicy === 'OnFailure' && exitCode !== 0);
  return again
    ? awaitRestart(plan, life, ending)
    : { life: { state: 'ended', ending, restarts, last }, wakeAt: Infinity };
}

const terminated = ({ since }: Running, now: number): ContainerEnding => ({
  exitCode: SIGTERM_EXIT_CODE,
  reason: 'Error',
  startedAt: since,
  finishedAt: now,
});

/** Moves a container on to `now`, by at most one restart. */
export function stepContainer(
  plan: ContainerPlan,
  life: ContainerLife,
  now: number,
): ContainerStep {
  if (life.state === 'ended') return { life, wakeAt: Infinity };
  if (life.state === 'waiting') return wait(plan, life, now);
  // A running container meets a new obstacle the only way that it can: by restarting.
  return obstacle(plan, now, now)
    ? awaitRestart(plan, life, terminated(life, now))
    : run(plan, life, now);
}

/** Ends a container for good, as a kubelet does when the pod is over. */
export function stopContainer(
  life: ContainerLife,
  now: number,
  cleanly = false,
): ContainerLife {
  if (life.state === 'ended') return life;
  const { restarts, last } = life;
  if (life.state === 'running') {
    const exit = cleanly && { exitCode: 0, reason: 'Completed' };
    const ending = { ...terminated(life, now), ...exit };
    return { state: 'ended', ending, restarts, last };
  }
  const ending = last ?? {
    exitCode: SIGKILL_EXIT_CODE,
    reason: 'ContainerStatusUnknown',
    startedAt: now,
    finishedAt: now,
  };
  return { state: 'ended', ending, restarts };
}
