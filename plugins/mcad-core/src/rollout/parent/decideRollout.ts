import {
  controllerOf,
  controllerReference,
  sameJson,
  type Manifest,
  type OwnerReference,
} from '../../kube';
import {
  EXTENDED_DAEMON_SETS,
  type ExtendedDaemonSet,
  type ReplicaSet,
} from '../api/kinds';
import { INVALID_SPEC } from '../api/names';
import type { RolloutStatus } from '../api/statusSchemas';
import { busyStatus, withBusyNodes } from '../busy/busyProgress';
import type { Cause } from '../conditions';
import { observe, type Observed } from '../fleet/observe';
import { judgeGuard } from '../guard';
import { goodRevisionPatch } from '../revisions/goodRevision';
import { expiredReplicaSets } from '../revisions/history';
import {
  podTemplateWrite,
  type RolloutPodTemplateWrite,
} from '../revisions/podTemplateObject';
import { recover } from '../revisions/recovery';
import { newReplicaSet } from '../revisions/replicaSets';
import {
  chooseTarget,
  dueForPinning,
  targetBlueprint,
} from '../revisions/target';
import {
  nextDeadline,
  type RolloutEvent,
  type RolloutSnapshot,
} from '../snapshot';
import { readStrategy, type RolloutStrategy } from '../strategy';
import { judgeAftermath } from './aftermath';
import { onlyCountsMoved } from './onlyCountsMoved';
import { parentEvents, stallEvents } from './parentEvents';
import { haltedStatus, parentStatus } from './parentStatus';
import { judgeProgress } from './progress';
import { decideStage, type Stage } from './stage';

/** The writes of one pass of the parent's loop, in their order. If the status is not written, none follows. */
export interface RolloutDecision {
  /** A merge patch that keeps the good revision. It comes first, so that no backup has a status that it lacks. */
  patchDaemonSet?: object;
  /** The whole status, if it changed. To be written with the `resourceVersion` that was judged. */
  status?: RolloutStatus;
  /** The status only tells that an update has come further. */
  canWait?: boolean;
  events: RolloutEvent[];
  createReplicaSet?: Manifest;
  /** Each with a merge patch that makes an orphan ours, or pins the resources that are asked for. */
  patchReplicaSets: {
    replicaSet: ReplicaSet;
    patch: {
      metadata: { resourceVersion: string; ownerReferences?: OwnerReference[] };
      spec?: Pick<ReplicaSet['spec'], 'overrides'>;
    };
  }[];
  deleteReplicaSets: ReplicaSet[];
  podTemplate?: RolloutPodTemplateWrite;
  /** When to decide again although nothing changed. */
  deadline?: number;
}

const nothing = (): RolloutDecision => ({
  events: [],
  patchReplicaSets: [],
  deleteReplicaSets: [],
});

function halted(daemonSet: ExtendedDaemonSet, status: RolloutStatus) {
  if (sameJson(status, daemonSet.status)) return nothing();
  return {
    ...nothing(),
    status,
    events: stallEvents(daemonSet.status, status),
  };
}

function replicaSetPatches(observed: Observed, stage: Stage) {
  const { daemonSet, replicaSets, askedOverrides } = observed;
  const owner = controllerReference(EXTENDED_DAEMON_SETS, daemonSet);
  const unpinned = dueForPinning(observed, stage);
  return replicaSets.flatMap(replicaSet => {
    const { resourceVersion, ownerReferences: others = [] } =
      replicaSet.metadata;
    const ownerReferences = controllerOf(replicaSet)
      ? undefined
      : [...others, owner];
    const spec = unpinned.includes(replicaSet)
      ? { overrides: askedOverrides }
      : undefined;
    const patch = { metadata: { resourceVersion, ownerReferences }, spec };
    return ownerReferences || spec ? { replicaSet, patch } : [];
  });
}

/** What a pass goes on from, or the replica set that has to be made first. */
function takeStock(
  snapshot: RolloutSnapshot,
  strategy: RolloutStrategy,
  now: number,
) {
  const stored = observe(snapshot, strategy, now);
  const { recreate, daemonSet } = recover(stored);
  if (recreate) return { missing: recreate };
  const observed = daemonSet
    ? observe({ ...snapshot, daemonSet }, strategy, now)
    : stored;
  const target = chooseTarget(observed);
  return target ? { observed, target } : { missing: targetBlueprint(observed) };
}

/**
 * The parent's loop: it owns revisions, canary nodes and promotion. It touches no pod, and writes
 * nothing of the ExtendedDaemonSet but its status and the annotation with the good revision.
 */
export function decideRollout(
  snapshot: RolloutSnapshot,
  now: number,
): RolloutDecision {
  const { daemonSet, replicaSetRefusal } = snapshot;
  if (daemonSet.metadata.deletionTimestamp) return nothing();
  const { hold, waitUntil, policy } = judgeGuard(snapshot, now);
  if (waitUntil) return { ...nothing(), deadline: waitUntil };
  const halt = (cause: Cause) =>
    halted(daemonSet, { ...haltedStatus(daemonSet, cause, now), policy });
  const { strategy, invalid } = readStrategy(daemonSet);
  if (!strategy) return halt({ reason: INVALID_SPEC, message: invalid });
  if (hold) return halt(hold);
  const { observed, target, missing } = takeStock(snapshot, strategy, now);
  if (!target) {
    const createReplicaSet = newReplicaSet(
      daemonSet,
      snapshot.replicaSets,
      missing,
    );
    if (!replicaSetRefusal) return { ...nothing(), createReplicaSet };
    const cause = { reason: 'ReplicaSetRefused', message: replicaSetRefusal };
    return { ...halt(cause), createReplicaSet };
  }

  const stage = decideStage(observed, target);
  const { progress: judged, damagedNodes } = judgeAftermath(
    observed,
    stage,
    judgeProgress(observed, stage),
  );
  const progress = withBusyNodes(observed, stage.fleet, judged);
  const status = {
    ...parentStatus(observed, stage, progress),
    busyNodes: busyStatus(observed),
    damagedNodes,
    policy,
  };
  const changes = stage.fleet.slots.map(slot => slot.changesAt);
  const isNews = !sameJson(status, daemonSet.status);
  return {
    patchDaemonSet: goodRevisionPatch(daemonSet, status, observed.replicaSets),
    status: isNews ? status : undefined,
    canWait: isNews && onlyCountsMoved(daemonSet.status, status),
    events: parentEvents(daemonSet.status, status, stage),
    patchReplicaSets: replicaSetPatches(observed, stage),
    deleteReplicaSets: expiredReplicaSets(observed.replicaSets, observed.pods, {
      revisions: [...stage.earlier, stage.latest],
      active: status.activeReplicaSet,
      limit: strategy.historyLimit,
    }),
    podTemplate: podTemplateWrite(snapshot, target),
    deadline: nextDeadline(
      [stage.canary?.deadline, progress.deadline, ...changes],
      now,
    ),
  };
}
