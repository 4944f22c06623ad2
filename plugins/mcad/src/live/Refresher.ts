/** How often a page fetches when nothing tells it of changes. */
export const POLL_MS = 5000;
/** With signals it still fetches: that keeps them coming, and makes up for a lost one. */
export const SLOW_POLL_MS = 30_000;
/** The least time between two fetches, however many signals come. */
export const REST_MS = 250;

/** Runs `fetchOnce` now, on request and on a timer: one at a time, and never in a hidden tab. */
export class Refresher {
  private timer?: ReturnType<typeof setTimeout>;
  private busy = false;
  private wanted = false;
  private stopped = false;
  // An app can have the signals API and no connection. Only a signal proves one.
  private signalled = false;

  /** `fetchOnce` never rejects, and resolves with whether it succeeded. */
  constructor(private readonly fetchOnce: () => Promise<boolean>) {
    document.addEventListener('visibilitychange', this.refresh);
    void this.run();
  }

  /** Fetches as soon as it may. */
  readonly refresh = (): void => {
    if (this.stopped || document.hidden) return;
    if (this.busy) this.wanted = true;
    else void this.run();
  };

  /** As `refresh`, and relies on signals from now on. */
  signal(): void {
    this.signalled = true;
    this.refresh();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
    document.removeEventListener('visibilitychange', this.refresh);
  }

  private async run(): Promise<void> {
    clearTimeout(this.timer);
    this.busy = true;
    this.wanted = false;
    // Whatever broke the request may have broken the socket too.
    if (!(await this.fetchOnce())) this.signalled = false;
    if (!this.stopped) this.timer = setTimeout(() => this.rested(), REST_MS);
  }

  private rested(): void {
    this.busy = false;
    const period = this.signalled ? SLOW_POLL_MS : POLL_MS;
    if (this.wanted) this.refresh();
    else this.timer = setTimeout(this.refresh, period - REST_MS);
  }
}
