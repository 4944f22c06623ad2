/** Pods and nodes change in bursts, and each reconcile reads every node. */
const DEBOUNCE_MS = 50;

/** Turns a stream of changes to one key into few calls. */
export class Debouncer {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly due = new Set<string>();

  /** The first call comes 50 ms after the first change, and later ones `restMs` apart. */
  constructor(
    private readonly wake: (key: string) => void,
    private readonly restMs = DEBOUNCE_MS,
  ) {}

  add(key: string): void {
    this.due.add(key);
    if (!this.timers.has(key)) this.lookAgain(key, DEBOUNCE_MS);
  }

  stop(): void {
    this.timers.forEach(timer => clearTimeout(timer));
  }

  private lookAgain(key: string, inMs: number): void {
    const look = () => {
      this.timers.delete(key);
      if (!this.due.delete(key)) return;
      this.lookAgain(key, this.restMs);
      this.wake(key);
    };
    this.timers.set(key, setTimeout(look, inMs));
  }
}
