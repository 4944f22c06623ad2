import { memoizeByObject, sameJson } from '../../kube';
import type { Waiting, WrapperRecord } from '../api';
import { PREREQUISITE_REASONS } from '../api/arraySchema';
import { describeItem, usedSince, type Wrapper } from '../model';
import { costsOthers } from './failedStart';
import { boundedMessage } from './messages';
import type { WrapperEvent, WrapperObservation, WrapperStep } from './step';
import { finish, requeueSeenBy, startCreating, write } from './transitions';

function unusableKind({ wrapper, types }: WrapperObservation) {
  for (const [index, { manifest }] of wrapper.items.entries()) {
    const type = types[index];
    if (type?.namespaced) continue;
    const why = type
      ? `${manifest.kind} is cluster-scoped, and items stay in the wrapper's namespace`
      : `the cluster does not serve ${manifest.kind} in ${manifest.apiVersion}`;
    return `${describeItem(index, manifest)} cannot be created: ${why}`;
  }
  return undefined;
}

/** How `podSetInfos` contradict a template. They may change while a wrapper is deployed. */
export function infoConflict({ wrapper }: WrapperObservation) {
  const index = wrapper.items.findIndex(item => item.component?.conflict);
  const item = wrapper.items[index];
  return (
    item &&
    `${describeItem(index, item.manifest)} cannot be created: ${item.component?.conflict}`
  );
}

/** These have no figures, so only their words tell one cause from another. */
const TOLD_BY_MESSAGE = [
  'ClaimUnresolved',
  'RuntimeUnresolved',
  'GroupIncomplete',
  'BudgetSpent',
  'NoQuotaLeaf',
  'QuotaTreeBroken',
  'Preempting',
  'Defragmenting',
  'WouldNotStart',
  'DidNotStart',
  'BehindReservation',
  ...PREREQUISITE_REASONS,
];

const causeOf = memoizeByObject((waiting: Waiting) =>
  JSON.stringify([
    waiting.reason,
    waiting.quota,
    waiting.tree,
    TOLD_BY_MESSAGE.includes(waiting.reason) && boundedMessage(waiting.message),
    waiting.shortfalls?.map(({ resource, needed }) => [resource, needed]),
    Object.keys(waiting.ruledOut ?? {}).sort(),
    waiting.heldBy,
    waiting.bookings?.map(({ name, start, end }) => [name, start, end]),
    waiting.after,
    waiting.members?.map(({ name, reason, message }) => [
      name,
      reason,
      message.replace(/\d[\d.]*[a-zA-Z]*/g, ''),
    ]),
    waiting.unreserved,
    // The API server sorts the keys of what it stores.
    Object.entries(waiting.reservation ?? {})
      .filter(([, value]) => value !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  ]),
);

/** Whether two waits differ at most in how much is available. */
export function isSameCause(a: Waiting, b: Waiting | undefined): boolean {
  return b !== undefined && causeOf(a) === causeOf(b);
}

/** A reservation is news when it is made, and when it lapses. */
function eventOf(current: Waiting, before?: Waiting): WrapperEvent | undefined {
  const { reason, message, reservation } = current;
  if (reason === 'Reserved' && before?.reason !== reason)
    return { type: 'Normal', reason, message };
  return (reservation?.lapses ?? 0) > (before?.reservation?.lapses ?? 0)
    ? { type: 'Warning', reason: 'ReservationLapsed', message }
    : undefined;
}

/** Whoever requeues a waiting wrapper says that the cause of its last failure is gone. */
const afterRequest = ({ record, requeueRequested }: Wrapper): WrapperRecord =>
  requeueRequested
    ? {
        ...record,
        retryAt: undefined,
        setback: undefined,
        failedStart: undefined,
      }
    : record;

/** These pass by themselves, and nothing acts on them. */
const isOrdinary = ({ reason, reservation }: Waiting) =>
  [
    'InsufficientResources',
    'Fragmentation',
    'QuotaExceeded',
    'BehindReservation',
  ].includes(reason) && !reservation;

/** With the same cause, the write is about something else. A queued object's may also hold it. */
function urgencyOfWait(
  { record, requeueRequested, object }: Wrapper,
  next: Waiting,
) {
  const onlyExplains =
    next !== record.waiting &&
    !requeueRequested &&
    !object.queued &&
    [record.waiting ?? next, next].every(isOrdinary);
  return onlyExplains ? 'explain' : 'report';
}

export function wait(seen: WrapperObservation, current: Waiting): WrapperStep {
  const record = afterRequest(seen.wrapper);
  const runtimes = seen.verdict?.admit ? undefined : seen.verdict?.runtimes;
  // Its demand follows from these, so it is judged again once it has them.
  if (!sameJson(runtimes, record.runtimes))
    return write(seen, { ...record, runtimes, waiting: undefined }, 'dispatch');
  const waiting =
    record.waiting && isSameCause(current, record.waiting)
      ? record.waiting
      : { ...current, message: boundedMessage(current.message) };
  const requeueSeen = requeueSeenBy(seen.wrapper);
  const devices = seen.verdict?.devices;
  const step = write(
    seen,
    { ...record, waiting, devices, requeueSeen },
    urgencyOfWait(seen.wrapper, waiting),
  );
  const event = eventOf(current, record.waiting);
  return step.do === 'write' && event ? { ...step, event } : step;
}

function failAsInvalid(seen: WrapperObservation, problem: string) {
  const { wrapper } = seen;
  const record = { ...wrapper.record, requeueSeen: requeueSeenBy(wrapper) };
  return finish(seen, record, {
    result: 'Failed',
    reason: 'InvalidItem',
    message: `${problem}.`,
  });
}

/** A queued wrapper fails at once if it can never be created, and else follows the queue. */
export function stepQueued(seen: WrapperObservation): WrapperStep {
  const { wrapper, verdict } = seen;
  const conflict = wrapper.suspended ? undefined : infoConflict(seen);
  const problem = wrapper.problem ?? unusableKind(seen) ?? conflict;
  if (problem) return failAsInvalid(seen, problem);
  if (!verdict) return { do: 'rest' };
  if (!verdict.admit) {
    return verdict.problem
      ? failAsInvalid(seen, verdict.problem)
      : wait(seen, verdict.waiting);
  }
  const { quota = {}, ageing = 0, backfill, assignment } = verdict;
  return startCreating(seen, {
    ...afterRequest(wrapper),
    ...usedSince(wrapper.object),
    won: costsOthers(wrapper.record.waiting) || undefined,
    quota: Object.keys(quota).length ? quota : undefined,
    ageing: Math.trunc(ageing) || undefined,
    overBudget: verdict.overBudget,
    backfill,
    assignment,
    elastic: verdict.elastic,
    devices: verdict.devices,
  });
}
