// The kinds that wait in the queue with no wrapper, and what is known of such an object.
import {
  namespacedType,
  parseApiVersion,
  type KubeObject,
  type ResourceList,
  type ResourceType,
} from '../../kube';

/** A kind that can be queued, and the other names that kubectl takes for it. */
export interface QueuedType extends ResourceType {
  shortNames: string[];
}

const queuedType = (
  apiVersion: string,
  kind: string,
  ...shortNames: string[]
): QueuedType => ({
  ...namespacedType(apiVersion, kind, `${kind.toLowerCase()}s`),
  shortNames,
});

export const QUEUED_TYPES = {
  Job: queuedType('batch/v1', 'Job'),
  JobSet: queuedType('jobset.x-k8s.io/v1alpha2', 'JobSet'),
  RayJob: queuedType('ray.io/v1', 'RayJob'),
  RayCluster: queuedType('ray.io/v1', 'RayCluster'),
  PyTorchJob: queuedType('kubeflow.org/v1', 'PyTorchJob'),
  TrainJob: queuedType('trainer.kubeflow.org/v1alpha1', 'TrainJob'),
  MPIJob: queuedType('kubeflow.org/v2beta1', 'MPIJob'),
  Pod: queuedType('v1', 'Pod', 'po'),
};

const BY_KIND = new Map<string, QueuedType>(Object.entries(QUEUED_TYPES));

/** For an object or an owner reference, in any version of its group. */
export function queuedTypeOf({
  apiVersion = '',
  kind = '',
}: Pick<KubeObject, 'apiVersion' | 'kind'>): QueuedType | undefined {
  const type = BY_KIND.get(kind);
  return type && type.group === parseApiVersion(apiVersion).group
    ? type
    : undefined;
}

/** An object of such a kind, as it is stored. */
export interface QueuedObject extends KubeObject {
  spec?: object;
  status?: object;
}

/** What a wrapper has besides, where it only stands for queued objects. */
export interface QueuedObjects {
  /** One for each item. A group's Pod that is gone has no `resourceVersion`. */
  objects: QueuedObject[];
  /** What they asked for in all when the status was last written, while they are admitted. */
  size?: ResourceList;
  /** For a group of Pods. `holder` is the position of the one that takes the next status. */
  group?: { name: string; uid: string; revision: number; holder: number };
  /** Its UID before it was restored from a backup. */
  formerUid?: string;
  /** Why its demand cannot be told yet, as a sentence. */
  lacks?: string;
}
