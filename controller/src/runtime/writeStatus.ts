import { isApiError, type KubeClient, type WatchCache } from '@mcad/client';
import type { KubeObject } from '@mcad/core';

/**
 * Replaces an object's status, provided that the object is still the version that was judged.
 * False means that it has changed or gone, and the cache will say so: decide again then.
 */
export async function writeStatus<T extends KubeObject>(
  client: KubeClient,
  cache: WatchCache<T>,
  object: T,
  status: unknown,
): Promise<boolean> {
  const { type } = cache;
  try {
    // Another release's CRD would silently drop our record, and we would write it for ever.
    const strictly = { fieldValidation: 'Strict' } as const;
    cache.noteWrite(
      await client.replaceStatus<T>(type, object, status, strictly),
    );
    return true;
  } catch (error) {
    if (isApiError(error, 'Conflict')) return false;
    if (!isApiError(error, 'NotFound')) throw error;
  }
  // A CRD without its status subresource gives the same answer as an object that is gone.
  const current = await client.find<T>(type, object.metadata);
  if (current?.metadata.uid === object.metadata.uid) {
    throw new Error(
      `the CRD ${type.plural}.${type.group} has no status subresource`,
    );
  }
  cache.noteDelete(object);
  return false;
}
