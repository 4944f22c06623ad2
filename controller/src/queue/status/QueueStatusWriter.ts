import { isApiError, type WatchCache } from '@mcad/kube';
import {
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  sameJson,
  type QueueStatus,
  type QueueSummary,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import { logFailure } from '../../runtime/logFailure';
import { WorkQueue } from '../../runtime/WorkQueue';
import { writeStatus } from '../../runtime/writeStatus';

const BETWEEN_WRITES_MS = 2000;
/** A dispatch takes a few cycles, and only where they settle is worth a write. */
const SETTLE_MS = 300;

/** Keeps `QueueStatus` equal to the latest cycle's summary. */
export class QueueStatusWriter {
  readonly queue: WorkQueue;
  private dueAt?: number;
  private lastWriteAt = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly cache: WatchCache<QueueStatus>,
    private readonly summarize: () => QueueSummary | undefined,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 0, routine: 1 },
      work: () => this.publish(),
      onError: logFailure(runtime.log, 'queueStatus'),
    });
  }

  readonly request = (): void => {
    if (this.dueAt !== undefined) return;
    this.dueAt = Date.now() + SETTLE_MS;
    this.queue.add(QUEUE_STATUS_NAME);
  };

  private async publish(): Promise<number | undefined> {
    const dueAt = Math.max(
      this.dueAt ?? 0,
      this.lastWriteAt + BETWEEN_WRITES_MS,
    );
    if (dueAt > Date.now()) return dueAt;
    this.dueAt = undefined;
    const { leaseNamespace, options } = this.runtime;
    const expireAfterSeconds =
      options.expireAfter < Infinity ? options.expireAfter / 1000 : undefined;
    const ofQueue = this.summarize();
    const summary = ofQueue && {
      ...ofQueue,
      leaseNamespace,
      expireAfterSeconds,
    };
    const stored = this.cache.get(QUEUE_STATUS_NAME);
    if (!summary || sameJson(summary, stored?.status)) return undefined;
    try {
      const object = stored ?? (await this.create());
      if (object) {
        await writeStatus(this.runtime.client, this.cache, object, summary);
      }
    } finally {
      this.lastWriteAt = Date.now();
    }
    return undefined;
  }

  /** Undefined when it exists after all. The watch will bring it, and ask for a write. */
  private async create(): Promise<QueueStatus | undefined> {
    const body = { metadata: { name: QUEUE_STATUS_NAME } };
    try {
      return await this.runtime.client.create(QUEUE_STATUSES, undefined, body);
    } catch (error) {
      if (isApiError(error, 'AlreadyExists')) return undefined;
      throw error;
    }
  }
}
