// What is recorded of a reservation, and when it has waited in vain for long enough.
import type { ReservationRecord } from '../../appwrapper/api';
import { toMicroTime, toTimestamp } from '../../kube';
import type { HeldRoom } from './HeldRoom';
import { ENDS } from './stays';

/** As multiples of `reserveAfter`. A job ends some day, and to give up loses all that has drained. */
const PATIENCE = {
  withJobs: { times: 12, least: 60_000 },
  withServices: { times: 1, least: 5000 },
};

const CAUSES = ['OverdueWork', 'NoTimeLimit', 'EndlessWork'] as const;

const upToSecond = (time: number) => Math.ceil(time / 1000) * 1000;

/** The record of a reservation that holds this room now. */
export function recordOf(
  { wait, names }: HeldRoom,
  before: ReservationRecord | undefined,
  now: number,
): ReservationRecord {
  const { lapses, lapsedAt, lapsedBehind } = before ?? {};
  const since = before?.since ?? toMicroTime(now);
  const nodes = names.length > 0 ? names : undefined;
  const record = { since, nodes, lapses, lapsedAt, lapsedBehind };
  if (wait.ends === ENDS.byLimit) {
    const startBy = Math.max(wait.time, Date.parse(since));
    return { ...record, startBy: toTimestamp(upToSecond(startBy)) };
  }
  const lacking = Math.round(wait.lack * 1000) / 1000;
  const hasProgressed = lacking < (before?.lacking ?? Infinity);
  const progressAt = hasProgressed ? toMicroTime(now) : before?.progressAt;
  return { ...record, lacking, progressAt };
}

/** Each lapse doubles its patience, so that work of any finite length is outwaited in the end. */
export function timeOfLapse(
  { wait }: HeldRoom,
  { since = '', startBy, progressAt = since, lapses = 0 }: ReservationRecord,
  reserveAfter: number,
): number {
  const isEndless = wait.ends === ENDS.never;
  const { times, least } = PATIENCE[isEndless ? 'withServices' : 'withJobs'];
  const patience =
    Math.max(least, times * reserveAfter) * 2 ** Math.min(lapses, 20);
  if (startBy) return Date.parse(startBy) + patience;
  const from = Date.parse(progressAt);
  const drained = isEndless ? 0 : from - Date.parse(since);
  return from + Math.max(patience, drained);
}

export function lapsed(
  { wait }: HeldRoom,
  { lapses = 0 }: ReservationRecord,
  now: number,
): ReservationRecord {
  return {
    lapses: lapses + 1,
    lapsedAt: toMicroTime(now),
    lapsedBehind: CAUSES[wait.ends],
  };
}

/** What is kept of a reservation that holds nothing now; undefined when nothing is. */
export function historyOf(record?: ReservationRecord) {
  const { lapses, lapsedAt, lapsedBehind } = record ?? {};
  return lapsedAt ? { lapses, lapsedAt, lapsedBehind } : undefined;
}

/** It has lapsed, and waits for no work that has come since: to hold the same room again is in vain. */
export function awaitsNothingNew(
  { wait }: HeldRoom,
  before?: ReservationRecord,
): boolean {
  return (
    !before?.since &&
    wait.ends === ENDS.byLimit &&
    wait.time <= Date.parse(before?.lapsedAt ?? '')
  );
}
