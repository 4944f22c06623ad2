export * from './estimateView';
export * from './queueView';
export {
  describeReservation,
  limitWords,
  viewReservation,
  type ReservationView,
} from './reservationView';
export * from './timeline';
