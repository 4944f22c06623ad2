// What a wrapper's record says of its attempt: how long it waited, and whether it was in vain.
import type { Ending, WrapperRecord } from '../../appwrapper/api';
import type { Wrapper } from '../../appwrapper/model';
import { wholeSeconds } from '../../usage/days';
import type { UsageLoss } from '../../usage/Meter';

/** Of the endings that lead to another attempt. The others are someone's wish, or come before any pod runs. */
const LOSSES: Partial<Record<Ending['reason'], UsageLoss>> = {
  Preempted: 'preempted',
  GapEnded: 'preempted',
  ItemFailed: 'failed',
  ItemDeleted: 'failed',
  ItemRefused: 'failed',
  TooFewPods: 'failed',
  PodsFailed: 'failed',
  PodsFinished: 'failed',
  PodsLost: 'failed',
  PodsNotStarted: 'failed',
  Unschedulable: 'failed',
  ResourceQuota: 'failed',
  NodeUnhealthy: 'failed',
  JobStalled: 'failed',
  MemberLost: 'failed',
  CopyDeleted: 'failed',
};

export function lossOfAttempt({
  ending,
}: WrapperRecord): UsageLoss | undefined {
  if (ending?.result === 'Requeued') return LOSSES[ending.reason];
  return ending?.result === 'Failed' ? 'failed' : undefined;
}

/** In seconds. Undefined where it did not come from the queue, as a retry that keeps its capacity. */
export function waitOfAttempt({ record, createdAt }: Wrapper) {
  const { admittedAt = '', queuedAt = '', earlierAttempts } = record;
  const isRetry = (earlierAttempts?.at(-1)?.endedAt ?? '') > queuedAt;
  if (isRetry || record.inherited || record.array) return undefined;
  const since = Date.parse(queuedAt) || createdAt;
  return Math.max(0, Date.parse(admittedAt) - since) / 1000;
}

const secondOf = (time?: string) =>
  time ? wholeSeconds(Date.parse(time)) : undefined;

/** Of the attempt that was admitted at this time: when its pods were told to stop, and by when they had gone. */
export function endsOfAttempt(record: WrapperRecord, admittedAt: number) {
  const isIt = (attempt: { admittedAt?: string }) =>
    Date.parse(attempt.admittedAt ?? '') === admittedAt;
  const finishedAt = record.phase === 'Finished' ? record.finishedAt : '';
  const stoppedAt = isIt(record) ? (record.removingSince ?? finishedAt) : '';
  return {
    stoppedAt: secondOf(stoppedAt),
    endedAt: secondOf(record.earlierAttempts?.find(isIt)?.endedAt),
  };
}
