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
  type ExtendedDaemonSetReplicaSet as ReplicaSet,
} from '../api/kinds';
import { INVALID_SPEC } from '../api/names';
import type { RolloutStatus } from '../api/statusSchemas';
import { busyStatus, withBusyNodes } from '../busy/busyProgress';
import type { Cause } from '../conditions';
import { observe, type Observed } from '../fleet/observe';
import { judgeGuard } from '../guard';
import { expiredReplicaSets } from '../revisions/history';
import {
  podTemplateWrite,
  type RolloutPodTemplateWrite,
} from '../revisions/podTemplateObject';
import { findTarget, newReplicaSet } from '../revisions/replicaSets';
import {
  nextDeadline,
  type RolloutEvent,
  type RolloutSnapshot,
} from '../snapshot';
import { readStrategy } from '../strategy';
import { judgeAftermath } from './aftermath';
import { onlyCountsMoved } from './onlyCountsMoved';
import { parentEvents, stallEvents } from './parentEvents';
import { haltedStatus, parentStatus } from './parentStatus';
import { judgeProgress } from './progress';
import { decideStage } from './stage';

/** The writes of one pass of the parent's loop, in their order. If the status is not written, none follows. */
export interface RolloutDecision {
  /** The whole status, if it changed. To be written with the `resourceVersion` that was judged. */
  status?: RolloutStatus;
  /** The status only tells that an update has come further. */
  canWait?: boolean;
  events: RolloutEvent[];
  createReplicaSet?: Manifest;
  /** Orphans of an earlier ExtendedDaemonSet of this name, each with a merge patch that makes it ours. */
  adoptReplicaSets: {
    replicaSet: ReplicaSet;
    patch: {
      metadata: { resourceVersion: string; ownerReferences: OwnerReference[] };
    };
  }[];
  deleteReplicaSets: ReplicaSet[];
  podTemplate?: RolloutPodTemplateWrite;
  /** When to decide again although nothing changed. */
  deadline?: number;
}

const nothing = (): RolloutDecision => ({
  events: [],
  adoptReplicaSets: [],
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

function adoptions({ daemonSet, replicaSets }: Observed) {
  const owner = controllerReference(EXTENDED_DAEMON_SETS, daemonSet);
  return replicaSets
    .filter(replicaSet => !controllerOf(replicaSet))
    .map(replicaSet => {
      const { resourceVersion, ownerReferences: others = [] } =
        replicaSet.metadata;
      const metadata = { resourceVersion, ownerReferences: [...others, owner] };
      return { replicaSet, patch: { metadata } };
    });
}

/**
 * The parent's loop: it owns revisions, canary nodes and promotion. It touches no pod, and writes
 * nothing of the ExtendedDaemonSet but its status.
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
  const observed = observe(snapshot, strategy, now);
  const target = findTarget(daemonSet, observed.replicaSets);
  if (!target) {
    const createReplicaSet = newReplicaSet(daemonSet, snapshot.replicaSets);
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
  const stuckAt = stage.fleet.slots.map(slot => slot.stuckAt);
  const isNews = !sameJson(status, daemonSet.status);
  return {
    status: isNews ? status : undefined,
    canWait: isNews && onlyCountsMoved(daemonSet.status, status),
    events: parentEvents(daemonSet.status, status, stage),
    adoptReplicaSets: adoptions(observed),
    deleteReplicaSets: expiredReplicaSets(observed.replicaSets, observed.pods, {
      revisions: [...stage.earlier, stage.latest],
      active: status.activeReplicaSet,
      limit: strategy.historyLimit,
    }),
    podTemplate: podTemplateWrite(snapshot, target),
    deadline: nextDeadline(
      [stage.canary?.deadline, progress.deadline, ...stuckAt],
      now,
    ),
  };
}
