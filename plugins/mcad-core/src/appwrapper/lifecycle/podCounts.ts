// How a deployed wrapper's pods are doing, and whose fault it is when they are not.
import {
  containerStatusesOf,
  hasPodSucceeded,
  isSidecar,
  podsInPhase,
  type Pod,
} from '../../kube';
import { podsByItem, totalPods } from '../model';
import { mayMakePods } from './completion';
import { lossOf, watchedDisruption } from './interruptions';
import { livePodSets, type LivePodSet } from './stages';
import type { AttemptState } from './step';

export interface PodCounts {
  sets: LivePodSet[];
  /** How many its items should have made by now. */
  due: number;
  /** How many must be healthy by now. */
  needed: number;
  /** Running or succeeded. */
  healthy: number;
  /** Those and the pending ones. */
  existing: number;
  /** Every pod that should be running is. */
  isWhole: boolean;
  /** Those that failed by themselves, and that the work needs. */
  failed: Pod[];
  /** How the cluster took one of them. */
  loss?: string;
}

/** The pods of an item that has succeeded may have been cleared away. */
function succeededAndGone({ wrapper, record, pods }: AttemptState) {
  if (!record.items?.some(item => item.outcome === 'Succeeded')) return 0;
  const byItem = podsByItem(wrapper, pods.filter(hasPodSucceeded));
  return wrapper.items.reduce((sum, item, index) => {
    const isDone =
      record.items?.[index]?.outcome === 'Succeeded' &&
      !mayMakePods(item, record.items[index]);
    const gone = totalPods(item.inferred) - (byItem[index]?.length ?? 0);
    return isDone ? sum + Math.max(0, gone) : sum;
  }, 0);
}

export function countPods(attempt: AttemptState): PodCounts {
  const { pods, wrapper, record } = attempt;
  const sets = livePodSets(attempt);
  const staying = pods.filter(
    pod => !pod.metadata.deletionTimestamp && !lossOf(attempt, pod),
  );
  const running = podsInPhase(staying, 'Running').length;
  const succeeded =
    pods.filter(hasPodSucceeded).length + succeededAndGone(attempt);
  const atOnce = totalPods(wrapper.inferred);
  const inAll = wrapper.inferred.reduce((sum, set) => sum + set.completions, 0);
  // All the pods of an item that has ended are due, so that one that failed is still missed.
  const due = sets.reduce(
    (sum, live) =>
      sum + (record.items?.[live.index]?.outcome ? live.set.count : live.due),
    0,
  );
  const dispensable = new Set(
    sets.flatMap(({ index, set, pods: own }) =>
      set.role?.fewest === 0 || record.items?.[index]?.outcome === 'Succeeded'
        ? own
        : [],
    ),
  );
  return {
    sets,
    due,
    needed: Math.min(wrapper.policy.minPods, due < atOnce ? due : Infinity),
    healthy: running + succeeded,
    existing: running + succeeded + podsInPhase(staying, 'Pending').length,
    isWhole: running + atOnce - due >= Math.min(atOnce, inAll - succeeded),
    failed: podsInPhase(staying, 'Failed')
      .filter(pod => !dispensable.has(pod))
      .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1)),
    loss:
      watchedDisruption(attempt) ??
      pods.map(pod => lossOf(attempt, pod)).find(Boolean),
  };
}

/** Each container of these pods that ended with a code other than 0. A sidecar's says nothing of the work. */
export function badExitsOf(pods: readonly Pod[]) {
  return pods.flatMap(pod =>
    containerStatusesOf(pod).flatMap(({ name, state }) => {
      const code = !isSidecar(pod, name) && state?.terminated?.exitCode;
      return code ? { pod: pod.metadata.name, container: name, code } : [];
    }),
  );
}
