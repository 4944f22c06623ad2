/** Gathers the reasons for which one request may end early. */
export class Cancellation {
  private readonly controller = new AbortController();
  private readonly unsubscribes: (() => void)[] = [];
  private timer?: NodeJS.Timeout;

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** Ends the request, with the same reason, when `source` aborts. */
  follow(source: AbortSignal | void): void {
    if (!source) return;
    const abort = () => this.controller.abort(source.reason);
    if (source.aborted) abort();
    source.addEventListener('abort', abort);
    this.unsubscribes.push(() => source.removeEventListener('abort', abort));
  }

  setDeadline(milliseconds: number, reason: () => Error): void {
    this.clearDeadline();
    this.timer = setTimeout(
      () => this.controller.abort(reason()),
      milliseconds,
    );
  }

  clearDeadline(): void {
    clearTimeout(this.timer);
  }

  /** Rejects as soon as the request ends. undici would first wait for a connection. */
  race<T>(start: () => Promise<T>): Promise<T> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
      start().then(resolve, reject);
    });
  }

  /** Lets go of the timer and of signals that outlive the request. */
  release(): void {
    this.clearDeadline();
    for (const unsubscribe of this.unsubscribes.splice(0)) unsubscribe();
  }
}
