import type { Condition, KubeObject, OwnerReference } from './objects';
import { apiVersionOf, type ResourceType } from './resourceTypes';

/** `namespace/name`, or the bare name of a cluster-scoped object. */
export function keyOf(object: {
  metadata: { name: string; namespace?: string };
}): string {
  const { namespace, name } = object.metadata;
  return namespace ? `${namespace}/${name}` : name;
}

/** The owner reference that names the object's controller. */
export function controllerOf(object: KubeObject): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find(owner => owner.controller);
}

/** An owner reference through which garbage collection removes what `owner` made. */
export function controllerReference(
  type: ResourceType,
  owner: KubeObject,
): OwnerReference {
  return {
    apiVersion: apiVersionOf(type),
    kind: type.kind,
    name: owner.metadata.name,
    uid: owner.metadata.uid,
    controller: true,
    blockOwnerDeletion: true,
  };
}

/** The condition of this type, if it is `True`. */
export function trueCondition<T extends Condition>(
  conditions: readonly T[] | undefined,
  type: string,
): T | undefined {
  return conditions?.find(each => each.type === type && each.status === 'True');
}
