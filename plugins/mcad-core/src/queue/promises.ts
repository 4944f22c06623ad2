// Room that an admitted wrapper has been promised, and that no pod stands for yet.
import { POD_SET_LABEL, WRAPPER_UID_LABEL } from '../appwrapper/api';
import { mayMakePods } from '../appwrapper/lifecycle';
import {
  podSetId,
  type Item,
  type PodSet,
  type Wrapper,
} from '../appwrapper/model';
import { hasPodEnded, type Pod } from '../kube';

/** `namespace/uid` of the wrapper that a pod belongs to. */
export function wrapperKeyOfPod({ metadata }: Pod): string | undefined {
  const uid = metadata.labels?.[WRAPPER_UID_LABEL];
  return uid && `${metadata.namespace}/${uid}`;
}

/** What `wrapperKeyOfPod` gives for this wrapper's pods. */
export function podKeyOfWrapper(wrapper: {
  namespace?: string;
  uid: string;
}): string {
  return `${wrapper.namespace}/${wrapper.uid}`;
}

type Accounted = (pod: Pod) => boolean;

/** A pod that is leaving does not stand for the one that will replace it. */
export const exists: Accounted = pod =>
  !hasPodEnded(pod) && !pod.metadata.deletionTimestamp;
export const isBound: Accounted = pod => exists(pod) && !!pod.spec.nodeName;

function tally(pods: readonly Pod[], accounted: Accounted) {
  return {
    present: pods.filter(accounted).length,
    succeeded: pods.filter(pod => pod.status?.phase === 'Succeeded').length,
  };
}

function podsToComeOfItem(
  { item, index, sets }: { item: Item; index: number; sets: PodSet[] },
  pods: readonly Pod[],
  accounted: Accounted,
): PodSet[] {
  const labelled = (test: (id: string) => boolean) =>
    pods.filter(pod => test(pod.metadata.labels?.[POD_SET_LABEL] ?? ''));
  // Declared sets that match no template share the item's pods, in order.
  const shared = tally(
    labelled(id => id.startsWith(`${index}-`)),
    accounted,
  );
  return sets.map(set => {
    const ownId = set.path && podSetId(item, index, set.path);
    const own = ownId ? labelled(id => id === ownId) : undefined;
    const seen = own ? tally(own, accounted) : shared;
    const succeeded = Math.min(seen.succeeded, set.completions);
    const wanted = Math.min(set.count, set.completions - succeeded);
    const present = Math.min(seen.present, wanted);
    seen.succeeded -= succeeded;
    seen.present -= present;
    return { ...set, count: wanted - present };
  });
}

/** The pods that an admitted wrapper still expects, beyond those that are `accounted` for. */
export function podsToCome(
  wrapper: Wrapper,
  pods: readonly Pod[],
  accounted: Accounted,
  by: 'podSets' | 'inferred' = 'podSets',
): PodSet[] {
  return wrapper.items
    .flatMap((item, index) =>
      mayMakePods(item, wrapper.record.items?.[index])
        ? podsToComeOfItem({ item, index, sets: item[by] }, pods, accounted)
        : [],
    )
    .filter(set => set.count > 0);
}
