// What one cycle has decided so far, and how each decision changes its snapshot.
import { assign, behindLatePods, type Admission } from './assign/assign';
import { fitsNow } from './assign/destinations';
import { withFilledNodes } from './assign/filledNodes';
import type { Assignment } from './assignment';
import type { Reservation, ReservationHistory } from './backfill/reservation';
import { Reserver } from './backfill/Reserver';
import type { SearchBackoffs } from './Backoff';
import { Batch, type BatchLimits } from './Batch';
import { HeldNodes } from './bookings/HeldNodes';
import type { QueuedWorkload } from './cache/members';
import { obstaclesOf } from './explain/obstacles';
import { Defragmenter } from './moves/Defragmenter';
import { LastTurns } from './order/LastTurns';
import { departures } from './preemption/departures';
import { noticedFor } from './preemption/notice';
import type { Nomination, Victim } from './preemption/preempt';
import { PreemptionSearches } from './preemption/PreemptionSearches';
import { needsQuotaOf } from './preemption/reservedQuota';
import { Privileges } from './Privileges';
import { hasVictims, type PendingReason } from './reasons';
import type { Snapshot } from './snapshot/Snapshot';
import {
  CERTAINTY,
  type AdmittedWorkload,
  type Destination,
  type PendingWorkload,
} from './workload';

const PREEMPTING: PendingReason = { state: 'Preempting', obstacles: [] };
const DEFRAGMENTING: PendingReason = { state: 'Defragmenting', obstacles: [] };

/** A pending workload once it is admitted, with no pod on a node yet. */
export function asAdmitted(
  workload: PendingWorkload,
  {
    assignment,
    destination,
  }: { assignment: Assignment; destination: Destination },
  now: number,
): AdmittedWorkload {
  const { id, createdAt, firstSeen, end, equivalenceClass } = workload;
  const { cluster, avoidNodes, goneBy = Infinity } = assignment;
  const { demand, quota, charges } = destination;
  const time = Math.min(now + end.time, goneBy);
  return {
    ...{ id, createdAt, firstSeen, cluster, quota, admittedAt: now, pods: [] },
    priority: Math.floor(
      Math.max(workload.priority, equivalenceClass.priority),
    ),
    charges,
    backfillsHeld: assignment.bookedFrom ? true : undefined,
    unbound: { podSets: demand.podSets, avoidNodes },
    end: time < Infinity ? { certainty: CERTAINTY.byLimit, time } : end,
  };
}

/** What one cycle leaves to the next. */
export interface CycleMemory {
  /** By ID. */
  reservations: ReadonlyMap<string, ReservationHistory>;
  backoffs: SearchBackoffs;
}

export class CycleState {
  readonly admissions = new Map<PendingWorkload, Admission>();
  readonly preemptions: {
    winner: PendingWorkload;
    cluster: string;
    victims: Victim[];
  }[] = [];
  /** By ID, with the reasons that they had when they were nominated. */
  readonly nominated = new Map<string, PendingReason>();
  /** The IDs of the workloads under notice that their winners no longer need. */
  readonly spared = new Set<string>();
  readonly reserver: Reserver;
  readonly privileges: Privileges;
  readonly searches: PreemptionSearches;
  readonly defragmenter: Defragmenter;
  /** With those of this cycle. */
  readonly turns: LastTurns;
  private readonly batch: Batch;
  private readonly heldNodes: HeldNodes;

  constructor(
    readonly snapshot: Snapshot,
    { reservations, backoffs }: CycleMemory,
    firstReserveAt: number,
    limits: BatchLimits,
  ) {
    this.reserver = new Reserver(snapshot, reservations, firstReserveAt);
    this.batch = new Batch(snapshot, limits);
    this.searches = new PreemptionSearches(
      snapshot,
      this.reserver,
      this.batch,
      backoffs.victims,
    );
    this.defragmenter = new Defragmenter(this, backoffs.moves);
    this.privileges = new Privileges(snapshot, this.reserver, this.searches);
    this.turns = new LastTurns(snapshot.history.turns);
    this.heldNodes = new HeldNodes(snapshot);
  }

  /** The rest get their turns in the next cycle. One with a reservation must have its turn first, or would lose that. */
  get isCutShort(): boolean {
    return this.batch.isFull && !this.reserver.awaitsTurn(this.admissions);
  }

  /** A victim that went straight back could be put where its winner is to go. */
  makesWay({ lastPreemptedBy, equivalenceClass }: PendingWorkload): boolean {
    if (lastPreemptedBy === undefined) return false;
    return (
      hasVictims(this.nominated.get(lastPreemptedBy)) &&
      !equivalenceClass.isNominated &&
      equivalenceClass.destinations.some(each => each.demand.podSets.length) &&
      this.snapshot.settings.checksNodes
    );
  }

  findAssignment(workload: QueuedWorkload): Admission | undefined {
    const ahead = () => this.reserver.aheadOf(workload);
    return (
      this.onOpenNodes(workload) ??
      this.heldNodes.assign(workload.equivalenceClass, ahead)
    );
  }

  private onOpenNodes(workload: QueuedWorkload): Admission | undefined {
    const { snapshot, reserver } = this;
    const { equivalenceClass } = workload;
    if (equivalenceClass.isNominated && this.awaitsVictims(workload))
      return undefined;
    if (!fitsNow(snapshot, equivalenceClass)) return undefined;
    const ahead = reserver.aheadOf(workload);
    // It spares those that it goes before, if it can.
    const others = snapshot.reservations
      .slice(ahead.length)
      .filter(each => each.workload !== workload && !each.isStale);
    const admission =
      (others.length > 0 &&
        assign(snapshot, equivalenceClass, ahead, others)) ||
      assign(snapshot, equivalenceClass, ahead);
    if (admission || !this.keepsItsGain(workload, ahead)) return admission;
    return assign(snapshot, equivalenceClass, []);
  }

  /** A victim's pod that has no node yet takes no capacity, but may get the winner's. */
  private awaitsVictims(nominee: PendingWorkload): boolean {
    const { id } = nominee;
    return (
      departures(this.snapshot).some(
        each =>
          each.evictedFor === id &&
          (!each.noticeUntil || this.defragmenter.isUnderWay(id)),
      ) || this.needsNoticed(nominee)
    );
  }

  private needsNoticed(nominee: PendingWorkload): boolean {
    return needsQuotaOf(
      noticedFor(this.snapshot, nominee.id),
      nominee.equivalenceClass,
      this.reserver.aheadOf(nominee),
    );
  }

  /** To move a job that has agreed to it costs less than to evict one. */
  findVictims(workload: QueuedWorkload): Nomination | undefined {
    const mayMove =
      workload.equivalenceClass.isNominated || this.batch.allowsPreemption;
    const moves = mayMove ? this.defragmenter.find(workload) : undefined;
    return moves ?? this.searches.find(workload);
  }

  /** A reservation may move onto what a nominee's victims leave. To give way to it would have evicted them for nothing. */
  private keepsItsGain(
    workload: QueuedWorkload,
    ahead: readonly Reservation[],
  ): boolean {
    return (
      workload.equivalenceClass.isNominated &&
      ahead.length > 0 &&
      !this.searches.behindReservations(workload)
    );
  }

  admit(workload: PendingWorkload, found: Admission): void {
    const { snapshot } = this;
    const admission = workload.hasLatePods
      ? behindLatePods(snapshot, found)
      : found;
    this.batch.noteAdmission(admission);
    const admitted = asAdmitted(workload, admission, snapshot.now);
    const pods = admission.assignment.nodes.flat();
    for (const [late, moved] of admission.moved) snapshot.assume(late, moved);
    const { nodes } = snapshot.cluster(admitted.cluster);
    const assignment = withFilledNodes(nodes, admission.assignment);
    snapshot.add(admitted);
    snapshot.assume(admitted, {
      pods,
      timing: workload.hasLatePods ? 'late' : 'prompt',
    });
    this.admissions.set(workload, { ...admission, assignment });
    this.reserver.note(workload, admitted, admission);
  }

  /** Spares those under notice that it can do without, and dates its wait for the others. */
  private afterNotices(
    winner: PendingWorkload,
    nomination: Nomination,
    reason: PendingReason,
  ): PendingReason {
    const needless = this.needsNoticed(winner) ? [] : nomination.needless;
    let noticeUntil: number | undefined;
    for (const victim of noticedFor(this.snapshot, winner.id)) {
      if (needless?.includes(victim.id)) this.spared.add(victim.id);
      else noticeUntil = Math.max(noticeUntil ?? 0, victim.noticeUntil ?? 0);
    }
    return noticeUntil ? { ...reason, noticeUntil } : reason;
  }

  /** Sets aside the capacity that the victims, and those that are leaving anyway, will free. */
  nominate(winner: PendingWorkload, nomination: Nomination): void {
    const { snapshot } = this;
    const { id, equivalenceClass, end } = winner;
    const { victims, assignment } = nomination;
    const isPreempting = victims.length > 0 || equivalenceClass.isNominated;
    const isByMoves = victims[0]
      ? victims[0].ground.cause === 'Move'
      : equivalenceClass.isDefragmenting;
    const withVictims = isByMoves ? DEFRAGMENTING : PREEMPTING;
    this.nominated.set(
      id,
      isPreempting
        ? this.afterNotices(winner, nomination, withVictims)
        : {
            state: 'Obstructed',
            obstacles: obstaclesOf(snapshot, equivalenceClass),
          },
    );
    this.batch.noteNomination(victims.length > 0);
    if (victims.length > 0)
      this.preemptions.push({ winner, cluster: assignment.cluster, victims });
    for (const { workload, ground } of victims) {
      snapshot.evict(workload, id);
      if (ground.cause === 'Move')
        this.defragmenter.keep(workload.id, ground.to);
    }
    // Nobody can tell when its time limit begins.
    const certainty = end.certainty || CERTAINTY.sometime;
    const nominee = {
      ...asAdmitted(winner, nomination, snapshot.now),
      end: { certainty, time: Infinity },
    };
    snapshot.add(nominee);
    snapshot.assume(nominee, {
      pods: assignment.nodes.flat(),
      timing: 'nominated',
    });
    this.reserver.note(winner, nominee, nomination);
  }
}
