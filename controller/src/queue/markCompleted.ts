import { isApiError } from '@mcad/kube';
import { completionAnnotations, readWrapper } from '@mcad/core';
import type { WrapperCache } from './WrapperCache';

/** Notes a success in the wrapper's metadata, which a backup keeps even where it drops the status. */
export async function markCompleted(
  wrappers: WrapperCache,
  key: string,
): Promise<void> {
  const object = wrappers.get(key);
  const annotations = object && completionAnnotations(readWrapper(object));
  if (!annotations) return;
  const { resourceVersion } = object.metadata;
  await wrappers
    .patch(object, { metadata: { resourceVersion, annotations } })
    .catch(error => {
      // The watch is about to bring the newer version, and with it another turn.
      if (!isApiError(error, 'Conflict', 'NotFound')) throw error;
    });
}
