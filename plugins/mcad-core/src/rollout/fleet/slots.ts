import type { Node, Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { orderBy } from '../ordering';
import type { KeptRevision } from '../revisions/replicaSets';
import { resolveCount, type RolloutStrategy } from '../strategy';

/** The revisions that are in use. */
export interface Roles {
  active?: ReplicaSet;
  canary?: KeptRevision & { nodes: ReadonlySet<string> };
}

/** A node that should run a pod, and the pod that it has. */
export interface Slot {
  node: Node;
  name: string;
  /** The revision that it should run. */
  replicaSet: ReplicaSet;
  /** False when a taint lets no pod start, though one that is there may stay. */
  canStart: boolean;
  /** The revision that a new pod is made from, while the node's own is stopped. */
  standIn?: ReplicaSet;
  pod?: Pod;
  /** The old pod that still serves beside it, with `maxSurge`. */
  predecessor?: Pod;
  /** It has a second pod from a surge, which is not yet being deleted. */
  isDoubled?: boolean;
  /** An earlier pod that is still terminating, and so keeps a surge from replacing this one. */
  lingering?: Pod;
  /** What it has, compared with what it should. `occupied` is by a pod that is not ours. */
  content: 'empty' | 'leaving' | 'occupied' | 'ended' | 'outdated' | 'current';
  /**
   * What it means to the budget:
   * - `down` lacks a pod that has been ready for `minReadySeconds`, and counts;
   * - `stuck` has a pod that cannot be scheduled or removed, and counts beyond `maxPodSchedulerFailure`;
   * - `lost` went down or fell sick after its old pod was taken down, and counts against that revision;
   * - `excused` was down or sick before its update, or cannot take a new pod.
   */
  health: 'serving' | 'down' | 'stuck' | 'lost' | 'excused';
  /** When time alone changes its health. */
  changesAt?: number;
  /** When its revision took its pod down, if no successor has been ready since. */
  vacatedAt?: string;
}

/** Every node that should run a pod, and the pods that should not run. */
export interface RolloutFleet {
  slots: Slot[];
  surplus: Pod[];
}

/** Whether a node runs the pod that it should, and that pod is ready. */
export function isSettled({ content, health }: Slot): boolean {
  return content === 'current' && health === 'serving';
}

/** Whether a node has an outdated pod that its update has to replace. */
export function awaitsUpdate({ content, health }: Slot): boolean {
  return content === 'outdated' && health !== 'excused';
}

/** Whether a node lacks its revision's pod, and could start one. */
export function lacksPod({ canStart, content }: Slot): boolean {
  return canStart && content !== 'current';
}

/** The nodes that should run this revision. */
export function slotsOf({ slots }: RolloutFleet, replicaSet: ReplicaSet) {
  return slots.filter(slot => slot.replicaSet === replicaSet);
}

/** The names of the slots' nodes. */
export function nodeNames(slots: readonly Slot[]): string[] {
  return slots.map(({ name }) => name);
}

/**
 * How much of `maxUnavailable` is in use, when pods are replaced with those of `replicaSet`. All
 * revisions draw on the one budget. A node that died after its update halts only the revision that
 * it got, so that a fix can still go out.
 */
export function budgetFor(
  replicaSet: ReplicaSet,
  slots: readonly Slot[],
  strategy: RolloutStrategy,
) {
  const limit = resolveCount(strategy.maxUnavailable, slots.length);
  const stuck = slots.filter(({ health }) => health === 'stuck');
  const tolerated = resolveCount(strategy.maxStuck, slots.length);
  const counts = (slot: Slot) =>
    slot.health === 'down' ||
    (slot.health === 'lost' && slot.replicaSet === replicaSet);
  const unavailable = [
    ...slots.filter(counts),
    ...orderBy(stuck, ({ name }) => [name]).slice(tolerated),
  ];
  const doubled = slots.filter(s => s.isDoubled && s.health === 'serving');
  /** How many more serving pods may be taken down. */
  const left = Math.max(0, limit - unavailable.length - doubled.length);
  return { limit, unavailable, left };
}
