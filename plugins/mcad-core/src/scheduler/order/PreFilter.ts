// Whose turn would come to nothing as things are. What one member of a group is told holds for the others.
import type { QueuedWorkload } from '../cache/members';
import type { PendingQueue } from '../cache/PendingQueue';
import type { CycleState } from '../CycleState';

/** To ask a lane about its privileges costs as much as to skip this many workloads. */
const COST_OF_A_LANE = 10;

export class PreFilter {
  private skipped = 0;

  constructor(
    private readonly cycle: CycleState,
    private readonly queue: PendingQueue,
  ) {}

  /** In a long queue on a full cluster, the first of each group tells that no turn would come to anything. */
  isAtRest(): boolean {
    return !this.cycle.privileges
      .representatives(this.queue)
      .some(each => this.mayMove(each));
  }

  /** It asks only when that costs no more than the skipping has, and may then spare the rest of it. */
  hasComeToRest(): boolean {
    const { byShape, byLane } = this.queue;
    const lanes = this.cycle.privileges.exist ? byLane.size : 0;
    if (this.skipped < byShape.size + COST_OF_A_LANE * lanes) return false;
    this.skipped = 0;
    return this.isAtRest();
  }

  /** The first from there on whose turn may come to something. They are of one lane. */
  nextTurn(workloads: readonly QueuedWorkload[], from: number): number {
    let at = this.pastTheIdle(workloads, from);
    while (workloads[at] && !this.needsTurn(workloads[at] as QueuedWorkload))
      at = this.pastTheIdle(workloads, at + 1);
    this.skipped += at - from;
    return at;
  }

  /** Whether `findAssignment` would find one. */
  canStart(workload: QueuedWorkload): boolean {
    const { snapshot, privileges } = this.cycle;
    const { shape, equivalenceClass } = workload;
    if (shape.fitsIn === snapshot.state) return true;
    if (!this.cycle.findAssignment(workload)) return false;
    const { state, reservations, calendar } = snapshot;
    const isAlike =
      reservations.length + calendar.bookings.length === 0 ||
      !privileges.has(workload);
    if (isAlike && !equivalenceClass.isNominated) shape.fitsIn = state;
    return true;
  }

  /** For one that has found neither capacity nor victims. False when something may be reserved for it. Otherwise its group is marked as idle. */
  passOver(workload: QueuedWorkload): boolean {
    const { snapshot, reserver, privileges } = this.cycle;
    // What a nominee waits for is its own affair.
    const isIdle =
      !workload.equivalenceClass.isNominated && reserver.passesOver(workload);
    if (isIdle && this.speaksForClass(workload))
      privileges.groupOf(workload).idleIn = snapshot.state;
    return isIdle;
  }

  private pastTheIdle(workloads: readonly QueuedWorkload[], from: number) {
    const { snapshot, privileges } = this.cycle;
    const [{ state }, first] = [snapshot, workloads[from]];
    if (first?.peers.idleIn !== state && first?.shape.idleIn !== state)
      return from;
    let at = from;
    if (privileges.inLaneOf(first)) {
      const isIdle = (each?: QueuedWorkload) =>
        each && privileges.groupOf(each).idleIn === state;
      while (isIdle(workloads[at])) at++;
    } else while (workloads[at]?.shape.idleIn === state) at++;
    return at;
  }

  private needsTurn(workload: QueuedWorkload): boolean {
    const { cycle } = this;
    return (
      !workload.isPaused &&
      !cycle.makesWay(workload) &&
      !cycle.defragmenter.hasPlace(workload) &&
      this.mayMove(workload)
    );
  }

  private mayMove(workload: QueuedWorkload): boolean {
    const { cycle } = this;
    return (
      this.canStart(workload) ||
      cycle.searches.mightFind(workload) ||
      cycle.defragmenter.mightHelp(workload) ||
      !this.passOver(workload)
    );
  }

  /** The first of its class may be another submitter's, whose turn is yet to come, and be behind fewer reservations. */
  private speaksForClass(workload: QueuedWorkload): boolean {
    const { reserver } = this.cycle;
    const { first = workload } = workload.peers;
    return (
      first.fellows === workload.fellows ||
      reserver.countAheadOf(first) >= reserver.countAheadOf(workload)
    );
  }
}
