// The elastic sets of an admitted wrapper with their pods, in the order in which those would go.
import {
  containerStatusesOf,
  hasPodEnded,
  hasPodSucceeded,
  trueCondition,
  type Pod,
} from '../../kube';
import { compareText } from '../../scheduler';
import { POD_SET_LABEL } from '../api';
import type { SetSize } from '../api/elasticSchema';
import { mayMakePods } from '../lifecycle/completion';
import type { ItemPodSet, Wrapper } from '../model';
import { scalableAt, type Scalable } from './scalable';

export interface LiveElasticSet {
  /** The index of its item. */
  index: number;
  set: ItemPodSet;
  size: SetSize;
  scalable: Scalable;
  /** Those that have not ended and are not deleted. */
  pods: Pod[];
  terminating: Pod[];
  succeeded: number;
}

const PHASES = ['Pending', 'Unknown', 'Running'];

/** Kubernetes' Job controller removes the pod that has come least far. Among equals it takes any. */
function progressOf(pod: Pod, { leaving = [] }: SetSize): number[] {
  const { metadata, spec, status } = pod;
  const ready = trueCondition(status?.conditions, 'Ready');
  const restarts = containerStatusesOf(pod).map(each => each.restartCount);
  return [
    Number(!leaving.includes(metadata.name)),
    Number(!!spec.nodeName),
    PHASES.indexOf(status?.phase ?? 'Pending'),
    Number(!!ready),
    -(Date.parse(ready?.lastTransitionTime ?? '') || 0),
    -Math.max(0, ...restarts),
    -Date.parse(metadata.creationTimestamp),
  ];
}

/** Equals go node by node, so that a shrink frees whole nodes. */
function firstToGo(pods: Pod[], size: SetSize): Pod[] {
  return pods
    .map(pod => ({ pod, progress: progressOf(pod, size) }))
    .sort(
      (a, b) =>
        a.progress.map((n, i) => n - (b.progress[i] ?? 0)).find(Boolean) ??
        (compareText(b.pod.spec.nodeName ?? '', a.pod.spec.nodeName ?? '') ||
          compareText(b.pod.metadata.name, a.pod.metadata.name)),
    )
    .map(({ pod }) => pod);
}

export function elasticSetsOf(
  { items }: Pick<Wrapper, 'items'>,
  sizes: readonly SetSize[],
  pods: readonly Pod[],
): LiveElasticSet[] {
  return sizes.flatMap(size => {
    const index = Number.parseInt(size.id, 10);
    const item = items[index];
    const set = item?.inferred.find(({ id }) => id === size.id);
    const scalable = item && set && scalableAt(item.manifest, set.path);
    if (!scalable) return [];
    const own = pods.filter(
      ({ metadata }) => metadata.labels?.[POD_SET_LABEL] === size.id,
    );
    const live = own.filter(pod => !hasPodEnded(pod));
    const staying = live.filter(pod => !pod.metadata.deletionTimestamp);
    return {
      ...{ index, set, size, scalable, pods: firstToGo(staying, size) },
      terminating: live.filter(pod => pod.metadata.deletionTimestamp),
      succeeded: own.filter(hasPodSucceeded).length,
    };
  });
}

/** How many more pods it has work for. */
export function headroomOf({ items, record }: Wrapper, live: LiveElasticSet) {
  const { index, set, size, scalable, succeeded } = live;
  const [item, recorded] = [items[index], record.items?.[index]];
  const isEnding =
    !item ||
    !mayMakePods(item, recorded) ||
    recorded?.spent?.some(Boolean) ||
    (scalable.isWorkQueue && succeeded > 0);
  const work =
    scalable.isWorkQueue === false ? set.completions - succeeded : Infinity;
  return isEnding ? 0 : Math.max(0, Math.min(size.max, work) - size.pods);
}
