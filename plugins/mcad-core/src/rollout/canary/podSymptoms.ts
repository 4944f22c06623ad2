import type { Pod } from '../../kube';
import { orderBy } from '../ordering';
import { containerStatusesOf } from '../pods/podState';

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
export interface Symptoms {
  /** `agent-1f0c on node-3`. */
  where: string;
  pod: string;
  startedAt: number;
  /** Of the one container that restarted most. */
  restarts: number;
  restartReason: string;
  restartedAt?: string;
  startError?: string;
  isBeingCreated: boolean;
}

/** Reads a pod's symptoms. */
export function symptomsOf(pod: Pod): Symptoms {
  const { metadata, spec, status } = pod;
  const containers = containerStatusesOf(pod);
  const [worst] = orderBy(containers, each => [-each.restartCount]);
  const waiting = containers.map(each => each.state?.waiting?.reason ?? '');
  return {
    where: `${metadata.name} on ${spec.nodeName}`,
    pod: metadata.name,
    startedAt: Date.parse(status?.startTime ?? metadata.creationTimestamp),
    restarts: worst?.restartCount ?? 0,
    restartReason: worst?.lastState?.terminated?.reason || 'Unknown',
    restartedAt: containers
      .filter(each => each.restartCount > 0)
      .flatMap(each => each.lastState?.terminated?.finishedAt ?? [])
      .sort()
      .at(-1),
    startError: waiting.find(reason => START_ERRORS.has(reason)),
    // With init containers, the first of them waits under another name.
    isBeingCreated:
      waiting.includes('ContainerCreating') || waiting[0] === 'PodInitializing',
  };
}
