// How a deployed wrapper's pods are doing, and whose fault it is when they are not.
import { hasPodEnded, trueCondition, type Pod } from '../../kube';
import { isNodeReady, podRequests } from '../../placement';
import type { WrapperRecord } from '../api';
import { mustBeEvacuated, podsByItem, totalPods, usesGpu } from '../model';
import { mayMakePods } from './completion';
import type { WrapperObservation } from './step';

const DISRUPTIONS: Record<string, string> = {
  EvictionByEvictionAPI: 'was evicted, as by a drain',
  DeletionByTaintManager: 'was evicted by a taint on its node',
  DeletionByPodGC: 'lost its node',
  PreemptionByScheduler: 'was preempted by the scheduler',
  TerminationByKubelet: 'was stopped by its node',
};

/** How the cluster took a pod away, if it did. */
export function disruptionOf({ metadata, status }: Pod): string | undefined {
  const target = trueCondition(status?.conditions, 'DisruptionTarget');
  // A kubelet evicts those that use more than they asked for, and they would do so again.
  const isOwnDoing = status?.reason === 'Evicted';
  if (!target || isOwnDoing || status?.phase === 'Succeeded') return undefined;
  return `Pod "${metadata.name}" ${DISRUPTIONS[target.reason ?? ''] ?? 'was disrupted'}.`;
}

function lossOf(seen: WrapperObservation, pod: Pod): string | undefined {
  const { nodeName } = pod.spec;
  const disruption = disruptionOf(pod);
  if (disruption || !nodeName || hasPodEnded(pod)) return disruption;
  const node = seen.nodeOf(nodeName);
  return node && isNodeReady(node)
    ? undefined
    : `Pod "${pod.metadata.name}" is on the node ${nodeName}, which is ${node ? 'not ready' : 'gone'}.`;
}

export interface PodCensus {
  /** Running or succeeded. */
  healthy: number;
  /** Those and the pending ones. */
  existing: number;
  /** Every pod that should be running is. */
  isWhole: boolean;
  /** Those that failed by themselves. */
  failed: Pod[];
  /** How the cluster took one of them. */
  loss?: string;
}

/** The pods of an item that has succeeded may have been cleared away. */
function succeededAndGone(seen: WrapperObservation, record: WrapperRecord) {
  const { wrapper } = seen;
  if (!record.items?.some(item => item.outcome === 'Succeeded')) return 0;
  const byItem = podsByItem(
    wrapper,
    seen.pods.filter(pod => pod.status?.phase === 'Succeeded'),
  );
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
  const staying = pods.filter(
    pod => !pod.metadata.deletionTimestamp && !lossOf(seen, pod),
  );
  const inPhase = (phase: string, among: readonly Pod[] = staying) =>
    among.filter(pod => (pod.status?.phase ?? 'Pending') === phase);
  const running = inPhase('Running').length;
  const succeeded =
    inPhase('Succeeded', pods).length + succeededAndGone(seen, record);
  const inAll = wrapper.inferred.reduce((sum, set) => sum + set.completions, 0);
  return {
    healthy: running + succeeded,
    existing: running + succeeded + inPhase('Pending').length,
    isWhole:
      running >= Math.min(totalPods(wrapper.inferred), inAll - succeeded),
    failed: inPhase('Failed').sort((a, b) =>
      a.metadata.name < b.metadata.name ? -1 : 1,
    ),
    loss: seen.disruption ?? pods.map(pod => lossOf(seen, pod)).find(Boolean),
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
