import { formatDuration, trueCondition } from '../../kube';
import { CANARY_FAILED, CANARY_PAUSED, MANUALLY_PAUSED } from '../api/names';
import type { RolloutCondition } from '../api/statusSchemas';
import {
  causeOf,
  conditionsFor,
  putCondition,
  setFlags,
  type RolloutCause,
} from '../conditions';
import type { Observed } from '../fleet/observe';
import { slotsOf } from '../fleet/slots';
import { orderBy } from '../ordering';
import { nextDeadline, ROUNDING } from '../snapshot';
import type { CanaryStrategy } from '../strategy';
import {
  weighVerdicts,
  type CanaryWave,
  type WeighedVerdicts,
} from '../verdicts/weighVerdicts';
import { faultsOn, noteEndedPods, symptomsOn } from './endedPods';
import { describeExit, describeUnready, type Symptoms } from './podSymptoms';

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

function tooManyRestarts(
  pods: Symptoms[],
  limit: number,
): RolloutCause | undefined {
  const pod = pods.find(({ restarts }) => restarts > limit);
  return (
    pod && {
      reason: pod.restartReason,
      message: `Pod ${pod.where} restarted more often than the limit of ${limit}${describeExit(pod)}`,
    }
  );
}

/** What the automatic rules go by. */
interface CanaryFacts extends CanaryWave {
  /** The replica set's conditions so far. */
  conditions: RolloutCondition[];
  /** What the verdicts on its nodes, jobs and queries ask for. */
  verdicts: WeighedVerdicts;
  /** How long a pod may be not ready. */
  maxUnready: number;
  now: number;
}

/** A freeze stops this clock. */
const runningSince = ({ conditions }: CanaryFacts) =>
  Date.parse(trueCondition(conditions, 'Canary')?.lastTransitionTime ?? '');

const timeoutAt = (facts: CanaryFacts) =>
  runningSince(facts) + ROUNDING + facts.strategy.autoFail.timeout;

/** When a pod that is not ready has had its time. None runs from before it was judged. */
function unreadyEndsAt(
  { unreadySince = Infinity }: Symptoms,
  facts: CanaryFacts,
) {
  const judged = Date.parse(facts.verdicts.evidence?.judgedSince ?? '') || 0;
  const since = Math.max(unreadySince, runningSince(facts), judged);
  return since + ROUNDING + facts.maxUnready;
}

function findFailure(
  facts: CanaryFacts,
  pods: Symptoms[],
): RolloutCause | undefined {
  const { strategy, requests, conditions, verdicts, now } = facts;
  const { maxRestarts, maxRestartsSpan, timeout } = strategy.autoFail;
  if (requests.fail) {
    const message = `Failed on request${requests.failedBy}`;
    return { reason: 'Manually failed', message };
  }
  const cause = tooManyRestarts(pods, maxRestarts) ?? verdicts.failure;
  if (cause) return cause;
  const unready = pods.find(pod => now >= unreadyEndsAt(pod, facts));
  if (unready) {
    const message = describeUnready(unready, facts.maxUnready);
    return { reason: unready.startError ?? 'NotReadyInTime', message };
  }
  const { lastTransitionTime: first = '', lastUpdateTime: latest = '' } =
    trueCondition(conditions, 'PodRestarting') ?? {};
  if (Date.parse(latest) - Date.parse(first) > maxRestartsSpan) {
    const message = `Pods kept restarting for over ${formatDuration(maxRestartsSpan)}`;
    return { reason: 'RestartsTimeoutExceeded', message };
  }
  const message = `It was not promoted within ${formatDuration(timeout)}`;
  return now >= timeoutAt(facts)
    ? { reason: 'TimeoutExceeded', message }
    : undefined;
}

/** When a pod that is not starting has had its time. */
function graceEndsAt(pod: Symptoms, { autoPause }: CanaryStrategy): number {
  if (!pod.startError && !pod.isBeingCreated) return Infinity;
  if (autoPause.maxSlowStart === undefined) {
    return pod.startError ? -Infinity : Infinity;
  }
  return pod.startedAt + ROUNDING + autoPause.maxSlowStart;
}

function findStartFailure({ strategy, now }: CanaryFacts, pods: Symptoms[]) {
  const pod = pods.find(each => now >= graceEndsAt(each, strategy));
  const reason = pod?.startError ?? 'SlowStartTimeoutExceeded';
  const message = `Pod ${pod?.pod} cannot start with reason: ${reason}`;
  return pod && { reason, message };
}

/** A pause outlasts its cause: a pod that recovers does not resume the canary. */
function findAutoPause(facts: CanaryFacts, pods: Symptoms[]) {
  const { enabled, maxRestarts } = facts.strategy.autoPause;
  if (facts.requests.canaryResumed) return undefined;
  const stored = causeOf(facts.conditions, CANARY_PAUSED);
  if (stored && stored.reason !== MANUALLY_PAUSED) return stored;
  if (facts.verdicts.pause || !enabled) return facts.verdicts.pause;
  return findStartFailure(facts, pods) ?? tooManyRestarts(pods, maxRestarts);
}

/**
 * Says whether a canary is paused or has failed, by its pods and by its verdicts. Both loops ask, so
 * that an answer which is about to be stored already holds the promotion back.
 */
export function judgeCanary(observed: Observed, canary: CanaryWave) {
  const { now } = observed;
  const { replicaSet, revision, fleet, strategy, requests } = canary;
  const slots = slotsOf(fleet, replicaSet);
  const ended = noteEndedPods(canary, slots, now);
  const endedOn = new Map(ended.map(each => [each.node, each]));
  const read = (on: typeof symptomsOn) =>
    orderBy(
      slots.flatMap(slot => on(slot, endedOn.get(slot.name)) ?? []),
      each => [each.pod],
    );
  const [pods, faults] = [read(symptomsOn), read(faultsOn)];
  // A frozen canary cannot start its pods, so its time-out begins with the thaw.
  const stored = conditionsFor(replicaSet, revision);
  const running = setFlags(stored, { Canary: !requests.frozen }, now);
  const conditions = noteRestarts(running, faults);
  const verdicts = weighVerdicts(observed, canary);
  const { maxUnready } = observed.strategy.safeguards;
  const facts = { ...canary, conditions, verdicts, maxUnready, now };
  const failure =
    causeOf(conditions, CANARY_FAILED) ?? findFailure(facts, faults);
  const pause = findAutoPause(facts, pods) ?? requests.canaryPause;
  const flags = {
    [CANARY_PAUSED]: pause,
    [CANARY_FAILED]: failure,
    PodCannotStart: findStartFailure(facts, pods),
  };
  return {
    slots,
    ended,
    verdicts,
    failure,
    pause,
    conditions: setFlags(conditions, flags, now),
    /** When time alone could change the answer. */
    deadline: nextDeadline(
      now,
      timeoutAt(facts),
      verdicts.deadline,
      pods.map(pod => graceEndsAt(pod, strategy)),
      faults.map(pod => unreadyEndsAt(pod, facts)),
    ),
  };
}
