import type { WatchCache } from '@mcad/client';
import { keyOf, type KubeObject } from '@mcad/core';
import { SyncQueue, type SyncKey } from './SyncQueue';

/** Works on each object when it changes, and rests while the API server is away. */
export function follow<T extends KubeObject>(
  cache: WatchCache<T>,
  work: SyncKey,
  onError: (error: unknown) => void,
): SyncQueue {
  const queue = new SyncQueue(
    async key => (cache.connected ? work(key) : Infinity),
    onError,
  );
  cache.onChange((_, current) => current && queue.add(keyOf(current)));
  cache.onConnectionChange(connected => {
    if (connected) cache.list().forEach(each => queue.add(keyOf(each)));
  });
  return queue;
}
