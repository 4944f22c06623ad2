// What each replica set is to do in its role: canary, active, or neither.
import type { Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { CANARY_FAILED, CANARY_PAUSED, UPDATE_FAILED } from '../api/names';
import type { RolloutCondition } from '../api/statusSchemas';
import type { CanaryEvidence } from '../api/waveSchemas';
import type { EndedPod } from '../canary/endedPods';
import { judgeCanary } from '../canary/judgeCanary';
import { setFlags } from '../conditions';
import type { Observed } from '../fleet/observe';
import { budgetFor, slotsOf, type Slot } from '../fleet/slots';
import { unlessEmpty } from '../ordering';
import { isServing } from '../pods/podState';
import { findTarget, revisionIn, runsTemplate } from '../revisions/replicaSets';
import { nextDeadline } from '../snapshot';
import { ofReached } from '../verdicts/baselines';
import { judgeUpdate } from '../verdicts/judgeUpdate';
import type { CanaryWave } from '../verdicts/weighVerdicts';
import { slowStartPace } from './pace';
import { NO_PLAN, planPods, type PodChanges } from './planPods';
import type { PodsContext } from './task';

/** One replica set's part in a reconcile. */
export interface RolePlan extends PodChanges {
  replicaSet: ReplicaSet;
  role: 'active' | 'canary' | 'canary-failed' | 'unknown';
  slots: Slot[];
  conditions: RolloutCondition[];
  /** Set while it is a canary. */
  canaryRevision?: number;
  endedPods?: EndedPod[];
  evidence?: CanaryEvidence;
}

const NOT_ACTIVE = {
  Active: false,
  RollingUpdatePaused: false,
  RolloutFrozen: false,
  [UPDATE_FAILED]: false,
};
const NOT_CANARY = { Canary: false, PodCannotStart: false };

/** The canary is judged, then takes its nodes. It keeps to the budget but has no slow start. */
function planCanary(context: PodsContext, canary: CanaryWave): RolePlan {
  const { fleet, requests, isStale, strategy, now } = context;
  const { replicaSet, revision } = canary;
  const { slots, failure, pause, ...judged } = judgeCanary(context, canary);
  const plan = planPods(context, {
    replicaSet,
    slots,
    budget: budgetFor(replicaSet, fleet.slots, strategy).left,
    isStopped: requests.frozen || failure !== undefined,
    isHeld: () => isStale || pause !== undefined,
  });
  const { evidence } = judged.verdicts;
  return {
    ...plan,
    replicaSet,
    role: failure ? 'canary-failed' : 'canary',
    slots,
    conditions: setFlags(judged.conditions, NOT_ACTIVE, now),
    canaryRevision: revision.number,
    evidence: failure && evidence ? ofReached(slots, evidence) : evidence,
    endedPods: unlessEmpty(judged.ended),
    deadline: nextDeadline(now, plan.deadline, judged.deadline),
  };
}

/** Whether this replica set is that of the latest revision, and has failed. */
function latestFailure({ latest }: Observed, replicaSet?: ReplicaSet) {
  const isLatest = latest?.replicaSet === replicaSet?.metadata.name;
  return isLatest ? latest?.failure : undefined;
}

/**
 * A failed canary's pods roll back through any pause but one of the roll-back itself. A superseded
 * revision may be the very thing that is being undone, so it spreads no further.
 */
function holdOf(context: PodsContext, active: ReplicaSet, hasFailed: boolean) {
  const { daemonSet, replicaSets, roles, requests, isStale } = context;
  const isPaused =
    hasFailed ||
    requests.updatePaused ||
    Boolean(roles.canary && requests.canaryPause);
  const target = findTarget(daemonSet, replicaSets);
  const isSuperseded = target !== active && !latestFailure(context, target);
  const servesEarlier = (pod: Pod) => {
    const revision = context.revisionOf(pod);
    const wasOnlyCanary = revision && !revision.wasActive;
    return isServing(pod) && !runsTemplate(pod, active) && !wasOnlyCanary;
  };
  return (pod: Pod) =>
    isStale ||
    requests.rollbackPaused ||
    ((isPaused || (isSuperseded && servesEarlier(pod))) &&
      !context.hasFailed(pod));
}

/** The active revision is judged too, and takes all other nodes with what the canary has not `spent` of the budget. */
function planActive(
  context: PodsContext,
  replicaSet: ReplicaSet,
  spent: number,
): RolePlan {
  const { fleet, requests, isStale, status, strategy, now } = context;
  const slots = slotsOf(fleet, replicaSet);
  const revision = revisionIn(status.revisions, replicaSet.metadata.name);
  const judged =
    revision && judgeUpdate(context, { replicaSet, revision, slots });
  const { failure, doubts = [], evidence, deadline } = judged ?? {};
  const isPaused = requests.updatePaused || requests.rollbackPaused;
  const flags = {
    Active: !isPaused && !requests.frozen,
    RollingUpdatePaused: isPaused,
    RolloutFrozen: requests.frozen,
    ...NOT_CANARY,
    [CANARY_PAUSED]: false,
    [CANARY_FAILED]: false,
    [UPDATE_FAILED]: failure,
  };
  const conditions = setFlags(replicaSet.status?.conditions, flags, now);
  const { left } = budgetFor(replicaSet, fleet.slots, strategy);
  const slowStart = slowStartPace(strategy, conditions, slots.length, now);
  const plan = planPods(context, {
    replicaSet,
    slots,
    surplus: isStale ? [] : fleet.surplus,
    // The way back to a healthy revision has no slow start.
    pace: revision?.restores && !revision.completedAt ? undefined : slowStart,
    budget: Math.max(0, left - spent - doubts.length),
    isStopped: requests.frozen,
    isHeld: holdOf(context, replicaSet, failure !== undefined),
  });
  return {
    ...plan,
    replicaSet,
    role: 'active',
    evidence,
    slots,
    conditions,
    deadline: nextDeadline(now, plan.deadline, deadline),
  };
}

/** With no active revision to roll them back, a failed canary removes its own pods. */
function planWithdrawal(context: PodsContext, replicaSet: ReplicaSet) {
  const { active, fleet, requests, isStale, hasFailed } = context;
  const surplus = fleet.surplus.filter(
    pod => runsTemplate(pod, replicaSet) && hasFailed(pod),
  );
  if (active || surplus.length === 0) return NO_PLAN;
  return planPods(context, {
    replicaSet,
    slots: [],
    surplus,
    budget: 0,
    isStopped: isStale || requests.frozen || requests.rollbackPaused,
    isHeld: () => true,
  });
}

/** A revision without a role creates no pod. It keeps the conditions of its last canary. */
function planIdle(context: PodsContext, replicaSet: ReplicaSet): RolePlan {
  const failure = latestFailure(context, replicaSet);
  const failed = failure && { [CANARY_FAILED]: failure };
  const flags = { ...NOT_ACTIVE, ...NOT_CANARY, ...failed };
  return {
    ...planWithdrawal(context, replicaSet),
    replicaSet,
    role: failure ? 'canary-failed' : 'unknown',
    slots: [],
    conditions: setFlags(replicaSet.status?.conditions, flags, context.now),
    evidence: replicaSet.status?.evidence,
  };
}

/** A plan for each replica set. The canary draws on the budget first. */
export function planRoles(context: PodsContext): RolePlan[] {
  const { replicaSets, status, fleet, requests } = context;
  const { active, canary } = context.roles;
  const strategy = context.strategy.canary;
  const wave = status.canary?.wave ?? 1;
  const trial =
    canary &&
    strategy &&
    planCanary(context, { ...canary, strategy, requests, wave, fleet });
  const spent = trial?.replace.filter(({ pod }) => isServing(pod)).length ?? 0;
  const idle = replicaSets.filter(
    e => e !== active && e !== canary?.replicaSet,
  );
  return [
    trial ?? [],
    active ? planActive(context, active, spent) : [],
    idle.map(each => planIdle(context, each)),
  ].flat();
}
