import {
  tell,
  trueCondition,
  type ContainerStatus,
  type Pod,
} from '@mcad/core';

/** A pod, as its wrapper's owner needs to see it. */
export interface PodView {
  name: string;
  uid: string;
  /** Its phase, or what is wrong: `Terminating`, `CrashLoopBackOff`, `Unschedulable`. */
  status: string;
  /** More about what is wrong. */
  message?: string;
  ready: boolean;
  restarts: number;
  node?: string;
  createdAt: string;
}

type Words = Pick<PodView, 'status' | 'message'>;

function troubleOf({ name, state = {} }: ContainerStatus): Words | undefined {
  const { waiting, terminated } = state;
  if (terminated?.exitCode) {
    return {
      status: terminated.reason ?? 'Error',
      message: `Container ${name} exited with code ${terminated.exitCode}.`,
    };
  }
  return waiting?.reason
    ? { status: waiting.reason, message: waiting.message }
    : undefined;
}

function wordsFor(pod: Pod, containers: ContainerStatus[]): Words {
  const { phase = 'Pending', reason, conditions } = pod.status ?? {};
  if (pod.metadata.deletionTimestamp) return { status: 'Terminating' };
  if (reason) return { status: reason };
  const unscheduled = conditions?.find(
    ({ type, status }) => type === 'PodScheduled' && status === 'False',
  );
  if (unscheduled?.reason) {
    const { message } = unscheduled;
    return { status: unscheduled.reason, message: message && tell(message) };
  }
  return containers.map(troubleOf).find(Boolean) ?? { status: phase };
}

/** A pod in plain words. */
export function viewPod(pod: Pod): PodView {
  const { metadata, spec, status = {} } = pod;
  const containers = [
    ...(status.initContainerStatuses ?? []),
    ...(status.containerStatuses ?? []),
  ];
  return {
    name: metadata.name,
    uid: metadata.uid,
    ...wordsFor(pod, containers),
    ready: trueCondition(status.conditions, 'Ready') !== undefined,
    restarts: containers.reduce((sum, each) => sum + each.restartCount, 0),
    node: spec.nodeName,
    createdAt: metadata.creationTimestamp,
  };
}
