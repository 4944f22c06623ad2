// What waiting wrappers are told of reservations. Everyone may read it, so it names nobody.
import type { ReservationRecord, Waiting } from '../../appwrapper/api';
import { toTimestamp } from '../../kube';
import type { Waiter } from '../state/Line';

export const BEHIND_RESERVATION: Waiting = {
  reason: 'BehindReservation',
  message:
    'Any free room that would fit it is held for a wrapper ahead of it. It may start there only with a time limit that ends before the room is needed.',
};

export const BEHIND_FIRST: Waiting = {
  reason: 'BehindReservation',
  message:
    'It would fit, but in strict order nothing passes the first in line.',
};

/** Whether the end of other work can mend it. */
export const isPassing = ({ reason }: Waiting) =>
  reason === 'InsufficientResources' ||
  reason === 'Fragmentation' ||
  reason === 'QuotaExceeded' ||
  reason === 'ResourceQuota';

/** What is in its way at this moment, which its own status may have been spared. */
export const currentCause = ({ waiting, kin }: Waiter) =>
  waiting === BEHIND_RESERVATION ? (kin?.waiting ?? waiting) : waiting;

const IN_THE_WAY = {
  OverdueWork: 'work that should have gone by then',
  NoTimeLimit: 'work with no time limit of a week or less',
  EndlessWork: 'work that never ends by itself, such as a Deployment',
};

const NOT_HELD = {
  UnmanagedWork:
    'work that the queue does not manage takes the room that it needs',
  NodesUnavailable: 'too few of its nodes are ready and uncordoned',
};

export function reserved(
  ordinary: Waiting,
  reservation: ReservationRecord,
): Waiting {
  const { nodes = [], startBy } = reservation;
  const count = `${nodes.length} ${nodes.length === 1 ? 'node' : 'nodes'}`;
  const what = nodes.length > 0 ? `Room on ${count}` : 'Quota';
  const when = startBy
    ? `will be free by ${startBy}`
    : 'will be free when work with no time limit of a week or less has ended';
  const message = `${what} is held for it, and ${when}. ${ordinary.message}`;
  return { ...ordinary, reason: 'Reserved', message, reservation };
}

export function afterLapse(
  ordinary: Waiting,
  reservation: ReservationRecord,
): Waiting {
  const { lapsedAt = '', lapsedBehind = 'NoTimeLimit' } = reservation;
  const speaksForItself = ['BehindReservation', 'NeverFits', 'NoEligibleNode'];
  if (speaksForItself.includes(ordinary.reason))
    return { ...ordinary, reservation };
  const message = `Its reservation lapsed at ${toTimestamp(Date.parse(lapsedAt))}: it made no progress behind ${IN_THE_WAY[lapsedBehind]}. Room is held again once that is out of its way. ${ordinary.message}`;
  return { ...ordinary, reason: 'ReservationLapsed', message, reservation };
}

export function notHeld(
  ordinary: Waiting,
  unreserved: NonNullable<Waiting['unreserved']>,
): Waiting {
  const message = `${ordinary.message} Nothing is held for it, since ${NOT_HELD[unreserved]}.`;
  return { ...ordinary, message, unreserved };
}
