import type { Runtime } from './Component';
import { logFailure } from './logFailure';
import { WorkQueue } from './WorkQueue';

interface RoundOptions {
  /** What the log calls an object. */
  subject: string;
  /** The least time from a request to its round, and from one round to the next. */
  settleMs: number;
  betweenMs: number;
  /** Gives the keys of a round. */
  begin(): readonly string[];
  work(key: string): Promise<undefined>;
}

/** For statuses that any cycle may change: all objects are looked at in rounds, and written one at a time. */
export class Rounds {
  readonly queue: WorkQueue;
  private next?: NodeJS.Timeout;
  private lastAt = 0;

  constructor(
    { client, log }: Runtime,
    private readonly options: RoundOptions,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 0, routine: 1 },
      brake: client.brake,
      work: options.work,
      onError: logFailure(log, options.subject),
    });
  }

  request(): void {
    const { settleMs, betweenMs, begin } = this.options;
    const wait = Math.max(settleMs, this.lastAt + betweenMs - Date.now());
    this.next ??= setTimeout(() => {
      this.next = undefined;
      this.lastAt = Date.now();
      for (const key of begin()) this.queue.add(key);
    }, wait).unref();
  }
}
