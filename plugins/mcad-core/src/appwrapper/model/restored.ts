// A restore creates a wrapper with no status, and puts the status back later or never. Only its
// metadata can say in time that its work is done.
import { digest } from '../../kube';
import {
  COMPLETED_ANNOTATION,
  REQUEUE_ANNOTATION,
  type AppWrapper,
  type Ending,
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

const RESTORED =
  'before it was saved and restored. Requeue it to run it again.';

/** The ends after which work must not run again by itself. One that nobody saw may have been a success. */
const FINAL: Ending[] = [
  {
    result: 'Succeeded',
    reason: 'ItemsCompleted',
    message: 'It had completed',
  },
  { result: 'Succeeded', reason: 'PodsFinished', message: 'It had completed' },
  { result: 'Succeeded', reason: 'TakenOver', message: 'It had completed' },
  { result: 'Failed', reason: 'ItemsCompleted', message: 'It had failed' },
  {
    result: 'Failed',
    reason: 'OutcomeUnknown',
    message: 'It had ended unseen',
  },
  { result: 'Failed', reason: 'CopyDeleted', message: 'It had ended unseen' },
];

const nameOf = ({ result, reason }: Ending) => `${result}/${reason}`;

/** The value that `COMPLETED_ANNOTATION` should have, once this record is final. */
export function completionMark(
  object: AppWrapper,
  { ending, finishedAt }: WrapperRecord,
) {
  return ending &&
    finishedAt &&
    FINAL.some(each => nameOf(each) === nameOf(ending))
    ? [finishedAt, nameOf(ending), digestOfRun(object)].join(' ')
    : undefined;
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
  return !object.status && (labels?.[VELERO_LABEL] || restoredRecord(object))
    ? Date.parse(creationTimestamp) + STATUS_EXPECTED_WITHIN_MS
    : 0;
}
