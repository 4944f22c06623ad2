import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import type { RevisionRecord } from '../api/statusSchemas';
import type { Observed } from '../fleet/observe';
import { surveyFleet, type Fleet } from '../fleet/surveyFleet';
import { readRequests, type Requests } from '../requests';
import { recordRevisions } from '../revisions/history';
import { replicaSetNamed } from '../revisions/replicaSets';
import { runCanary, type CanaryRun } from './runCanary';

/** Which revision has which role after this pass, and how the nodes compare. */
export interface Stage {
  earlier: RevisionRecord[];
  /** The record and the replica set of the present template. */
  latest: RevisionRecord;
  target: ReplicaSet;
  /** Undefined only if it was deleted, and the present template is a canary or has failed. */
  active?: ReplicaSet;
  canary?: CanaryRun;
  /** Whether this pass ended a canary by promoting it. */
  promoted: boolean;
  requests: Requests;
  fleet: Fleet;
}

/**
 * Deleting the active replica set promotes nothing. Only the first template, or the deleted one
 * itself made again under another name, needs no canary.
 */
function mustEarnItsPlace({ metadata, status }: ExtendedDaemonSet): boolean {
  const last = status?.revisions?.at(-1);
  if (!last || !status?.activeReplicaSet) return false;
  return (
    last.replicaSet !== status.activeReplicaSet ||
    status.observedGeneration !== metadata.generation
  );
}

/** Decides whether the present template is the active one, a canary, or one that has failed. */
export function decideStage(observed: Observed, target: ReplicaSet): Stage {
  const { daemonSet, replicaSets, strategy, now } = observed;
  const { status } = daemonSet;
  const history = recordRevisions(daemonSet, replicaSets, target, now);
  const { earlier, latest } = history;
  const requestsWith = (active: ReplicaSet | undefined) =>
    readRequests(daemonSet, {
      revisions: [...earlier, latest],
      activeReplicaSet: active?.metadata.name,
      boundAnnotations: status?.boundAnnotations,
    });
  const withoutCanary = (active: ReplicaSet | undefined, promoted = false) => ({
    earlier,
    latest: active === target ? { ...latest, wasActive: true } : latest,
    target,
    active,
    promoted,
    requests: requestsWith(active),
    fleet: surveyFleet(observed, { active }),
  });

  const active = replicaSetNamed(replicaSets, status?.activeReplicaSet);
  if (latest.failure) return withoutCanary(active);
  const isFirst = !active && !mustEarnItsPlace(daemonSet);
  if (isFirst || active === target || latest.restores || !strategy.canary) {
    return withoutCanary(target);
  }
  const requests = requestsWith(active);
  const canary = runCanary(observed, {
    strategy: strategy.canary,
    requests,
    active,
    replicaSet: target,
    revision: latest,
  });
  if (canary.promote) return withoutCanary(target, true);
  const { fleet } = canary;
  return {
    ...history,
    target,
    active,
    canary,
    promoted: false,
    requests,
    fleet,
  };
}
