// The moves of one cycle: who gets a search, which places are kept, and who starts in them.
import { assign, type Admission } from '../assign/assign';
import type { Reserver } from '../backfill/Reserver';
import type { Backoff } from '../Backoff';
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

/** Of a search among more than `MOST_WEIGHED` movable jobs. It takes many packings. */
const COST_OF_SEARCH = 10_000;

const MOVING: PendingReason = { state: 'Moving', obstacles: [] };

/** What moves need of the cycle that they are part of. */
interface MovingCycle {
  readonly snapshot: Snapshot;
  readonly reserver: Reserver;
  readonly nominated: Map<string, PendingReason>;
  readonly isCutShort: boolean;
  makesWay(workload: PendingWorkload): boolean;
  findAssignment(workload: QueuedWorkload): Admission | undefined;
  admit(workload: PendingWorkload, admission: Admission): void;
}

export class Defragmenter {
  wakeAt = Infinity;
  /** By the ID of the workload that each is kept for. */
  private readonly kept = new Map<string, [KeptPlace, AdmittedWorkload]>();
  private readonly searched = new Set<EquivalenceClass['destinations']>();

  constructor(
    private readonly cycle: MovingCycle,
    private readonly backoff: Backoff,
  ) {}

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
    const { searched } = this;
    const { destinations, isNominated } = workload.equivalenceClass;
    const isAffordable =
      isNominated ||
      searched.size < MOST_SHAPES_SEARCHED ||
      searched.has(destinations);
    if (!isAffordable || !this.mightHelp(workload)) return undefined;
    if (!isNominated) searched.add(destinations);
    return this.search(workload);
  }

  private search(workload: QueuedWorkload): Nomination | undefined {
    const { snapshot, reserver } = this.cycle;
    const { peers, equivalenceClass } = workload;
    const ahead = reserver.aheadOf(workload);
    const behind = ahead.length;
    if (this.backoff.has(peers, behind)) return undefined;
    const found = findMoves(snapshot, workload, ahead);
    if (found) this.backoff.noteSuccess(peers);
    else if (
      !equivalenceClass.isNominated &&
      snapshot.movable.size > MOST_WEIGHED
    )
      this.backoff.noteFailure(peers, snapshot.now, {
        cost: COST_OF_SEARCH,
        behind,
      });
    return found;
  }

  /** Starts those that have left their nodes, once their winners have had their turns. */
  resettle({ byId }: PendingQueue): void {
    for (const [id, [place, standIn]] of this.kept) {
      const workload = byId.get(id);
      if (!workload || workload.isPaused) continue;
      const mayHaveMissedTurn =
        this.cycle.isCutShort &&
        byId.get(place.by)?.equivalenceClass.isNominated;
      if (
        mayHaveMissedTurn ||
        this.awaitsWinner(workload, place) ||
        this.start(workload, standIn)
      )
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
