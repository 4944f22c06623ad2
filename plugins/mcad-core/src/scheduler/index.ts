export { SHORT_CYCLE, type BatchLimits } from './Batch';
export type { Admission } from './assign/assign';
export { fits } from './assign/pack';
export { totalOf, type Assignment, type PodsOnNode } from './assignment';
export { idleCapacity, type ReservationHistory } from './backfill/reservation';
export { onHeldNodes } from './bookings/HeldNodes';
export {
  addressesOf,
  overlapInTime,
  type NodeBooking,
  type PlacedBooking,
} from './bookings/booking';
export { workInTheWayOf } from './bookings/placeBookings';
export { keyOf as equivalenceKey } from './cache/equivalence';
export type { QueuedWorkload } from './cache/members';
export { asAdmitted } from './CycleState';
export type { GrowthDecision, WhyNotLarger } from './growth/grow';
export { chargedWith } from './growth/largest';
export { hasQuota, quotaLeft, Totals } from './limits/limit';
export type { Charge, Limit } from './limits/limit';
export * from './limits/overBudget';
export {
  NO_QUOTA,
  quotaRequest,
  treeCharges,
  type QuotaRequest,
} from './limits/quotaTree';
export { claimTo } from './moves/places';
export { History } from './order/History';
export { hoursAt, RecentUse, sizeOf, type UseAccount } from './order/RecentUse';
export { turnKeys } from './order/LastTurns';
export { compareRanks, compareText, type Rank } from './order/rank';
export type { Victim } from './preemption/preempt';
export * from './reasons';
export { Scheduler, type CycleResult } from './Scheduler';
export { OWN_CLUSTER } from './snapshot/Cluster';
export { covers, slotsFor } from './snapshot/nodeInfo';
export type { NodeCapacity, NodeInfo } from './snapshot/nodeInfo';
export { NodeTable } from './snapshot/NodeTable';
export type { Snapshot } from './snapshot/Snapshot';
export * from './workload';
