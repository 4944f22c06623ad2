// The writes that move a wrapper from one phase to another.
import { digest, sameJson, toMicroTime } from '../../kube';
import {
  WRAPPER_LIMITS,
  type Ending,
  type Setback,
  type WrapperRecord,
} from '../api';
import type { Wrapper } from '../model';
import { dialectStatus } from './dialectStatus';
import type { WrapperObservation, WrapperStep, WriteStatus } from './step';

/** Keeps a status small, whatever a server or a user put into a message. */
export function boundedMessage(text: string): string {
  const { messageLength } = WRAPPER_LIMITS;
  const sentence = text.charAt(0).toUpperCase() + text.slice(1);
  return sentence.length > messageLength
    ? `${sentence.slice(0, messageLength - 1).toWellFormed()}…`
    : sentence;
}

/** Writes a record, unless the status would stay as it is. */
export function write(
  seen: WrapperObservation,
  record: WrapperRecord,
  urgency: WriteStatus['urgency'],
  wakeAt?: number,
): WrapperStep {
  const status = dialectStatus(seen, record);
  return sameJson(status, seen.wrapper.object.status)
    ? { do: 'rest', wakeAt }
    : { do: 'write', status, urgency };
}

function writeEnding(
  seen: WrapperObservation,
  record: WrapperRecord,
  { result, reason, message }: Ending,
): WriteStatus {
  const isExpected =
    result === 'Succeeded' || reason === 'Suspended' || reason === 'Requested';
  return {
    do: 'write',
    status: dialectStatus(seen, record),
    // It frees room, which the next wrapper waits for.
    urgency: 'dispatch',
    event: { type: isExpected ? 'Normal' : 'Warning', reason, message },
  };
}

/** Noted at the refusal itself, since its cause may be gone by the time the items are. */
function setbackOf(
  seen: WrapperObservation,
  { reason, message }: Ending,
): Setback | undefined {
  if (reason !== 'Unschedulable' && reason !== 'ResourceQuota')
    return undefined;
  const { record, object } = seen.wrapper;
  return {
    reason,
    message,
    time: toMicroTime(seen.now),
    count: (record.setback?.count ?? 0) + 1,
    generation: object.metadata.generation,
    clusterDigest: seen.clusterDigest(),
  };
}

/** Records why an attempt's items must go, before any of them is deleted. */
export function startRemoving(
  seen: WrapperObservation,
  record: WrapperRecord,
  why: Ending,
): WrapperStep {
  const ending = { ...why, message: boundedMessage(why.message) };
  const removing: WrapperRecord = {
    ...record,
    phase: 'Removing',
    finishedAt: undefined,
    obstacle: undefined,
    ending,
    setback: setbackOf(seen, ending),
  };
  // Pods may take long to go, and their owner should hear why at once.
  return ending.result === 'Requeued'
    ? writeEnding(seen, removing, ending)
    : write(seen, removing, 'dispatch');
}

export function digestOfItems({ object }: Wrapper): string {
  return digest(JSON.stringify(object.spec.resources ?? null)).toString(36);
}

/** Ends a wrapper. One that never got its items remembers which they were. */
export function finish(
  seen: WrapperObservation,
  record: WrapperRecord,
  why: Ending,
): WriteStatus {
  const ending = { ...why, message: boundedMessage(why.message) };
  const finished: WrapperRecord = {
    ...record,
    phase: 'Finished',
    finishedAt: toMicroTime(seen.now),
    waiting: undefined,
    obstacle: undefined,
    itemsDigest: record.items ? undefined : digestOfItems(seen.wrapper),
    ending,
  };
  return writeEnding(seen, finished, ending);
}

/** Being in the queue meets every request to requeue that has been made so far. */
export function requeueSeenBy(wrapper: Wrapper): string | undefined {
  return wrapper.requeueRequested ?? wrapper.record.requeueSeen;
}

/** Puts a wrapper back in the queue, where it has its old place. */
export function requeue(seen: WrapperObservation, ending: Ending): WriteStatus {
  const { record, requeueRequested } = seen.wrapper;
  const setback = requeueRequested ? undefined : record.setback;
  const queued: WrapperRecord = {
    phase: 'Queued',
    attempts: record.attempts,
    queuedAt: toMicroTime(seen.now),
    requeueSeen: requeueSeenBy(seen.wrapper),
    warnings: record.warnings,
    preemptions: record.preemptions,
    preemptionCount: record.preemptionCount,
    setback,
    waiting: setback && { reason: setback.reason, message: setback.message },
  };
  const step = writeEnding(seen, queued, ending);
  return record.phase === 'Removing' ? { ...step, event: undefined } : step;
}

export const SUSPENDED: Ending = {
  result: 'Requeued',
  reason: 'Suspended',
  message: 'spec.suspend was set, so its items are removed.',
};

export const REQUESTED: Ending = {
  result: 'Requeued',
  reason: 'Requested',
  message: 'It was sent back to the queue, so its items are removed.',
};

export const MENDED: Ending = {
  result: 'Requeued',
  reason: 'Requested',
  message: 'Its items were edited, so it gets another try.',
};
