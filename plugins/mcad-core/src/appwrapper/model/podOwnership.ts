// Which wrapper a pod belongs to, and which of its pod sets.
import { controllerOf, hasPodEnded, sameJson, type Pod } from '../../kube';
import { podRequests, toResourceList } from '../../placement';
import {
  POD_SET_LABEL,
  V1BETA2_NAME_LABEL,
  WRAPPER_NAME_LABEL,
  WRAPPER_UID_LABEL,
} from '../api';
import { podSetId, type Item } from './items';
import { valueAt } from './paths';
import type { Wrapper } from './types';

type WrapperIdentity = Pick<Wrapper, 'namespace' | 'uid'> &
  Partial<Pick<Wrapper, 'name' | 'record' | 'items'>>;

/** These make their pods themselves, from a template that needs no labels. */
const MAKES_UNLABELLED_PODS = new Set(['Job', 'PyTorchJob', 'RayCluster']);

/**
 * The `podKeyOfWrapper` of the wrapper that a pod would belong to. Only the pods of a wrapper
 * that another controller started are known by anything but the UID.
 */
export function wrapperKeyOfPod(pod: Pod): string | undefined {
  const { namespace, labels = {} } = pod.metadata;
  const uid = labels[WRAPPER_UID_LABEL];
  if (uid) return `${namespace}/${uid}`;
  const name = labels[V1BETA2_NAME_LABEL] ?? labels[WRAPPER_NAME_LABEL];
  if (name) return `${namespace}/name/${name}`;
  const owner = controllerOf(pod);
  return owner && MAKES_UNLABELLED_PODS.has(owner.kind)
    ? `${namespace}/${owner.kind}/${owner.name}`
    : undefined;
}

/** MCAD v1 labelled a `spec.template` only if it had labels, and left the rest to users. */
function hasUnlabelledPods(
  { record, name }: WrapperIdentity,
  item: Item,
): boolean {
  if (record?.inherited !== 'MCADv1') return false;

  return item.inferred.some(({ path = [] }) => {
    const labels = [...path, 'metadata', 'labels'];
    if (path.length === 0) return false;
    return path.join('.') === 'spec.template'
      ? !valueAt(item.manifest, labels)
      : valueAt(item.manifest, [...labels, WRAPPER_NAME_LABEL]) !== name;
  });
}

/** The one item that makes all of a wrapper's pods, where they are known only as its own. */
function soleOwner(wrapper: WrapperIdentity): string | undefined {
  const { items = [], record } = wrapper;
  const [item, ...others] = items.filter(each => each.podSets.length > 0);
  if (!item || others.length || !hasUnlabelledPods(wrapper, item)) {
    return undefined;
  }
  const { kind = '', name } = record?.items?.[items.indexOf(item)] ?? {};
  return MAKES_UNLABELLED_PODS.has(kind) ? `${kind}/${name}` : undefined;
}

/** What `wrapperKeyOfPod` gives for this wrapper's pods. */
export function podKeyOfWrapper(wrapper: WrapperIdentity): string {
  const { namespace, uid, name, record } = wrapper;
  if (!record?.inherited)
    return `${namespace}/${record?.placement?.copyUid ?? uid}`;
  return `${namespace}/${soleOwner(wrapper) ?? `name/${name}`}`;
}

/** Whether an inherited item's pods cannot be told from anyone's. */
export function hasUntraceablePods(wrapper: Wrapper, item: Item): boolean {
  return hasUnlabelledPods(wrapper, item) && !soleOwner(wrapper);
}

/** Each pod goes to a set of its size that lacks one, or else to any that does. */
function guessPodSets(wrapper: Wrapper, pods: readonly Pod[]) {
  const sets = wrapper.items.flatMap((item, index) => {
    if (hasUntraceablePods(wrapper, item)) return [];
    return (item.inferred.length ? item.inferred : item.podSets).map(set => ({
      id: set.path ? podSetId(item, index, set.path) : `${index}-`,
      size: toResourceList(set.requests),
      open: set.count,
    }));
  });
  const isOut = (pod: Pod) =>
    Number(hasPodEnded(pod) || !!pod.metadata.deletionTimestamp);
  const guesses = new Map<Pod, string>();
  for (const pod of pods.toSorted((a, b) => isOut(a) - isOut(b))) {
    const size = toResourceList(podRequests(pod.spec));
    const alike = sets.filter(set => sameJson(set.size, size));
    const candidates = alike.length ? alike : sets;
    const set = candidates.find(({ open }) => open > 0) ?? candidates[0];
    if (!set) continue;
    set.open -= 1;
    guesses.set(pod, set.id);
  }
  return guesses;
}

/** Gives the `podSetId` of each of a wrapper's pods. */
export function podSetIdsOf(wrapper: Wrapper, pods: readonly Pod[]) {
  const guesses = wrapper.record.inherited && guessPodSets(wrapper, pods);
  return (pod: Pod): string =>
    guesses?.get(pod) ?? pod.metadata.labels?.[POD_SET_LABEL] ?? '';
}

/** A wrapper's pods, in a list for each of its items. */
export function podsByItem(wrapper: Wrapper, pods: readonly Pod[]): Pod[][] {
  const idOf = podSetIdsOf(wrapper, pods);
  const groups = Map.groupBy(pods, pod => Number.parseInt(idOf(pod), 10));
  return wrapper.items.map((_, index) => groups.get(index) ?? []);
}
