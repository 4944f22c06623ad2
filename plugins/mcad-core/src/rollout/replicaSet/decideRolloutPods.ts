import { sameJson, type Pod } from '../../kube';
import type { ExtendedDaemonSetReplicaSet as ReplicaSet } from '../api/kinds';
import {
  CANARY_FAILED,
  CANARY_PAUSED,
  INVALID_SPEC,
  RECONCILE_ERROR,
  ROLLOUT_LABELS,
} from '../api/names';
import {
  replicaSetStatusSchema,
  type RevisionStatus,
} from '../api/statusSchemas';
import { causeOf, setFlags } from '../conditions';
import type { Roles } from '../fleet/assignRevision';
import { nodeReadiness } from '../fleet/nodeState';
import { observe, type Observed } from '../fleet/observe';
import { surveyFleet } from '../fleet/surveyFleet';
import { judgeGuard } from '../guard';
import { newPod, type RolloutPodManifest } from '../pods/newPod';
import { readRequests } from '../requests';
import { replicaSetNamed, replicaSetsOf } from '../revisions/replicaSets';
import {
  nextDeadline,
  type RolloutEvent,
  type RolloutSnapshot,
} from '../snapshot';
import { readStrategy } from '../strategy';
import {
  activeDuty,
  canaryDuty,
  idleDuty,
  type Duty,
  type Pass,
} from './duties';
import { noteActivity, revisionStatus } from './revisionStatus';

/** The writes of one pass of the replica sets' loop, in their order. */
export interface RolloutPodsDecision {
  /**
   * Whole statuses that changed, each with the Events to record on its replica set. They record
   * what follows, so no pod may be touched unless all were written with the `resourceVersion` that was judged.
   */
  statuses: {
    replicaSet: ReplicaSet;
    status: RevisionStatus;
    events: RolloutEvent[];
  }[];
  /** `replicaSet` is the name under which to report a refusal. */
  createPods: { replicaSet: string; pod: RolloutPodManifest }[];
  /** To be deleted with their UID and `resourceVersion` as preconditions. */
  deletePods: { replicaSet: string; pod: Pod }[];
  /** Each with a merge patch. */
  labelPods: {
    pod: Pod;
    patch: { metadata: { uid: string; labels: Record<string, string | null> } };
  }[];
  /** When to decide again although nothing changed. */
  deadline?: number;
}

const EVENT_REASONS = {
  [CANARY_PAUSED]: 'CanaryPaused',
  [CANARY_FAILED]: 'CanaryFailed',
  [RECONCILE_ERROR]: RECONCILE_ERROR,
};

const nothing = (): RolloutPodsDecision => ({
  statuses: [],
  createPods: [],
  deletePods: [],
  labelPods: [],
});

function ifChanged(
  replicaSet: ReplicaSet,
  status: RevisionStatus,
  now: number,
) {
  if (sameJson(status, replicaSet.status)) return [];
  const { conditions = [] } = status;
  const events = Object.entries(EVENT_REASONS).flatMap(([type, reason]) => {
    const cause = causeOf(conditions, type);
    if (!cause || causeOf(replicaSet.status?.conditions, type)) return [];
    const message = `${cause.reason}: ${cause.message}`;
    return [{ type: 'Warning', reason, message } as const];
  });
  const sync = { type: 'LastFullSync', message: 'full sync' };
  const synced = { ...status, conditions: noteActivity(conditions, sync, now) };
  return [{ replicaSet, status: synced, events }];
}

function reportInvalid(
  snapshot: RolloutSnapshot,
  message: string,
  now: number,
) {
  const flags = { [RECONCILE_ERROR]: { reason: INVALID_SPEC, message } };
  const statuses = replicaSetsOf(snapshot.daemonSet, snapshot.replicaSets)
    .filter(({ status }) => status?.status !== 'unknown')
    .flatMap(replicaSet => {
      const stored =
        replicaSet.status ??
        replicaSetStatusSchema.parse({ status: 'unknown' });
      const conditions = setFlags(stored.conditions ?? [], flags, now);
      return ifChanged(replicaSet, { ...stored, conditions }, now);
    });
  return { ...nothing(), statuses };
}

/** The roles that the parent's loop gave out. Undefined until all that they name is in sight. */
function readRoles({ daemonSet, replicaSets, strategy }: Observed) {
  const { activeReplicaSet, canary, revisions } = daemonSet.status ?? {};
  const revision = revisions?.at(-1);
  const active = replicaSetNamed(replicaSets, activeReplicaSet);
  if (!revision || !active) return undefined;
  if (!canary) return { active };
  const replicaSet = replicaSetNamed(replicaSets, canary.replicaSet);
  if (!replicaSet || !strategy.canary) return undefined;
  const nodes = new Set(canary.nodes);
  return { active, canary: { replicaSet, revision, nodes } } satisfies Roles;
}

function assignDuties(pass: Pass, active: ReplicaSet): Duty[] {
  const { strategy, replicaSets } = pass.observed;
  const { canary } = pass.roles;
  const trial =
    canary && strategy.canary && canaryDuty(pass, canary, strategy.canary);
  return [
    ...(trial ? [trial] : []),
    activeDuty(pass, active, trial?.plan?.spent ?? 0),
    ...replicaSets
      .filter(each => each !== active && each !== canary?.replicaSet)
      .map(each => idleDuty(pass, each)),
  ];
}

function creations({ observed }: Pass, duty: Duty) {
  const { replicaSet, canaryRevision, plan } = duty;
  return (plan?.create ?? []).map(({ node }) => ({
    replicaSet: replicaSet.metadata.name,
    pod: newPod(observed.daemonSet, replicaSet, {
      node: node.metadata.name,
      overrides: observed.overridesOn(replicaSet, node),
      canaryRevision,
      update:
        nodeReadiness(node) === 'True' ? plan?.memory.updatingSince : undefined,
    }),
  }));
}

function relabellings({ slots, canaryRevision }: Duty) {
  const wanted = canaryRevision === undefined ? null : 'true';
  return slots.flatMap(({ pod, content }) => {
    if (!pod || content !== 'current') return [];
    const { uid, labels: stored } = pod.metadata;
    if ((stored?.[ROLLOUT_LABELS.canary] ?? null) === wanted) return [];
    const labels = { [ROLLOUT_LABELS.canary]: wanted };
    return [{ pod, patch: { metadata: { uid, labels } } }];
  });
}

/**
 * The replica sets' loop: it owns pods and the canary's verdict, and never writes to the parent.
 * One call decides for all of a parent's replica sets, since they share nodes and a budget.
 */
export function decideRolloutPods(
  snapshot: RolloutSnapshot,
  now: number,
): RolloutPodsDecision {
  const { daemonSet, podRefusals } = snapshot;
  const { deletionTimestamp, generation } = daemonSet.metadata;
  if (deletionTimestamp) return nothing();
  const { strategy, invalid } = readStrategy(daemonSet);
  if (!strategy) return reportInvalid(snapshot, invalid, now);
  const guard = judgeGuard(snapshot, now);
  if (guard.hold || guard.waitUntil) return nothing();
  const observed = observe(snapshot, strategy, now);
  const roles = readRoles(observed);
  if (!roles) return nothing();

  const fleet = surveyFleet(observed, roles);
  const requests = readRequests(daemonSet);
  const isStale = daemonSet.status?.observedGeneration !== generation;
  const pass = { observed, roles, fleet, requests, isStale };
  const duties = assignDuties(pass, roles.active);
  // Whether these deletes were made is not known, so they count as made and are sent again.
  const undeleted = observed.pods.filter(
    pod => observed.isLeaving(pod) && !pod.metadata.deletionTimestamp,
  );
  const mustWait = requests.frozen || now < observed.retryAt(roles.active);
  const deletions = (replicaSet: ReplicaSet, pods: Pod[] = []) =>
    pods.map(pod => ({ replicaSet: replicaSet.metadata.name, pod }));
  return {
    statuses: duties.flatMap(duty => {
      const refusal = podRefusals?.get(duty.replicaSet.metadata.name);
      const status = revisionStatus(pass, duty, { undeleted, refusal });
      return ifChanged(duty.replicaSet, status, now);
    }),
    createPods: duties.flatMap(duty => creations(pass, duty)),
    deletePods: [
      ...deletions(roles.active, mustWait ? [] : undeleted),
      ...duties.flatMap(duty => deletions(duty.replicaSet, duty.plan?.remove)),
    ],
    labelPods: duties.flatMap(relabellings),
    deadline: nextDeadline(
      [
        ...duties.map(({ plan }) => plan?.deadline),
        ...fleet.slots.map(({ stuckAt }) => stuckAt),
      ],
      now,
    ),
  };
}
