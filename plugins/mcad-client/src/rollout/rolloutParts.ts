// What belongs to an ExtendedDaemonSet. Reading each kind takes a right of its own.
import {
  PODS,
  ROLLOUT_LABELS,
  ROLLOUT_REPLICA_SETS,
  slimPod,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet as ReplicaSet,
  type Pod,
} from '@mcad/core';
import type { KubeClient, Selection } from '@mcad/kube';

/** Selects its replica sets and its pods. */
export function partsOf({ metadata }: ExtendedDaemonSet): Selection {
  return {
    namespace: metadata.namespace,
    labelSelector: `${ROLLOUT_LABELS.daemonSet}=${metadata.name}`,
  };
}

export async function readReplicaSets(
  client: KubeClient,
  selection: Selection,
): Promise<ReplicaSet[]> {
  return (await client.list<ReplicaSet>(ROLLOUT_REPLICA_SETS, selection)).items;
}

export async function readPods(
  client: KubeClient,
  selection: Selection,
): Promise<Pod[]> {
  return (await client.listAs(PODS, selection, slimPod)).items;
}
