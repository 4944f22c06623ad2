/** A timer that is longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Aborts after this long: at once for 0, and never without a limit. */
export function timeLimit(milliseconds: number | undefined): AbortSignal {
  if (milliseconds === undefined) return new AbortController().signal;
  return milliseconds
    ? AbortSignal.timeout(Math.min(Math.ceil(milliseconds), LONGEST_TIMER_MS))
    : AbortSignal.abort();
}
