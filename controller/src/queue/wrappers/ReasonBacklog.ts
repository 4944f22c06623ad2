import { FairQueue } from '../../runtime/FairQueue';

const TICK_MS = 100;
const WRITES_EACH_TICK = { inRush: 1, otherwise: 50 };

/**
 * While jobs start and end in a rush, the reasons of those that wait get only a trickle of writes.
 * Most of them are admitted before their turn, and then need none.
 */
export class ReasonBacklog {
  private readonly waiting = new FairQueue();
  private readonly released = new Set<string>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly isRush: () => boolean,
    private readonly wake: (key: string) => void,
  ) {}

  /** If so, the wrapper is woken when its turn has come. */
  holdsBack(key: string): boolean {
    if (this.released.has(key) || !this.isRush()) return false;
    this.waiting.add(key);
    this.timer ??= setInterval(() => this.release(), TICK_MS).unref();
    return true;
  }

  /** The wrapper has no reason left to write. */
  forget(key: string): void {
    this.waiting.delete(key);
    this.released.delete(key);
  }

  private release(): void {
    const { inRush, otherwise } = WRITES_EACH_TICK;
    for (let left = this.isRush() ? inRush : otherwise; left > 0; left--) {
      const key = this.waiting.take();
      if (key === undefined) break;
      this.released.add(key);
      this.wake(key);
    }
    if (!this.waiting.isEmpty) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
