import { setTimeout as sleep } from 'node:timers/promises';

/** How long and how often {@link eventually} tries. */
export interface EventuallyOptions {
  /** A bound on a check that never passes. The default is 60 s. */
  timeoutMs?: number;
  /** Ends the wait early, with the signal's reason. */
  signal?: AbortSignal;
}

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 100;
const LONGEST_REST_MS = 500;

/** Retries a check until it does not throw, and returns its result or throws its last failure. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeoutMs = 60_000, signal }: EventuallyOptions = {},
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  let pause = FIRST_PAUSE_MS;
  for (;;) {
    signal?.throwIfAborted();
    const started = performance.now();
    try {
      return await check();
    } catch (failure) {
      if (performance.now() >= deadline) throw failure;
    }
    // A costly check, such as a long list, would take the CPU from the work that it waits for.
    const rest = Math.min(2 * (performance.now() - started), LONGEST_REST_MS);
    await sleep(Math.max(pause, rest));
    pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
  }
}
