import { keyOf, sameJson, type Booking } from '@mcad/core';
import type { WatchCache } from '@mcad/kube';
import type { Runtime } from '../../runtime/Component';
import { Rounds } from '../../runtime/Rounds';
import { writeStatus } from '../../runtime/writeStatus';
import type { AdmissionLoop } from '../admission/AdmissionLoop';

/** Keeps the status of each Booking equal to what the latest cycle found. */
export function bookingStatusRounds(
  runtime: Runtime,
  bookings: WatchCache<Booking>,
  admissions: AdmissionLoop,
): Rounds {
  const rounds = new Rounds(runtime, {
    subject: 'booking',
    settleMs: 1000,
    betweenMs: 1000,
    begin: () => bookings.list().map(keyOf),
    async work(key) {
      const object = bookings.get(key);
      const status = object && admissions.statusOfBooking(object);
      if (!status || sameJson(status, object.status)) return;
      if (!(await writeStatus(runtime.client, bookings, object, status)))
        rounds.request();
    },
  });
  return rounds;
}
