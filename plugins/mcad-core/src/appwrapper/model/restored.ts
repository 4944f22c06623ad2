// A restore creates a wrapper with no status, and puts the status back later or never. Only its
// metadata can say in time that its work is done.
import { digest } from '../../kube';
import {
  COMPLETED_ANNOTATION,
  REQUEUE_ANNOTATION,
  type AppWrapper,
  type WrapperRecord,
} from '../api';
import { requeueRequestOf } from './requeueRequest';

const VELERO_LABEL = 'velero.io/restore-name';
/** How long a restore gets to put the status back before the controller writes its own. */
const STATUS_EXPECTED_WITHIN_MS = 10_000;

/** Another name, other items or a new request to requeue make it another run. */
function digestOfRun({ metadata, spec }: AppWrapper): string {
  const items =
    spec.resources?.GenericItems ?? spec.components?.map(each => each.template);
  const request = metadata.annotations?.[REQUEUE_ANNOTATION];
  return digest(JSON.stringify([metadata.name, items, request])).toString(36);
}

/** The value that `COMPLETED_ANNOTATION` should have, once this record is final. */
export function completionMark(
  object: AppWrapper,
  { ending, finishedAt }: WrapperRecord,
) {
  return ending?.result === 'Succeeded' && finishedAt
    ? [finishedAt, ending.reason, digestOfRun(object)].join(' ')
    : undefined;
}

/** The record of a wrapper with no status that says of itself that it has completed. */
export function restoredRecord(object: AppWrapper): WrapperRecord | undefined {
  const { annotations = {} } = object.metadata;
  const [finishedAt = '', reason, run] =
    annotations[COMPLETED_ANNOTATION]?.split(' ') ?? [];
  if (!run || run !== digestOfRun(object) || !Date.parse(finishedAt))
    return undefined;
  return {
    phase: 'Finished',
    finishedAt,
    requeueSeen: requeueRequestOf(object),
    ending: {
      result: 'Succeeded',
      reason: reason === 'PodsFinished' ? reason : 'ItemsCompleted',
      message:
        'It had completed before it was saved and restored. Requeue it to run it again.',
    },
  };
}

/** Until when a status may still be restored; 0 for a wrapper that shows no sign of a restore. */
export function endOfRestore(object: AppWrapper): number {
  const { labels, creationTimestamp } = object.metadata;
  return !object.status && (labels?.[VELERO_LABEL] || restoredRecord(object))
    ? Date.parse(creationTimestamp) + STATUS_EXPECTED_WITHIN_MS
    : 0;
}
