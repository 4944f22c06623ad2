import type { RequestReport } from './options';

/** Where one write in five fails, ten in a row do so once in ten million. */
const FAILURES_TO_ENGAGE = 10;
const FIRST_HOLD_MS = 50;
const LONGEST_HOLD_MS = 2000;
/** With nothing left to write, no success would ever end a streak. */
const FORGET_AFTER_MS = 60_000;
/** These tell of a race about one object, and nothing of the server's health. */
const RACES = new Set<RequestReport['outcome']>([
  'Conflict',
  'AlreadyExists',
  'NotFound',
]);

/**
 * Notices when every write fails, and says how long new work should then wait. It delays nothing
 * itself: a write that waited here would act on an old decision.
 */
export class WriteBrake {
  private failures = 0;
  private lastFailureAt = 0;

  /** From ten failed writes in a row until one succeeds. */
  get engaged(): boolean {
    return (
      this.failures >= FAILURES_TO_ENGAGE && this.sinceFailure < FORGET_AFTER_MS
    );
  }

  /** What is left of the pause after the latest failure. Pauses double, up to 2 s. */
  get holdMs(): number {
    if (!this.engaged) return 0;
    const hold = FIRST_HOLD_MS * 2 ** (this.failures - FAILURES_TO_ENGAGE);
    return Math.max(0, Math.min(LONGEST_HOLD_MS, hold) - this.sinceFailure);
  }

  note({ isWrite, outcome }: Pick<RequestReport, 'isWrite' | 'outcome'>): void {
    if (!isWrite || RACES.has(outcome)) return;
    if (outcome === 'ok') {
      this.failures = 0;
      return;
    }
    if (this.sinceFailure >= FORGET_AFTER_MS) this.failures = 0;
    this.failures += 1;
    this.lastFailureAt = performance.now();
  }

  private get sinceFailure(): number {
    return performance.now() - this.lastFailureAt;
  }
}
