// Admits no faster than the API server records it. A job that only waited for its write would keep
// capacity idle, and a more important one that came meanwhile would have to evict it.

/** @limit Admissions that may wait for their first write, unless one is of an elastic job. */
const SIZE = 32;
/** Writes that keep failing must not stop the others' admissions. */
const COUNTS_FOR_MS = 1000;

export class DispatchWindow {
  /** By UID. */
  private readonly admittedAt = new Map<string, number>();

  constructor(private readonly awaitsWrite: (uid: string) => boolean) {}

  note(admitted: readonly { uid: string }[], now: number): void {
    for (const { uid } of admitted) this.admittedAt.set(uid, now);
  }

  /** How many a cycle may admit. None until half are written, so that it admits in batches. */
  allowance(now: number): number {
    const { admittedAt } = this;
    for (const [uid, time] of admittedAt) {
      if (time + COUNTS_FOR_MS <= now || !this.awaitsWrite(uid))
        admittedAt.delete(uid);
    }
    return admittedAt.size > SIZE / 2 ? 0 : SIZE - admittedAt.size;
  }
}
