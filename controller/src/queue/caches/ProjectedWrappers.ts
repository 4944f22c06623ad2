import type { KubeClient, WatchCache } from '@mcad/kube';
import {
  keyOf,
  podKeyOfWrapper,
  queuedWrites,
  readWrapper,
  type AppWrapper,
  type QueuedObject,
} from '@mcad/core';
import type { WrapperListener, WrapperStore } from '../../runtime/WrapperStore';
import { sendQueuedWrites } from './sendQueuedWrites';
import { patchMetadata } from './StoredWrappers';

const podKeyOf = (wrapper: AppWrapper) => podKeyOfWrapper(readWrapper(wrapper));

/** Wrappers that are stored nowhere, and stand for queued objects. A write goes to those. */
export abstract class ProjectedWrappers implements WrapperStore {
  protected abstract readonly objects: WatchCache<QueuedObject>;
  private readonly wrappers = new Map<string, AppWrapper>();
  private readonly byPodKey = new Map<string, AppWrapper>();
  private readonly listeners = new Set<WrapperListener>();

  constructor(private readonly client: KubeClient) {}

  get(key: string): AppWrapper | undefined {
    return this.wrappers.get(key);
  }

  list(): AppWrapper[] {
    return [...this.wrappers.values()];
  }

  ownersOf(podKey: string): AppWrapper[] {
    const owner = this.byPodKey.get(podKey);
    return owner ? [owner] : [];
  }

  onChange(listener: WrapperListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  write(
    ...[object, status, settings]: Parameters<WrapperStore['write']>
  ): Promise<boolean> {
    const writes = queuedWrites(readWrapper(object), status, settings());
    return sendQueuedWrites(this.client, this.objects, writes);
  }

  patchMetadata(object: AppWrapper, changes: object): Promise<void> {
    return patchMetadata(this.client, this.objects, object, changes);
  }

  protected replace(previous?: AppWrapper, current?: AppWrapper): void {
    if (previous) this.byPodKey.delete(podKeyOf(previous));
    if (current) {
      this.wrappers.set(keyOf(current), current);
      this.byPodKey.set(podKeyOf(current), current);
    } else if (previous) {
      this.wrappers.delete(keyOf(previous));
    }
    for (const listener of this.listeners) listener(previous, current);
  }
}
