import type { decideRollout, KubeObject, RolloutSnapshot } from '@mcad/core';
import type { WatchCache } from '@mcad/kube';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue } from '../runtime/WorkQueue';
import { writeStatus } from '../runtime/writeStatus';
import { CachedWrites } from './CachedWrites';
import { DryRuns } from './DryRuns';
import { RefusedWrites } from './RefusedWrites';
import type { RolloutCaches } from './RolloutCaches';
import { UnwrittenStatuses } from './UnwrittenStatuses';

const WORKERS = { urgent: 0, routine: 8 };
/** After a write that met a newer object, the next reconcile waits no longer than this for a watch. */
const DOUBT_DELAY_MS = 250;

/** What a loop keeps of one roll-out between reconciles. Losing it costs a retry at most. */
export interface LoopState {
  writes: CachedWrites;
  refusals: RefusedWrites;
  dryRuns: DryRuns;
  unwritten: UnwrittenStatuses;
  /** Until when the parent's counts go unwritten. */
  countsDueAt?: number;
}

/** What both loops share: each works on one ExtendedDaemonSet at a time. */
export abstract class RolloutLoop {
  readonly queue: WorkQueue;
  private readonly states = new Map<string, LoopState>();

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
    this.states.delete(key);
    this.queue.forget(key);
  }

  /** Decides and acts. Resolves to when it must do so again although nothing changed. */
  protected abstract reconcile(
    snapshot: RolloutSnapshot,
    state: LoopState,
  ): Promise<number | undefined>;

  /** False if the object has changed, which wakes the loop again. */
  protected async report<T extends KubeObject>(
    cache: WatchCache<T>,
    object: T,
    {
      status,
      events,
    }: { status?: unknown } & Pick<ReturnType<typeof decideRollout>, 'events'>,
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

  private newState(): LoopState {
    const { client } = this.runtime;
    const refusals = new RefusedWrites();
    return {
      writes: new CachedWrites(client),
      refusals,
      dryRuns: new DryRuns(client, refusals),
      unwritten: new UnwrittenStatuses(),
    };
  }

  private async work(key: string): Promise<number | undefined> {
    if (!this.caches.daemonSets.get(key)) return undefined;
    const state = this.states.get(key) ?? this.newState();
    this.states.set(key, state);
    await state.writes.settleDoubts();
    const snapshot = this.caches.snapshot(key);
    if (!snapshot) return undefined;
    const deadline = await this.reconcile(snapshot, state);
    return state.writes.hasDoubts ? Date.now() + DOUBT_DELAY_MS : deadline;
  }
}
