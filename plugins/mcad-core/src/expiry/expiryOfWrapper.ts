// When finished work is deleted. `successTTLDuration` is another matter: it takes only a wrapper's items.
import { APP_WRAPPERS } from '../appwrapper/api';
import {
  EXPIRE_AFTER_ANNOTATION,
  parseExpiry,
} from '../appwrapper/expiry/annotation';
import { digestOfItems, makesClaims, type Wrapper } from '../appwrapper/model';
import { COPY_LABELS } from '../clusters/api';
import { controllerOf, DAY } from '../kube';

/** A longer time is as good as none, and would soon have no timestamp. */
const LONGEST_MS = 1000 * 365 * DAY;

/** `at` is known once it has finished. Times are milliseconds. */
export type Expiry =
  | { after: number; at?: number }
  | { keptFor: 'Malformed'; text: string }
  | { keptFor: 'Asked' | 'Claims' | 'Owner' };

function isSettled(wrapper: Wrapper): boolean {
  const { phase, itemsDigest } = wrapper.record;
  const isMended = itemsDigest && itemsDigest !== digestOfItems(wrapper);
  return phase === 'Finished' && !wrapper.requeueRequested && !isMended;
}

function expiryAfter(wrapper: Wrapper, after: number): Expiry {
  const { record, createdAt } = wrapper;
  // One that was restored from a backup finished before it was created.
  const at = Math.max(Date.parse(record.finishedAt ?? ''), createdAt) + after;
  return at && isSettled(wrapper) ? { after, at } : { after };
}

function askedExpiry(wrapper: Wrapper, text: string): Expiry {
  const after = parseExpiry(text);
  if (after === undefined) return { keptFor: 'Malformed', text };
  return after > LONGEST_MS
    ? { keptFor: 'Asked' }
    : expiryAfter(wrapper, after);
}

/** A task goes with its array, and a hub's copy with its original, which has yet to learn how it ended. */
const isAnothers = ({ object, foreign }: Wrapper) =>
  foreign ||
  controllerOf(object)?.kind === APP_WRAPPERS.kind ||
  object.metadata.labels?.[COPY_LABELS.hub] !== undefined;

/** Undefined when nobody has set a time. `byDefault` is the admin's. */
export function expiryOfWrapper(
  wrapper: Wrapper,
  byDefault: number,
): Expiry | undefined {
  if (isAnothers(wrapper)) return undefined;
  const { object, record, items } = wrapper;
  const text = object.metadata.annotations?.[EXPIRE_AFTER_ANNOTATION];
  if (text !== undefined) return askedExpiry(wrapper, text.trim());
  if (byDefault > LONGEST_MS) return undefined;
  // Only its author may give up a job's data.
  if (record.claims?.length || record.dataOn || items.some(makesClaims))
    return { keptFor: 'Claims' };
  // An owner might make the job again, and so run it twice.
  if (controllerOf(object)) return { keptFor: 'Owner' };
  return expiryAfter(wrapper, byDefault);
}

/** When it is due to be deleted, if it is. */
export function timeOfExpiry(
  wrapper: Wrapper,
  byDefault: number,
): number | undefined {
  if (wrapper.object.metadata.deletionTimestamp) return undefined;
  const expiry = expiryOfWrapper(wrapper, byDefault);
  return expiry && 'at' in expiry ? expiry.at : undefined;
}
