import { backoffDelay, type WriteBrake } from '@mcad/kube';
import { FairQueue, namespaceOf } from './FairQueue';

export type Urgency = 'urgent' | 'routine';

export interface WorkQueueOptions {
  /** Resolves to when the key should be worked on again, if it should. */
  work(key: string, failures: number): Promise<number | undefined>;
  onError(key: string, error: unknown, retryInMs: number): void;
  /** Each kind has workers of its own, so urgent work never waits behind routine work. */
  workers: Record<Urgency, number>;
  /** For work that writes. While it is engaged, keys go one by one, with a pause after a failure. */
  brake?: Pick<WriteBrake, 'engaged' | 'holdMs'>;
}

/** Keys that are ready, and the workers that serve them. */
interface WorkerPool {
  urgency: Urgency;
  ready: FairQueue;
  workers: number;
  /** The keys that its workers are on. */
  busy: Set<string>;
}

interface Retry {
  failures: number;
  /** Set while the key sits out its back-off. */
  timer?: NodeJS.Timeout;
  urgency: Urgency;
}

const LONGEST_BACKOFF_MS = 15_000;
/** Node's timers overflow at 2^31 ms. Waking early is harmless. */
const LONGEST_SLEEP_MS = 3_600_000;

const moreUrgent = (a: Urgency, b: Urgency | undefined): Urgency =>
  b === 'urgent' ? b : a;

/** Keys that have failed have workers of their own, so that they hold up no others. */
function poolsFor(urgency: Urgency, workers: number) {
  const pool = () => ({
    urgency,
    ready: new FairQueue(),
    workers,
    busy: new Set<string>(),
  });
  return { fresh: pool(), failed: pool() };
}

/** One namespace's hanging requests may hold every worker, so one that holds none gets a spare. */
function nextKey({ ready, busy, workers }: WorkerPool): string | undefined {
  if (busy.size < workers) return ready.take();
  const served = new Set([...busy].map(namespaceOf));
  return ready.take(namespace => !served.has(namespace));
}

/** Works on each key once however often it was added, and never on one key twice at a time. */
export class WorkQueue {
  private readonly pools: Record<
    Urgency,
    { fresh: WorkerPool; failed: WorkerPool }
  >;
  private readonly running = new Map<string, Promise<void>>();
  private readonly addedMeanwhile = new Map<string, Urgency>();
  private readonly retries = new Map<string, Retry>();
  private readonly alarms = new Map<string, NodeJS.Timeout>();
  private braking?: NodeJS.Timeout;
  private scheduled = false;
  private paused = false;
  private stopped = false;

  constructor(private readonly options: WorkQueueOptions) {
    this.pools = {
      urgent: poolsFor('urgent', options.workers.urgent),
      routine: poolsFor('routine', options.workers.routine),
    };
  }

  /** A key that is backing off keeps waiting: a stream of events must not speed up failures. */
  add(key: string, urgency: Urgency = 'routine'): void {
    if (this.stopped) return;
    const retry = this.retries.get(key);
    if (retry?.timer) {
      retry.urgency = moreUrgent(urgency, retry.urgency);
    } else if (this.running.has(key)) {
      const before = this.addedMeanwhile.get(key);
      this.addedMeanwhile.set(key, moreUrgent(urgency, before));
    } else {
      const waitsIn = this.allPools().find(({ ready }) => ready.has(key));
      if (waitsIn?.urgency === 'urgent' || waitsIn?.urgency === urgency) return;
      waitsIn?.ready.delete(key);
      this.pools[urgency][retry ? 'failed' : 'fresh'].ready.add(key);
      this.schedule();
    }
  }

  /** Drops a key's back-off and its alarm, as when its object is gone. */
  forget(key: string): void {
    clearTimeout(this.retries.get(key)?.timer);
    clearTimeout(this.alarms.get(key));
    this.retries.delete(key);
    this.alarms.delete(key);
  }

  /** Pauses while the API server is away. When it is back, what failed is tried at once. */
  setPaused(paused: boolean): void {
    const resumes = this.paused && !paused;
    this.paused = paused;
    if (!resumes) return;
    for (const [key, retry] of this.retries) {
      if (retry.timer) this.endBackoff(key, retry);
    }
    this.schedule();
  }

  /** Starts nothing more, and resolves when what is under way has ended. */
  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.braking);
    await Promise.all(this.running.values());
    for (const key of [...this.retries.keys(), ...this.alarms.keys()]) {
      this.forget(key);
    }
  }

  private allPools(): WorkerPool[] {
    const { urgent, routine } = this.pools;
    return [urgent.fresh, urgent.failed, routine.fresh, routine.failed];
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    // Lets a burst of events come in first, and keeps work from starving I/O.
    setImmediate(() => {
      this.scheduled = false;
      if (this.paused || this.stopped || this.isHeldBack()) return;
      for (const pool of this.allPools()) this.startWorkers(pool);
    });
  }

  /** Waits out the pause that it first met, so that a busier queue cannot keep this one waiting. */
  private isHeldBack(): boolean {
    const holdMs = this.options.brake?.holdMs ?? 0;
    if (!holdMs || this.allPools().every(({ ready }) => ready.isEmpty)) {
      return false;
    }
    this.braking ??= setTimeout(() => {
      this.braking = undefined;
      if (this.paused) return;
      for (const pool of this.allPools()) this.startWorkers(pool);
    }, holdMs);
    return true;
  }

  private startWorkers(pool: WorkerPool): void {
    const most = this.options.brake?.engaged ? 1 : Infinity;
    while (pool.busy.size < Math.min(most, pool.workers * 2)) {
      const key = nextKey(pool);
      if (key === undefined) return;
      pool.busy.add(key);
      this.running.set(key, this.run(key, pool));
    }
  }

  private async run(key: string, pool: WorkerPool): Promise<void> {
    const { urgency } = pool;
    const failures = this.retries.get(key)?.failures ?? 0;
    // The key must be marked as running before its work can add it again.
    await Promise.resolve();
    try {
      const wakeAt = await this.options.work(key, failures);
      this.forget(key);
      if (wakeAt !== undefined) this.setAlarm(key, wakeAt);
    } catch (error) {
      this.backOff(key, { failures: failures + 1, urgency }, error);
    }
    pool.busy.delete(key);
    this.running.delete(key);
    const again = this.addedMeanwhile.get(key);
    this.addedMeanwhile.delete(key);
    if (again) this.add(key, again);
    this.schedule();
  }

  private setAlarm(key: string, wakeAt: number): void {
    const wait = Math.min(LONGEST_SLEEP_MS, Math.max(0, wakeAt - Date.now()));
    this.alarms.set(
      key,
      setTimeout(() => this.add(key), wait),
    );
  }

  private backOff(key: string, retry: Retry, error: unknown): void {
    if (this.stopped) return;
    const wait = backoffDelay(retry.failures - 1, error, {
      maxMs: LONGEST_BACKOFF_MS,
    });
    retry.timer = setTimeout(() => this.endBackoff(key, retry), wait);
    this.retries.set(key, retry);
    this.options.onError(key, error, wait);
  }

  private endBackoff(key: string, retry: Retry): void {
    clearTimeout(retry.timer);
    retry.timer = undefined;
    this.add(key, retry.urgency);
  }
}
