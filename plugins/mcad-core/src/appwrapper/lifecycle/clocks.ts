// Every deadline follows from a time in the record, so a restart moves none.
import type { WrapperRecord } from '../api';
import type { WrapperObservation } from './step';

/** A time that is about to be stored is now. */
export const storedTime = (seen: WrapperObservation, time?: string) =>
  time ? Date.parse(time) : seen.now;

/** The earliest of these times that will ever come. */
export function earliest(...times: (number | undefined)[]): number | undefined {
  const time = Math.min(...times.map(each => each ?? Infinity));
  return Number.isFinite(time) ? time : undefined;
}

/** When this attempt began to use its run-time limit. Waiting for an autoscaler uses none. */
export function startOfRun(seen: WrapperObservation, record: WrapperRecord) {
  const { admitBy, nodeWait } = seen.settings;
  const awaitsNodes =
    admitBy === 'quota' && !record.placed && seen.wrapper.podSets.length > 0;
  const start = storedTime(seen, record.startedAt ?? record.admittedAt);
  return start + (awaitsNodes ? nodeWait : 0);
}

export function endOfTimeLimit(
  seen: WrapperObservation,
  record: WrapperRecord,
) {
  const left = seen.wrapper.policy.timeLimit - (record.ranSeconds ?? 0) * 1000;
  return startOfRun(seen, record) + left;
}

/** When the grace for too few pods begins. With an autoscaler, pods first get their nodes. */
export function startOfGrace(seen: WrapperObservation, record: WrapperRecord) {
  const { shortSince, startedAt, admittedAt, stage } = record;
  const since = Math.max(
    storedTime(seen, shortSince ?? startedAt ?? admittedAt),
    stage ? Date.parse(stage.since) : 0,
  );
  if (seen.settings.admitBy !== 'quota') return since;
  const lastPlaced = seen.pods.reduce((latest, { spec, status }) => {
    if (!spec.nodeName) return Infinity;
    const bound = status?.conditions?.find(c => c.type === 'PodScheduled');
    return Math.max(latest, Date.parse(bound?.lastTransitionTime ?? '') || 0);
  }, since);
  return Math.min(lastPlaced, since + seen.settings.nodeWait);
}
