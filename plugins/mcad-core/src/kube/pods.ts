import type { Pod } from './objects';

/** Whether a pod has reached a final phase, and so takes no room any more. */
export function hasPodEnded(pod: Pod): boolean {
  return pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';
}
