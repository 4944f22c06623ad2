// The searches for victims of one cycle: who gets one, and who backs off.
import type { Reservation } from '../backfill/reservation';
import type { Reserver } from '../backfill/Reserver';
import type { Backoff } from '../Backoff';
import type { Batch } from '../Batch';
import type { ClassMembers, QueuedWorkload } from '../cache/members';
import type { Snapshot } from '../snapshot/Snapshot';
import { mightPreempt, preempt, type Nomination } from './preempt';
import { mayHaveEnoughVictims } from './survey';

/** A search that has weighed fewer jobs and nodes is repeated in every cycle. */
const DEAR = 2000;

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
      this.isWorthSeeking(workload, ahead) || this.backoff.has(workload.peers)
    );
  }

  /** False when `find` would find nothing. It takes no packing. */
  mightFind(workload: QueuedWorkload): boolean {
    const { equivalenceClass } = workload;
    if (equivalenceClass.isNominated) return true;
    if (!this.snapshot.settings.preemption) return false;
    const ahead = this.reserver.aheadOf(workload);
    const ask = (mayEvict: boolean) =>
      mightPreempt(this.snapshot, equivalenceClass, ahead, mayEvict);
    return this.mayEvict(workload, ahead)
      ? this.orBackOff(workload, () => ask(true))
      : ask(false);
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

  /** Off the nodes and within the quota of the reservations ahead of it. */
  behindReservations(workload: QueuedWorkload): Nomination | undefined {
    const { snapshot, latest } = this;
    const ahead = this.reserver.aheadOf(workload);
    const { state } = snapshot;
    if (latest?.workload === workload && latest.state === state)
      return latest.nomination;
    const mayEvict = this.mayEvict(workload, ahead);
    const nomination = this.orBackOff(workload, () =>
      preempt(snapshot, workload.equivalenceClass, ahead, mayEvict),
    );
    this.latest = { workload, state, nomination };
    if (!nomination) return undefined;
    this.successful.add(workload.peers);
    this.backoff.noteSuccess(workload.peers);
    return nomination;
  }

  private mayEvict(
    workload: QueuedWorkload,
    ahead: readonly Reservation[],
  ): boolean {
    return (
      (workload.equivalenceClass.isNominated || this.batch.allowsPreemption) &&
      this.isWorthSeeking(workload, ahead)
    );
  }

  private isWorthSeeking(
    workload: QueuedWorkload,
    ahead: readonly Reservation[],
  ): boolean {
    return (
      !this.backoff.has(workload.peers) &&
      this.orBackOff(workload, () =>
        mayHaveEnoughVictims(this.snapshot, workload, ahead),
      )
    );
  }

  private orBackOff<Found>(
    { peers, equivalenceClass }: QueuedWorkload,
    search: () => Found,
  ): Found {
    const { snapshot } = this;
    const before = snapshot.weighed;
    const found = search();
    const more = snapshot.weighed - before;
    const weighed = (this.weighedFor.get(peers) ?? 0) + more;
    if (more > 0) this.weighedFor.set(peers, weighed);
    if (found || weighed < DEAR) return found;
    if (!equivalenceClass.isNominated && !this.successful.has(peers))
      this.backoff.noteFailure(peers, snapshot.now, weighed);
    return found;
  }
}
