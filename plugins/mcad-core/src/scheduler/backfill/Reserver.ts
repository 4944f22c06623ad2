// Who gets a reservation during one cycle, and who comes after each.
import { memoizeByObject } from '../../kube';
import type { Admission } from '../assign/assign';
import { destinationsOf, fitsNow } from '../assign/destinations';
import { isBookedFor } from '../bookings/booking';
import { keyOf } from '../cache/equivalence';
import type { Bounds } from '../cache/members';
import type { PendingQueue } from '../cache/PendingQueue';
import { isHopeless } from '../explain/obstacles';
import { precedenceOf, type IsBehind } from '../order/precedence';
import { compareRanks } from '../order/rank';
import type { WhyUnreserved } from '../reasons';
import type { Snapshot } from '../snapshot/Snapshot';
import {
  CERTAINTY,
  type AdmittedWorkload,
  type EquivalenceClass,
  type PendingWorkload,
} from '../workload';
import { uncontestedDestinations } from './competition';
import { besideNewcomer, sparesQuota } from './constraints';
import { findReservation } from './findReservation';
import {
  historyWith,
  lapsesOf,
  timeOfLapse,
  type Reservation,
  type ReservationHistory,
} from './reservation';

/** Each looks at all admitted work. */
const MOST_FRUITLESS_SEARCHES = 32;

/** What could not be reserved for one workload cannot be for another that asks the same, and must be gone before the same bookings. */
const requestOf = (snapshot: Snapshot, workloads: EquivalenceClass) =>
  keyOf([
    destinationsOf(snapshot, workloads).map(({ cluster, demand, charges }) => [
      ...[cluster, demand],
      charges.filter(({ limit }) => limit.hard),
    ]),
    snapshot.calendar.bookings.map(
      ({ booking }) =>
        isBookedFor(booking, workloads.quota) || workloads.goneWithin,
    ),
  ]);

/** By their lengths, but for the whole. Equal lists are one object, so that what is known of one serves all. */
const prefixesOf = memoizeByObject((all: readonly Reservation[]) =>
  all.map((_, length) => all.slice(0, length)),
);

export class Reserver {
  /** By ID, as they are to be after this cycle. */
  readonly histories: Map<string, ReservationHistory>;
  readonly unreserved = new Map<string, WhyUnreserved>();
  /** In strict order, the first has not started. */
  isBlocked = false;
  wakeAt = Infinity;
  readonly isNobodyDue: boolean;
  /** Their reserved capacity has come free. */
  readonly served = new Map<PendingWorkload, IsBehind>();
  /** Those that have a reservation. */
  readonly comesLater = new Map<PendingWorkload, IsBehind>();
  /** By request, behind how many reservations nothing was found. */
  private readonly fruitless = new Map<string, number>();
  private failures = 0;
  /** Until the nominees behind them have their nodes. One that moved onto those would have them evict again. */
  private readonly stayingPut = new Set<PendingWorkload>();

  constructor(
    private readonly snapshot: Snapshot,
    /** As they were before it. */
    readonly earlier: ReadonlyMap<string, ReservationHistory>,
    firstReserveAt: number,
  ) {
    this.histories = new Map(earlier);
    this.isNobodyDue =
      firstReserveAt > snapshot.now && !snapshot.settings.strictOrder;
    if (this.isNobodyDue) this.wakeAt = firstReserveAt;
  }

  /** A reservation that stands is in force from the start of a cycle. */
  resume({ byId, nominated }: PendingQueue): void {
    const standing = [...this.histories].flatMap(([id, { since }]) => {
      const workload = byId.get(id);
      if (workload && !workload.isPaused) return since ? workload : [];
      this.histories.delete(id);
      return [];
    });
    const waiting: [PendingWorkload, IsBehind][] = [];
    for (const workload of standing.sort(compareRanks)) {
      const precedence = this.precedenceOf(workload);
      if (fitsNow(this.snapshot, workload.equivalenceClass))
        this.served.set(workload, precedence);
      else {
        const last = waiting.findLastIndex(([, isBehind]) =>
          isBehind(workload),
        );
        waiting.splice(last + 1, 0, [workload, precedence]);
      }
    }
    for (const [workload, isBehind] of waiting)
      if ([...nominated].some(each => each !== workload && isBehind(each)))
        this.stayingPut.add(workload);
    // They are put in order first, so that none is sought twice.
    for (const [workload] of waiting) this.consider(workload);
    this.stayingPut.clear();
  }

  /** Whether one whose reserved capacity has come free is yet to take it. */
  awaitsTurn(admissions: ReadonlyMap<PendingWorkload, unknown>): boolean {
    return [...this.served.keys()].some(each => !admissions.has(each));
  }

  /** The reservations that it comes after, as current as they need to be for its turn. */
  aheadOf(workload: PendingWorkload): readonly Reservation[] {
    const { reservations } = this.snapshot;
    const ahead =
      prefixesOf(reservations)[this.countAheadOf(workload)] ?? reservations;
    if (!ahead.some(({ isStale }) => isStale)) return ahead;
    this.refresh();
    return this.aheadOf(workload);
  }

  /** Whether each of these comes after every reservation. */
  areAllBehind({ first, least }: Bounds): boolean {
    const { reservations } = this.snapshot;
    const last = reservations.at(-1);
    if (!last || !first) return true;
    const mayInclude = ({ workload }: Reservation) =>
      workload.equivalenceClass.quota.lane === least.lane &&
      compareRanks(first, workload) <= 0;
    return (
      !reservations.some(mayInclude) &&
      !!this.comesLater.get(last.workload)?.(first, least)
    );
  }

  hasReservation(workload: PendingWorkload): boolean {
    return this.comesLater.has(workload);
  }

  /** True when nothing would be reserved anew for it, or for those of its class who come later. */
  passesOver(workload: PendingWorkload): boolean {
    if (this.isNobodyDue) return true;
    // The next of its class may have a reservation in another domain.
    const count = this.countAheadOf(workload);
    const behind = this.hasReservation(workload) ? count + 1 : count;
    const { snapshot, fruitless } = this;
    const { equivalenceClass } = workload;
    return (
      this.failures >= MOST_FRUITLESS_SEARCHES ||
      !uncontestedDestinations(snapshot, equivalenceClass, behind).length ||
      isHopeless(snapshot, equivalenceClass) ||
      (fruitless.size > 0 &&
        (fruitless.get(snapshot.ask(requestOf, equivalenceClass)) ??
          Infinity) <= behind)
    );
  }

  /** For one that has had its turn and has not started. */
  consider(workload: PendingWorkload): void {
    const { now, settings } = this.snapshot;
    if (this.hasReservation(workload) || this.passesOver(workload)) return;
    if (settings.strictOrder) this.isBlocked = true;
    else if (workload.reserveAt > now)
      this.wakeAt = Math.min(this.wakeAt, workload.reserveAt);
    else {
      const ahead = this.aheadOf(workload);
      const found = this.find(workload, ahead);
      if (found) this.replaceFrom(ahead.length, found);
    }
  }

  /** A workload has been admitted or nominated. */
  note(
    workload: PendingWorkload,
    newcomer: AdmittedWorkload,
    {
      assignment,
      spares,
      victims = [],
    }: Pick<Admission, 'assignment' | 'spares'> & { victims?: unknown[] },
  ) {
    const { snapshot } = this;
    if (snapshot.reservations.length === 0) return;
    this.comesLater.delete(workload);
    const hasItsVictims =
      workload.equivalenceClass.isNominated && victims.length === 0;
    snapshot.reserve(
      snapshot.reservations.flatMap(each => {
        if (each.workload === workload) return [];
        // It may have come to count on the quota that a nominee's victims give back.
        const takesQuota =
          hasItsVictims && !sparesQuota(each, newcomer.charges);
        if (takesQuota || !spares.includes(each))
          return { ...each, isStale: true };
        return (assignment.goneBy ?? Infinity) <= each.ahead.goneAt
          ? each
          : besideNewcomer(snapshot, each, newcomer);
      }),
    );
  }

  /** Ends the cycle. All but those with a reservation keep only their lapses. */
  close(admissions: Iterable<PendingWorkload>): void {
    const admitted = new Set([...admissions].map(({ id }) => id));
    this.refresh();
    const { reservations } = this.snapshot;
    for (const [id, history] of [...this.histories]) {
      if (reservations.some(({ workload }) => workload.id === id)) continue;
      const lapses = admitted.has(id) ? undefined : lapsesOf(history);
      if (lapses) this.histories.set(id, lapses);
      else this.histories.delete(id);
    }
  }

  /** One that comes after a reservation comes after those before that too. */
  countAheadOf(workload: PendingWorkload): number {
    const { reservations } = this.snapshot;
    let count = 0;
    for (let index = 0; index < reservations.length; index++) {
      const { workload: reserved } = reservations[index] as Reservation;
      if (reserved === workload) return index;
      if (this.comesLater.get(reserved)?.(workload)) count = index + 1;
    }
    return count;
  }

  private refresh(): void {
    const stale = this.snapshot.reservations.findIndex(each => each.isStale);
    if (stale >= 0) this.replaceFrom(stale);
  }

  /** Those from this position on are sought again, behind `first` if there is one. */
  private replaceFrom(position: number, first?: Reservation): void {
    const { snapshot, comesLater } = this;
    const later = snapshot.reservations.slice(position);
    const add = (found: Reservation | undefined) => {
      if (!found) return;
      snapshot.reserve([...snapshot.reservations, found]);
      comesLater.set(found.workload, this.precedenceOf(found.workload));
    };
    snapshot.reserve(snapshot.reservations.slice(0, position));
    for (const { workload } of later) comesLater.delete(workload);
    // What was not to be had behind those may be behind others.
    for (const [request, behind] of this.fruitless)
      if (behind > position) this.fruitless.delete(request);
    add(first);
    for (const { workload } of later)
      add(this.find(workload, snapshot.reservations));
  }

  private find(
    workload: PendingWorkload,
    ahead: readonly Reservation[],
  ): Reservation | undefined {
    const { snapshot, histories } = this;
    const { now, settings } = snapshot;
    const before = histories.get(workload.id);
    const found = findReservation(snapshot, workload, ahead, {
      ...before,
      staysPut: this.stayingPut.has(workload),
    });
    if (typeof found === 'string') {
      if (!before?.lapsedAt && ahead.length === 0)
        this.unreserved.set(workload.id, found);
    } else {
      const { certainty, goneAt } = found.ahead;
      // An earlier search of this cycle may have counted on what a nominee has taken since.
      const stored = this.earlier.get(workload.id);
      const isStanding = before?.since && before.since === stored?.since;
      const history = historyWith(found, isStanding ? stored : before, now);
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
        return found;
      }
    }
    const request = snapshot.ask(requestOf, workload.equivalenceClass);
    this.fruitless.set(request, ahead.length);
    this.failures += 1;
    return undefined;
  }

  private precedenceOf(reserved: PendingWorkload): IsBehind {
    const since = this.earlier.get(reserved.id)?.since;
    return precedenceOf(this.snapshot, reserved, since);
  }
}
