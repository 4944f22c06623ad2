import {
  READ_FAULTS,
  WATCH_FAULTS,
  WRITE_FAULTS,
  type Upset,
  type WatchFault,
  type WriteFault,
} from './catalogue';
import { pick, seededRandom, type Random } from './seededRandom';

/** Which requests meet a fault, and which faults. */
export interface FaultPlanOptions {
  seed: string | number;
  /** The share of writes that meet one, from 0 to 1. */
  writes?: number;
  /** All by default. */
  writeFaults?: readonly WriteFault[];
  /** The share of GETs and LISTs that meet one. */
  reads?: number;
  /** Leaves the Lease alone, so that the leader stays the leader. */
  spareLeases?: boolean;
  /** The share of watches that meet one, within 5 s of opening. */
  watches?: number;
  /** All by default. */
  watchFaults?: readonly WatchFault[];
}

const ALL_WRITE_FAULTS = Object.keys(WRITE_FAULTS) as WriteFault[];
const LATEST_WATCH_FAULT_MS = 5000;

function withDrawnDelay(upset: Upset, random: Random): Upset {
  const draw = (longest?: number) => longest && Math.ceil(longest * random());
  return { ...upset, slowMs: draw(upset.slowMs), lateMs: draw(upset.lateMs) };
}

/**
 * Draws faults. The nth request with a given method and path gets the same one for the same seed,
 * in whatever order the others come.
 */
export class FaultPlan {
  /** How often each fault was drawn, as `read timedOut` for a read, and `none` for the writes that met none. */
  readonly drawn: Partial<
    Record<WriteFault | WatchFault | `read ${WriteFault}` | 'none', number>
  > = {};
  private readonly seen = new Map<string, number>();

  constructor(private readonly options: FaultPlanOptions) {}

  forWrite(method: string, path: string): Upset {
    const { writes = 0, writeFaults = ALL_WRITE_FAULTS } = this.options;
    if (this.spares(path)) return {};
    const random = this.randomFor(`${method} ${path}`);
    const fault = random() < writes ? pick(random, writeFaults) : undefined;
    this.count(fault ?? 'none');
    return fault ? withDrawnDelay(WRITE_FAULTS[fault], random) : {};
  }

  forRead(path: string): Upset {
    const { reads = 0 } = this.options;
    if (!reads || this.spares(path)) return {};
    const random = this.randomFor(`GET ${path}`);
    if (random() >= reads) return {};
    const fault = pick(random, READ_FAULTS);
    this.count(`read ${fault}`);
    return withDrawnDelay(WRITE_FAULTS[fault], random);
  }

  forWatch(path: string): { fault: WatchFault; afterMs: number } | undefined {
    const { watches = 0, watchFaults = WATCH_FAULTS } = this.options;
    const random = this.randomFor(`WATCH ${path}`);
    if (random() >= watches) return undefined;
    const fault = pick(random, watchFaults);
    this.count(fault);
    return { fault, afterMs: random() * LATEST_WATCH_FAULT_MS };
  }

  private spares(path: string): boolean {
    return !!this.options.spareLeases && /\/leases(\/|$)/.test(path);
  }

  private randomFor(request: string): Random {
    const nth = (this.seen.get(request) ?? 0) + 1;
    this.seen.set(request, nth);
    return seededRandom(`${this.options.seed}/${request}/${nth}`);
  }

  private count(name: keyof FaultPlan['drawn']): void {
    this.drawn[name] = (this.drawn[name] ?? 0) + 1;
  }
}
