// What a preemption throws away.
import {
  readWithDevices,
  totalRequests,
  type Wrapper,
} from '../appwrapper/model';
import { HOUR, isAccelerator, ONE } from '../kube';

/** The GPU-hours of a wrapper's latest attempt, since its start or the last checkpoint that it has reported, were it stopped at this time. */
export function gpuHoursAt({ object }: Wrapper, time: number): number {
  const { record, podSets } = readWithDevices(object);
  if (record.phase === 'Kept' || record.phase === 'Resetting') return 0;
  const attempt = record.admittedAt ? record : record.earlierAttempts?.at(-1);
  const start =
    attempt?.checkpointedAt ?? record.startedAt ?? attempt?.admittedAt;
  const hours = Math.max(0, time - Date.parse(start ?? '') || 0) / HOUR;
  const gpus = [...totalRequests(podSets)]
    .filter(([resource]) => isAccelerator(resource))
    .reduce((sum, [, amount]) => sum + Number(amount) / Number(ONE), 0);
  return Math.round(gpus * hours * 1000) / 1000;
}

/** The sum of these, as in `12.5 GPU-hours`. Undefined where no work on a GPU is lost. */
export function gpuHoursWords(work: readonly { gpuHours?: number }[]) {
  const sum = work.reduce((total, { gpuHours = 0 }) => total + gpuHours, 0);
  if (sum === 0) return undefined;
  if (sum < 0.1) return 'under 0.1 GPU-hours';
  const rounded = Number(sum.toFixed(sum < 100 ? 1 : 0));
  return `${rounded} GPU-hour${rounded === 1 ? '' : 's'}`;
}

/** What the eviction of these throws away. */
export function describeLoss(victims: readonly { gpuHours?: number }[]) {
  const words = gpuHoursWords(victims);
  return words && `${words} of work, less what checkpoints have saved`;
}
