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
import { requeueRequests } from '../busy/requeueRequests';
import { causeOf, noteActivity, setFlags } from '../conditions';
import { nodeReadiness } from '../fleet/nodeState';
import { observe, type Observed } from '../fleet/observe';
import { nodeNames, type Roles } from '../fleet/slots';
import { surveyFleet } from '../fleet/surveyFleet';
import { newPod, type RolloutPodManifest } from '../pods/newPod';
import { nodeNameOf } from '../pods/podState';
import { checkPolicy } from '../policyCheck';
import { readRequests } from '../requests';
import { suffixedName } from '../revisions/naming';
import { replicaSetNamed, replicaSetsOf } from '../revisions/replicaSets';
import {
  nextDeadline,
  type RolloutEvent,
  type RolloutSnapshot,
} from '../snapshot';
import { readStrategy } from '../strategy';
import { planRoles, type RolePlan } from './planRoles';
import { podClaims } from './podClaims';
import {
  isBackingOff,
  reviewRefusals,
  writeSubject,
  type PodDryRun,
} from './refusals';
import { revisionStatus } from './revisionStatus';
import type { PodsContext } from './task';
import { undecidedNodes } from './updateStrategy';

/** The writes of one reconcile of the replica sets' loop, in their order. */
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
  dryRunPods: { subject: string; pod: RolloutPodManifest }[];
  /** The subjects in `podRefusals` that still matter. The others are to be forgotten. */
  openRefusals: string[];
  claimPods: ReturnType<typeof podClaims>;
  /** Nodes whose pods are to be read from the API server, and decided from, before any of this is done. */
  confirmIdle: string[];
  requeueWrappers: ReturnType<typeof requeueRequests>;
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
  dryRunPods: [],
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
      const conditions = setFlags(stored.conditions, flags, now);
      return ifChanged(replicaSet, { ...stored, conditions }, now);
    });
  return { ...nothing(), statuses };
}

/** The roles that the parent's loop gave out. Undefined until the canary's replica set is seen. The active one may have been deleted. */
function readRoles(observed: Observed): Roles | undefined {
  const { status, latest: revision, active, replicaSets, strategy } = observed;
  if (!revision) return undefined;
  if (!status.canary) return { active };
  const replicaSet = replicaSetNamed(replicaSets, status.canary.replicaSet);
  if (!replicaSet || !strategy.canary) return undefined;
  const nodes = new Set(status.canary.nodes);
  return { active, canary: { replicaSet, revision, nodes } };
}

function creations({ daemonSet, overridesOn }: Observed, plan: RolePlan) {
  const { replicaSet, canaryRevision, status } = plan;
  return plan.create.map(({ node, name, pod, vacatedAt, standIn }) => {
    const isUpdate = !standIn && nodeReadiness(node) === 'True';
    return {
      subject: writeSubject(replicaSet, name),
      isSuccessor: vacatedAt !== undefined && !pod,
      pod: newPod(daemonSet, standIn ?? replicaSet, {
        node: name,
        overrides: overridesOn(standIn ?? replicaSet, node),
        canaryRevision,
        beside: pod,
        update: isUpdate ? status?.updatingSince : undefined,
      }),
    };
  });
}

function deletions(observed: Observed, replicaSet: ReplicaSet, pods: Pod[]) {
  return pods
    .filter(pod => !isBackingOff(observed, replicaSet, nodeNameOf(pod)))
    .map(pod => ({ subject: writeSubject(replicaSet, nodeNameOf(pod)), pod }));
}

/** It stands for many nodes, so it names none. The pod that it would replace still has its name. */
function dryRunPod({ daemonSet }: Observed, plan: RolePlan, run: PodDryRun) {
  const { replicaSet, canaryRevision } = plan;
  const { subject, overrides } = run;
  const placement = { node: 'any-node', overrides, canaryRevision };
  const pod = newPod(daemonSet, replicaSet, placement);
  const name = suffixedName(daemonSet.metadata.name, 'dry-run');
  return { subject, pod: { ...pod, metadata: { ...pod.metadata, name } } };
}

function decideWrites(context: PodsContext): RolloutPodsDecision {
  const { active, pods, fleet, requests, strategy, now } = context;
  // Whether these deletes were made is not known, so they count as made and are sent again.
  const undeleted = pods.filter(
    pod => context.isLeaving(pod) && !pod.metadata.deletionTimestamp,
  );
  const leftovers = [...fleet.surplus, ...undeleted];
  const plans = planRoles(context).map(plan => ({
    ...plan,
    ...reviewRefusals(context, plan, plan.awaited, leftovers),
  }));
  const sweeper = !requests.frozen && (active ?? plans[0]?.replicaSet);
  const replaced = nodeNames(plans.flatMap(({ replace }) => replace));
  return {
    statuses: plans.flatMap(plan =>
      ifChanged(plan.replicaSet, revisionStatus(context, plan, undeleted), now),
    ),
    createPods: plans.flatMap(plan => creations(context, plan)),
    deletePods: [
      ...(sweeper ? deletions(context, sweeper, undeleted) : []),
      ...plans.flatMap(p => deletions(context, p.replicaSet, p.remove)),
    ],
    dryRunPods: plans.flatMap(plan =>
      plan.dryRuns.map(each => dryRunPod(context, plan, each)),
    ),
    openRefusals: plans.flatMap(({ subjects }) => subjects),
    claimPods: podClaims(context, plans),
    confirmIdle: strategy.busyNodes?.waits ? replaced : [],
    requeueWrappers: requeueRequests(
      context,
      plans.flatMap(({ requeue }) => requeue),
    ),
    deadline: nextDeadline(
      now,
      plans.flatMap(plan => [plan.deadline, plan.retryAt]),
      fleet.slots.map(({ changesAt }) => changesAt),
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
  if (daemonSet.metadata.deletionTimestamp) return nothing();
  const { strategy, invalid } = readStrategy(daemonSet);
  if (!strategy) return reportInvalid(snapshot, invalid, now);
  const { blocked, waitUntil } = checkPolicy(snapshot, now);
  if (blocked || waitUntil) return nothing();
  const observed = observe(snapshot, strategy, now);
  const roles = readRoles(observed);
  if (!roles) return nothing();
  return decideWrites({
    ...observed,
    roles,
    fleet: surveyFleet(observed, roles),
    requests: readRequests(daemonSet),
    undecided: undecidedNodes(observed, roles),
  });
}
