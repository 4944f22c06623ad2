// Deletes finished work whose time is up. Each deadline comes from the stored object, so a restart loses none.
import {
  AwaitedJobs,
  readWrapper,
  timeOfExpiry,
  typeOfWrapper,
  type AppWrapper,
} from '@mcad/core';
import { isApiError } from '@mcad/kube';
import type { Runtime } from '../../runtime/Component';
import { logFailure } from '../../runtime/logFailure';
import { WorkQueue } from '../../runtime/WorkQueue';
import type { WrapperCache } from '../caches/WrapperCache';
import { wrapperKey } from '../wrapperKey';

export class ExpiryLoop {
  readonly queue: WorkQueue;
  private readonly awaited = new AwaitedJobs();
  /** The keys of those that are due, and stay for a job that waits for them. */
  private readonly overdue = new Set<string>();
  /** The versions that have been deleted, which the cache may still have. */
  private readonly deleted = new WeakSet<AppWrapper>();

  constructor(
    private readonly runtime: Runtime,
    private readonly wrappers: WrapperCache,
  ) {
    this.queue = new WorkQueue({
      // One at a time, so that a backlog does not slow admissions.
      workers: { urgent: 0, routine: 1 },
      work: key => this.expire(key),
      onError: logFailure(runtime.log, 'expiry'),
      brake: runtime.client.brake,
    });
  }

  /** Gives the function that ends it. */
  start(): () => void {
    for (const object of this.wrappers.list()) this.see(undefined, object);
    return this.wrappers.onChange((was, is) => this.see(was, is));
  }

  private dueAt(object: AppWrapper): number | undefined {
    return timeOfExpiry(readWrapper(object), this.runtime.options.expireAfter);
  }

  private see(previous?: AppWrapper, current?: AppWrapper): void {
    if (this.awaited.note(previous, current)) {
      for (const key of this.overdue) this.queue.add(key);
    }
    if (current && this.dueAt(current)) this.queue.add(wrapperKey(current));
    else if (previous) this.queue.forget(wrapperKey(previous));
  }

  private async expire(key: string): Promise<number | undefined> {
    this.overdue.delete(key);
    const object = this.wrappers.get(key);
    const dueAt = object && this.dueAt(object);
    if (!dueAt || this.deleted.has(object)) return undefined;
    if (dueAt > Date.now()) return dueAt;
    if (this.awaited.has(object)) this.overdue.add(key);
    else await this.delete(object);
    return undefined;
  }

  /** Only the version that was judged: a requeue or a new annotation may be on its way to the cache. */
  private async delete(object: AppWrapper): Promise<void> {
    const { client, events, log } = this.runtime;
    // A group's record is on its first Pod, so that goes last.
    const stored = object.queued?.objects.toReversed() ?? [object];
    const type = typeOfWrapper(object);
    try {
      for (const { metadata } of stored) {
        const { uid, resourceVersion } = metadata;
        await client.delete(type, metadata, { uid, resourceVersion });
      }
    } catch (error) {
      if (isApiError(error, 'Conflict', 'NotFound')) return;
      if (isApiError(error) && !error.passing) {
        const message = `It has expired, and cannot be deleted: ${error.message}`;
        events.record(type, object, {
          type: 'Warning',
          reason: 'NotDeleted',
          message,
        });
      }
      throw error;
    }
    this.deleted.add(object);
    log.info({ wrapper: wrapperKey(object) }, 'deleted, since it has expired');
  }
}
