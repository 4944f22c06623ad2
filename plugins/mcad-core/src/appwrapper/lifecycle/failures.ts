// Where a failure leads: to a retry, to another attempt that uses none, or to the end.
import { toMicroTime } from '../../kube';
import type { Ending, WrapperRecord } from '../api';
import { storedTime } from './clocks';
import { itemsAtWork } from './completion';
import { badExitsOf, takeCensus } from './podCensus';
import type { WrapperObservation, WrapperStep } from './step';
import { endAttempt, finish, startRemoving } from './transitions';

type Cause = Omit<Ending, 'result'>;

const sentence = (text: string) => text.replace(/\.?$/, '.');

/** After a failure at work, what has ended may stay for its logs, and only the rest must go. */
export function keepsLogs({ wrapper }: WrapperObservation, { reason }: Cause) {
  return (
    wrapper.policy.keepsLogs &&
    [
      'ItemFailed',
      'ItemDeleted',
      'PodsFinished',
      'ItemsCompleted',
      'OutcomeUnknown',
    ].includes(reason)
  );
}

/** Ends a wrapper for good, once any hold for debugging has passed. */
export function fail(
  seen: WrapperObservation,
  record: WrapperRecord,
  cause: Cause,
): WrapperStep {
  const { policy } = seen.wrapper;
  const ending: Ending = { ...cause, result: 'Failed' };
  const hasItems =
    record.phase === 'Running' ||
    seen.sightings.some(({ is }) => is === 'present');
  // A hold would let it run on past its limit.
  if (policy.keepFailed > 0 && hasItems && cause.reason !== 'TimeLimit') {
    const finishedAt = toMicroTime(seen.now);
    return endAttempt(seen, record, { phase: 'Kept', ending, finishedAt });
  }
  const isAtRest =
    keepsLogs(seen, cause) &&
    itemsAtWork(seen.wrapper, record, seen.pods).length === 0;
  return isAtRest
    ? finish(seen, record, ending)
    : startRemoving(seen, record, ending);
}

function tryAgain(
  seen: WrapperObservation,
  record: WrapperRecord,
  cause: Cause,
  pause: number,
): WrapperStep {
  const retryAt = storedTime(seen, record.failingSince) + pause;
  return endAttempt(seen, record, {
    phase: seen.wrapper.policy.retriesInPlace ? 'Resetting' : 'Removing',
    ending: { ...cause, result: 'Requeued' },
    removingSince: toMicroTime(seen.now),
    retryAt: retryAt > seen.now ? toMicroTime(retryAt) : undefined,
  });
}

/** Starts a wrapper afresh for a cause that is no fault of its own. */
export function restart(
  seen: WrapperObservation,
  record: WrapperRecord,
  { reason, message }: Cause,
): WrapperStep {
  const { retriesInPlace, pause } = seen.wrapper.policy;
  const cause = {
    reason,
    message: `${message} It starts afresh, and uses no retry.`,
  };
  return tryAgain(seen, record, cause, retriesInPlace ? pause : 0);
}

function whyNoRetry(seen: WrapperObservation, record: WrapperRecord) {
  const { retryLimit, allowsRetry } = seen.wrapper.policy;
  const exit = badExitsOf(takeCensus(seen, record).failed).find(
    ({ code }) => !allowsRetry(code),
  );
  if (exit) {
    return `The container "${exit.container}" of pod "${exit.pod}" ended with code ${exit.code}, which allows no retry.`;
  }
  if (retryLimit === 0) return 'It asks for no retries.';
  return (record.retries ?? 0) >= retryLimit
    ? `It has no retry left, of ${retryLimit}.`
    : undefined;
}

export function retryOrFail(
  seen: WrapperObservation,
  record: WrapperRecord,
  { reason, message }: Cause,
): WrapperStep {
  const { retryLimit, pause } = seen.wrapper.policy;
  const saying = (more: string) => ({
    reason,
    message: `${sentence(message)} ${more}`,
  });
  const refusal = whyNoRetry(seen, record);
  if (refusal) return fail(seen, record, saying(refusal));
  const retries = (record.retries ?? 0) + 1;
  const outOf = retryLimit < Infinity ? ` of ${retryLimit}` : '';
  const cause = saying(`It gets retry ${retries}${outOf}.`);
  return tryAgain(seen, { ...record, retries }, cause, pause);
}

/** The cause to give in place of a failure that follows from a pod that the cluster took. */
export function lossBehind(
  { wrapper }: WrapperObservation,
  { disruption }: WrapperRecord,
): Cause | undefined {
  const deletesNothing = wrapper.policy.keepFailed === Infinity;
  return disruption && !deletesNothing
    ? { reason: 'PodsLost', message: disruption }
    : undefined;
}
