import { isApiError, type WriteBrake } from '@mcad/kube';
import { isRefusal } from './CachedWrites';
import type { RefusedWrites } from './RefusedWrites';

/** Half of the client's connections, so that one roll-out leaves the rest for other work. */
const PARALLEL_WRITES = 32;
/** Pod writes alone do not engage the brake. */
const MOST_FAILURES_IN_A_ROW = 10;

export interface PodWrite {
  /** What to remember a refusal by. */
  subject?: string;
  send(): Promise<unknown>;
}

/** Sends them all, a few at a time. Notes what is refused, and returns the other errors. */
export async function sendAll(
  writes: PodWrite[],
  refusals: RefusedWrites,
  brake: WriteBrake,
) {
  const errors: unknown[] = [];
  let wasRefused = false;
  let failuresInARow = 0;
  const waiting = writes.values();
  const work = async () => {
    for (const { subject, send } of waiting) {
      try {
        await send();
        failuresInARow = 0;
        if (subject) refusals.delete(subject);
      } catch (error) {
        if (subject && isRefusal(error)) {
          refusals.note(subject, error.message);
          wasRefused = true;
        } else {
          errors.push(error);
          failuresInARow += 1;
        }
      }
      // A server that asks for less, or fails at everything, must not get the rest of the batch.
      if (isApiError(errors.at(-1), 'Throttled')) return;
      if (errors.length && brake.engaged) return;
      if (failuresInARow >= MOST_FAILURES_IN_A_ROW) return;
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_WRITES }, work));
  return { errors, wasRefused };
}
