// MCAD v2 gave its objects no owner. Only an admin may say that they are a wrapper's.
import { controllerOf, type KubeObject } from '../../kube';
import { WRAPPER_NAME_LABEL, WRAPPER_UID_LABEL } from '../api';
import { findPodTemplates, valueAt, type Wrapper } from '../model';
import { ownerOf } from './itemManifest';

type ItemAdoption =
  | { is: 'owned' }
  | { is: 'skipped'; reason: string }
  /** A merge patch, which holds only for the version that was judged. */
  | { is: 'adoptable'; patch: object };

function namesInLabels(object: KubeObject): unknown[] {
  return [[], ...findPodTemplates(object)]
    .map(path =>
      valueAt(object, [...path, 'metadata', 'labels', WRAPPER_NAME_LABEL]),
    )
    .filter(name => name !== undefined);
}

/** Whether the object that has the name of one of an inherited wrapper's items can become its own. */
export function planItemAdoption(
  wrapper: Wrapper,
  object: KubeObject,
  { unlabelled = false } = {},
): ItemAdoption {
  const skip = (reason: string) => ({ is: 'skipped', reason }) as const;
  const owner = controllerOf(object);
  if (owner?.uid === wrapper.uid) return { is: 'owned' };
  if (owner) return skip(`it belongs to the ${owner.kind} "${owner.name}"`);
  const names = namesInLabels(object);
  if (!names.includes(wrapper.name)) {
    if (names.length) return skip(`its label names the wrapper "${names[0]}"`);
    if (!unlabelled)
      return skip(
        'no label ties it to the wrapper; --unlabelled takes it all the same',
      );
  }
  const { resourceVersion, ownerReferences = [] } = object.metadata;
  const metadata = {
    resourceVersion,
    ownerReferences: [
      ...ownerReferences.filter(({ uid }) => uid !== wrapper.uid),
      ownerOf(wrapper),
    ],
    // It brings the object into the controller's watch. A pod is there already, known by its name label.
    labels:
      object.kind === 'Pod' ? undefined : { [WRAPPER_UID_LABEL]: wrapper.uid },
  };
  return { is: 'adoptable', patch: { metadata } };
}
