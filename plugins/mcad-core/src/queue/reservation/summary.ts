// What `QueueStatus` says of a reservation. It names no node.
import { totalRequests } from '../../appwrapper/model';
import { toTimestamp } from '../../kube';
import { toResourceList } from '../../placement';
import type { QueueSettings } from '../context';
import type { QueueSummary } from '../queueStatus';
import type { Reservation } from './types';

const timeOf = (time?: number) =>
  time === undefined ? undefined : toTimestamp(time);

const secondsOf = (span?: number) =>
  span === undefined ? undefined : span / 1000;

export function summarizeReservation(
  reservation: Reservation,
): QueueSummary['reservation'] {
  const { holder, since, nodes, startBy, gapUntil, lapsesAt } = reservation;
  return {
    uid: holder.uid,
    since: toTimestamp(since),
    nodes: nodes.length,
    held: toResourceList(totalRequests(holder.podSets)),
    idle: toResourceList(reservation.idle),
    startBy: timeOf(startBy),
    gapUntil: timeOf(gapUntil),
    lapsesAt: startBy === undefined ? toTimestamp(lapsesAt) : undefined,
  };
}

export function summarizeSettings(settings: QueueSettings) {
  const { reserveAfter, nodeWait, strictOrder: _, ...flags } = settings;
  return {
    ...flags,
    reserveAfterSeconds: secondsOf(reserveAfter),
    nodeWaitSeconds:
      flags.admitBy === 'quota' ? secondsOf(nodeWait) : undefined,
  };
}
