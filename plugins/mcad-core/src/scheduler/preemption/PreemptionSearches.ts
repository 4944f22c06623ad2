// The searches for victims of one cycle: who gets one, and who backs off.
import type { Reservation } from '../backfill/reservation';
import type { Reserver } from '../backfill/Reserver';
import type { Backoff } from '../Backoff';
import type { Batch } from '../Batch';
import type { ClassMembers, QueuedWorkload } from '../cache/members';
import type { Snapshot } from '../snapshot/Snapshot';
import {
  awaitsGuarantee,
  mightPreempt,
  preempt,
  type Nomination,
} from './preempt';
import { mayHaveEnoughVictims } from './survey';

/** In jobs and nodes. A smaller search is repeated in every cycle. */
const LEAST_WEIGHED_TO_PAUSE = 2000;

type Ahead = readonly Reservation[];

export class PreemptionSearches {
  /** The order asks for a workload's victims just before its turn does. */
  private latest?: { workload: object; state: symbol; nomination?: Nomination };
  /** One that has found some may have to find them again, before they are evicted. */
  private readonly successful = new Set<ClassMembers>();
  private readonly weighedFor = new Map<ClassMembers, number>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly reserver: Reserver,
    private readonly batch: Batch,
    private readonly backoff: Backoff,
  ) {}

  /** For a class that is behind every reservation. False when it surely has too few victims. */
  hasProspects(workload: QueuedWorkload): boolean {
    const { reservations } = this.snapshot;
    const ahead = reservations.some(each => each.isStale) ? [] : reservations;
    return (
      this.isWorthSeeking(workload, ahead) ||
      this.backoff.has(workload.peers, ahead.length)
    );
  }

  /** False when `find` would find nothing, as during a pause. It takes no packing. */
  mightFind(workload: QueuedWorkload): boolean {
    if (workload.equivalenceClass.isNominated) return true;
    if (!this.snapshot.settings.preemption) return false;
    return this.attempt(
      workload,
      this.reserver.aheadOf(workload),
      mightPreempt,
    );
  }

  /** Without preemption, one that has moved others still waits for them to leave. */
  find(workload: QueuedWorkload): Nomination | undefined {
    if (!this.mightFind(workload)) return undefined;
    const { equivalenceClass } = workload;
    return (
      this.behindReservations(workload) ??
      (equivalenceClass.isNominated &&
      this.reserver.aheadOf(workload).length > 0
        ? preempt(this.snapshot, equivalenceClass, [])
        : undefined)
    );
  }

  /** In a way that spares the reservations ahead of it. */
  behindReservations(workload: QueuedWorkload): Nomination | undefined {
    const ahead = this.reserver.aheadOf(workload);
    const [{ latest }, { state }] = [this, this.snapshot];
    if (latest?.workload === workload && latest.state === state)
      return latest.nomination;
    const nomination = this.attempt(workload, ahead, preempt);
    this.latest = { workload, state, nomination };
    if (!nomination) return undefined;
    this.successful.add(workload.peers);
    this.backoff.noteSuccess(workload.peers);
    return nomination;
  }

  /** Whether one that has found no victims would have some, but for their guaranteed run time. A pause keeps the last answer. */
  awaitsGuarantee(workload: QueuedWorkload, ahead: Ahead): boolean {
    const { peers, reason } = workload;
    const wasSkipped =
      this.backoff.has(peers, ahead.length) && !this.weighedFor.has(peers);
    return wasSkipped && reason
      ? !!reason.awaitsGuarantee
      : awaitsGuarantee(this.snapshot, workload, ahead);
  }

  /** Where it may not evict, the work that is leaving anyway may still do. */
  private attempt<Found>(
    workload: QueuedWorkload,
    ahead: Ahead,
    search: (...args: Parameters<typeof mightPreempt>) => Found,
  ): Found {
    const { equivalenceClass } = workload;
    const mayEvict =
      (equivalenceClass.isNominated || this.batch.allowsPreemption) &&
      this.isWorthSeeking(workload, ahead);
    const run = () => search(this.snapshot, equivalenceClass, ahead, mayEvict);
    return mayEvict ? this.orBackOff(workload, ahead, run) : run();
  }

  private isWorthSeeking(workload: QueuedWorkload, ahead: Ahead): boolean {
    return (
      !this.backoff.has(workload.peers, ahead.length) &&
      this.orBackOff(workload, ahead, () =>
        mayHaveEnoughVictims(this.snapshot, workload, ahead),
      )
    );
  }

  private orBackOff<Found>(
    { peers, equivalenceClass }: QueuedWorkload,
    { length: behind }: Ahead,
    search: () => Found,
  ): Found {
    const { snapshot } = this;
    const before = snapshot.weighed;
    const found = search();
    const more = snapshot.weighed - before;
    const cost = (this.weighedFor.get(peers) ?? 0) + more;
    if (more > 0) this.weighedFor.set(peers, cost);
    if (found || cost < LEAST_WEIGHED_TO_PAUSE) return found;
    if (!equivalenceClass.isNominated && !this.successful.has(peers))
      this.backoff.noteFailure(peers, snapshot.now, { cost, behind });
    return found;
  }
}
