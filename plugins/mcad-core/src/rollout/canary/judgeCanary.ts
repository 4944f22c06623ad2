import { formatDuration, trueCondition } from '../../kube';
import { CANARY_FAILED, CANARY_PAUSED, MANUALLY_PAUSED } from '../api/names';
import type { RolloutCondition } from '../api/statusSchemas';
import { causeOf, putCondition, setFlags, type Cause } from '../conditions';
import type { Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import type { Requests } from '../requests';
import { nextDeadline } from '../snapshot';
import type { CanaryStrategy } from '../strategy';
import type { Weighed } from '../verdicts/weighVerdicts';
import { faultsOn, symptomsOn, type EndedPod } from './endedPods';
import { describeExit, type Symptoms } from './podSymptoms';

/** Timestamps drop their fractions. Adding this to one keeps a limit from striking early. */
export const ROUNDING = 1000;

/** What there is to know about a canary. */
export interface Evidence {
  strategy: CanaryStrategy;
  requests: Requests;
  /** The replica set's conditions so far. */
  conditions: RolloutCondition[];
  /** The canary's nodes. */
  slots: readonly Slot[];
  ended: readonly EndedPod[];
  /** What the verdicts on its nodes, jobs and queries ask for. */
  weighed: Pick<Weighed, 'failure' | 'pause' | 'evidence'>;
  /** How long a pod may be not ready. */
  maxUnready: number;
  now: number;
}

/** Whether a canary is paused or has failed, and the conditions that say so. */
export interface Verdict {
  failure?: Cause;
  pause?: Cause;
  conditions: RolloutCondition[];
  /** When time alone could change the verdict. */
  deadline?: number;
}

/** `PodRestarting` spans from the first restart that was noticed to the latest. */
function noteRestarts(conditions: RolloutCondition[], pods: Symptoms[]) {
  const restarted = orderBy(
    pods.filter(each => each.restartedAt),
    each => [each.restartedAt ?? ''],
  );
  const latest = restarted.at(-1);
  const stored = trueCondition(conditions, 'PodRestarting');
  if (!latest?.restartedAt) return conditions;
  if (latest.restartedAt <= (stored?.lastUpdateTime ?? '')) return conditions;
  return putCondition(conditions, {
    type: 'PodRestarting',
    status: 'True',
    lastTransitionTime: stored?.lastTransitionTime ?? restarted[0]?.restartedAt,
    lastUpdateTime: latest.restartedAt,
    reason: latest.restartReason,
    message: `Pod ${latest.pod} restarting with reason: ${latest.restartReason}`,
  });
}

function tooManyRestarts(pods: Symptoms[], limit: number): Cause | undefined {
  const pod = pods.find(({ restarts }) => restarts > limit);
  return (
    pod && {
      reason: pod.restartReason,
      message: `Pod ${pod.where} restarted more often than the limit of ${limit}${describeExit(pod)}`,
    }
  );
}

function timeoutAt({ conditions, strategy }: Evidence): number {
  const since = trueCondition(conditions, 'Canary')?.lastTransitionTime;
  return Date.parse(since ?? '') + ROUNDING + strategy.autoFail.timeout;
}

/** When a pod that is not ready has had its time. A freeze stops that clock, and none runs from before it was judged. */
function unreadyEndsAt(pod: Symptoms, evidence: Evidence): number {
  const { conditions, weighed, maxUnready } = evidence;
  const running = trueCondition(conditions, 'Canary')?.lastTransitionTime;
  if (!running || pod.unreadySince === undefined) return Infinity;
  const judged = weighed.evidence?.judgedSince ?? running;
  const since = [running, judged].map(Date.parse);
  return Math.max(pod.unreadySince, ...since) + ROUNDING + maxUnready;
}

function findUnready(evidence: Evidence, pods: Symptoms[]) {
  const pod = pods.find(each => evidence.now >= unreadyEndsAt(each, evidence));
  return (
    pod && {
      reason: pod.startError ?? 'NotReadyInTime',
      message: `Pod ${pod.where} was not Ready within ${formatDuration(evidence.maxUnready)}`,
    }
  );
}

function findFailure(evidence: Evidence, pods: Symptoms[]): Cause | undefined {
  const { maxRestarts, maxRestartsSpan, timeout } = evidence.strategy.autoFail;
  if (evidence.requests.fail) {
    return {
      reason: 'Manually failed',
      message: `Failed on request${evidence.requests.failedBy}`,
    };
  }
  const restarts = tooManyRestarts(pods, maxRestarts);
  const cause =
    restarts ?? evidence.weighed.failure ?? findUnready(evidence, pods);
  if (cause) return cause;
  const { lastTransitionTime: first = '', lastUpdateTime: latest = '' } =
    trueCondition(evidence.conditions, 'PodRestarting') ?? {};
  if (Date.parse(latest) - Date.parse(first) > maxRestartsSpan) {
    return {
      reason: 'RestartsTimeoutExceeded',
      message: `Pods kept restarting for over ${formatDuration(maxRestartsSpan)}`,
    };
  }
  const timedOut = {
    reason: 'TimeoutExceeded',
    message: `It was not promoted within ${formatDuration(timeout)}`,
  };
  return evidence.now >= timeoutAt(evidence) ? timedOut : undefined;
}

/** When a pod that is not starting has had its time. */
function graceEndsAt(pod: Symptoms, { autoPause }: CanaryStrategy): number {
  if (!pod.startError && !pod.isBeingCreated) return Infinity;
  if (autoPause.maxSlowStart === undefined) {
    return pod.startError ? -Infinity : Infinity;
  }
  return pod.startedAt + ROUNDING + autoPause.maxSlowStart;
}

function findStartFailure({ strategy, now }: Evidence, pods: Symptoms[]) {
  const pod = pods.find(each => now >= graceEndsAt(each, strategy));
  if (!pod) return undefined;
  const reason = pod.startError ?? 'SlowStartTimeoutExceeded';
  return {
    reason,
    message: `Pod ${pod.pod} cannot start with reason: ${reason}`,
  };
}

/** A pause outlasts its cause: a pod that recovers does not resume the canary. */
function findPause(evidence: Evidence, pods: Symptoms[]): Cause | undefined {
  const { requests, conditions, strategy } = evidence;
  if (requests.canaryResumed) return requests.canaryPause;
  const stored = causeOf(conditions, CANARY_PAUSED);
  if (stored && stored.reason !== MANUALLY_PAUSED) return stored;
  if (evidence.weighed.pause) return evidence.weighed.pause;
  if (!strategy.autoPause.enabled) return requests.canaryPause;
  return (
    findStartFailure(evidence, pods) ??
    tooManyRestarts(pods, strategy.autoPause.maxRestarts) ??
    requests.canaryPause
  );
}

/** Applies every auto-pause and auto-fail rule. Those that need no pod also hold without one. */
export function judgeCanary(given: Evidence): Verdict {
  const { strategy, requests, slots, now } = given;
  const read = (on: typeof symptomsOn) =>
    orderBy(
      slots.flatMap(slot => on(slot, given.ended) ?? []),
      each => [each.pod],
    );
  const [pods, faults] = [read(symptomsOn), read(faultsOn)];
  // A frozen canary cannot start its pods, so its time-out begins with the thaw.
  const running = setFlags(given.conditions, { Canary: !requests.frozen }, now);
  const evidence = { ...given, conditions: noteRestarts(running, faults) };
  const failure =
    causeOf(evidence.conditions, CANARY_FAILED) ??
    findFailure(evidence, faults);
  const pause = findPause(evidence, pods);
  const flags = {
    [CANARY_PAUSED]: pause,
    [CANARY_FAILED]: failure,
    PodCannotStart: findStartFailure(evidence, pods),
  };
  return {
    failure,
    pause,
    conditions: setFlags(evidence.conditions, flags, now),
    deadline: nextDeadline(
      [
        timeoutAt(evidence),
        ...pods.map(pod => graceEndsAt(pod, strategy)),
        ...faults.map(pod => unreadyEndsAt(pod, evidence)),
      ],
      now,
    ),
  };
}
