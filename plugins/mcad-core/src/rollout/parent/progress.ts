// The messages hold no times, so that a roll-out that only waits is never written.
import { formatDuration } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import {
  ACTIVE_DELETED,
  INVALID_SPEC,
  MANUALLY_PAUSED,
  RECONCILE_ERROR,
  TEMPLATE_REFUSED,
} from '../api/names';
import type { RolloutReason } from '../api/reasonGuide';
import type { CanaryRun } from '../canary/runCanary';
import { causeOf, explain, type RolloutCause } from '../conditions';
import type { Observed } from '../fleet/observe';
import { budgetFor, isSettled, type Slot } from '../fleet/slots';
import { digestOf } from '../revisions/replicaSets';
import { nextDeadline } from '../snapshot';
import { countNodes, nameRevision } from '../wording';
import {
  awaitingDeletion,
  describeAvoided,
  describeAwaited,
  isObstructed,
  listNodes,
  overdueAt,
} from './nodesAwaited';
import type { RolloutStage } from './stage';

/** The one of the three standard conditions that holds, and why. */
export interface RolloutProgress extends RolloutCause {
  type: 'Ready' | 'Reconciling' | 'Stalled';
  /** When time alone would make it `Stalled`. */
  deadline?: number;
  /** Every node is updated, though it is not `Ready`. */
  isComplete?: boolean;
}

export const reconciling = (
  reason: RolloutReason,
  message: string,
): RolloutProgress => ({
  type: 'Reconciling',
  reason,
  message,
});

/** Progress that needs a person. */
export const stalled = (reason: string, message: string): RolloutProgress => ({
  type: 'Stalled',
  reason,
  message,
});

/** What the other loop was refused. Its report of an invalid spec is stale once the spec is valid. */
export function findRefusal({ status }: ReplicaSet): RolloutCause | undefined {
  const cause = causeOf(status?.conditions, RECONCILE_ERROR);
  const isStale = cause && [INVALID_SPEC, 'Unknown'].includes(cause.reason);
  return isStale ? undefined : cause;
}

/** Progress that waits for some nodes, and stalls once one of them has kept it waiting too long. */
function waitingFor(
  slots: Slot[],
  progress: RolloutProgress,
  now: number,
): RolloutProgress {
  if (slots.length === 0) return progress;
  const times = slots.map(overdueAt);
  const message = `${progress.message}; ${describeAwaited(slots)}`;
  return times.some(time => now >= time)
    ? stalled('NoProgress', message)
    : { ...progress, message, deadline: nextDeadline(now, times) };
}

function canaryStartProgress(observed: Observed, run: CanaryRun, name: string) {
  const { strategy, now } = observed;
  const unsettled = run.slots.filter(slot => !isSettled(slot));
  const [first] = unsettled;
  if (!first) return undefined;
  const kept = awaitingDeletion(observed, unsettled);
  if (kept.length) {
    const message = `${name} waits for the deletion of the pods on ${countNodes(kept.length)}, such as ${listNodes(kept)}`;
    return reconciling('WaitingForDeletion', message);
  }
  const unready = unsettled.filter(
    s => s.health !== 'serving' || isObstructed(s),
  );
  const budget = budgetFor(first.replicaSet, run.fleet.slots, strategy);
  if (unready.length === 0 && budget.left === 0) {
    const field = strategy.surges ? 'maxSurge' : 'maxUnavailable';
    const message = `${name} waits for the budget of ${field} (${budget.limit})`;
    const progress = reconciling('WaitingForBudget', message);
    return waitingFor(budget.unavailable, progress, now);
  }
  const ready = run.slots.length - unsettled.length;
  const message = `${name} is ready on ${ready} of ${countNodes(run.slots.length)}`;
  return waitingFor(unready, reconciling('CanaryStarting', message), now);
}

function healthyProgress({ status, duration, hold }: CanaryRun, is: string) {
  const and = (reason: RolloutReason, what: string) =>
    reconciling(reason, `${is}, and ${what}`);
  if (hold) return and('AwaitingVerdict', `waits for a verdict: ${hold}`);
  if (duration !== undefined) {
    return and('CanaryRunning', `must stay so for ${formatDuration(duration)}`);
  }
  return status.manualGate
    ? and('AwaitingGate', 'waits for a person to advance it')
    : and('AwaitingPromotion', 'waits to be promoted');
}

function canaryProgress(
  observed: Observed,
  stage: RolloutStage,
  run: CanaryRun,
) {
  const { wantedNodes = 0, wave, waves } = run.status;
  const subject = wave ? `Wave ${wave} of ${waves}` : 'The canary';
  const { active, target, latest } = stage;
  const isResize = active && digestOf(active) === digestOf(target);
  const name = `${subject} of ${isResize ? 'the new resources in ' : ''}${nameRevision(latest)}`;
  if (run.pause) {
    const message = `${name} is paused ${explain(run.pause)}`;
    const { canaryPause, canaryResumed } = stage.requests;
    const isAttended =
      canaryPause || canaryResumed || run.pause.reason === MANUALLY_PAUSED;
    return (isAttended ? reconciling : stalled)('CanaryPaused', message);
  }
  if (stage.requests.frozen) return reconciling('Frozen', `${name} is frozen`);
  if (run.slots.length < wantedNodes) {
    const message = `${name} needs ${countNodes(wantedNodes)}, and found ${run.slots.length} that are ready and fit its selectors and tolerations`;
    return stalled('CanaryNodeShortage', message);
  }
  const healthy = `${name} is ready on ${countNodes(wantedNodes)}`;
  const progress =
    canaryStartProgress(observed, run, name) ?? healthyProgress(run, healthy);
  const message = progress.message + describeAvoided(run.fleet, run.slots);
  return { ...progress, message };
}

function updateProgress(observed: Observed, stage: RolloutStage) {
  const { requests, fleet, latest, target } = stage;
  const { slots, surplus } = fleet;
  const { unavailable } = budgetFor(target, slots, observed.strategy);
  const updated = slots.filter(isSettled).length;
  const ignored = slots.filter(
    slot =>
      !isSettled(slot) &&
      slot.health !== 'serving' &&
      !unavailable.includes(slot),
  );
  const but = ignored.length ? `; not waiting for ${listNodes(ignored)}` : '';
  const message = `${updated} of ${countNodes(slots.length)} ready with ${nameRevision(latest)}${but}`;
  const isDone =
    unavailable.length + surplus.length === 0 &&
    slots.every(slot => slot.health !== 'serving' || isSettled(slot)) &&
    (updated > 0 || slots.length === 0);
  if (isDone) return { type: 'Ready', reason: 'Complete', message } as const;
  if (requests.frozen) return reconciling('Frozen', `Frozen at ${message}`);
  const paused = `Paused${requests.pausedBy} at ${message}`;
  if (requests.updatePaused) return reconciling('UpdatePaused', paused);
  const kept = awaitingDeletion(observed, slots);
  const deletion = `${message}; waiting for the deletion of the pods on ${listNodes(kept)}`;
  const progress = kept.length
    ? reconciling('WaitingForDeletion', deletion)
    : reconciling('RollingUpdate', message);
  const awaited = [...unavailable, ...slots.filter(isObstructed)].filter(
    slot => !kept.includes(slot),
  );
  return waitingFor(awaited, progress, observed.now);
}

function stageProgress(
  observed: Observed,
  stage: RolloutStage,
): RolloutProgress {
  const { latest, target, active, canary } = stage;
  if (latest.failure) {
    const [name, cause] = [nameRevision(latest), explain(latest.failure)];
    const stopped = `The update to ${name} failed, and is stopped ${cause}`;
    if (active === target) return stalled('UpdateFailed', stopped);
    const what = latest.failure.promoted ? 'update to' : 'canary of';
    return stalled('CanaryFailed', `The ${what} ${name} failed ${cause}`);
  }
  const refusal = findRefusal(target);
  if (refusal) return stalled(refusal.reason, refusal.message);
  return canary
    ? canaryProgress(observed, stage, canary)
    : updateProgress(observed, stage);
}

/** Says how far the roll-out has come, and what it waits for. */
export function judgeProgress(
  observed: Observed,
  stage: RolloutStage,
): RolloutProgress {
  const progress = stageProgress(observed, stage);
  if (stage.active) return progress;
  const name = observed.status.activeReplicaSet;
  const remedy = stage.latest.failure ? 'retry' : 'promote';
  const message = `The active replica set ${name} was deleted, so its pods stay but only canary nodes get a new one: apply its template again or another, or ${remedy} the canary. ${progress.message}`;
  const isRefused = progress.reason === TEMPLATE_REFUSED;
  const reason = isRefused ? TEMPLATE_REFUSED : ACTIVE_DELETED;
  return { ...stalled(reason, message), deadline: progress.deadline };
}
