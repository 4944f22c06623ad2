// What a hub makes of a member, from what it has found out.
import type { MemberPlacement } from '../appwrapper/api';
import { toTimestamp } from '../kube';
import {
  HUB_FINALIZER,
  HUBS_ANNOTATION,
  MOVE_ANNOTATION,
  type MemberCluster,
  type MemberClusterStatus,
  type MemberState,
  type MemberSummary,
} from './api';
import { hubsOf } from './copies/formerCopies';
import type { MemberContact } from './copies/step';

/** What the hub has found out about a member, and since when that has been so. */
export interface MemberHealth {
  state: MemberState;
  message?: string;
  /** What the hub holds of it is current. */
  reachable: boolean;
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
export const isUnreachable = ({
  state,
}: Pick<MemberHealth, 'state'>): boolean =>
  state === 'Unreachable' || state === 'Invalid';

/** Whether an operator has said that its work is to move. */
export const hasOrderToMove = ({ metadata }: MemberCluster): boolean =>
  metadata.annotations?.[MOVE_ANNOTATION] !== undefined;

/** The cluster that a wrapper was placed on. Its name may stand for another by now, or for none. */
export function contactWith(
  placement: MemberPlacement,
  member: { object: MemberCluster; health: MemberHealth } | undefined,
  { moveAfter, now }: { moveAfter: number; now: number },
): MemberContact {
  const { health, object } = member ?? {};
  const isSame = health?.clusterId === placement.clusterId;
  const isOrdered = object && hasOrderToMove(object);
  if (health?.reachable && isSame) {
    return health.state === 'NoController'
      ? { is: 'reachable', hasController: false, isEvacuated: isOrdered }
      : { is: 'reachable', hasController: true };
  }
  const isRemoved = !health || health.reachable;
  if (!isRemoved && !isUnreachable(health)) return { is: 'awaited' };
  const since = isRemoved
    ? (placement.unknownSince ?? toTimestamp(now))
    : (health.unreachableSince ?? toTimestamp(now));
  const moveAt = isOrdered ? 0 : Date.parse(since) + moveAfter;
  return { is: 'lost', since, moveAt, isOrdered, isRemoved };
}

/** The next change to a member's finalizers, its hubs or its order to move, if one is due. */
export function memberMetadataChange(
  object: MemberCluster,
  health: MemberHealth,
  use: { hubId: string; hasWork(): boolean; hasCopies(): boolean },
) {
  const { finalizers = [], deletionTimestamp } = object.metadata;
  const isHeld = finalizers.includes(HUB_FINALIZER);
  const hubs = hubsOf(object);
  if (!deletionTimestamp && !(isHeld && hubs.includes(use.hubId))) {
    return {
      finalizers: [...new Set([...finalizers, HUB_FINALIZER])],
      annotations: {
        [HUBS_ANNOTATION]: [...new Set([...hubs, use.hubId])].join(),
      },
    };
  }
  const isClear = () =>
    !use.hasWork() &&
    (health.reachable ? !use.hasCopies() : isUnreachable(health));
  if (deletionTimestamp && isHeld && isClear()) {
    return { finalizers: finalizers.filter(each => each !== HUB_FINALIZER) };
  }
  // An order is for one outage, and must not lie in wait for the next.
  const isBack = health.reachable && health.state !== 'NoController';
  return isBack && hasOrderToMove(object)
    ? { annotations: { [MOVE_ANNOTATION]: null } }
    : undefined;
}

/** The whole status of a member. */
export function memberStatus(
  { status: before }: MemberCluster,
  { reachable: _, ...health }: MemberHealth,
  { wrappers, room }: Pick<MemberSummary, 'wrappers' | 'room'>,
  now: number,
): MemberClusterStatus {
  const { shapes: __, ...use } = room ?? {};
  const status = health.state === 'Ready' ? 'True' : 'False';
  const known = before?.conditions?.find(each => each.status === status);
  const lastTransitionTime = known?.lastTransitionTime ?? toTimestamp(now);
  return {
    ...health,
    wrappers,
    ...use,
    conditions: [
      { type: 'Ready', status, reason: health.state, lastTransitionTime },
    ],
  };
}
