const RETRY_MS = 250;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Does a key's work, and returns the time at which to do it again, or `Infinity`. */
export type SyncKey = (key: string) => Promise<number>;

/** Works on keys a few at a time, never on one key twice at once, and again after an error. */
export class SyncQueue {
  private readonly due = new Set<string>();
  private readonly active = new Set<string>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private stopped = false;

  constructor(
    private readonly work: SyncKey,
    private readonly onError: (error: unknown) => void,
    private readonly concurrency = 16,
  ) {}

  add(key: string): void {
    if (this.stopped) return;
    this.due.add(key);
    // Later, so that the rest of a batch of events is seen first.
    queueMicrotask(() => this.drain());
  }

  stop(): void {
    this.stopped = true;
    this.due.clear();
    this.timers.forEach(timer => clearTimeout(timer));
  }

  private drain(): void {
    for (const key of this.due) {
      if (this.active.size >= this.concurrency) return;
      if (!this.active.has(key)) void this.run(key);
    }
  }

  private async run(key: string): Promise<void> {
    this.due.delete(key);
    this.active.add(key);
    clearTimeout(this.timers.get(key));
    this.timers.delete(key);
    const againAt = await this.work(key).catch(error => {
      if (!this.stopped) this.onError(error);
      return Date.now() + RETRY_MS;
    });
    this.active.delete(key);
    if (againAt !== Infinity && !this.stopped) {
      const wait = Math.max(againAt - Date.now(), 0);
      this.timers.set(
        key,
        setTimeout(() => this.add(key), Math.min(wait, LONGEST_TIMER_MS)),
      );
    }
    this.drain();
  }
}
