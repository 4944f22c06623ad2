import type { QueueSummary } from '@mcad/core';
import type { Gauges, Sample } from './cycleGauges';

type BookingSummaries = QueueSummary['bookings'];

const samplesOf =
  (field: 'nodes' | 'inTheWay') =>
  (bookings: BookingSummaries = []) =>
    bookings.map((each): Sample => [{ booking: each.name }, each[field] ?? 0]);

export const BOOKING_GAUGES: Gauges<BookingSummaries> = {
  mcad_booking_nodes: {
    help: 'Nodes that a Booking has, until its end',
    labelNames: ['booking'],
    read: samplesOf('nodes'),
  },
  mcad_booking_jobs_in_the_way: {
    help: "Jobs that may be on a Booking's nodes at its start or after, and that it is not for",
    labelNames: ['booking'],
    read: samplesOf('inTheWay'),
  },
};
