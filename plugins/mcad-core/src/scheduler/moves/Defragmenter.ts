// The moves of one cycle: who gets a search, which places are kept, and who starts in them.
import { assign, type Admission } from '../assign/assign';
import type { Reserver } from '../backfill/Reserver';
import type { QueuedWorkload } from '../cache/members';
import type { PendingQueue } from '../cache/PendingQueue';
import { afterDepartures } from '../preemption/departures';
import { noticedFor } from '../preemption/notice';
import type { Nomination } from '../preemption/preempt';
import type { PendingReason } from '../reasons';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  AdmittedWorkload,
  EquivalenceClass,
  PendingWorkload,
  KeptPlace,
} from '../workload';
import { findMoves, worthMovingFor } from './findMoves';
import { keep } from './places';
import { MOST_WEIGHED } from './shortlist';

/** @limit Shapes of waiting jobs, from the front of the queue, for which one cycle looks for jobs to move. */
const MOST_SHAPES_SEARCHED = 8;

/** @limit Milliseconds for which a moved job waits until the pods that it has made way for have their nodes. */
const HEAD_START_MS = 30_000;

/** @limit Milliseconds for which a search among more than 100 movable jobs that has found nothing is not repeated. */
const SEARCH_PAUSE_MS = 10_000;

const MOVING: PendingReason = { state: 'Moving', obstacles: [] };

/** What moves need of the cycle that they are part of. */
interface MovingCycle {
  readonly snapshot: Snapshot;
  readonly reserver: Reserver;
  readonly nominated: Map<string, PendingReason>;
  makesWay(workload: PendingWorkload): boolean;
  findAssignment(workload: PendingWorkload): Admission | undefined;
  admit(workload: PendingWorkload, admission: Admission): void;
}

export class Defragmenter {
  wakeAt = Infinity;
  /** By the ID of the workload that each is kept for. */
  private readonly kept = new Map<string, [KeptPlace, AdmittedWorkload]>();
  private readonly searched = new Set<EquivalenceClass['destinations']>();

  constructor(private readonly cycle: MovingCycle) {}

  /** The places of earlier cycles are in force from the start of this one. */
  resume(): void {
    for (const { id, place } of [...this.cycle.snapshot.moving])
      if (place) this.keep(id, place);
  }

  keep(id: string, place: KeptPlace): void {
    this.kept.set(id, [place, keep(this.cycle.snapshot, id, place)]);
  }

  /** Such a one has no turn in the order of the queue. */
  hasPlace({ id }: PendingWorkload): boolean {
    return this.kept.has(id);
  }

  /** Once one job has stopped for this winner, no notice is taken back: its place may be on another's nodes. */
  isUnderWay(winner: string): boolean {
    const noticed = noticedFor(this.cycle.snapshot, winner).map(({ id }) => id);
    return [...this.kept].some(
      ([id, [{ by }]]) => by === winner && !noticed.includes(id),
    );
  }

  /** False when no search could come to anything. */
  mightHelp({ equivalenceClass }: PendingWorkload): boolean {
    const { snapshot } = this.cycle;
    return (
      snapshot.movable.size > 0 &&
      snapshot.settings.checksNodes &&
      equivalenceClass.mayEvict &&
      worthMovingFor(snapshot, equivalenceClass).length > 0
    );
  }

  find(workload: QueuedWorkload): Nomination | undefined {
    const { searched, cycle } = this;
    const { destinations, isNominated } = workload.equivalenceClass;
    const isAffordable =
      isNominated ||
      searched.size < MOST_SHAPES_SEARCHED ||
      searched.has(destinations);
    if (!isAffordable || !this.mightHelp(workload)) return undefined;
    if (!isNominated) searched.add(destinations);
    if (!isNominated && this.pausesSearch(workload)) return undefined;
    const { snapshot, reserver } = cycle;
    const found = findMoves(snapshot, workload, reserver.aheadOf(workload));
    workload.peers.foundNoMovesAt = found ? undefined : snapshot.now;
    return found;
  }

  /** A busy cluster has many cycles a second. The search that is left out is made up for when the pause ends. */
  private pausesSearch({ peers }: QueuedWorkload): boolean {
    const { movable, now } = this.cycle.snapshot;
    const { foundNoMovesAt = now } = peers;
    const until = foundNoMovesAt + SEARCH_PAUSE_MS;
    const pauses =
      movable.size > MOST_WEIGHED && foundNoMovesAt < now && now < until;
    if (pauses) this.wakeAt = Math.min(this.wakeAt, until);
    return pauses;
  }

  /** Starts those that have left their nodes, once their winners have had their turns. */
  resettle({ byId }: PendingQueue): void {
    for (const [id, [place, standIn]] of this.kept) {
      const workload = byId.get(id);
      if (!workload || workload.isPaused) continue;
      if (this.awaitsWinner(workload, place) || this.start(workload, standIn))
        this.cycle.nominated.set(id, MOVING);
    }
  }

  /** kube-scheduler could bind its pods to the very nodes that they have left, so the winner's go first. */
  private awaitsWinner(workload: QueuedWorkload, { by }: KeptPlace): boolean {
    const { starting, now } = this.cycle.snapshot;
    const winner = [...starting].find(({ id }) => id === by);
    const until = winner ? winner.admittedAt + HEAD_START_MS : 0;
    if (until > now) this.wakeAt = Math.min(this.wakeAt, until);
    return until > now || this.cycle.makesWay(workload);
  }

  /** True when it has to wait for pods to leave its place. One whose place is lost, as with its node, queues like any other. */
  private start(workload: QueuedWorkload, standIn: AdmittedWorkload): boolean {
    const { cycle } = this;
    const { snapshot } = cycle;
    // The place is its own, whatever has been reserved since.
    const regardless = () => assign(snapshot, workload.equivalenceClass, []);
    snapshot.add(standIn, -1);
    const admission = cycle.findAssignment(workload) ?? regardless();
    if (admission) cycle.admit(workload, admission);
    if (admission || !afterDepartures(snapshot, regardless)) return false;
    snapshot.add(standIn);
    return true;
  }
}
