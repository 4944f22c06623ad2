import { isApiError, type KubeClient, type WatchCache } from '@mcad/kube';
import type { QueuedObject, queuedWrites } from '@mcad/core';
import { catchUp } from '../../runtime/writeStatus';

/** False when the status is not stored: an object has changed or gone, or has only been prepared. Decide again then. */
export async function sendQueuedWrites(
  client: KubeClient,
  cache: WatchCache<QueuedObject>,
  writes: ReturnType<typeof queuedWrites>,
): Promise<boolean> {
  for (const { object, patch, subresource } of writes) {
    try {
      cache.noteWrite(
        await client.patch(cache.type, object.metadata, patch, { subresource }),
      );
    } catch (error) {
      if (!isApiError(error, 'Conflict', 'NotFound')) throw error;
      await catchUp(client, cache, object, error);
      return false;
    }
    if (subresource) return false;
  }
  return true;
}
