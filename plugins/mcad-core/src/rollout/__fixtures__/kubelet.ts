import {
  toTimestamp,
  type ContainerStatus,
  type Pod,
  type PodStatus,
} from '../../kube';
import { SECOND } from './manifests';

const RESTART_INTERVAL = 10 * SECOND;
const WAITING_REASONS: Record<string, string> = {
  unpullable: 'ImagePullBackOff',
  'no-config': 'CreateContainerConfigError',
  'no-volume': 'ContainerCreating',
};

/** What a test can do to a running pod. */
export interface Mishap {
  unready?: boolean;
  evicted?: boolean;
  restarts?: { count: number; at: number };
}

export const imageOf = (pod: Pod) => pod.spec.containers[0]?.image ?? '';

/** The part of the image before the colon, but no image runs in 1Mi. Any that is not named here becomes ready. */
export const behaviourOf = (pod: Pod) =>
  pod.spec.containers[0]?.resources?.limits?.memory === '1Mi'
    ? 'crash'
    : (imageOf(pod).split(':')[0] ?? '');

function containerOf(pod: Pod, mishap: Mishap, now: number): ContainerStatus {
  const behaviour = behaviourOf(pod);
  const started = Date.parse(pod.metadata.creationTimestamp);
  const crashes = Math.floor((now - started) / RESTART_INTERVAL);
  const restarts =
    behaviour === 'crash'
      ? { count: crashes, at: started + crashes * RESTART_INTERVAL }
      : mishap.restarts;
  const reason = WAITING_REASONS[behaviour];
  const isBad = reason || ['crash', 'never-ready'].includes(behaviour);
  const finishedAt = toTimestamp(restarts?.at ?? 0);
  return {
    name: 'agent',
    ready: !isBad && !mishap.unready && !mishap.evicted,
    restartCount: restarts?.count ?? 0,
    state: reason ? { waiting: { reason } } : { running: {} },
    lastState: restarts?.count
      ? { terminated: { exitCode: 128, reason: 'StartError', finishedAt } }
      : {},
  };
}

/** The status of a pod that a node runs. */
export function runningStatus(
  pod: Pod,
  mishap: Mishap,
  now: number,
): PodStatus {
  const container = containerOf(pod, mishap, now);
  const status = container.ready ? 'True' : 'False';
  const ready = pod.status?.conditions?.find(
    each => each.type === 'Ready' && each.status === status,
  ) ?? { type: 'Ready', status, lastTransitionTime: toTimestamp(now) };
  return {
    phase: mishap.evicted ? 'Failed' : 'Running',
    reason: mishap.evicted ? 'Evicted' : undefined,
    startTime: pod.metadata.creationTimestamp,
    conditions: [ready],
    containerStatuses: [container],
  };
}

export const UNSCHEDULABLE: PodStatus = {
  phase: 'Pending',
  conditions: [
    { type: 'PodScheduled', status: 'False', reason: 'Unschedulable' },
  ],
};
