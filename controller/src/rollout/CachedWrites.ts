import {
  isApiError,
  type KubeClient,
  type ObjectRef,
  type WatchCache,
} from '@mcad/kube';
import { keyOf, type KubeObject } from '@mcad/core';

/** A write that the API server will go on refusing until a person changes something. */
export function isRefusal(error: unknown): error is Error {
  return isApiError(error, 'Invalid', 'Forbidden');
}

/**
 * The writes of one roll-out in one loop. Each answer goes into the cache, and an object whose
 * state is in doubt is read before the next decision, so no write is made twice.
 */
export class CachedWrites {
  private readonly doubts = new Set<() => Promise<void>>();

  constructor(private readonly client: KubeClient) {}

  get hasDoubts(): boolean {
    return this.doubts.size > 0;
  }

  /** Reads the objects whose writes went unanswered. */
  async settleDoubts(): Promise<void> {
    for (const lookUp of this.doubts) {
      await lookUp();
      this.doubts.delete(lookUp);
    }
  }

  /** False if the name is taken. */
  create<T extends KubeObject>(
    cache: WatchCache<T>,
    namespace: string | undefined,
    manifest: { metadata?: { name?: string } },
  ): Promise<boolean> {
    const ref = { namespace, name: manifest.metadata?.name ?? '' };
    return this.send(cache, ref, () =>
      this.client.create<T>(cache.type, namespace, manifest),
    );
  }

  patch<T extends KubeObject>(cache: WatchCache<T>, object: T, patch: object) {
    return this.send(cache, object.metadata, () =>
      this.client.patch<T>(cache.type, object.metadata, patch),
    );
  }

  replace(cache: WatchCache, object: KubeObject) {
    return this.send(cache, object.metadata, () =>
      this.client.replace(cache.type, object),
    );
  }

  /** Deletes only the very version that was judged. */
  delete<T extends KubeObject>(cache: WatchCache<T>, object: T) {
    const { uid, resourceVersion } = object.metadata;
    return this.send(cache, object.metadata, async () => {
      const left = await this.client.delete<T>(cache.type, object.metadata, {
        uid,
        resourceVersion,
      });
      if (left?.metadata.deletionTimestamp) return left;
      cache.noteDelete(object);
      return undefined;
    });
  }

  /** Brings one object in the cache up to date. */
  async lookUp<T extends KubeObject>(cache: WatchCache<T>, ref: ObjectRef) {
    const held = cache.get(keyOf({ metadata: ref }));
    const current = await this.client.find<T>(cache.type, ref);
    if (current) cache.noteWrite(current);
    else if (held) cache.noteDelete(held);
  }

  /** An orphan may be news of its owner's deletion, and to adopt it then would delete it. */
  async mayOwn<T extends KubeObject>(cache: WatchCache<T>, owner: KubeObject) {
    await this.lookUp(cache, owner.metadata);
    const { metadata } = cache.get(keyOf(owner)) ?? {};
    return metadata?.uid === owner.metadata.uid && !metadata.deletionTimestamp;
  }

  /** False if the cache was behind, and nothing was written. */
  private async send<T extends KubeObject>(
    cache: WatchCache<T>,
    ref: ObjectRef,
    write: () => Promise<T | undefined>,
  ): Promise<boolean> {
    try {
      const written = await write();
      if (written) cache.noteWrite(written);
      return true;
    } catch (error) {
      if (isRefusal(error)) throw error;
      this.doubts.add(() => this.lookUp(cache, ref));
      if (isApiError(error, 'AlreadyExists', 'Conflict', 'NotFound')) {
        return false;
      }
      throw error;
    }
  }
}
