import { sameJson, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import {
  CANARY_FAILED,
  CANARY_PAUSED,
  INVALID_SPEC,
  RECONCILE_ERROR,
  UPDATE_FAILED,
} from '../api/names';
import {
  replicaSetStatusSchema,
  type RevisionStatus,
} from '../api/statusSchemas';
import { requeueRequests, type RequeueRequest } from '../busy/requeueRequests';
import { causeOf, setFlags } from '../conditions';
import type { Roles } from '../fleet/assignRevision';
import { nodeReadiness } from '../fleet/nodeState';
import { observe, type Observed } from '../fleet/observe';
import { nodeNames, surveyFleet } from '../fleet/surveyFleet';
import { judgeGuard } from '../guard';
import { newPod, type RolloutPodManifest } from '../pods/newPod';
import { nodeNameOf } from '../pods/podState';
import { readRequests } from '../requests';
import { suffixedName } from '../revisions/naming';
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
import { podClaims, type PodClaim } from './podClaims';
import {
  isBackingOff,
  reviewRefusals,
  writeSubject,
  type Rehearsal,
} from './refusals';
import { noteActivity, revisionStatus } from './revisionStatus';
import { undecidedNodes } from './updateStrategy';

/** The writes of one pass of the replica sets' loop, in their order. */
export interface RolloutPodsDecision {
  /**
   * Whole statuses that changed, each with the Events to record on its replica set. They record
   * what follows, so no pod may be touched unless the `pressingStatuses` were written with the `resourceVersion` that was judged.
   */
  statuses: {
    replicaSet: ReplicaSet;
    status: RevisionStatus;
    events: RolloutEvent[];
  }[];
  /**
   * A refusal comes back in `podRefusals` under its `subject`. A successor fills a node that is
   * on record as vacated, so it alone need not wait for the statuses.
   */
  createPods: {
    subject: string;
    pod: RolloutPodManifest;
    isSuccessor: boolean;
  }[];
  /** To be deleted with their UID and `resourceVersion` as preconditions. */
  deletePods: { subject: string; pod: Pod }[];
  /**
   * To be created in a dry run, which needs no status first. The answer comes back in
   * `acceptedPods` or `podRefusals`, and deletes wait for it.
   */
  rehearsePods: { subject: string; pod: RolloutPodManifest }[];
  /** The subjects in `podRefusals` that still matter. The others are to be forgotten. */
  openRefusals: string[];
  claimPods: PodClaim[];
  /** Nodes whose pods are to be read from the API server, and decided from, before any of this is done. */
  confirmIdle: string[];
  requeueWrappers: RequeueRequest[];
  /** When to decide again although nothing changed. */
  deadline?: number;
}

const EVENT_REASONS = {
  [CANARY_PAUSED]: 'CanaryPaused',
  [CANARY_FAILED]: 'CanaryFailed',
  [UPDATE_FAILED]: 'UpdateFailed',
  [RECONCILE_ERROR]: RECONCILE_ERROR,
};

const nothing = (): RolloutPodsDecision => ({
  statuses: [],
  createPods: [],
  deletePods: [],
  rehearsePods: [],
  openRefusals: [],
  claimPods: [],
  confirmIdle: [],
  requeueWrappers: [],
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

/** The roles that the parent's loop gave out. Undefined until the canary is in sight. The active one may have been deleted. */
function readRoles({ daemonSet, replicaSets, strategy }: Observed) {
  const { activeReplicaSet, canary, revisions } = daemonSet.status ?? {};
  const revision = revisions?.at(-1);
  const active = replicaSetNamed(replicaSets, activeReplicaSet);
  if (!revision) return undefined;
  if (!canary) return { active };
  const replicaSet = replicaSetNamed(replicaSets, canary.replicaSet);
  if (!replicaSet || !strategy.canary) return undefined;
  const nodes = new Set(canary.nodes);
  return { active, canary: { replicaSet, revision, nodes } } satisfies Roles;
}

function assignDuties(pass: Pass): Duty[] {
  const { strategy, replicaSets } = pass.observed;
  const { active, canary } = pass.roles;
  const trial =
    canary && strategy.canary && canaryDuty(pass, canary, strategy.canary);
  return [
    ...(trial ? [trial] : []),
    ...(active ? [activeDuty(pass, active, trial?.plan?.spent ?? 0)] : []),
    ...replicaSets
      .filter(each => each !== active && each !== canary?.replicaSet)
      .map(each => idleDuty(pass, each)),
  ];
}

function creations({ observed }: Pass, duty: Duty) {
  const { replicaSet, canaryRevision, plan } = duty;
  return (plan?.create ?? []).map(({ node, pod, vacatedAt, standIn }) => ({
    subject: writeSubject(replicaSet, node.metadata.name),
    isSuccessor: vacatedAt !== undefined && !pod,
    pod: newPod(observed.daemonSet, standIn ?? replicaSet, {
      node: node.metadata.name,
      overrides: observed.overridesOn(standIn ?? replicaSet, node),
      canaryRevision,
      beside: pod,
      update:
        !standIn && nodeReadiness(node) === 'True'
          ? plan?.memory.updatingSince
          : undefined,
    }),
  }));
}

/** It stands for many nodes, so it names none. The pod that it would replace still holds its name. */
function dryRun(
  { observed: { daemonSet } }: Pass,
  { replicaSet, canaryRevision }: Duty,
  { subject, overrides }: Rehearsal,
) {
  const pod = newPod(daemonSet, replicaSet, {
    node: 'any-node',
    overrides,
    canaryRevision,
  });
  const name = suffixedName(daemonSet.metadata.name, 'dry-run');
  return { subject, pod: { ...pod, metadata: { ...pod.metadata, name } } };
}

function forBusyNodes(observed: Observed, duties: Duty[]) {
  const plans = observed.strategy.busyNodes?.waits
    ? duties.flatMap(({ plan }) => plan ?? [])
    : [];
  return {
    confirmIdle: nodeNames(plans.flatMap(({ replace }) => replace)),
    requeueWrappers: requeueRequests(
      observed,
      plans.flatMap(({ requeue = [] }) => requeue),
    ),
  };
}

/**
 * The replica sets' loop: it owns pods and the canary's verdict, and never writes to the parent.
 * One call decides for all of a parent's replica sets, since they share nodes and a budget.
 */
export function decideRolloutPods(
  snapshot: RolloutSnapshot,
  now: number,
): RolloutPodsDecision {
  const { daemonSet } = snapshot;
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
  const undecided = undecidedNodes(observed, roles);
  const pass = { observed, roles, fleet, requests, isStale, undecided };
  const duties = assignDuties(pass);
  // Whether these deletes were made is not known, so they count as made and are sent again.
  const undeleted = observed.pods.filter(
    pod => observed.isLeaving(pod) && !pod.metadata.deletionTimestamp,
  );
  const leftovers = [...fleet.surplus, ...undeleted];
  const reviewed = duties.map(duty => {
    const work = {
      slots: duty.slots,
      leftovers,
      awaited: duty.plan?.awaited ?? [],
    };
    return { duty, ...reviewRefusals(observed, duty.replicaSet, work) };
  });
  const deletions = (replicaSet: ReplicaSet, pods: Pod[] = []) =>
    pods
      .filter(pod => !isBackingOff(observed, replicaSet, nodeNameOf(pod)))
      .map(pod => ({
        subject: writeSubject(replicaSet, nodeNameOf(pod)),
        pod,
      }));
  const sweeper = roles.active ?? duties[0]?.replicaSet;
  return {
    statuses: reviewed.flatMap(({ duty, cause: refusal }) => {
      const status = revisionStatus(pass, duty, { undeleted, refusal });
      return ifChanged(duty.replicaSet, status, now);
    }),
    createPods: duties.flatMap(duty => creations(pass, duty)),
    deletePods: [
      ...(sweeper && !requests.frozen ? deletions(sweeper, undeleted) : []),
      ...duties.flatMap(duty => deletions(duty.replicaSet, duty.plan?.remove)),
    ],
    rehearsePods: reviewed.flatMap(({ duty, rehearse }) =>
      rehearse.map(each => dryRun(pass, duty, each)),
    ),
    openRefusals: reviewed.flatMap(({ subjects }) => subjects),
    claimPods: podClaims(observed, duties),
    ...forBusyNodes(observed, duties),
    deadline: nextDeadline(
      [
        ...duties.map(({ plan }) => plan?.deadline),
        ...reviewed.map(({ deadline }) => deadline),
        ...fleet.slots.map(({ changesAt }) => changesAt),
      ],
      now,
    ),
  };
}
