import type { Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import type { Observed } from '../fleet/observe';
import type { Roles, RolloutFleet, Slot } from '../fleet/slots';
import type { Requests } from '../requests';

/** What all of a parent's replica sets decide from. */
export interface PodsContext extends Observed {
  roles: Roles;
  fleet: RolloutFleet;
  requests: Requests;
  /** Nodes to leave empty until the parent's loop has decided what they get. */
  undecided: ReadonlySet<string>;
}

/** One revision's nodes, and the limits on changing them. */
export interface PodTask {
  replicaSet: ReplicaSet;
  slots: Slot[];
  /** Pods that have no place, for this revision to remove. */
  surplus?: Pod[];
  /** How many pods it may create and replace per period, and when that grows. Without it, the most. */
  pace?: { limit: number; growsAt?: number };
  /** How many serving pods the budget lets it take down. */
  budget: number;
  /** No pod may be created or deleted. */
  isStopped: boolean;
  /** Whether a pause keeps this outdated pod in its place. */
  isHeld(pod: Pod): boolean;
}

/** A node that has a pod. */
export type FilledSlot = Slot & { pod: Pod };
