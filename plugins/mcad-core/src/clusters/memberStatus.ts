// What a hub makes of a member, from what it has found out.
import type { Placement } from '../appwrapper/api';
import { toTimestamp, type LeaseObject } from '../kube';
import {
  MOVE_ANNOTATION,
  type MemberCluster,
  type MemberClusterStatus,
  type MemberState,
  type MemberSummary,
} from './api';
import type { MemberSighting } from './copies/step';

/** What the hub has found out about a member, and since when that has been so. */
export interface MemberStanding {
  state: MemberState;
  message?: string;
  /** What the hub holds of it is current. */
  inSight: boolean;
  unreachableSince?: string;
  clusterId?: string;
  queueStatusUid?: string;
}

/** Which cluster a member `has` stood for so far, and which it `reaches` now. */
export interface MemberClaim {
  object: MemberCluster;
  has?: string;
  reaches?: string;
}

/** Allows for a clock that differs from the hub's. */
const LONG_LAPSED_MS = 10 * 60_000;
const DEFAULT_LEASE_SECONDS = 15;

/**
 * Whether a member's controller has stopped renewing its Lease. `unchangedFor` is by the hub's own
 * clock. A standby gets as long again to take over.
 */
export function hasLapsed(
  { spec = {} }: LeaseObject,
  unchangedFor: number,
  now: number,
): boolean {
  const duration = (spec.leaseDurationSeconds ?? DEFAULT_LEASE_SECONDS) * 1000;
  const age = now - Date.parse(spec.renewTime ?? '');
  return (
    unchangedFor > (spec.holderIdentity ? 2 * duration : 0) ||
    (unchangedFor > 0 && age > LONG_LAPSED_MS)
  );
}

/** Of two that stand for one cluster, the one that had it first keeps it. */
export function elderTwinOf(
  member: MemberClaim,
  all: MemberClaim[],
): string | undefined {
  const { reaches } = member;
  const rank = ({ object: { metadata }, has }: MemberClaim) =>
    `${Number(has !== reaches)} ${metadata.creationTimestamp} ${metadata.name}`;
  const isElder = (other: MemberClaim) =>
    (other.reaches ?? other.has) === reaches && rank(other) < rank(member);
  return reaches && all.find(isElder)?.object.metadata.name;
}

/** The hub has tried to see it, and failed. */
export const isOutOfSight = ({
  state,
}: Pick<MemberStanding, 'state'>): boolean =>
  state === 'Unreachable' || state === 'Invalid';

/** Whether an operator has said that its work is to move. */
export const hasOrderToMove = ({ metadata }: MemberCluster): boolean =>
  metadata.annotations?.[MOVE_ANNOTATION] !== undefined;

/** The cluster that a wrapper was placed on. Its name may stand for another by now, or for none. */
export function sightingOf(
  placement: Placement,
  member: { object: MemberCluster; standing: MemberStanding } | undefined,
  { moveAfter, now }: { moveAfter: number; now: number },
): MemberSighting {
  const { standing, object } = member ?? {};
  const isSame = standing?.clusterId === placement.clusterId;
  if (standing?.inSight && isSame) {
    return { is: 'inSight', hasController: standing.state !== 'NoController' };
  }
  const isRemoved = !standing || standing.inSight;
  if (!isRemoved && !isOutOfSight(standing)) return { is: 'awaited' };
  const since = isRemoved
    ? (placement.unknownSince ?? toTimestamp(now))
    : (standing.unreachableSince ?? toTimestamp(now));
  const isOrdered = object && hasOrderToMove(object);
  const moveAt = isOrdered ? 0 : Date.parse(since) + moveAfter;
  return { is: 'lost', since, moveAt, isOrdered, isRemoved };
}

/** The whole status of a member. */
export function memberStatus(
  { status: before }: MemberCluster,
  { inSight: _, ...standing }: MemberStanding,
  { wrappers, room }: Pick<MemberSummary, 'wrappers' | 'room'>,
  now: number,
): MemberClusterStatus {
  const { shapes: __, ...use } = room ?? {};
  const status = standing.state === 'Ready' ? 'True' : 'False';
  const known = before?.conditions?.find(each => each.status === status);
  const lastTransitionTime = known?.lastTransitionTime ?? toTimestamp(now);
  return {
    ...standing,
    wrappers,
    ...use,
    conditions: [
      { type: 'Ready', status, reason: standing.state, lastTransitionTime },
    ],
  };
}
