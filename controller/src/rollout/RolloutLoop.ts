import type { WatchCache } from '@mcad/kube';
import type { KubeObject, RolloutEvent, RolloutSnapshot } from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue } from '../runtime/WorkQueue';
import { writeStatus } from '../runtime/writeStatus';
import { CachedWrites } from './CachedWrites';
import type { RolloutCaches } from './RolloutCaches';
import { Refusals } from './Refusals';
import { Rehearsals } from './Rehearsals';
import { UnwrittenStatuses } from './UnwrittenStatuses';

const WORKERS = { urgent: 0, routine: 8 };
/** After a write that met a newer object, the next pass waits no longer than this for a watch. */
const DOUBT_DELAY_MS = 250;

/** What a loop keeps of one roll-out between passes. Losing it costs a retry at most. */
export interface Memory {
  writes: CachedWrites;
  refusals: Refusals;
  rehearsals: Rehearsals;
  unwritten: UnwrittenStatuses;
  /** Until when the parent's counts go unwritten. */
  countsDueAt?: number;
}

/** What both loops share: each works on one ExtendedDaemonSet at a time. */
export abstract class RolloutLoop {
  readonly queue: WorkQueue;
  private readonly memories = new Map<string, Memory>();

  constructor(
    protected readonly runtime: Runtime,
    protected readonly caches: RolloutCaches,
  ) {
    this.queue = new WorkQueue({
      workers: WORKERS,
      brake: runtime.client.brake,
      work: key => this.work(key),
      onError: logFailure(runtime.log, 'rollout'),
    });
  }

  forget(key: string): void {
    this.memories.delete(key);
    this.queue.forget(key);
  }

  /** Decides and acts. Resolves to when it must do so again although nothing changed. */
  protected abstract pass(
    snapshot: RolloutSnapshot,
    memory: Memory,
  ): Promise<number | undefined>;

  /** False if the object has changed, which wakes the loop again. */
  protected async report<T extends KubeObject>(
    cache: WatchCache<T>,
    object: T,
    { status, events }: { status?: unknown; events: RolloutEvent[] },
  ): Promise<boolean> {
    if (!status) return true;
    const { client, log } = this.runtime;
    if (!(await writeStatus(client, cache, object, status))) return false;
    const { namespace, name } = object.metadata;
    for (const event of events) {
      this.runtime.events.record(cache.type, object, event);
      const { kind } = cache.type;
      log.info({ kind, namespace, name, reason: event.reason }, event.message);
    }
    return true;
  }

  private newMemory(): Memory {
    const { client } = this.runtime;
    const refusals = new Refusals();
    const rehearsals = new Rehearsals(client, refusals);
    const unwritten = new UnwrittenStatuses();
    return {
      writes: new CachedWrites(client),
      refusals,
      rehearsals,
      unwritten,
    };
  }

  private async work(key: string): Promise<number | undefined> {
    if (!this.caches.daemonSets.get(key)) return undefined;
    const memory = this.memories.get(key) ?? this.newMemory();
    this.memories.set(key, memory);
    await memory.writes.settleDoubts();
    const snapshot = this.caches.snapshot(key);
    if (!snapshot) return undefined;
    const deadline = await this.pass(snapshot, memory);
    return memory.writes.hasDoubts ? Date.now() + DOUBT_DELAY_MS : deadline;
  }
}
