// Why a workload waits, as data.
import { sameJson } from '../kube';
import type { NodeExclusion, Resources } from '../placement';
import type { ReservationHistory } from './backfill/reservation';
import type { NodeBooking } from './bookings/booking';
import type { Limit } from './limits/limit';
import { compareText } from './order/rank';
import type { Destination } from './workload';
import { amountOn } from './snapshot/nodeInfo';

/** A resource of which there is less than is needed. */
export interface Deficit {
  resource: string;
  needed: bigint;
  available: bigint;
}

export function deficitsOf(needs: Resources, free: Resources): Deficit[] {
  const deficits: Deficit[] = [];
  for (const [resource, needed] of needs) {
    const signed = amountOn(free, resource);
    const available = signed > 0n ? signed : 0n;
    if (needed > available) deficits.push({ resource, needed, available });
  }
  return deficits.sort((a, b) => compareText(a.resource, b.resource));
}

/** The nodes that some pods may not use. */
export interface RuledOutNodes {
  counts: Partial<Record<NodeExclusion, number>>;
  /** `namespace/name` of the roll-outs that hold some of them, in order. */
  heldBy: readonly string[];
  /** Equal where only the counts differ. */
  causes: string;
}

/** What keeps a workload out of one destination. */
export interface Obstacle {
  cluster: string;
  flavors?: Destination['flavors'];
  cause:
    | 'InsufficientResources'
    | 'Fragmentation'
    | 'NoEligibleNode'
    | 'NeverFits'
    | 'LimitExceeded'
    | 'Booked';
  /** In the order of their names. With `Fragmentation` and none, late pods are in its way. */
  deficits: readonly Deficit[];
  limit?: Limit;
  /** The first pod that no single node can take. The deficits are then those of the closest node. */
  pod?: { placed: number; count: number };
  /** The label whose value its pods must share. The deficits and `pod` are then those of the best domain. */
  topology?: string;
  /** For `NeverFits`: the nodes' agents keep some of what it lacks. */
  agentsKeepRest?: boolean;
  ruledOut?: RuledOutNodes;
  /** Those that keep it off some nodes. With `Booked`, it cannot do without these. */
  bookings?: readonly NodeBooking[];
}

export type WhyUnreserved =
  'UnmanagedWork' | 'NodesUnavailable' | 'NodesBooked';

export interface PendingReason {
  state:
    | 'Obstructed'
    | 'Paused'
    | 'Preempting'
    | 'Defragmenting'
    | 'Moving'
    | 'Reserved'
    | 'BehindReservation'
    | 'BehindFirst';
  /** One for each destination that it may go to. None where it would fit but for the order. */
  obstacles: readonly Obstacle[];
  /** Where each of those is a limit: what its nodes lack as well, if they do at every destination. */
  besideLimits?: readonly Obstacle[];
  /** Its turn comes after that of a workload with a reservation. */
  isBehind?: boolean;
  reservation?: ReservationHistory;
  /** Why nothing is reserved for it though its turn has come. */
  unreserved?: WhyUnreserved;
  /** When the last notice to its victims ends. */
  noticeUntil?: number;
  /** It could preempt, but for a guaranteed run time. */
  awaitsGuarantee?: boolean;
}

/** Others are being evicted or moved for it. */
export const hasVictims = (reason?: PendingReason) =>
  reason?.state === 'Preempting' || reason?.state === 'Defragmenting';

/** No end of other work mends it. */
export const isLasting = ({ cause }: Obstacle) =>
  cause === 'NeverFits' || cause === 'NoEligibleNode';

function allAlike<Item>(
  a: readonly Item[],
  b: readonly Item[],
  isAlike: (ours: Item, theirs: Item) => boolean,
): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++)
    if (!isAlike(a[i] as Item, b[i] as Item)) return false;
  return true;
}

const isSameNeed = (a: Deficit, b: Deficit) =>
  a.resource === b.resource && a.needed === b.needed;

const isSameBooking = (a: NodeBooking, b: NodeBooking) =>
  a.id === b.id && a.start === b.start && a.end === b.end;

const isSameObstacle = (a: Obstacle, b: Obstacle) =>
  a.cause === b.cause &&
  a.cluster === b.cluster &&
  a.topology === b.topology &&
  (a.flavors === b.flavors || sameJson(a.flavors, b.flavors)) &&
  a.limit?.key === b.limit?.key &&
  allAlike(a.deficits, b.deficits, isSameNeed) &&
  (a.bookings === b.bookings ||
    allAlike(a.bookings ?? [], b.bookings ?? [], isSameBooking)) &&
  a.ruledOut?.causes === b.ruledOut?.causes;

export const areSameObstacles = (
  a: readonly Obstacle[] = [],
  b: readonly Obstacle[] = [],
) => allAlike(a, b, isSameObstacle);

/** Whether two reasons differ at most in how much is available. */
export function hasSameCause(a: PendingReason, b: PendingReason | undefined) {
  return (
    a.state === b?.state &&
    a.unreserved === b.unreserved &&
    a.noticeUntil === b.noticeUntil &&
    a.awaitsGuarantee === b.awaitsGuarantee &&
    (a.reservation === b.reservation ||
      sameJson(a.reservation, b.reservation)) &&
    areSameObstacles(a.obstacles, b.obstacles)
  );
}
