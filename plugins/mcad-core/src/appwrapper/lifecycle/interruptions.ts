// Pods that the cluster took, and work that only looks finished because of it.
import {
  hasPodEnded,
  hasPodSucceeded,
  trueCondition,
  wasInterrupted,
  type Pod,
} from '../../kube';
import { isNodeReady } from '../../placement';
import type { WrapperRecord } from '../api';
import { podSetId, podSetIdsOf } from '../model';
import { named } from './messages';
import type { WrapperObservation } from './step';

const DISRUPTIONS: Record<string, string> = {
  EvictionByEvictionAPI: 'was evicted, as by a drain',
  DeletionByTaintManager: 'was evicted by a taint on its node',
  DeletionByDeviceTaintManager: 'was evicted by a taint on its device',
  DeletionByPodGC: 'lost its node',
  PreemptionByScheduler: 'was preempted by the scheduler',
  TerminationByKubelet: 'was stopped by its node',
};

/** Within a pod set, these say which part of the work a pod does. */
const RANK_LABELS = [
  'jobset.sigs.k8s.io/job-index',
  'batch.kubernetes.io/job-completion-index',
  'training.kubeflow.org/replica-index',
];

const MOST_CUT_SHORT = 10;

/** How the cluster took a pod away, if it did. */
export function disruptionOf(pod: Pod): string | undefined {
  const { metadata, status } = pod;
  const target = trueCondition(status?.conditions, 'DisruptionTarget');
  // A kubelet evicts those that use more than they asked for, and they would do so again.
  const isOwnDoing = status?.reason === 'Evicted';
  if (!target || isOwnDoing || hasPodSucceeded(pod)) return undefined;
  return `Pod "${metadata.name}" ${DISRUPTIONS[target.reason ?? ''] ?? 'was disrupted'}.`;
}

/** The same, or how its node has failed it. */
export function lossOf(seen: WrapperObservation, pod: Pod): string | undefined {
  const { nodeName } = pod.spec;
  const disruption = disruptionOf(pod);
  if (disruption || !nodeName || hasPodEnded(pod)) return disruption;
  const node = seen.nodeOf(nodeName);
  return node && isNodeReady(node)
    ? undefined
    : `Pod "${pod.metadata.name}" is on the node ${nodeName}, which is ${node ? 'not ready' : 'gone'}.`;
}

/** How the cluster took a pod that a watch has seen since the last look. */
export const watchedDisruption = ({ lostPods = [] }: WrapperObservation) =>
  lostPods.map(disruptionOf).findLast(Boolean);

/**
 * An operator takes any pod that exits with 0 for finished work. So each one that was only
 * interrupted is remembered until another pod has taken its place.
 */
export function podsCutShort(
  seen: WrapperObservation,
): WrapperRecord['cutShort'] {
  const { wrapper, pods, lostPods = [] } = seen;
  const { cutShort = [] } = wrapper.record;
  const interrupted = [...lostPods, ...pods].filter(wasInterrupted);
  if (interrupted.length + cutShort.length === 0) return undefined;
  const setOf = podSetIdsOf(wrapper, [...pods, ...lostPods]);
  const placeOf = (pod: Pod) =>
    [
      setOf(pod),
      ...RANK_LABELS.flatMap(label => pod.metadata.labels?.[label] ?? []),
    ].join('/');
  const deciding = wrapper.items.flatMap((item, index) =>
    item.inferred.flatMap(({ path = [], role }) =>
      role?.decides ? podSetId(item, index, path) : [],
    ),
  );
  const fresh = interrupted
    .filter(pod => deciding.includes(setOf(pod)))
    .map(pod => ({
      pod: pod.metadata.name,
      place: placeOf(pod),
      createdAt: pod.metadata.creationTimestamp,
    }));
  const latest = new Map<string, string>();
  for (const pod of pods) {
    const [place, { creationTimestamp }] = [placeOf(pod), pod.metadata];
    if (creationTimestamp > (latest.get(place) ?? ''))
      latest.set(place, creationTimestamp);
  }
  const open = [
    ...new Map(
      [...cutShort, ...fresh].map(each => [each.place, each]),
    ).values(),
  ].filter(({ place, createdAt }) => (latest.get(place) ?? '') <= createdAt);
  return open.length ? open.slice(0, MOST_CUT_SHORT) : undefined;
}

/** Why an item's success is not to be believed. */
export function falseSuccess({
  items = [],
  cutShort = [],
}: WrapperRecord): string | undefined {
  for (const { pod, place } of cutShort) {
    const item = items[Number.parseInt(place, 10)];
    if (item?.outcome !== 'Succeeded') continue;
    return `Pod "${pod}" was interrupted and exited with 0, which ${named(item)} took for finished work.`;
  }
  return undefined;
}
