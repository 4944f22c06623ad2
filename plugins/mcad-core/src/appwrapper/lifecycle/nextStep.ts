import { stepCreating } from './creating';
import { stepQueued } from './queued';
import {
  mayRunAgain,
  stepFinished,
  stepKept,
  stepRemoving,
  stepResetting,
} from './removing';
import { stepRunning } from './running';
import type { WrapperObservation, WrapperStep } from './step';
import { dropOldFinalizers, stepTakingOver } from './takeover';
import { REQUESTED, startRemoving, write } from './transitions';

const STEP_OF_PHASE = {
  Queued: stepQueued,
  Creating: stepCreating,
  Running: stepRunning,
  Resetting: stepResetting,
  Kept: stepKept,
  Removing: stepRemoving,
  Finished: stepFinished,
};

function afterRequest(seen: WrapperObservation): WrapperStep {
  const { record, requeueRequested: requeueSeen } = seen.wrapper;
  return record.finishedAt && !mayRunAgain(seen)
    ? write(seen, { ...record, requeueSeen }, 'report')
    : startRemoving(seen, record, REQUESTED);
}

/** Decides the one thing to do next for a wrapper. */
export function nextWrapperStep(seen: WrapperObservation): WrapperStep {
  const { foreign, object, record, requeueRequested } = seen.wrapper;
  // A later release may have written a phase that this one does not know.
  if (foreign || !Object.hasOwn(STEP_OF_PHASE, record.phase))
    return { do: 'rest' };
  const tidying = dropOldFinalizers(seen.wrapper);
  if (tidying) return tidying;
  // Deletion is garbage collection's work.
  if (object.metadata.deletionTimestamp) return { do: 'rest' };
  const isUnrecorded = record.inherited && !object.status?.mcad;
  if (isUnrecorded && record.phase !== 'Finished') return stepTakingOver(seen);
  if (requeueRequested && !['Queued', 'Removing'].includes(record.phase)) {
    return afterRequest(seen);
  }
  return STEP_OF_PHASE[record.phase](seen);
}
