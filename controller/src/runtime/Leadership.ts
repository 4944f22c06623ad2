import type { Logger } from 'pino';
import type { Lease } from './Lease';
import { pause, whenAborted } from './signals';

/** Does a leader's work until `leadership` aborts, and resolves when that work has ended. */
export type Lead = (leadership: AbortSignal) => Promise<void>;

/** How long writes that are under way may take after a request to stop. */
const DRAIN_MS = 5000;

export class NotLeading extends Error {
  constructor() {
    super('this replica is not the leader');
  }
}

/**
 * Decides when this process may write. A leader that cannot renew becomes a standby and does
 * not exit, so that its metrics outlive an outage. Without a Lease it always leads.
 */
export class Leadership {
  private fence?: AbortController;
  private validUntil = 0;
  private lastNews?: string;

  constructor(
    private readonly lease: Lease | undefined,
    private readonly log: Logger,
  ) {}

  get isLeading(): boolean {
    // The clock is read here, since after a freeze a write may come before any timer.
    return (
      this.fence?.signal.aborted === false &&
      performance.now() < this.validUntil
    );
  }

  /** For `beforeWrite`: refuses a write, or gives the signal that cuts it off. */
  permitWrite(): AbortSignal {
    if (!this.fence || !this.isLeading) throw new NotLeading();
    return this.fence.signal;
  }

  /** Leads whenever it may, until `stop`. */
  async run(lead: Lead, stop: AbortSignal): Promise<void> {
    const durationMs = this.lease?.options.durationMs ?? 0;
    while (!stop.aborted) {
      if (await this.claim()) await this.leadUntilLost(lead, stop);
      else await pause(Math.min(500, durationMs / 8), stop);
    }
    await this.lease?.release().catch(error => {
      this.log.warn({ error: error.message }, 'could not release the Lease');
    });
  }

  /** Undefined when the API server did not say. */
  private async claim(): Promise<boolean | undefined> {
    if (!this.lease) {
      this.validUntil = Infinity;
      return true;
    }
    const askedAt = performance.now();
    try {
      const isOurs = await this.lease.claim();
      // The last third is the margin for a write that is already on its way.
      const safeFor = (this.lease.options.durationMs * 2) / 3;
      this.validUntil = isOurs ? askedAt + safeFor : 0;
      this.tell('info', isOurs ? undefined : 'another replica leads');
      return isOurs;
    } catch (error) {
      const { message } = error as Error;
      this.tell('warn', `could not read or write the Lease: ${message}`);
      return undefined;
    }
  }

  /** Says once what each attempt would say again. */
  private tell(level: 'info' | 'warn', news: string | undefined): void {
    if (news && news !== this.lastNews) this.log[level](news);
    this.lastNews = news;
  }

  private async leadUntilLost(lead: Lead, stop: AbortSignal): Promise<void> {
    const fence = new AbortController();
    this.fence = fence;
    this.log.info('leading');
    const renewing = this.keepRenewing(fence);
    const work = lead(AbortSignal.any([stop, fence.signal]));
    const drained = whenAborted(AbortSignal.any([stop, fence.signal])).then(
      () => pause(DRAIN_MS, fence.signal),
    );
    try {
      await Promise.race([work, drained]);
    } finally {
      fence.abort(new NotLeading());
      await renewing;
    }
    if (stop.aborted) return;
    this.log.warn('lost the Lease; standing by');
    await work;
  }

  private async keepRenewing(fence: AbortController): Promise<void> {
    if (!this.lease) return;
    const giveUp = () => fence.abort(new NotLeading());
    const period = this.lease.options.durationMs / 7.5;
    while (this.isLeading) {
      const deadline = setTimeout(giveUp, this.validUntil - performance.now());
      await pause(period, fence.signal);
      if (this.isLeading) await this.claim();
      clearTimeout(deadline);
    }
    giveUp();
  }
}
