// Counts what wrappers' statuses record of reservations, so that a decision counts once it is stored.
import type { AppWrapper, Wrapper } from '@mcad/core';
import { Counter, type Registry } from 'prom-client';

const OUTCOMES = ['Made', 'Started', 'Lapsed', 'Released'] as const;

const isHeld = (record?: Wrapper['record']) =>
  record?.waiting?.reason === 'Reserved';
const lapsesOf = (record?: Wrapper['record']) =>
  record?.waiting?.reservation?.lapses ?? 0;

function outcomeOf(
  before?: Wrapper['record'],
  after?: Wrapper['record'],
): (typeof OUTCOMES)[number] | undefined {
  if (lapsesOf(after) > lapsesOf(before)) return 'Lapsed';
  if (isHeld(before) === isHeld(after)) return undefined;
  if (isHeld(after)) return 'Made';
  return after?.admittedAt ? 'Started' : 'Released';
}

/** Returns what to tell of each change of a wrapper. */
export function addReservationCounters(registry: Registry) {
  const reservations = new Counter({
    name: 'mcad_reservations_total',
    help: 'Reservations that were Made, and that ended as Started, Lapsed or Released',
    labelNames: ['outcome'],
    registers: [registry],
  });
  const backfills = new Counter({
    name: 'mcad_backfills_total',
    help: 'Jobs that started ahead of a reservation or a booking, by their TimeLimit or on OtherNodes',
    labelNames: ['by'],
    registers: [registry],
  });
  for (const outcome of OUTCOMES) reservations.inc({ outcome }, 0);
  for (const by of ['TimeLimit', 'OtherNodes']) backfills.inc({ by }, 0);
  return (previous?: AppWrapper, current?: AppWrapper): void => {
    if (!previous) return;
    const [before, after] = [previous, current].map(each => each?.status?.mcad);
    const outcome = outcomeOf(before, after);
    if (outcome) reservations.inc({ outcome });
    if (after?.backfill && !before?.backfill)
      backfills.inc({ by: after.backfill.goneBy ? 'TimeLimit' : 'OtherNodes' });
  };
}
