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
  /** Its report is the same at any time, and so is built only once. */
  timeless?: boolean;
  close(): Promise<unknown>;
}

/** Gives a function that has the report if it differs from the one before. */
function changeDetector<Report>(live: LiveReport<Report>) {
  let last: { inputs: unknown[]; text?: string } = { inputs: [] };
  return (inputs: unknown[]) => {
    const before = last;
    if (inputs.every((each, i) => each === before.inputs[i])) return undefined;
    // At a fixed time, so that a clock that runs is no change.
    const report = live.report(0);
    last = { inputs, text: JSON.stringify(report) };
    if (last.text === before.text) return undefined;
    return live.timeless ? report : live.report(Date.now());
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
  const newReport = changeDetector(live);
  try {
    await unlessAborted(live.open());
    while (!signal.aborted) {
      const inputs = await unlessAborted(live.inputs());
      const report = inputs && newReport(inputs);
      if (report) yield report;
      await sleep(CHECK_EVERY_MS, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    signal.removeEventListener('abort', onAbort);
    await live.close();
  }
}
