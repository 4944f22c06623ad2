import { controllerOf, toTimestamp, trueCondition, type Pod } from '../../kube';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { CANARY_FAILED, UPDATE_FAILED } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import { conditionsFor } from '../canary/canaryConditions';
import { orderBy } from '../ordering';
import { readRequests } from '../requests';
import { replicaSetNamed } from './replicaSets';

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

function withFailure(
  record: RevisionRecord,
  replicaSet: ReplicaSet,
  now: number,
): RevisionRecord {
  const failed = trueCondition(
    conditionsFor(replicaSet, record),
    CANARY_FAILED,
  );
  if (!failed || record.failure) return record;
  const failure = {
    reason: failed.reason || 'Unknown',
    message: failed.message ?? '',
    time: failed.lastTransitionTime ?? toTimestamp(now),
  };
  return { ...record, failure };
}

/** The active revision's failure stands for as long as its replica set reports one. */
function withUpdateFailure(
  record: RevisionRecord,
  { status }: ReplicaSet,
  now: number,
): RevisionRecord {
  if (status?.status !== 'active') return record;
  if (status.evidence?.revision !== record.number) return record;
  const failed = trueCondition(status.conditions, UPDATE_FAILED);
  const failure = failed && {
    reason: failed.reason || 'Unknown',
    message: failed.message ?? '',
    time: failed.lastTransitionTime ?? toTimestamp(now),
    promoted: true,
  };
  return { ...record, failure };
}

/** Whether a revision was active, and was neither found bad nor taken back. */
export function isInGoodStanding(record: RevisionRecord): boolean {
  return Boolean(record.wasActive && !record.failure && !record.undoneAt);
}

/** Whether a revision has proved itself on the whole fleet, so that going back to it needs no canary. */
export function wasHealthy(record: RevisionRecord): boolean {
  return (
    isInGoodStanding(record) && Boolean(record.completedAt ?? record.restores)
  );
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
    tries: kept.length ? kept : undefined,
  };
}

/**
 * The history up to the present template, whose record is `latest`. A failure that a replica set
 * reports is copied into its record, and stays with that template until a retry. Going back to an
 * earlier template marks the revisions that are left as undone.
 */
export function recordRevisions(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  target: ReplicaSet,
  now: number,
): { earlier: RevisionRecord[]; latest: RevisionRecord } {
  const { activeReplicaSet, revisions } = daemonSet.status ?? {};
  const stored = revisions?.length
    ? revisions
    : firstHistory(replicaSets, target, activeReplicaSet);
  const records = stored.flatMap(record => {
    const replicaSet = replicaSetNamed(replicaSets, record.replicaSet);
    if (!replicaSet) return [];
    const isActive = record.replicaSet === activeReplicaSet;
    return [
      (isActive ? withUpdateFailure : withFailure)(record, replicaSet, now),
    ];
  });
  const known = records.find(each => each.replicaSet === target.metadata.name);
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
  if (isUnchanged || !known || !isInGoodStanding(known)) {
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
  replicaSets: readonly ReplicaSet[],
  pods: readonly Pod[],
  history: { revisions: RevisionRecord[]; active: string; limit: number },
): ReplicaSet[] {
  const { revisions, active, limit } = history;
  const names = revisions.map(each => each.replicaSet).reverse();
  const earlier = names.slice(1).filter(name => name !== active);
  const kept = new Set([names[0], active, ...earlier.slice(0, limit)]);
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
