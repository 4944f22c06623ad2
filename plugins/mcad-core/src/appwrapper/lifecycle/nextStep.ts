import { COMPLETED_ANNOTATION, type AppWrapper, type Ending } from '../api';
import {
  completionMark,
  endOfRestore,
  isFromRollout,
  type Wrapper,
} from '../model';
import { withClaimsRecorded } from './claims';
import { clearAway, COLLECTORS_FINALIZERS } from './clearing';
import { earliest } from './clocks';
import { stepCreating } from './creating';
import { endOfGap } from './occupancy';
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
import {
  GAP_ENDED,
  REQUESTED,
  requested,
  startRemoving,
  write,
} from './transitions';

/** In reserved room, no phase that holds it may outlast the gap. */
const withinGap =
  (step: (seen: WrapperObservation) => WrapperStep) =>
  (seen: WrapperObservation): WrapperStep => {
    const { record } = seen.wrapper;
    const end = endOfGap(seen.wrapper);
    if (end <= seen.now) {
      const failure = record.phase === 'Kept' ? record.ending : undefined;
      return startRemoving(seen, record, failure ?? GAP_ENDED);
    }
    const next = step(seen);
    return next.do === 'rest'
      ? { ...next, wakeAt: earliest(next.wakeAt, end) }
      : next;
  };

const STEP_OF_PHASE = {
  Queued: stepQueued,
  Creating: withinGap(stepCreating),
  Running: stepRunning,
  Resetting: withinGap(stepResetting),
  Kept: withinGap(stepKept),
  Removing: stepRemoving,
  Finished: stepFinished,
};

function afterRequest(seen: WrapperObservation, request: string): WrapperStep {
  const { record } = seen.wrapper;
  const wantsRun = !isFromRollout(request);
  // Whether its work is done by now, only its items can tell.
  if (!wantsRun && record.phase === 'Running') return stepRunning(seen);
  if (!record.finishedAt || (wantsRun && mayRunAgain(seen))) {
    return startRemoving(seen, record, requested(seen.wrapper));
  }
  return write(seen, { ...record, requeueSeen: request }, 'report');
}

/** A restore that finds the status already written may give up on its own. */
function whileRestored(seen: WrapperObservation): WrapperStep | undefined {
  const { object, record } = seen.wrapper;
  const wakeAt = endOfRestore(object);
  if (seen.now < wakeAt) return { do: 'rest', wakeAt };
  return wakeAt && record.finishedAt
    ? write(seen, record, 'report')
    : undefined;
}

const HELD_BY_FINALIZER: Ending = {
  ...REQUESTED,
  message: 'It is deleted, and a finalizer holds it, so its items are removed.',
};

/** Garbage collection waits for an owner's finalizers, and until then its pods would run on. */
function clearBehindFinalizer(seen: WrapperObservation) {
  const { record, object } = seen.wrapper;
  const { finalizers = [] } = object.metadata;
  const isCollectors = finalizers.some(each =>
    COLLECTORS_FINALIZERS.includes(each),
  );
  if (!finalizers.length || isCollectors) return undefined;
  if (!record.items || record.phase === 'Finished') return undefined;
  return record.phase === 'Removing'
    ? clearAway(seen, false)
    : startRemoving(seen, record, HELD_BY_FINALIZER);
}

/** Deletion is garbage collection's work. v1beta2 has a phase for while that lasts. */
function whileDeleted({ status }: AppWrapper): WrapperStep {
  const phase = 'Terminating';
  return status?.mcad && status.phase && status.phase !== phase
    ? { do: 'write', status: { ...status, phase }, urgency: 'coalesce' }
    : { do: 'rest' };
}

/** The annotations that a wrapper lacks now that it has completed; undefined when it needs none. */
export function completionAnnotations({
  object,
  record,
  requeueRequested,
}: Wrapper) {
  const { annotations, deletionTimestamp } = object.metadata;
  const isSettled =
    object.status?.mcad?.phase === 'Finished' &&
    !requeueRequested &&
    !deletionTimestamp;
  const mark = isSettled ? completionMark(object, record) : undefined;
  return mark && mark !== annotations?.[COMPLETED_ANNOTATION]
    ? { [COMPLETED_ANNOTATION]: mark }
    : undefined;
}

/** Decides the one thing to do next for a wrapper. */
export function nextWrapperStep(seen: WrapperObservation): WrapperStep {
  const { foreign, object, record, requeueRequested } = seen.wrapper;
  // A later release may have written a phase that this one does not know.
  if (foreign || !Object.hasOwn(STEP_OF_PHASE, record.phase))
    return { do: 'rest' };
  const tidying = dropOldFinalizers(seen.wrapper);
  if (tidying) return tidying;
  if (object.metadata.deletionTimestamp) {
    return clearBehindFinalizer(seen) ?? whileDeleted(object);
  }
  const isUnrecorded = record.inherited && !object.status?.mcad;
  if (isUnrecorded && record.phase !== 'Finished') return stepTakingOver(seen);
  if (requeueRequested && !['Queued', 'Removing'].includes(record.phase)) {
    return afterRequest(seen, requeueRequested);
  }
  return (
    whileRestored(seen) ??
    withClaimsRecorded(seen, STEP_OF_PHASE[record.phase](seen))
  );
}
