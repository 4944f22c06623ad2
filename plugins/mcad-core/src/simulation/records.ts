// What the lifecycle would record, as far as the planner reads it back.
import type { WrapperRecord } from '../appwrapper/api';
import type { Eviction, Verdict } from '../appwrapper/lifecycle';
import { isSameCause } from '../appwrapper/lifecycle/queued';
import type { Wrapper } from '../appwrapper/model';
import { toMicroTime } from '../kube';
import { startOf } from '../appwrapper/lifecycle/runTimes';

export function admittedRecord(
  { record }: Wrapper,
  { quota, ageing, backfill }: Extract<Verdict, { admit: true }>,
  time: string,
): WrapperRecord {
  const { ranSeconds, preemptions, queuedAt } = record;
  return {
    ...{ ranSeconds, preemptions, queuedAt, quota, ageing, backfill },
    phase: 'Running',
    admittedAt: time,
    placed: true,
  };
}

/** Undefined when the planner would read nothing new in it. */
export function waitingRecord(
  { record }: Wrapper,
  { waiting }: Extract<Verdict, { admit: false }>,
): WrapperRecord | undefined {
  const isRead = [record.waiting, waiting].some(
    each => each?.reason === 'Preempting' || each?.reservation,
  );
  return isRead && !isSameCause(waiting, record.waiting)
    ? { ...record, waiting }
    : undefined;
}

export function preemptedRecord(
  victim: Wrapper,
  eviction: Eviction,
  now: number,
): WrapperRecord {
  const time = toMicroTime(now);
  const ran = (now - startOf(victim)) / 1000 || 0;
  return {
    phase: 'Queued',
    queuedAt: time,
    ranSeconds: (victim.record.ranSeconds ?? 0) + ran,
    preemptions: [{ ...eviction, time }],
  };
}
