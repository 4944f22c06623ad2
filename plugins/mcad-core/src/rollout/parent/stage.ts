import type { ReplicaSet } from '../api/kinds';
import type { RevisionRecord } from '../api/statusSchemas';
import { runCanary, type CanaryRun } from '../canary/runCanary';
import type { Observed } from '../fleet/observe';
import type { RolloutFleet } from '../fleet/slots';
import { surveyFleet } from '../fleet/surveyFleet';
import { readRequests, type Requests } from '../requests';
import { recordRevisions } from '../revisions/history';

/** Which revision has which role after this reconcile, and how the nodes compare. */
export interface RolloutStage {
  earlier: RevisionRecord[];
  /** The record and the replica set of the present template. */
  latest: RevisionRecord;
  target: ReplicaSet;
  /** Undefined only if it was deleted, and the present template is a canary or has failed. */
  active?: ReplicaSet;
  canary?: CanaryRun;
  /** Whether a canary has just ended in its promotion. */
  promoted?: boolean;
  requests: Requests;
  fleet: RolloutFleet;
}

/**
 * Deleting the active replica set promotes nothing. Only the first template, or the deleted one
 * itself made again under another name, needs no canary.
 */
function mustEarnItsPlace({ status, latest, isStale }: Observed): boolean {
  if (!latest || !status.activeReplicaSet) return false;
  return isStale || latest.replicaSet !== status.activeReplicaSet;
}

/** Decides whether the present template is the active one, a canary, or one that has failed. */
export function decideStage(
  observed: Observed,
  target: ReplicaSet,
): RolloutStage {
  const { daemonSet, status, active } = observed;
  const { earlier, latest } = recordRevisions(observed, target);
  const requestsWith = (inUse: ReplicaSet | undefined) =>
    readRequests(daemonSet, {
      revisions: [...earlier, latest],
      activeReplicaSet: inUse?.metadata.name,
      boundAnnotations: status.boundAnnotations,
    });
  const withoutCanary = (inUse: ReplicaSet | undefined) => ({
    earlier,
    latest: inUse === target ? { ...latest, wasActive: true } : latest,
    target,
    active: inUse,
    requests: requestsWith(inUse),
    fleet: surveyFleet(observed, { active: inUse }),
  });

  if (latest.failure) return withoutCanary(active);
  const strategy = observed.strategy.canary;
  const isFirst = !active && !mustEarnItsPlace(observed);
  if (isFirst || active === target || latest.restores || !strategy) {
    return withoutCanary(target);
  }
  const requests = requestsWith(active);
  const trial = { strategy, requests, replicaSet: target, revision: latest };
  const canary = runCanary(observed, trial);
  if (canary.promote) return { ...withoutCanary(target), promoted: true };
  const { fleet } = canary;
  return { earlier, latest, target, active, canary, requests, fleet };
}
