import { controllerOf, toTimestamp, trueCondition } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { CANARY_FAILED, UPDATE_FAILED } from '../api/names';
import type { RevisionRecord, RolloutStatus } from '../api/statusSchemas';
import { conditionsFor } from '../conditions';
import type { Observed } from '../fleet/observe';
import { orderBy, unlessEmpty } from '../ordering';
import { readRequests } from '../requests';
import {
  evidenceOf,
  replicaSetNamed,
  revisionIn,
  type KeptRevision,
} from './replicaSets';

const MOST_TRIES = 5;

/** Numbers the replica sets of a roll-out that has no history yet, such as DataDog's controller leaves. */
function firstHistory(
  replicaSets: readonly ReplicaSet[],
  target: ReplicaSet,
  active: string | undefined,
): RevisionRecord[] {
  return orderBy(replicaSets, each => [
    each === target,
    each.metadata.name === active,
  ]).map(({ metadata, status }, index) => ({
    number: index + 1,
    replicaSet: metadata.name,
    startedAt: metadata.creationTimestamp,
    wasActive:
      metadata.name === active ||
      status?.conditions?.some(({ type }) => type === 'Active') ||
      undefined,
  }));
}

/** Copies in the failure that a replica set reports. A canary's stays, and the active revision's lasts as long as the report. */
function withFailure(
  { replicaSet, revision }: KeptRevision,
  isActive: boolean,
  now: number,
): RevisionRecord {
  const isJudged = isActive
    ? replicaSet.status?.status === 'active' &&
      evidenceOf({ replicaSet, revision })
    : !revision.failure;
  if (!isJudged) return revision;
  const conditions = conditionsFor(replicaSet, revision);
  const failed = trueCondition(
    conditions,
    isActive ? UPDATE_FAILED : CANARY_FAILED,
  );
  const failure = failed && {
    reason: failed.reason || 'Unknown',
    message: failed.message ?? '',
    time: failed.lastTransitionTime ?? toTimestamp(now),
    promoted: isActive || undefined,
  };
  return { ...revision, failure };
}

/** Whether a revision was active, and was neither found bad nor taken back. */
export function isKnownGood(record: RevisionRecord): boolean {
  return Boolean(record.wasActive && !record.failure && !record.undoneAt);
}

/** Whether a revision has proved itself on the whole fleet, so that going back to it needs no canary. */
export function wasHealthy(record: RevisionRecord): boolean {
  return isKnownGood(record) && Boolean(record.completedAt ?? record.restores);
}

/** What the next revision of a template takes over from the one before. */
function legacyOf(known: RevisionRecord, isRetry: boolean) {
  const { replicaSet, wasActive, tries = [], ...last } = known;
  const isMarked = known.failure ?? known.undoneAt;
  const kept = [...tries, ...(isMarked ? [last] : [])].slice(-MOST_TRIES);
  return {
    wasActive,
    failure: isRetry ? undefined : known.failure,
    restores: wasHealthy(known) ? known.number : undefined,
    tries: unlessEmpty(kept),
  };
}

/**
 * The history up to the present template, whose record is `latest`. A failure that a replica set
 * reports is copied into its record, and stays with that template until a retry. Going back to an
 * earlier template marks the revisions that are left as undone.
 */
export function recordRevisions(
  { daemonSet, replicaSets, status, now }: Observed,
  target: ReplicaSet,
): { earlier: RevisionRecord[]; latest: RevisionRecord } {
  const { activeReplicaSet, revisions } = status;
  const stored = revisions?.length
    ? revisions
    : firstHistory(replicaSets, target, activeReplicaSet);
  const records = stored.flatMap(revision => {
    const replicaSet = replicaSetNamed(replicaSets, revision.replicaSet);
    const isActive = revision.replicaSet === activeReplicaSet;
    return replicaSet
      ? withFailure({ replicaSet, revision }, isActive, now)
      : [];
  });
  const known = revisionIn(records, target.metadata.name);
  const earlier = records.filter(each => each !== known);
  const lastNumber = stored.at(-1)?.number ?? 0;
  const isUnchanged = known?.number === lastNumber;
  if (isUnchanged && !readRequests(daemonSet).retry) {
    return { earlier, latest: known };
  }
  const latest = {
    number: lastNumber + 1,
    replicaSet: target.metadata.name,
    startedAt: toTimestamp(now),
    ...(known && legacyOf(known, isUnchanged)),
  };
  if (isUnchanged || !known || !isKnownGood(known)) {
    return { earlier, latest };
  }
  const isLeft = ({ number, replicaSet }: RevisionRecord) =>
    number === lastNumber || replicaSet === activeReplicaSet;
  const undoneAt = toTimestamp(now);
  return {
    earlier: earlier.map(each => (isLeft(each) ? { ...each, undoneAt } : each)),
    latest,
  };
}

/** The replica sets beyond the history's limit that nothing depends on. */
export function expiredReplicaSets(
  { replicaSets, pods, strategy }: Observed,
  { revisions = [], activeReplicaSet: active }: RolloutStatus,
): ReplicaSet[] {
  const names = revisions.map(each => each.replicaSet).reverse();
  const earlier = names.slice(1).filter(name => name !== active);
  const kept = new Set([
    names[0],
    active,
    ...earlier.slice(0, strategy.historyLimit),
  ]);
  const beyond = replicaSets.filter(
    ({ metadata, status }) =>
      !kept.has(metadata.name) &&
      // The other loop has let go of it, and will create no more of its pods.
      status?.status === 'unknown' &&
      !status.takingDown,
  );
  if (beyond.length === 0) return [];
  // Garbage collection would take its pods all at once, outside the budget.
  const owners = new Set(pods.map(pod => controllerOf(pod)?.uid));
  return beyond.filter(({ metadata }) => !owners.has(metadata.uid));
}
