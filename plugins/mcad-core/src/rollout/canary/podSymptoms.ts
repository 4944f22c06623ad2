import { formatDuration, type Pod } from '../../kube';
import { orderBy } from '../ordering';
import {
  containerStatusesOf,
  isServing,
  nodeNameOf,
  readinessChangedAt,
  restartsOf,
} from '../pods/podState';
import type { Safeguards } from '../verdicts/safeguards';

const START_ERRORS = new Set([
  'ErrImagePull',
  'ImagePullBackOff',
  'ImageInspectError',
  'ErrImageNeverPull',
  'RegistryUnavailable',
  'InvalidImageName',
  'CreateContainerConfigError',
  'CreateContainerError',
  'PreStartHookError',
  'PostStartHookError',
  'PreCreateHookError',
]);

/** What a canary pod's containers say about it. */
export type Symptoms = ReturnType<typeof symptomsOf>;

/** Reads a pod's symptoms. */
export function symptomsOf(pod: Pod) {
  const { metadata, status } = pod;
  const containers = containerStatusesOf(pod);
  const [worst] = orderBy(containers, each => [-each.restartCount]);
  const waiting = containers.map(each => each.state?.waiting?.reason ?? '');
  return {
    where: `${metadata.name} on ${nodeNameOf(pod)}`,
    pod: metadata.name,
    startedAt: Date.parse(status?.startTime ?? metadata.creationTimestamp),
    /** Of the one container that restarted most. */
    restarts: worst?.restartCount ?? 0,
    restartReason: worst?.lastState?.terminated?.reason || 'Unknown',
    restartedAt: containers
      .filter(each => each.restartCount > 0)
      .flatMap(each => each.lastState?.terminated?.finishedAt ?? [])
      .sort()
      .at(-1),
    exitCode: worst?.lastState?.terminated?.exitCode,
    unreadySince: isServing(pod)
      ? undefined
      : Date.parse(readinessChangedAt(pod)),
    startError: waiting.find(reason => START_ERRORS.has(reason)),
    // With init containers, the first of them waits under another name.
    isBeingCreated:
      waiting.includes('ContainerCreating') || waiting[0] === 'PodInitializing',
  };
}

/** `, last with exit code 137`, to follow a sentence on restarts. */
export function describeExit({ exitCode }: Symptoms): string {
  return exitCode === undefined ? '' : `, last with exit code ${exitCode}`;
}

/** Says that a pod has had its time to become ready. */
export function describeUnready({ where }: Symptoms, limit: number): string {
  return `Pod ${where} was not Ready within ${formatDuration(limit)}`;
}

/** When a pod that has restarted will have been quiet for long enough. */
export function calmAt(pod: Pod, { quiet }: Safeguards): number {
  const restartedAt = restartsOf(pod) && symptomsOf(pod).restartedAt;
  if (!restartedAt) return -Infinity;
  const since = [restartedAt, readinessChangedAt(pod)].map(Date.parse);
  return Math.max(...since) + quiet;
}

/** Whether a pod is not ready, or has restarted too recently to be trusted. */
export function isFaltering(pod: Pod, limits: Safeguards, now: number) {
  return !isServing(pod) || now < calmAt(pod, limits);
}
