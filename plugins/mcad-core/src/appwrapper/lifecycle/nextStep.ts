import type { AppWrapper, Ending } from '../api';
import { withResizing } from '../elastic/resizing';
import { readWrapper, rolloutBehind, sharingSpec } from '../model';
import { withNotice } from '../notice/withNotice';
import {
  nextObjectStep,
  stepAwaitingNodes,
  stepHeld,
  stepReleased,
  stepStopping,
} from '../queued/objectSteps';
import { whileRestored } from '../restore/whileRestored';
import { withClaimsRecorded } from './claims';
import { clearAway, COLLECTORS_FINALIZERS } from './clearing';
import { earliest } from './clocks';
import { mayLoseItem, stepCreating } from './creating';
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
import type { AttemptState, WrapperObservation, WrapperStep } from './step';
import { dropFinalizers, OLD_FINALIZERS, stepTakingOver } from './takeover';
import {
  GAP_ENDED,
  requested,
  REQUESTED,
  startRemoving,
  write,
} from './transitions';

/** On reserved capacity, no phase that holds it may outlast the gap. */
const withinGap =
  (step: (seen: AttemptState) => WrapperStep) =>
  (seen: AttemptState): WrapperStep => {
    const { record } = seen;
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
  // An array has steps of its own.
  Expanded: (): WrapperStep => ({ do: 'rest' }),
  Finished: stepFinished,
};

const STEP_OF_OBJECT: typeof STEP_OF_PHASE = {
  ...STEP_OF_PHASE,
  Queued: stepHeld,
  Creating: withinGap(stepAwaitingNodes),
  Running: stepReleased,
  Removing: stepStopping,
};

const stepOfPhase = (seen: AttemptState) =>
  (seen.wrapper.object.queued ? STEP_OF_OBJECT : STEP_OF_PHASE)[
    seen.record.phase
  ](seen);

/** The list of its attempts is to tell how this one failed, and not only that it was run again. */
function withEarlierFailure({ wrapper, record }: AttemptState): Ending {
  const ending = requested(wrapper);
  if (record.ending?.result !== 'Failed') return ending;
  const failure = record.ending.message.replace(/(?<![.…])$/, '.');
  return { ...ending, message: `${failure} ${ending.message}` };
}

/** A person's request gives it its retries and time back, also between two attempts. */
function afterRequestInQueue(seen: AttemptState, request: string) {
  const { retries, ranSeconds, ...fresh } = seen.record;
  return (retries || ranSeconds) && !rolloutBehind(request)
    ? write(seen, fresh, 'dispatch')
    : undefined;
}

function afterRequest(seen: AttemptState, request: string) {
  const { record } = seen;
  const wantsRun = !rolloutBehind(request);
  // Whether its work is done by now, only its items can tell.
  if (!wantsRun && record.phase === 'Running') return undefined;
  if (!record.finishedAt || (wantsRun && mayRunAgain(seen))) {
    return startRemoving(seen, record, withEarlierFailure(seen));
  }
  return write(seen, { ...record, requeueSeen: request }, 'report');
}

const HELD_BY_FINALIZER: Ending = {
  ...REQUESTED,
  message: 'It is deleted, and a finalizer holds it, so its items are removed.',
};

/** Garbage collection waits for an owner's finalizers, and until then its pods would run on. */
function clearBehindFinalizer(seen: WrapperObservation) {
  const { record, object } = seen.wrapper;
  const { finalizers = [] } = object.metadata;
  if (object.queued) return undefined;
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
function whileDeleted({ status, queued }: AppWrapper): WrapperStep {
  const phase = 'Terminating';
  return !queued && status?.mcad && status.phase && status.phase !== phase
    ? { do: 'write', status: { ...status, phase }, urgency: 'coalesce' }
    : { do: 'rest' };
}

function stepInPhase(observed: WrapperObservation): WrapperStep {
  const { foreign, object, record, requeueRequested } = observed.wrapper;
  const seen = { ...observed, record };
  // A later release may have written a phase that this one does not know.
  if (foreign || !Object.hasOwn(STEP_OF_PHASE, record.phase))
    return { do: 'rest' };
  const tidying = dropFinalizers(seen.wrapper, OLD_FINALIZERS);
  if (tidying) return tidying;
  if (object.metadata.deletionTimestamp) {
    return clearBehindFinalizer(seen) ?? whileDeleted(object);
  }
  const isUnrecorded = record.inherited && !object.status?.mcad;
  if (isUnrecorded && record.phase !== 'Finished') return stepTakingOver(seen);
  const meet = ['Queued', 'Removing'].includes(record.phase)
    ? afterRequestInQueue
    : afterRequest;
  return (
    (requeueRequested ? meet(seen, requeueRequested) : undefined) ??
    whileRestored(seen) ??
    withClaimsRecorded(
      seen,
      withNotice(seen, noticed => withResizing(noticed, stepOfPhase)),
    )
  );
}

/** Work that has succeeded before its items are on record needs one write for both. */
function withEarlySuccess(seen: WrapperObservation, step: WrapperStep) {
  const { object, record } = seen.wrapper;
  const confirms =
    record.phase === 'Creating' &&
    step.do === 'write' &&
    step.urgency === 'dispatch' &&
    step.status.mcad?.phase === 'Running';
  // An ending may be held back, which the record of an item that can vanish must not be.
  if (!confirms || step.event || mayLoseItem(seen)) return step;
  const confirmed = sharingSpec({ ...object, status: step.status }, object);
  const wrapper = readWrapper(confirmed);
  const next = stepInPhase({ ...seen, wrapper, lostPods: [] });
  const { phase, ending } = (next.do === 'write' && next.status.mcad) || {};
  return phase === 'Finished' && ending?.result === 'Succeeded' ? next : step;
}

/** Decides the one thing to do next for a wrapper. */
export function nextWrapperStep(observed: WrapperObservation): WrapperStep {
  return observed.wrapper.object.queued
    ? nextObjectStep(observed, stepInPhase)
    : withEarlySuccess(observed, stepInPhase(observed));
}
