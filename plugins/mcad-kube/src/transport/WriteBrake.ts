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

/** A webhook or a quota may refuse all of these in one namespace, while the server is well. */
function mayFailLocally({ verb, resource }: Omit<RequestReport, 'seconds'>) {
  return (verb === 'create' || verb === 'delete') && resource !== 'leases';
}

/**
 * Notices when every write fails, and says how long new work should then wait. It delays nothing
 * itself: a write that waited here would act on an old decision.
 */
export class WriteBrake {
  private failures = 0;
  private lastCountedAt = 0;
  private lastFailureAt = 0;

  /** From ten failed writes in a row, creates and deletes aside, until any write succeeds. */
  get engaged(): boolean {
    return this.failures >= FAILURES_TO_ENGAGE && !this.isForgotten;
  }

  /** What is left of the pause after the latest failure. Pauses double, up to 2 s. */
  get holdMs(): number {
    if (!this.engaged) return 0;
    const hold = FIRST_HOLD_MS * 2 ** (this.failures - FAILURES_TO_ENGAGE);
    const passed = performance.now() - this.lastFailureAt;
    return Math.max(0, Math.min(LONGEST_HOLD_MS, hold) - passed);
  }

  note(report: Omit<RequestReport, 'seconds'>): void {
    if (!report.isWrite || RACES.has(report.outcome)) return;
    if (report.outcome === 'ok') {
      this.failures = 0;
      return;
    }
    this.lastFailureAt = performance.now();
    if (mayFailLocally(report)) return;
    this.failures = this.isForgotten ? 1 : this.failures + 1;
    this.lastCountedAt = this.lastFailureAt;
  }

  private get isForgotten(): boolean {
    return performance.now() - this.lastCountedAt >= FORGET_AFTER_MS;
  }
}
