import { setTimeout as sleep } from 'node:timers/promises';
import { isApiError } from '@mcad/kube';

const PAUSES_MS = { first: 100, longest: 2000 };

/** Asks until `isSo`, at least once, and outlasts a lost connection. False if `signal` ended it. */
export async function poll(
  isSo: () => Promise<boolean>,
  signal: AbortSignal,
): Promise<boolean> {
  for (let pause = PAUSES_MS.first; ; pause *= 1.3) {
    try {
      if (await isSo()) return true;
    } catch (error) {
      if (!isApiError(error) || !error.passing || signal.aborted) throw error;
    }
    if (signal.aborted) return false;
    const delay = Math.min(pause, PAUSES_MS.longest);
    await sleep(delay, undefined, { signal }).catch(() => undefined);
  }
}
