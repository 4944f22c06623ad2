import { PODS, readWrapper, slimPod, type ClusterWork } from '@mcad/core';
import type { KubeClient } from '@mcad/kube';
import { readWrappers } from '../queue/listWrappers';
import { QueueError } from '../queue/QueueError';
import { unlessForbidden } from '../queue/refusals';

/** The pods and wrappers of all namespaces. `wrappers` is undefined if they may not be listed. */
export async function readWork(
  client: KubeClient,
): Promise<Pick<ClusterWork, 'pods'> & Partial<ClusterWork>> {
  const [pods, wrappers] = await Promise.all([
    client.listAs(PODS, {}, slimPod),
    unlessForbidden(readWrappers(client, {})).catch(error => {
      if (error instanceof QueueError && error.reason === 'NotInstalled')
        return [];
      throw error;
    }),
  ]);
  return { pods: pods.items, wrappers: wrappers?.map(w => readWrapper(w)) };
}
