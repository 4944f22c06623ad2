// A restore creates a wrapper with no status, and puts the status back later or never. Only its
// metadata can say in time that its work is done.
import {
  COMPLETED_ANNOTATION,
  RESTORE_LABEL,
  type AppWrapper,
  type Ending,
  type WrapperRecord,
} from '../api';
import { digestOfRun } from './digests';
import { requeueRequestOf } from './requeueRequest';
import type { Wrapper } from './types';

/** How long a restore gets to put the status back before the controller writes its own. */
const STATUS_EXPECTED_WITHIN_MS = 10_000;

const RESTORED =
  'before it was saved and restored. Requeue it to run it again.';

/** The ends after which work must not run again by itself. One that nobody saw may have been a success. */
const FINAL = (
  [
    ['Succeeded', 'ItemsCompleted', 'It had completed'],
    ['Succeeded', 'PodsFinished', 'It had completed'],
    ['Succeeded', 'TakenOver', 'It had completed'],
    ['Failed', 'ItemsCompleted', 'It had failed'],
    ['Failed', 'ItemFailed', 'It had failed'],
    ['Failed', 'ItemDeleted', 'It had failed'],
    ['Failed', 'PodsFinished', 'It had failed'],
    ['Failed', 'PodsFailed', 'It had failed'],
    ['Failed', 'TooFewPods', 'It had failed'],
    ['Failed', 'TimeLimit', 'It had failed'],
    ['Failed', 'OutcomeUnknown', 'It had ended unseen'],
    ['Failed', 'CopyDeleted', 'It had ended unseen'],
  ] as const
).map(([result, reason, message]): Ending => ({ result, reason, message }));

const nameOf = ({ result, reason }: Ending) => `${result}/${reason}`;

/** The annotations that a wrapper lacks now that it has completed; undefined when it needs none. */
export function completionAnnotations({ object, requeueRequested }: Wrapper) {
  const { annotations, deletionTimestamp } = object.metadata;
  const { phase, ending, finishedAt } = object.status?.mcad ?? {};
  // A queued object has its record in an annotation already.
  const isSettled =
    !object.queued &&
    phase === 'Finished' &&
    !requeueRequested &&
    !deletionTimestamp;
  const final = ending && FINAL.find(each => nameOf(each) === nameOf(ending));
  if (!isSettled || !final || !finishedAt) return undefined;
  const mark = [finishedAt, nameOf(final), digestOfRun(object)].join(' ');
  return mark === annotations?.[COMPLETED_ANNOTATION]
    ? undefined
    : { [COMPLETED_ANNOTATION]: mark };
}

/** The record of a wrapper with no status that says of itself that it has completed. */
export function restoredRecord(object: AppWrapper): WrapperRecord | undefined {
  const { annotations = {} } = object.metadata;
  const [finishedAt = '', name, run] =
    annotations[COMPLETED_ANNOTATION]?.split(' ') ?? [];
  const ending = FINAL.find(each => nameOf(each) === name);
  if (!ending || run !== digestOfRun(object) || !Date.parse(finishedAt))
    return undefined;
  return {
    phase: 'Finished',
    finishedAt,
    requeueSeen: requeueRequestOf(object),
    ending: { ...ending, message: `${ending.message} ${RESTORED}` },
  };
}

/** Until when a status may still be restored; 0 for a wrapper that shows no sign of a restore. */
export function endOfRestore(object: AppWrapper): number {
  const { labels, creationTimestamp } = object.metadata;
  return !object.status && (labels?.[RESTORE_LABEL] || restoredRecord(object))
    ? Date.parse(creationTimestamp) + STATUS_EXPECTED_WITHIN_MS
    : 0;
}

/** By when the rest of its restore should have arrived; 0 for a wrapper that lacks the label. */
export const restoreSettlesAt = ({ metadata }: AppWrapper) =>
  metadata.labels?.[RESTORE_LABEL]
    ? Date.parse(metadata.creationTimestamp) + STATUS_EXPECTED_WITHIN_MS
    : 0;

/** Whether it was restored under a policy that has guarded the label since then, and is ours to run. */
export const isRestoredSince = (
  { object, createdAt, foreign }: Wrapper,
  guardedSince: number,
) =>
  restoreSettlesAt(object) > 0 &&
  createdAt >= guardedSince &&
  !foreign &&
  (!object.queued || !!object.queued.formerUid) &&
  !object.metadata.deletionTimestamp;

/** Whether its status tells of an attempt under way that is older than the wrapper itself. */
export function isAttemptRestored({ object, record, createdAt }: Wrapper) {
  const isUnderWay = ['Creating', 'Running', 'Resetting', 'Kept'].includes(
    record.phase,
  );
  if (!isUnderWay || record.inherited || object.queued) return false;
  // Without the label, it may only be that our clock is behind the API server's.
  return (
    restoreSettlesAt(object) > 0 &&
    Date.parse(record.admittedAt ?? '') < createdAt
  );
}
