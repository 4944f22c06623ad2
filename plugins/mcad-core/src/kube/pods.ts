import { trueCondition } from './metadata';
import { type Pod, type PodPhase, type PodSpec } from './objects';

/** Whether a pod has reached a final phase, and so uses no resources any more. */
export function hasPodEnded(pod: Pod): boolean {
  return pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';
}

/** Whether a `Succeeded` pod only exited with 0 because it was told to stop. */
export function wasInterrupted({ metadata, status }: Pod): boolean {
  if (status?.phase !== 'Succeeded') return false;
  if (status.interrupted !== undefined) return status.interrupted;
  // A pod that has already ended is deleted with no grace.
  if (metadata.deletionGracePeriodSeconds) return true;
  // A drain gives this condition to those that had ended, too.
  const target = trueCondition(status.conditions, 'DisruptionTarget');
  const hadEnded = status.containerStatuses?.every(
    ({ state }) =>
      (state?.terminated?.finishedAt ?? '') <
      (target?.lastTransitionTime ?? ''),
  );
  return target !== undefined && !hadEnded;
}

/** Whether a pod has done its work. */
export function hasPodSucceeded(pod: Pod): boolean {
  return pod.status?.phase === 'Succeeded' && !wasInterrupted(pod);
}

/** A pod that has no status yet is pending. */
export const podsInPhase = (pods: readonly Pod[], phase: PodPhase) =>
  pods.filter(pod => (pod.status?.phase ?? 'Pending') === phase);

/** Of its init containers, and then of the others. */
export const containerStatusesOf = ({ status }: Pod) => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

/** An init container that runs beside the others, and is stopped by a signal when they have ended. */
export const isSidecar = ({ spec }: Pod, container: string) =>
  spec.initContainers?.find(({ name }) => name === container)?.restartPolicy ===
  'Always';

/** The terms of a required node affinity. A node must match any one. */
export const requiredTerms = ({ affinity }: Pick<PodSpec, 'affinity'>) =>
  affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution
    ?.nodeSelectorTerms;
