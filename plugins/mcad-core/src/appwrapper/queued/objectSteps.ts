// Where a queued object's life differs from a wrapper's. It exists already, so it is released
// and held where a wrapper's items are created and deleted, and its own status is its outcome.
import { hasPodEnded, toMicroTime } from '../../kube';
import { readResources } from '../../placement';
import type { Ending, RecordedItem, WrapperRecord } from '../api';
import { awaitNodes } from '../lifecycle/awaitNodes';
import { clearAway } from '../lifecycle/clearing';
import { earliest } from '../lifecycle/clocks';
import { awaitRestore } from '../lifecycle/creating';
import {
  deadlinesOf,
  limitsOf,
  withPodHealth,
  type RunningAttempt,
} from '../lifecycle/deadlines';
import { endOfItems } from '../lifecycle/endings';
import { reportProgress, withPodsPlaced } from '../lifecycle/progress';
import { isSameCause, stepQueued, wait } from '../lifecycle/queued';
import { withSpentPods } from '../lifecycle/spentPods';
import type {
  AttemptState,
  Sighting,
  WrapperObservation,
  WrapperStep,
} from '../lifecycle/step';
import {
  evict,
  finish,
  requested,
  requeue,
  startRemoving,
  write,
} from '../lifecycle/transitions';
import { withTrouble } from '../lifecycle/trouble';
import { digestOfItems, type ItemObject, type Wrapper } from '../model';
import { canBeHeld } from './canBeHeld';
import { queuedKindOf } from './kinds';
import { HOLD_ANNOTATION } from './names';
import { hasEscaped, isOutOfStep, ownOutcome, sizeOf } from './queuedWrites';
import type { QueuedObject } from './types';

const requeued = (reason: Ending['reason'], message: string): Ending => ({
  result: 'Requeued',
  reason,
  message,
});

const HELD = requeued('Suspended', 'It was put on hold, so it is suspended.');
const SUSPENDED_BY_OTHERS = requeued(
  'Suspended',
  `Someone else has suspended it, so it queues again. To keep it stopped, set the annotation ${HOLD_ANNOTATION} to "true".`,
);
const CHANGED = requeued(
  'Suspended',
  'It now asks for more than it was admitted with, so it is suspended and queues again.',
);

const STAYS_SUSPENDED =
  'It stays suspended until kubectl mcad requeue sends it back to the queue.';

const objectsOf = ({ object }: Wrapper) => object.queued?.objects ?? [];
const isHeld = (object: QueuedObject) => queuedKindOf(object)?.isHeld(object);

function recordedItem(object: QueuedObject): RecordedItem {
  const { apiVersion = '', kind = '', metadata } = object;
  const { outcome, message } = ownOutcome(object) ?? {};
  return {
    ...{ apiVersion, kind, name: metadata.name, uid: metadata.uid },
    outcome,
    message: message?.slice(0, 200).toWellFormed(),
  };
}

const itemsOf = (wrapper: Wrapper) => objectsOf(wrapper).map(recordedItem);

/** `queuedWrites` releases it with the write of this record. */
const release = (seen: WrapperObservation, record: WrapperRecord) =>
  write(
    seen,
    {
      ...record,
      phase: 'Running',
      items: itemsOf(seen.wrapper),
      provenItems: digestOfItems(seen.wrapper),
      obstacle: undefined,
      startedAt: toMicroTime(seen.now),
    },
    'dispatch',
  );

/** With nothing to create, it is released as it is admitted, unless its nodes are yet to be granted, or its restored pods to go. */
export function stepHeld(seen: WrapperObservation): WrapperStep {
  const { wrapper, verdict } = seen;
  if (wrapper.object.queued?.lacks)
    return verdict?.admit === false
      ? wait(seen, verdict.waiting)
      : { do: 'rest' };
  const step = stepQueued(seen);
  const record = step.do === 'write' ? step.status.mcad : undefined;
  if (record?.phase !== 'Creating') return step;
  const admitted = { ...seen, wrapper: { ...wrapper, record }, record };
  return seen.restore?.obstacle || awaitNodes(admitted)
    ? step
    : release(seen, record);
}

const scalesItself = (object: QueuedObject) =>
  queuedKindOf(object)?.scalesItself?.(object);

function hasGrown(wrapper: Wrapper): boolean {
  if (objectsOf(wrapper).some(scalesItself)) return false;
  const admitted = readResources(wrapper.object.queued?.size);
  return (
    wrapper.problem !== undefined ||
    [...readResources(sizeOf(wrapper))].some(
      ([name, amount]) => amount > (admitted.get(name) ?? 0n),
    )
  );
}

function whyToHold({ wrapper, record }: AttemptState): Ending | undefined {
  if (wrapper.requeueRequested) return requested(wrapper);
  if (wrapper.suspended) return HELD;
  if (record.phase === 'Running' && objectsOf(wrapper).some(isHeld))
    return SUSPENDED_BY_OTHERS;
  return hasGrown(wrapper) ? CHANGED : undefined;
}

function givingWay(attempt: AttemptState): WrapperStep | undefined {
  const { wrapper, record, eviction } = attempt;
  const isHarmless = canBeHeld(wrapper) || record.phase === 'Creating';
  const ending = isHarmless ? whyToHold(attempt) : undefined;
  if (ending) return startRemoving(attempt, record, ending);
  return eviction && evict(attempt, record, eviction);
}

export function stepAwaitingNodes(seen: AttemptState): WrapperStep {
  return (
    givingWay(seen) ??
    awaitRestore(seen) ??
    awaitNodes(seen) ??
    release(seen, seen.record)
  );
}

/** The pods that have ended in earlier attempts are still there, and say nothing of this one. */
function awaitsNodes({ record, pods }: AttemptState): boolean {
  if (record.attempts === 1) return false;
  const live = pods.filter(pod => !hasPodEnded(pod));
  return live.length === 0 || live.some(pod => !pod.spec.nodeName);
}

/** Pods that lack our labels are not pods that failed to come. */
function withoutFalseIdling(attempt: RunningAttempt): RunningAttempt {
  const hidesPods = (object: QueuedObject) =>
    queuedKindOf(object)?.hidesPods?.(object);
  return attempt.idle?.pods.length === 0 &&
    objectsOf(attempt.wrapper).some(hidesPods)
    ? { ...attempt, idle: undefined }
    : attempt;
}

/** What cannot be held again is deleted only to keep a limit or to give way, and never for a fresh start. */
export function stepReleased(seen: AttemptState): WrapperStep {
  const items = withSpentPods(seen, itemsOf(seen.wrapper));
  const updated = { ...seen, record: { ...seen.record, items } };
  const record = awaitsNodes(seen) ? updated.record : withPodsPlaced(updated);
  const attempt = withTrouble(
    withoutFalseIdling(withPodHealth({ ...seen, record })),
  );
  const deadlines = (canBeHeld(seen.wrapper) ? deadlinesOf : limitsOf)(attempt);
  return (
    givingWay(attempt) ??
    deadlines.find(({ at }) => at <= seen.now)?.act() ??
    reportProgress(attempt, earliest(...deadlines.map(({ at }) => at)))
  );
}

/** Once its pods are gone, it ends or queues again. */
export function stepStopping(seen: WrapperObservation): WrapperStep {
  const { wrapper } = seen;
  const objects = objectsOf(wrapper);
  // What can be held is never deleted, so only its pods are waited for.
  const sightings = objects.map((object, index): Sighting =>
    canBeHeld(wrapper) || isHeld(object) || !object.metadata.resourceVersion
      ? { is: 'absent' }
      : (seen.sightings[index] ?? { is: 'unknown' }),
  );
  const step = clearAway({ ...seen, sightings }, true);
  if (step) return step;
  if (objects.some(object => queuedKindOf(object)?.isStopping?.(object)))
    return { do: 'rest' };
  const { ending = HELD } = wrapper.record;
  return ending.result === 'Requeued'
    ? requeue(seen, ending)
    : finish(seen, wrapper.record, ending);
}

/** In whichever phase: it may end while it is being suspended. Its operator has told of that, so no Event does. */
function recordOwnEnd(seen: WrapperObservation): WrapperStep | undefined {
  const { record, object } = seen.wrapper;
  const items = itemsOf(seen.wrapper);
  const hasEnded = (all?: RecordedItem[]) => all?.every(each => each.outcome);
  const isRecorded = record.phase === 'Finished' && hasEnded(record.items);
  if (!hasEnded(items) || isRecorded || object.metadata.deletionTimestamp)
    return undefined;
  const step = finish(seen, { ...record, items }, endOfItems(items));
  return { ...step, event: undefined };
}

/** Its owner may never look at the queue, so each new cause of a wait is an Event too. */
function withWaitTold(step: WrapperStep, wrapper: Wrapper): WrapperStep {
  if (step.do !== 'write') return step;
  const { waiting, ending } = step.status.mcad ?? {};
  if (step.event && ending?.result === 'Failed' && canBeHeld(wrapper))
    return {
      ...step,
      event: {
        ...step.event,
        message: `${step.event.message} ${STAYS_SUSPENDED}`,
      },
    };
  if (step.event || !waiting || isSameCause(waiting, wrapper.record.waiting))
    return step;
  const { reason, message } = waiting;
  return { ...step, event: { type: 'Normal', reason, message } };
}

/** The objects themselves are its items. Only an answer to their deletion says more. */
function withObjectsSighted(seen: WrapperObservation): WrapperObservation {
  const { wrapper } = seen;
  const sightings = objectsOf(wrapper).map((object, index): Sighting => {
    const answer = seen.sightings[index];
    return wrapper.record.phase === 'Removing' &&
      answer?.is !== 'unknown' &&
      answer
      ? answer
      : { is: 'present', object: object as ItemObject };
  });
  const mayNotStop = wrapper.record.phase === 'Running' && !canBeHeld(wrapper);
  return {
    ...seen,
    sightings,
    wrapper: mayNotStop ? { ...wrapper, requeueRequested: undefined } : wrapper,
  };
}

/** `stepInPhase` is the lifecycle of a wrapper, with the steps above in place of its own. */
export function nextObjectStep(
  observed: WrapperObservation,
  stepInPhase: (seen: WrapperObservation) => WrapperStep,
): WrapperStep {
  const seen = withObjectsSighted(observed);
  const { wrapper } = seen;
  const { status } = wrapper.object;
  if (!status && hasEscaped(wrapper))
    return write(seen, wrapper.record, 'dispatch');
  const step = recordOwnEnd(seen) ?? stepInPhase(seen);
  if (!status || !isOutOfStep(wrapper)) return withWaitTold(step, wrapper);
  // Only a release labels and steers its pods, so it is not admitted as it runs.
  return step.do === 'write' && !hasEscaped(wrapper)
    ? withWaitTold({ ...step, urgency: 'dispatch' }, wrapper)
    : { do: 'write', status, urgency: 'dispatch' };
}
