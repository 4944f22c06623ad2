// Where a failure leads: to a retry, to another attempt that uses none, or to the end.
import { toMicroTime } from '../../kube';
import type { Ending } from '../api';
import type { Wrapper } from '../model';
import { storedTime } from './clocks';
import { itemsAtWork } from './completion';
import { badExitsOf, countPods } from './podCounts';
import type { AttemptState, WrapperStep } from './step';
import { endAttempt, finish, startRemoving } from './transitions';

export type EndCause = Omit<Ending, 'result'>;

const FAILURES_AT_WORK = [
  'ItemFailed',
  'ItemDeleted',
  'PodsFinished',
  'ItemsCompleted',
  'OutcomeUnknown',
];

export const withFullStop = (text: string) => text.replace(/\.?$/, '.');

/** After a failure at work, what has ended may stay for its logs, and only the rest must go. */
export const keepsLogs = ({ policy }: Wrapper, { reason }: EndCause) =>
  policy.keepsLogs && FAILURES_AT_WORK.includes(reason);

/** Ends a wrapper for good, once any hold for debugging has passed. */
export function fail(attempt: AttemptState, cause: EndCause): WrapperStep {
  const { wrapper, record, sightings, pods, now } = attempt;
  const ending: Ending = { ...cause, result: 'Failed' };
  const hasItems =
    record.phase === 'Running' || sightings.some(({ is }) => is === 'present');
  // A hold would let it run on past its limit.
  if (
    wrapper.policy.keepFailed > 0 &&
    hasItems &&
    cause.reason !== 'TimeLimit'
  ) {
    const finishedAt = toMicroTime(now);
    return endAttempt(attempt, record, { phase: 'Kept', ending, finishedAt });
  }
  const isAtRest =
    keepsLogs(wrapper, cause) &&
    itemsAtWork(wrapper, record, pods).length === 0;
  return (isAtRest ? finish : startRemoving)(attempt, record, ending);
}

function tryAgain(attempt: AttemptState, cause: EndCause, pause: number) {
  const { wrapper, record, now } = attempt;
  const retryAt = storedTime(attempt, record.failingSince) + pause;
  return endAttempt(attempt, record, {
    phase: wrapper.policy.retriesInPlace ? 'Resetting' : 'Removing',
    ending: { ...cause, result: 'Requeued' },
    removingSince: toMicroTime(now),
    retryAt: retryAt > now ? toMicroTime(retryAt) : undefined,
  });
}

/** Starts a wrapper afresh for a cause that is no fault of its own. */
export function restart(attempt: AttemptState, cause: EndCause): WrapperStep {
  const { retriesInPlace, pause } = attempt.wrapper.policy;
  const message = `${cause.message} It starts afresh, and uses no retry.`;
  return tryAgain(attempt, { ...cause, message }, retriesInPlace ? pause : 0);
}

function whyNoRetry(attempt: AttemptState) {
  const { retryLimit, allowsRetry } = attempt.wrapper.policy;
  const exits = badExitsOf(countPods(attempt).failed);
  const exit = exits.find(({ code }) => !allowsRetry(code));
  if (exit) {
    return `The container "${exit.container}" of pod "${exit.pod}" ended with code ${exit.code}, which allows no retry.`;
  }
  if (retryLimit === 0) return 'It asks for no retries.';
  return (attempt.record.retries ?? 0) >= retryLimit
    ? `It has no retry left, of ${retryLimit}.`
    : undefined;
}

export function retryOrFail(attempt: AttemptState, cause: EndCause) {
  const { retryLimit, pause } = attempt.wrapper.policy;
  const saying = (more: string) => ({
    reason: cause.reason,
    message: `${withFullStop(cause.message)} ${more}`,
  });
  const refusal = whyNoRetry(attempt);
  if (refusal) return fail(attempt, saying(refusal));
  const retries = (attempt.record.retries ?? 0) + 1;
  const outOf = retryLimit < Infinity ? ` of ${retryLimit}` : '';
  const retrying = { ...attempt, record: { ...attempt.record, retries } };
  return tryAgain(retrying, saying(`It gets retry ${retries}${outOf}.`), pause);
}

/** The cause to give in place of a failure that follows from a pod that the cluster took. */
export function lossBehind({ policy }: Wrapper, disruption?: string) {
  const deletesNothing = policy.keepFailed === Infinity;
  return disruption && !deletesNothing
    ? ({ reason: 'PodsLost', message: disruption } as const)
    : undefined;
}
