// How a deployed wrapper's pods are doing, and whose fault it is when they are not.
import { hasPodEnded, hasPodSucceeded, type Pod } from '../../kube';
import { podRequests } from '../../placement';
import type { WrapperRecord } from '../api';
import { mustBeEvacuated, podsByItem, totalPods, usesGpu } from '../model';
import { mayMakePods } from './completion';
import { lossOf, watchedDisruption } from './interruptions';
import { podsDue, stagesOf, type Stage } from './stages';
import type { WrapperObservation } from './step';

export interface PodCensus {
  stages: Stage[];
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
function succeededAndGone(seen: WrapperObservation, record: WrapperRecord) {
  const { wrapper } = seen;
  if (!record.items?.some(item => item.outcome === 'Succeeded')) return 0;
  const byItem = podsByItem(wrapper, seen.pods.filter(hasPodSucceeded));
  return wrapper.items.reduce((sum, item, index) => {
    const isDone =
      record.items?.[index]?.outcome === 'Succeeded' &&
      !mayMakePods(item, record.items[index]);
    const gone = totalPods(item.inferred) - (byItem[index]?.length ?? 0);
    return isDone ? sum + Math.max(0, gone) : sum;
  }, 0);
}

export function takeCensus(
  seen: WrapperObservation,
  record: WrapperRecord,
): PodCensus {
  const { pods, wrapper } = seen;
  const stages = stagesOf(seen);
  const staying = pods.filter(
    pod => !pod.metadata.deletionTimestamp && !lossOf(seen, pod),
  );
  const inPhase = (phase: string) =>
    staying.filter(pod => (pod.status?.phase ?? 'Pending') === phase);
  const running = inPhase('Running').length;
  const succeeded =
    pods.filter(hasPodSucceeded).length + succeededAndGone(seen, record);
  const atOnce = totalPods(wrapper.inferred);
  const inAll = wrapper.inferred.reduce((sum, set) => sum + set.completions, 0);
  const due = podsDue(stages, record);
  const dispensable = new Set(
    stages.flatMap(({ index, set, pods: own }) =>
      set.role?.fewest === 0 || record.items?.[index]?.outcome === 'Succeeded'
        ? own
        : [],
    ),
  );
  return {
    stages,
    due,
    needed: Math.min(wrapper.policy.minPods, due < atOnce ? due : Infinity),
    healthy: running + succeeded,
    existing: running + succeeded + inPhase('Pending').length,
    isWhole: running + atOnce - due >= Math.min(atOnce, inAll - succeeded),
    failed: inPhase('Failed')
      .filter(pod => !dispensable.has(pod))
      .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1)),
    loss:
      watchedDisruption(seen) ??
      pods.map(pod => lossOf(seen, pod)).find(Boolean),
  };
}

/** Each container of these pods that ended with a code other than 0. */
export function badExitsOf(pods: readonly Pod[]) {
  return pods.flatMap(({ metadata, spec, status }) =>
    [
      ...(status?.initContainerStatuses ?? []),
      ...(status?.containerStatuses ?? []),
    ]
      // A sidecar is stopped when its pod ends, with a code that says nothing of the work.
      .filter(
        ({ name }) =>
          !spec.initContainers?.some(
            each => each.name === name && each.restartPolicy === 'Always',
          ),
      )
      .flatMap(({ name, state }) => {
        const code = state?.terminated?.exitCode;
        return code ? { pod: metadata.name, container: name, code } : [];
      }),
  );
}

/** A live pod that uses a GPU on a node that is labelled for evacuation. */
export function podToEvacuate({
  wrapper,
  pods,
  settings,
  nodeOf,
}: WrapperObservation) {
  if (!wrapper.podSets.some(set => set.needsHealthyNodes)) return undefined;
  return pods.find(
    pod =>
      !hasPodEnded(pod) &&
      mustBeEvacuated(
        nodeOf(pod.spec.nodeName ?? ''),
        settings.nodeHealthLabel,
      ) &&
      usesGpu(podRequests(pod.spec)),
  );
}
