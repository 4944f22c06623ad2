import { isApiError, PODS, type KubeClient, type WatchCache } from '@mcad/kube';
import type { Pod } from '@mcad/core';

const AT_ONCE = 16;

/** Deletes these very pods with no grace, and tells the cache, so that none is deleted twice. */
export async function forcePods(
  client: KubeClient,
  cache: WatchCache<Pod>,
  pods: readonly Pod[],
): Promise<void> {
  const force = async (pod: Pod) => {
    const options = { uid: pod.metadata.uid, gracePeriodSeconds: 0 };
    try {
      const last = await client.delete<Pod>(PODS, pod.metadata, options);
      if (last?.metadata.finalizers?.length) cache.noteWrite(last);
      else cache.noteDelete(pod);
    } catch (error) {
      if (!isApiError(error, 'NotFound')) throw error;
      cache.noteDelete(pod);
    }
  };
  for (let from = 0; from < pods.length; from += AT_ONCE) {
    await Promise.all(pods.slice(from, from + AT_ONCE).map(force));
  }
}
