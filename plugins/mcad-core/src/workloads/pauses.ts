// A wrapper that the cluster has just turned down would only be turned down again.
import type { Waiting } from '../appwrapper/api';
import type { Wrapper } from '../appwrapper/model';
import { toTimestamp } from '../kube';

interface Pause {
  waiting: Waiting;
  until: number;
}

const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 5 * 60_000;
/** The cause may lie in something that the queue does not watch, such as a volume. */
const RETRY_ANYWAY_MS = 10 * 60_000;

/** Holds a wrapper back until a pause has passed and something has changed. */
function pauseAfterSetback(
  { record, object, requeueRequested }: Wrapper,
  currentDigest: () => string,
  now: number,
): Pause | undefined {
  const { setback, waiting } = record;
  const isStillTheCause =
    setback &&
    waiting?.reason === setback.reason &&
    waiting.shortfalls === undefined &&
    setback.generation === object.metadata.generation;
  if (!isStillTheCause || requeueRequested) return undefined;
  const since = Date.parse(setback.time);
  const doubled = FIRST_PAUSE_MS * 2 ** (setback.count - 1);
  const earliest = since + Math.min(doubled, LONGEST_PAUSE_MS);
  if (now < earliest) return { waiting, until: earliest };
  // A quota also counts objects that are no pods, and their going changes no digest.
  const isUnchanged =
    setback.reason === 'Unschedulable' &&
    setback.clusterDigest === currentDigest();
  const until = since + RETRY_ANYWAY_MS;
  return isUnchanged && now < until ? { waiting, until } : undefined;
}

function pauseBeforeRetry(
  { record, requeueRequested }: Wrapper,
  now: number,
): Pause | undefined {
  const until = Date.parse(record.retryAt ?? '');
  if (!(now < until) || requeueRequested) return undefined;
  const waiting: Waiting =
    record.waiting?.reason === 'RetryPause'
      ? record.waiting
      : {
          reason: 'RetryPause',
          message: `Its last attempt failed, and it waits out a pause until ${toTimestamp(until)}.`,
        };
  return { waiting, until };
}

/** Why a queued wrapper may not be tried yet, and until when at most. */
export function pauseOf(
  wrapper: Wrapper,
  currentDigest: () => string,
  now: number,
): Pause | undefined {
  return (
    pauseBeforeRetry(wrapper, now) ??
    pauseAfterSetback(wrapper, currentDigest, now)
  );
}
