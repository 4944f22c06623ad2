import {
  ApiError,
  isApiError,
  type KubeClient,
  type WatchCache,
} from '@mcad/kube';
import { keyOf, type KubeObject } from '@mcad/core';

/** What etcd, or the API server's client for it, says of an object above its limit. */
const TOO_LARGE = /request is too large|message larger than max/;
/** etcd's limit is 1.5 MiB by default. Of a far smaller object, that answer cannot be true. */
const LARGE_BYTES = 256 * 1024;

/** The server gives it as a 500, but no retry will help. */
function isTooLarge(error: unknown, ...written: unknown[]): error is ApiError {
  return (
    isApiError(error) &&
    TOO_LARGE.test(error.message) &&
    JSON.stringify(written).length > LARGE_BYTES
  );
}

/**
 * Replaces an object's status, provided that the object is still the version that was judged.
 * False means that it has changed or gone, and the cache says so: decide again then.
 */
export async function writeStatus<T extends KubeObject>(
  client: KubeClient,
  cache: WatchCache<T>,
  object: T,
  status: unknown,
): Promise<boolean> {
  try {
    // Another release's CRD would silently drop our record, and we would write it for ever.
    const strictly = { fieldValidation: 'Strict' } as const;
    cache.noteWrite(
      await client.replaceStatus<T>(cache.type, object, status, strictly),
    );
    return true;
  } catch (error) {
    if (isTooLarge(error, object, status)) {
      throw new ApiError('Invalid', error.message, { status: error.status });
    }
    if (!isApiError(error, 'Conflict', 'NotFound')) throw error;
    await catchUp(client, cache, object, error);
    return false;
  }
}

/** The watch may be silent, or have nothing to bring, so we do not wait for it. */
async function catchUp<T extends KubeObject>(
  client: KubeClient,
  cache: WatchCache<T>,
  object: T,
  error: ApiError,
): Promise<void> {
  const { type } = cache;
  const { uid, resourceVersion } = object.metadata;
  const held = cache.get(keyOf(object))?.metadata.resourceVersion;
  if (error.kind === 'Conflict' && held !== resourceVersion) return;
  const current = await client.find<T>(type, object.metadata);
  if (current?.metadata.uid !== uid) {
    cache.noteDelete(object);
  } else if (error.kind === 'NotFound') {
    throw new Error(
      `the CRD ${type.plural}.${type.group} has no status subresource`,
    );
  } else if (current.metadata.resourceVersion === resourceVersion) {
    throw error;
  } else {
    cache.noteWrite(current);
  }
}
