import { setTimeout as sleep } from 'node:timers/promises';

/** How often the caches are looked at. It folds a burst of changes into one report. */
const CHECK_EVERY_MS = 200;

/** Something that is kept up to date, and can be reported on. */
export interface LiveReport<Report> {
  /** Waits for the first state, and fails where a single read would. */
  open(): Promise<void>;
  /** While each of these is the same, so is the report. */
  inputs(): Promise<unknown[]>;
  report(now: number): Report;
  close(): Promise<unknown>;
}

/** Gives a test of whether the report differs from the one before. */
function changeDetector(live: LiveReport<unknown>) {
  let last: { inputs: unknown[]; text?: string } = { inputs: [] };
  return (inputs: unknown[]) => {
    const before = last;
    if (inputs.every((each, i) => each === before.inputs[i])) return false;
    // At a fixed time, so that a clock that runs is no change.
    last = { inputs, text: JSON.stringify(live.report(0)) };
    return last.text !== before.text;
  };
}

/** Gives the report now and after each change, until `signal` aborts. */
export async function* watchReport<Report>(
  live: LiveReport<Report>,
  signal: AbortSignal,
): AsyncGenerator<Report, void> {
  let interrupt = () => {};
  const onAbort = () => interrupt();
  // One promise for all the steps would keep each step's result for as long as it is pending.
  const unlessAborted = <T>(step: Promise<T>) =>
    new Promise<T | void>((resolve, reject) => {
      interrupt = resolve;
      step.then(resolve, reject);
      if (signal.aborted) resolve();
    });
  signal.addEventListener('abort', onAbort);
  const isNews = changeDetector(live);
  try {
    await unlessAborted(live.open());
    while (!signal.aborted) {
      const inputs = await unlessAborted(live.inputs());
      if (inputs && isNews(inputs)) yield live.report(Date.now());
      await sleep(CHECK_EVERY_MS, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    signal.removeEventListener('abort', onAbort);
    await live.close();
  }
}
