import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = 2000;

/** A watch for `follow`, made of one read: it gives each result that differs from the last. */
export function reread<Result>(
  read: () => Promise<Result>,
  pauseMs = PAUSE_MS,
) {
  return async function* results(signal: AbortSignal) {
    let last;
    while (!signal.aborted) {
      const result = await read();
      const text = JSON.stringify(result);
      if (text !== last) yield result;
      last = text;
      await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    }
  };
}
