// The groups in which the pending workloads are kept, so that a cycle works once for each.
import { lesserRequest, type QuotaRequest } from '../limits/quotaTree';
import type { TurnKeys } from '../order/LastTurns';
import { compareRanks } from '../order/rank';
import type { PendingReason } from '../reasons';
import type { EquivalenceClass, PendingWorkload } from '../workload';

/** The best that can be said for any of some workloads of one lane. */
export interface Bounds {
  /** By rank. A cycle mostly waits for memory, and seldom needs the others. */
  first: QueuedWorkload | undefined;
  /** None of them preempts with more. */
  priority: number;
  /** None of them asks for less, wherever it goes. */
  least: QuotaRequest;
  /** True of any of them. */
  predatesUpgrade: boolean;
  /** While this is the snapshot's `state`, `isPrivileged` holds. */
  judgedIn: symbol | undefined;
  isPrivileged: boolean;
}

/** The pending workloads of one equivalence class, or of one shape. A shape's bounds mean nothing. */
export interface ClassMembers extends Bounds {
  key: object;
  /** With those of other teams that ask the same. Undefined for a shape, and for a class with no leaf. */
  shape: ClassMembers | undefined;
  /** In the order of their ranks. */
  workloads: QueuedWorkload[];
  /** While this is the snapshot's `state`, none of them need have a turn. */
  idleIn: symbol | undefined;
  /** While this is the snapshot's `state`, any of them could start. */
  fitsIn: symbol | undefined;
  /** The reason that each of them was last given, if that was the same. */
  reason: PendingReason | undefined;
}

export const noMembers = (
  key: object,
  { quota, destinations, priority, predatesUpgrade = false }: EquivalenceClass,
  shape?: ClassMembers,
): ClassMembers => ({
  first: undefined,
  idleIn: undefined,
  fitsIn: undefined,
  reason: undefined,
  judgedIn: undefined,
  isPrivileged: false,
  priority,
  least: destinations.reduce(
    (least, each) => lesserRequest(each.quota, least),
    quota,
  ),
  predatesUpgrade,
  key,
  shape,
  workloads: [],
});

/** `mayGoFirst` holds as long as `isPrivileged`: some may go onto booked nodes, or before a reservation. */
type LaneBounds = Bounds & { mayGoFirst: boolean };

/** The classes that have the same leaves. */
export class Lane {
  readonly classes = new Set<ClassMembers>();
  private known: LaneBounds | undefined = undefined;

  get bounds(): LaneBounds {
    return (this.known ??= this.measure());
  }

  /** For a class that has gained or lost members. */
  review(peers: ClassMembers): void {
    if (peers.first) this.classes.add(peers);
    else this.classes.delete(peers);
    this.known = undefined;
  }

  private measure(): LaneBounds {
    const [one] = this.classes;
    let { first, priority, least, predatesUpgrade } = one as Bounds;
    for (const each of this.classes) {
      if (each.first && first && compareRanks(each.first, first) < 0)
        first = each.first;
      priority = Math.max(priority, each.priority);
      if (each.least !== least) least = lesserRequest(each.least, least);
      predatesUpgrade ||= each.predatesUpgrade;
    }
    return {
      ...{ first, priority, least, predatesUpgrade },
      ...{ judgedIn: undefined, isPrivileged: false, mayGoFirst: false },
    };
  }
}

/** The pending workloads of one submitter in one namespace and lane. */
export interface Fellows extends TurnKeys {
  lane: Lane;
  /** In the order of their ranks, which is that of their turns. */
  workloads: QueuedWorkload[];
}

export interface QueuedWorkload extends PendingWorkload {
  peers: ClassMembers;
  shape: ClassMembers;
  fellows: Fellows;
  /** With the figures from when its cause began. */
  reason: PendingReason | undefined;
}

/** It may no longer have the reason that the others of its class and shape have. */
export function setApart({ peers, shape }: QueuedWorkload): void {
  peers.reason = undefined;
  shape.reason = undefined;
}
