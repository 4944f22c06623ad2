// Who gets the reservation during one cycle, and who comes after it.
import type { Admission } from '../assign/assign';
import { fitsNow } from '../assign/destinations';
import { keyOf } from '../cache/equivalence';
import { isHopeless } from '../explain/obstacles';
import { borrowing } from '../limits/quotaTree';
import { compareRanks } from '../order/rank';
import type { WhyUnreserved } from '../reasons';
import type { Snapshot } from '../snapshot/Snapshot';
import {
  CERTAINTY,
  type AdmittedWorkload,
  type EquivalenceClass,
  type PendingWorkload,
} from '../workload';
import { besideNewcomer } from './constraints';
import { findReservation } from './findReservation';
import {
  historyWith,
  lapsesOf,
  timeOfLapse,
  type ReservationHistory,
} from './reservation';

/** Each looks at all admitted work. */
const MOST_FRUITLESS_SEARCHES = 32;

/** What could not be reserved for one workload cannot be for another that asks the same. */
const requestOf = (_: unknown, { demand, destinations }: EquivalenceClass) =>
  keyOf([demand, destinations]);

/** Whether a workload's turn comes after that of the one with the reservation. */
export type IsBehind = (workload: PendingWorkload) => boolean;

export class Reserver {
  /** By ID, as they are to be after this cycle. */
  readonly histories: Map<string, ReservationHistory>;
  readonly unreserved = new Map<string, WhyUnreserved>();
  /** For a workload whose reserved capacity has come free, if it goes before some owners. */
  afterServed?: IsBehind;
  /** In strict order, the first has not started. */
  isBlocked = false;
  wakeAt = Infinity;
  private readonly isNobodyDue: boolean;
  /** Its reserved capacity has come free. */
  private served?: PendingWorkload;
  private comesLater?: IsBehind;
  private readonly fruitless = new Set<string>();

  constructor(
    private readonly snapshot: Snapshot,
    histories: ReadonlyMap<string, ReservationHistory>,
    firstReserveAt: number,
  ) {
    this.histories = new Map(histories);
    this.isNobodyDue =
      firstReserveAt > snapshot.now && !snapshot.settings.strictOrder;
    if (this.isNobodyDue) this.wakeAt = firstReserveAt;
  }

  /** A reservation that stands is in force from the start of a cycle. */
  resume(find: (id: string) => PendingWorkload | undefined): void {
    for (const [id, { since }] of [...this.histories]) {
      const workload = find(id);
      if (!workload || workload.isPaused) this.histories.delete(id);
      if (!workload || workload.isPaused || !since) continue;
      if (!fitsNow(this.snapshot, workload.equivalenceClass)) {
        this.consider(workload);
        continue;
      }
      this.served = workload;
      if (this.closedAt(workload) < Infinity && this.levelOf(workload))
        this.afterServed = this.precedenceOf(workload);
    }
  }

  /** Whether one whose reserved capacity has come free is yet to take it. */
  awaitsTurn(admissions: ReadonlyMap<PendingWorkload, unknown>): boolean {
    const { served } = this;
    return !!served && !admissions.has(served);
  }

  /** It is as current as it needs to be for this workload's turn. */
  isBehind(workload: PendingWorkload): boolean {
    if (!this.comesLater?.(workload)) return false;
    if (!this.snapshot.reservation?.isStale) return true;
    this.refresh();
    return this.isBehind(workload);
  }

  /** True when nothing would be reserved anew for it, or for those of its class who come later. */
  passesOver(workload: PendingWorkload): boolean {
    const { snapshot, fruitless } = this;
    const { equivalenceClass } = workload;
    return (
      this.isNobodyDue ||
      fruitless.size >= MOST_FRUITLESS_SEARCHES ||
      workload === snapshot.reservation?.workload ||
      this.comesLater?.(workload) ||
      isHopeless(snapshot, equivalenceClass) ||
      (fruitless.size > 0 &&
        fruitless.has(snapshot.ask(requestOf, equivalenceClass)))
    );
  }

  /** For one that has had its turn and has not started. */
  consider(workload: PendingWorkload): void {
    const { now, settings } = this.snapshot;
    if (this.passesOver(workload)) return;
    if (settings.strictOrder) this.isBlocked = true;
    else if (workload.reserveAt <= now) this.reserve(workload);
    else this.wakeAt = Math.min(this.wakeAt, workload.reserveAt);
  }

  /** A workload has been admitted or nominated. */
  note(
    workload: PendingWorkload,
    newcomer: AdmittedWorkload,
    {
      assignment,
      sparesReservation,
    }: Pick<Admission, 'assignment' | 'sparesReservation'>,
  ) {
    const { snapshot } = this;
    const { reservation } = snapshot;
    if (!reservation) return;
    if (reservation.workload === workload) this.release();
    else if (!sparesReservation)
      snapshot.reserve({ ...reservation, isStale: true });
    else if (!assignment.goneBy)
      snapshot.reserve(besideNewcomer(snapshot, reservation, newcomer));
  }

  /** Ends the cycle. All but the one with the reservation keep only their lapses. */
  close(admissions: Iterable<PendingWorkload>): void {
    const admitted = new Set([...admissions].map(({ id }) => id));
    if (this.snapshot.reservation?.isStale) this.refresh();
    for (const [id, history] of [...this.histories]) {
      if (id === this.snapshot.reservation?.workload.id) continue;
      const lapses = admitted.has(id) ? undefined : lapsesOf(history);
      if (lapses) this.histories.set(id, lapses);
      else this.histories.delete(id);
    }
  }

  private release(): void {
    this.snapshot.reserve(undefined);
    this.comesLater = undefined;
  }

  private refresh(): void {
    const workload = this.snapshot.reservation?.workload;
    this.release();
    if (workload) this.reserve(workload);
  }

  private reserve(workload: PendingWorkload): void {
    const { snapshot, histories } = this;
    const { now, settings } = snapshot;
    const before = histories.get(workload.id);
    const found = findReservation(snapshot, workload, before);
    if (typeof found === 'string') {
      if (!before?.lapsedAt) this.unreserved.set(workload.id, found);
    } else {
      const { certainty, goneAt } = found.ahead;
      const history = historyWith(found, before, now);
      // Once it has lapsed, to wait for the same work again is in vain.
      const isInVain =
        !before?.since &&
        certainty === CERTAINTY.byLimit &&
        goneAt <= (before?.lapsedAt ?? -1);
      if (timeOfLapse(found.ahead, history, settings.reserveAfter) <= now) {
        const lapses = (history.lapses ?? 0) + 1;
        histories.set(workload.id, {
          lapses,
          lapsedAt: now,
          lapsedBehind: certainty,
        });
      } else if (!isInVain) {
        histories.set(workload.id, history);
        snapshot.reserve(found);
        this.comesLater = this.precedenceOf(workload);
        return;
      }
    }
    this.fruitless.add(snapshot.ask(requestOf, workload.equivalenceClass));
  }

  private levelOf({ equivalenceClass }: PendingWorkload): number {
    return this.snapshot.ask(borrowing, equivalenceClass.quota);
  }

  /** Those submitted after this cannot pass on the strength of their quota. */
  private closedAt({ id }: PendingWorkload): number {
    // With preemption, an owner would take its quota back as soon as this one had started.
    if (this.snapshot.settings.preemption) return Infinity;
    return this.histories.get(id)?.since ?? Infinity;
  }

  /**
   * Owners go before borrowers, as in any cycle, but an endless stream of them would starve the
   * reservation. Those that came in time are finite, and no owner waits for a second borrower.
   */
  private precedenceOf(reserved: PendingWorkload): IsBehind {
    const [level, closedAt] = [this.levelOf(reserved), this.closedAt(reserved)];
    const { lane } = reserved.equivalenceClass.quota;
    return workload => {
      const isLater = compareRanks(workload, reserved) > 0;
      if (isLater && (level === 0 || workload.createdAt > closedAt))
        return true;
      if (workload.equivalenceClass.quota.lane === lane) return isLater;
      const theirs = this.levelOf(workload);
      return theirs === level ? isLater : theirs > level;
    };
  }
}
