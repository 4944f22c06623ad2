// A restore brings a wrapper's objects back with no owner, and with its former UID on their pods.
// So its claims become its own again, and the rest goes: the next attempt makes that anew.
//
// No submitter can bring this about. The admission policy lets only whoever may act as anyone mark a
// wrapper as restored, and each object must itself say that it was made for that wrapper or its item.
import {
  apiVersionOf,
  hasPodEnded,
  slimMetadata,
  type KubeObject,
  type Manifest,
  type OwnerReference,
  type Pod,
  type ResourceType,
} from '../../kube';
import {
  RESTORE_LABEL,
  V1BETA2_NAME_LABEL,
  WRAPPER_NAME_LABEL,
  WRAPPER_UID_LABEL,
} from '../api';
import { keeperOf } from '../arrays/keptByArray';
import {
  LONGEST_PREFIX,
  ownerOf,
  SUFFIX_LENGTH,
} from '../lifecycle/itemManifest';
import {
  CONTENT_ANNOTATION,
  isClaim,
  sharedContentOf,
  sharersOf,
  type Wrapper,
} from '../model';
import { findPodTemplates, valueAt } from '../model/paths';
import { formerParentOf, type FormerParent } from './children';

/** What is read of an object with the restore label. */
export interface RestoredObject extends KubeObject {
  apiVersion: string;
  kind: string;
  /** With the name of the wrapper that its pods were labelled for. */
  parent?: FormerParent & { wrapperName?: string };
  /** It is one of a job's pods, and Velero is copying files into its volumes. */
  isFilling?: boolean;
}

/** With `ownerReferences` the object is adopted, and without it is deleted. */
export interface Reclaim {
  object: RestoredObject;
  ownerReferences?: OwnerReference[];
}

/** The name of the wrapper for which an object was made. */
const wrapperNameOn = ({ metadata }: Pick<Manifest, 'metadata'>) =>
  metadata?.labels?.[V1BETA2_NAME_LABEL] ??
  metadata?.labels?.[WRAPPER_NAME_LABEL];

function readParent(child: KubeObject): RestoredObject['parent'] {
  const parent = formerParentOf(child);
  if (!parent) return undefined;
  const wrapperName = findPodTemplates(child)
    .map(path => wrapperNameOn(valueAt(child, path) as Manifest))
    .find(Boolean);
  return { ...parent, wrapperName };
}

/** Velero copies a volume's files back through a pod, which it holds in this init container. */
export function isFillingVolumes(pod: Pod): boolean {
  const isWait = ({ name }: { name: string }) => name === 'restore-wait';
  const wait = pod.status?.initContainerStatuses?.find(isWait);
  return (
    !!pod.spec.initContainers?.some(isWait) &&
    wait?.state?.terminated?.exitCode !== 0 &&
    !hasPodEnded(pod)
  );
}

const isRestored = ({ metadata: { labels } }: KubeObject) =>
  !!labels?.[RESTORE_LABEL] && !!labels[WRAPPER_UID_LABEL];

const isOwnerless = ({ metadata }: KubeObject) =>
  !metadata.ownerReferences?.length;

export const readRestored = (
  type: ResourceType,
  object: KubeObject,
): RestoredObject => ({
  apiVersion: apiVersionOf(type),
  kind: type.kind,
  metadata: slimMetadata(object.metadata),
  parent: readParent({ ...object, kind: type.kind }),
  isFilling:
    type.kind === 'Pod' &&
    isRestored(object) &&
    isFillingVolumes(object as Pod),
});

const prefixOf = ({ metadata }: Manifest) =>
  metadata?.generateName?.slice(0, LONGEST_PREFIX) ?? '';

const mayBeNamed = (item: Manifest, name: string) =>
  item.metadata?.name
    ? item.metadata.name === name
    : name.slice(0, -SUFFIX_LENGTH) === prefixOf(item);

/** An index's keys. Whatever a wrapper reclaims shares one with it, or has the name of an item. */
export function tiesOfWrapper({ namespace, name, items, object }: Wrapper) {
  const names = items.map(
    ({ manifest }) => manifest.metadata?.name ?? prefixOf(manifest),
  );
  return [object.queued?.formerUid ?? name, ...names].map(
    each => `${namespace}/${each}`,
  );
}

export function tiesOfObject(object: RestoredObject) {
  const { parent, metadata } = object;
  return [
    wrapperNameOn(object),
    metadata.labels?.[WRAPPER_UID_LABEL],
    parent?.name,
    parent?.name.slice(0, -SUFFIX_LENGTH),
  ].flatMap(each => (each ? `${metadata.namespace}/${each}` : []));
}

/** The pods of an object that is queued with no wrapper have no name label, and it knows its former UID. */
function isFormerPod({ name, object: own }: Wrapper, object: RestoredObject) {
  if (object.kind !== 'Pod' || !isRestored(object) || !isOwnerless(object))
    return false;
  return own.queued
    ? object.metadata.labels?.[WRAPPER_UID_LABEL] === own.queued.formerUid
    : wrapperNameOn(object) === name;
}

/** Whether an object of an item's kind is what a restore has made of that item. */
export function isRestoredItem(
  wrapper: Wrapper,
  item: Manifest,
  object: KubeObject,
): boolean {
  // A queued object is its own item.
  if (wrapper.object.queued || !isRestored(object)) return false;
  if (!mayBeNamed(item, object.metadata.name)) return false;
  // One that is shared names only the wrapper that came first.
  const content = sharedContentOf(item);
  const isAlike =
    !!content && content === object.metadata.annotations?.[CONTENT_ANNOTATION];
  if (isAlike && isClaim(item) && sharersOf(object).length) return true;
  return (
    isOwnerless(object) && (isAlike || wrapperNameOn(object) === wrapper.name)
  );
}

/** An item's name is the submitter's choice, so the child or its parent must also name the wrapper. A queued object is itself the parent. */
function isFormerChild(
  wrapper: Wrapper,
  { parent }: RestoredObject,
  objects: readonly RestoredObject[],
) {
  if (!parent) return false;
  const isOwn = (item: Manifest) =>
    !!wrapper.object.queued ||
    parent.wrapperName === wrapper.name ||
    objects.some(
      each =>
        each.kind === item.kind &&
        each.metadata.name === parent.name &&
        isRestoredItem(wrapper, item, each),
    );
  return wrapper.items.some(
    ({ manifest }) =>
      parent.kinds.includes(manifest.kind) &&
      mayBeNamed(manifest, parent.name) &&
      isOwn(manifest),
  );
}

function adoption(
  wrapper: Wrapper,
  item: Manifest,
  object: RestoredObject,
): Reclaim | [] {
  const { ownerReferences: others = [], deletionTimestamp } = object.metadata;
  const owner = keeperOf(wrapper, item) ?? ownerOf(wrapper);
  if (deletionTimestamp || others.some(({ uid }) => uid === owner.uid))
    return [];
  const own = { ...owner, controller: !sharedContentOf(item) };
  return { object, ownerReferences: [...others, own] };
}

/**
 * What to do about the restored objects in a wrapper's namespace, and why it cannot start yet.
 * `filling` is a pod there that `isFilling`. Others may share its claims.
 */
export function planReclaim(
  wrapper: Wrapper,
  objects: readonly RestoredObject[],
  filling?: string,
): { changes: Reclaim[]; obstacle?: string } {
  const adoptions: Reclaim[] = [];
  const stale: RestoredObject[] = [];
  for (const object of objects) {
    const item = wrapper.items.find(
      ({ manifest }) =>
        manifest.kind === object.kind &&
        isRestoredItem(wrapper, manifest, object),
    )?.manifest;
    if (item && isClaim(item))
      adoptions.push(...[adoption(wrapper, item, object)].flat());
    else if (
      item ||
      isFormerPod(wrapper, object) ||
      isFormerChild(wrapper, object, objects)
    )
      stale.push(object);
  }
  // Any other kind may have adopted that pod, or be mounted by it. A Job selects by its new UID.
  const deletions = stale
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .filter(({ kind }) => !filling || kind === 'Job')
    .map(object => ({ object }));
  const [first] = stale;
  const obstacle = filling
    ? `Velero is still restoring the volumes of pod "${filling}". If that restore has ended, delete the pod.`
    : first &&
      `The ${first.kind} "${first.metadata.name}", which came back from a backup, is still being deleted.`;
  return { changes: [...adoptions, ...deletions], obstacle };
}
