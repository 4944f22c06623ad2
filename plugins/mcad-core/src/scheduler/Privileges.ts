// Nodes and hard limits answer alike for a shape, whoever asks. Only a class whose team or rank gives it
// more needs answers of its own: one that goes before a reservation, may have victims, or has booked nodes.
import type { Reservation } from './backfill/reservation';
import type { Reserver } from './backfill/Reserver';
import { isBookedFor } from './bookings/booking';
import type {
  Bounds,
  ClassMembers,
  Lane,
  QueuedWorkload,
} from './cache/members';
import type { PendingQueue } from './cache/PendingQueue';
import type { PreemptionSearches } from './preemption/PreemptionSearches';
import { mayHaveVictims } from './preemption/survey';
import type { Snapshot } from './snapshot/Snapshot';

export class Privileges {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly reserver: Reserver,
    private readonly searches: PreemptionSearches,
  ) {}

  /** False where no class can have any. */
  get exist(): boolean {
    const { settings, reservations, calendar } = this.snapshot;
    return (
      settings.preemption || reservations.length + calendar.bookings.length > 0
    );
  }

  inLaneOf({ fellows }: QueuedWorkload): boolean {
    return this.exist && this.inLane(fellows.lane);
  }

  has(workload: QueuedWorkload): boolean {
    return (
      this.inLaneOf(workload) &&
      this.inClass(workload.peers, workload.fellows.lane)
    );
  }

  /** The largest group whose answers hold for it as things are. Those of a shape hold for its members with no privilege. */
  groupOf(workload: QueuedWorkload): ClassMembers {
    return this.has(workload) ? workload.peers : workload.shape;
  }

  /** A member of each group that speaks for it. */
  representatives(queue: PendingQueue): readonly QueuedWorkload[] {
    return this.snapshot.ask(this.findRepresentatives, queue);
  }

  private readonly findRepresentatives = (
    _: Snapshot,
    { byShape, byLane }: PendingQueue,
  ) => {
    const found: QueuedWorkload[] = [];
    for (const lane of this.exist ? byLane.values() : []) {
      if (!this.inLane(lane)) continue;
      for (const peers of lane.classes)
        if (this.inClass(peers, lane))
          found.push(peers.first as QueuedWorkload);
    }
    const isOrdinary = (each: QueuedWorkload) => !this.has(each);
    const hasAny = found.length > 0;
    for (const shape of byShape.values()) {
      const { first } = shape;
      if (!first) continue;
      if (!hasAny || isOrdinary(first)) found.push(first);
      else if (first.peers !== shape) {
        const other = shape.workloads.find(isOrdinary);
        if (other) found.push(other);
      }
    }
    return found;
  };

  private inLane({ bounds }: Lane): boolean {
    const { snapshot } = this;
    if (bounds.judgedIn !== snapshot.state) {
      bounds.judgedIn = snapshot.state;
      // Beside work from before an upgrade, the first by rank speaks only for its class.
      const isByOldOrder = ({ workload }: Reservation) =>
        bounds.predatesUpgrade || workload.equivalenceClass.predatesUpgrade;
      bounds.mayGoFirst =
        snapshot.reservations.some(isByOldOrder) || this.goesFirst(bounds);
      bounds.isPrivileged =
        bounds.mayGoFirst || mayHaveVictims(snapshot, bounds);
    }
    return bounds.isPrivileged;
  }

  private inClass(peers: ClassMembers, lane: Lane): boolean {
    const { snapshot } = this;
    if (peers.judgedIn !== snapshot.state) {
      peers.judgedIn = snapshot.state;
      peers.isPrivileged =
        (lane.bounds.mayGoFirst && this.goesFirst(peers)) ||
        this.searches.hasProspects(peers.first as QueuedWorkload);
    }
    return peers.isPrivileged;
  }

  /** Onto booked nodes, or before a reservation. */
  private goesFirst(bounds: Bounds): boolean {
    return (
      this.snapshot.calendar.bookings.some(({ booking }) =>
        isBookedFor(booking, bounds.least),
      ) || !this.reserver.areAllBehind(bounds)
    );
  }
}
