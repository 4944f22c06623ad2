import type { ReplicaSet } from '../api/kinds';
import { orderBy } from '../ordering';
import { resolveCount, type RolloutStrategy } from '../strategy';
import type { Slot } from './surveyFleet';

/** How much of `maxUnavailable` is in use. All revisions draw on the one budget. */
export interface Budget {
  limit: number;
  /** The nodes that count against it. */
  unavailable: Slot[];
  /** How many more serving pods may be taken down. */
  room: number;
}

/**
 * The budget for replacing pods with those of `replicaSet`. A node that died after its update halts
 * only the revision that it got, so that a fix can still go out.
 */
export function budgetFor(
  replicaSet: ReplicaSet,
  slots: readonly Slot[],
  strategy: RolloutStrategy,
): Budget {
  const limit = resolveCount(strategy.maxUnavailable, slots.length);
  const stuck = orderBy(
    slots.filter(({ health }) => health === 'stuck'),
    ({ node }) => [node.metadata.name],
  );
  const unavailable = [
    ...slots.filter(
      slot =>
        slot.health === 'down' ||
        (slot.health === 'lost' && slot.replicaSet === replicaSet),
    ),
    ...stuck.slice(resolveCount(strategy.maxStuck, slots.length)),
  ];
  const doubled = slots.filter(s => s.isDoubled && s.health === 'serving');
  const room = Math.max(0, limit - unavailable.length - doubled.length);
  return { limit, unavailable, room };
}

/** How many of these nodes the roll-out reports as unresponsive. */
export function countIgnored(slots: readonly Slot[]): number {
  return slots.filter(({ health }) => ['stuck', 'excused'].includes(health))
    .length;
}
