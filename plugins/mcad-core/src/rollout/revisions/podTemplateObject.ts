import { controllerOf, type Manifest } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { AUTOSCALER_KEY, STAMPS } from '../api/names';
import type { RolloutSnapshot } from '../snapshot';
import { childMetadata, templateHashOf } from './replicaSets';

/** A PodTemplate to create, or to put in the place of the stored one. */
export interface RolloutPodTemplateWrite {
  manifest: Manifest;
  /** That of the object to replace. Undefined when there is none. */
  resourceVersion?: string;
}

/** Keeps a PodTemplate of the same name in step with the present template. Someone else's is left alone. */
export function podTemplateWrite(
  { daemonSet, podTemplate }: RolloutSnapshot,
  target: ReplicaSet,
): RolloutPodTemplateWrite | undefined {
  const { name, uid } = daemonSet.metadata;
  const hash = templateHashOf(target);
  const isStale =
    !podTemplate ||
    (controllerOf(podTemplate)?.uid === uid &&
      podTemplate.metadata.annotations?.[STAMPS.templateHash] !== hash);
  if (!isStale) return undefined;
  const labels = { [AUTOSCALER_KEY]: 'true' };
  return {
    resourceVersion: podTemplate?.metadata.resourceVersion,
    manifest: {
      apiVersion: 'v1',
      kind: 'PodTemplate',
      metadata: childMetadata(daemonSet, { name, hash, labels }),
      template: daemonSet.spec.template,
    },
  };
}
