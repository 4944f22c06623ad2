// What each replica set is to do in its role: canary, active, or neither.
import type { Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { CANARY_FAILED, CANARY_PAUSED, UPDATE_FAILED } from '../api/names';
import type { RevisionRecord, RolloutCondition } from '../api/statusSchemas';
import type { CanaryEvidence } from '../api/waveSchemas';
import { conditionsFor } from '../canary/canaryConditions';
import { noteEndedPods, type EndedPod } from '../canary/endedPods';
import { judgeCanary } from '../canary/judgeCanary';
import { setFlags } from '../conditions';
import type { Roles } from '../fleet/assignRevision';
import { budgetFor } from '../fleet/budget';
import type { Observed } from '../fleet/observe';
import { runsTemplate, type Fleet, type Slot } from '../fleet/surveyFleet';
import { isServing } from '../pods/podState';
import type { Requests } from '../requests';
import { findTarget } from '../revisions/replicaSets';
import { nextDeadline } from '../snapshot';
import type { CanaryStrategy } from '../strategy';
import { baselinesOfReached } from '../verdicts/baselines';
import { judgeUpdate, type UpdateVerdict } from '../verdicts/judgeUpdate';
import { weighVerdicts } from '../verdicts/weighVerdicts';
import { slowStartPace } from './allowance';
import { planRevision, type Plan } from './planRevision';

/** What all of a parent's replica sets decide from. */
export interface Pass {
  observed: Observed;
  roles: Roles;
  fleet: Fleet;
  requests: Requests;
  /** The parent's status is about an earlier spec, so the roles may be about to change. */
  isStale: boolean;
  undecided: ReadonlySet<string>;
}

/** One replica set's part in a pass. */
export interface Duty {
  replicaSet: ReplicaSet;
  role: 'active' | 'canary' | 'canary-failed' | 'unknown';
  slots: Slot[];
  conditions: RolloutCondition[];
  /** Set while it is a canary. */
  canaryRevision?: number;
  endedPods?: EndedPod[];
  evidence?: CanaryEvidence;
  plan?: Plan;
}

const NOT_ACTIVE = {
  Active: false,
  RollingUpdatePaused: false,
  RolloutFrozen: false,
  [UPDATE_FAILED]: false,
};
const NOT_CANARY = { Canary: false, PodCannotStart: false };

/** The canary is judged, then takes its nodes. It keeps to the budget but has no slow start. */
export function canaryDuty(
  { observed, fleet, requests, isStale, undecided }: Pass,
  { replicaSet, revision }: NonNullable<Roles['canary']>,
  strategy: CanaryStrategy,
): Duty {
  const { now } = observed;
  const slots = fleet.slots.filter(slot => slot.replicaSet === replicaSet);
  const conditions = conditionsFor(replicaSet, revision);
  const ended = noteEndedPods(replicaSet, revision, slots, now);
  const weighed = weighVerdicts(observed, {
    replicaSet,
    revision,
    wave: observed.daemonSet.status?.canary?.wave ?? 1,
    fleet,
    isResumed: requests.canaryResumed,
  });
  const verdict = judgeCanary({
    weighed,
    maxUnready: observed.strategy.safeguards.maxUnready,
    strategy,
    requests,
    conditions,
    slots,
    ended,
    now,
  });
  const plan = planRevision(observed, {
    replicaSet,
    slots,
    surplus: [],
    undecided,
    pace: { limit: observed.strategy.maxCreations },
    room: budgetFor(replicaSet, fleet.slots, observed.strategy).room,
    isStopped: requests.frozen || verdict.failure !== undefined,
    isHeld: () => isStale || verdict.pause !== undefined,
  });
  const deadline = nextDeadline(
    [plan.deadline, verdict.deadline, weighed.deadline],
    now,
  );
  const { evidence } = weighed;
  return {
    replicaSet,
    role: verdict.failure ? 'canary-failed' : 'canary',
    slots,
    conditions: setFlags(verdict.conditions, NOT_ACTIVE, now),
    canaryRevision: revision.number,
    evidence:
      verdict.failure && evidence
        ? {
            ...evidence,
            baselines: baselinesOfReached(slots, evidence.baselines),
          }
        : evidence,
    endedPods: ended.length ? ended : undefined,
    plan: { ...plan, deadline },
  };
}

/** Whether the spec holds another template than the active one, and that has not failed. */
function isSuperseded(
  { daemonSet, replicaSets }: Observed,
  active: ReplicaSet,
) {
  const target = findTarget(daemonSet, replicaSets);
  const latest = daemonSet.status?.revisions?.at(-1);
  const hasFailed =
    latest?.failure && latest.replicaSet === target?.metadata.name;
  return target !== active && !hasFailed;
}

/**
 * A failed canary's pods roll back through any pause but one of the roll-back itself. A superseded
 * revision may be the very thing that is being undone, so it spreads no further.
 */
function holdOf(
  { observed, roles, requests, isStale }: Pass,
  active: ReplicaSet,
  hasFailed: boolean,
) {
  const isPaused =
    hasFailed ||
    requests.updatePaused ||
    Boolean(roles.canary && requests.canaryPause);
  const mustNotSpread = isSuperseded(observed, active);
  const servesEarlier = (pod: Pod) => {
    const revision = observed.revisionOf(pod);
    const wasOnlyCanary = revision && !revision.wasActive;
    return isServing(pod) && !runsTemplate(pod, active) && !wasOnlyCanary;
  };
  return (pod: Pod) =>
    isStale ||
    requests.rollbackPaused ||
    ((isPaused || (mustNotSpread && servesEarlier(pod))) &&
      !observed.hasFailed(pod));
}

/** The way back to a healthy revision has no slow start. */
function paceOf(
  { observed }: Pass,
  duty: Pick<Duty, 'slots' | 'conditions'>,
  revision?: RevisionRecord,
) {
  const { strategy, now } = observed;
  const { slots, conditions } = duty;
  return revision?.restores && !revision.completedAt
    ? { limit: strategy.maxCreations }
    : slowStartPace(strategy, { conditions, nodes: slots.length }, now);
}

/** The active revision is judged too, and takes all other nodes with what the canary left of the budget. */
export function activeDuty(
  pass: Pass,
  replicaSet: ReplicaSet,
  spent: number,
): Duty {
  const { observed, fleet, requests, isStale } = pass;
  const { strategy, now } = observed;
  const slots = fleet.slots.filter(slot => slot.replicaSet === replicaSet);
  const revision = observed.daemonSet.status?.revisions?.find(
    each => each.replicaSet === replicaSet.metadata.name,
  );
  const {
    failure,
    doubts = [],
    evidence,
    deadline,
  }: Partial<UpdateVerdict> = revision
    ? judgeUpdate(observed, { replicaSet, revision, slots })
    : {};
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
  const conditions = setFlags(replicaSet.status?.conditions ?? [], flags, now);
  const { room } = budgetFor(replicaSet, fleet.slots, strategy);
  const plan = planRevision(observed, {
    replicaSet,
    slots,
    surplus: isStale ? [] : fleet.surplus,
    undecided: pass.undecided,
    pace: paceOf(pass, { slots, conditions }, revision),
    room: Math.max(0, room - spent - doubts.length),
    isStopped: requests.frozen,
    isHeld: holdOf(pass, replicaSet, failure !== undefined),
  });
  return {
    replicaSet,
    role: 'active',
    evidence,
    slots,
    conditions,
    plan: { ...plan, deadline: nextDeadline([plan.deadline, deadline], now) },
  };
}

/** With no active revision to roll them back, a failed canary removes its own pods. */
function withdrawal(
  { observed, roles, fleet, requests, isStale }: Pass,
  replicaSet: ReplicaSet,
) {
  if (roles.active) return undefined;
  const surplus = fleet.surplus.filter(
    pod => runsTemplate(pod, replicaSet) && observed.hasFailed(pod),
  );
  if (surplus.length === 0) return undefined;
  return planRevision(observed, {
    replicaSet,
    slots: [],
    surplus,
    pace: { limit: observed.strategy.maxCreations },
    room: 0,
    isStopped: isStale || requests.frozen || requests.rollbackPaused,
    isHeld: () => true,
  });
}

/** A revision without a role creates no pod. It keeps the conditions of its last canary. */
export function idleDuty(pass: Pass, replicaSet: ReplicaSet): Duty {
  const { observed } = pass;
  const latest = observed.daemonSet.status?.revisions?.at(-1);
  const hasFailed =
    latest?.failure && latest.replicaSet === replicaSet.metadata.name;
  const flags = {
    ...NOT_ACTIVE,
    ...NOT_CANARY,
    ...(hasFailed && { [CANARY_FAILED]: latest.failure }),
  };
  const stored = replicaSet.status?.conditions ?? [];
  return {
    replicaSet,
    role: hasFailed ? 'canary-failed' : 'unknown',
    slots: [],
    conditions: setFlags(stored, flags, observed.now),
    evidence: replicaSet.status?.evidence,
    plan: withdrawal(pass, replicaSet),
  };
}
