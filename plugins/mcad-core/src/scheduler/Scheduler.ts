// What lasts between cycles. Tell it of each change; it has no clock, and knows no kind of object.
import type { Admission } from './assign/assign';
import {
  timeOfLapse,
  type Reservation,
  type ReservationHistory,
} from './backfill/reservation';
import { noBackoffs } from './Backoff';
import { UNLIMITED } from './Batch';
import type { NodeBooking } from './bookings/booking';
import { keyOf } from './cache/equivalence';
import type { QueuedWorkload } from './cache/members';
import { PendingQueue } from './cache/PendingQueue';
import { runCycle } from './cycle';
import { CycleState } from './CycleState';
import { reasonFor, type ReasonChange } from './explain/explain';
import { reservationInTheWay } from './explain/inTheWay';
import type { GrowthDecision } from './growth/grow';
import { nextEndOfGuarantee } from './preemption/guarantee';
import { lookAhead } from './order/fairShare';
import type { History } from './order/History';
import { Historian } from './order/Historian';
import { line } from './order/order';
import type { PendingReason } from './reasons';
import type { NodeCapacity } from './snapshot/nodeInfo';
import { Snapshot, type Checkpoint } from './snapshot/Snapshot';
import type {
  AdmittedWorkload,
  PendingWorkload,
  SchedulerSettings,
} from './workload';

/** Ageing changes positions even when nothing else does. */
const AGEING_PERIOD_MS = 10_000;

export interface CycleResult {
  admissions: ReadonlyMap<PendingWorkload, Admission>;
  preemptions: CycleState['preemptions'];
  spared: ReadonlySet<string>;
  turns: CycleState['turns'];
  growths: readonly GrowthDecision[];
  /** Those that go on waiting, by rank. */
  pending: readonly QueuedWorkload[];
  /** Each goes before those after it. */
  reservations: (Reservation & ReservationHistory & { lapsesAt: number })[];
  /** It has reached its limits. Those that had no turn keep the reasons that they had. */
  isCutShort: boolean;
  /** These may be called until the scheduler is told of a change. A play in virtual time need not. */
  explain(): ReasonChange[];
  reasonFor(workload: QueuedWorkload): PendingReason;
  /** The first of `pending`, in the order in which their turns would come. */
  line(length: number): QueuedWorkload[];
  /** The ID of the workload whose reservation keeps this one back. */
  keptBackBy(workload: QueuedWorkload): string | undefined;
  /** When the answers may change although nothing else has. */
  wakeAt: number;
}

/** A few are found by their addresses alone, with no look into the others. */
function without<Item extends object>(
  list: readonly Item[],
  unwanted: ReadonlyMap<object, unknown>,
) {
  if (unwanted.size > 50) return list.filter(each => !unwanted.has(each));
  return [...unwanted.keys()].reduce<readonly Item[]>(
    (rest, each) => rest.toSpliced(rest.indexOf(each as Item), 1),
    list,
  );
}

const firstAfter = (now: number, times: (number | undefined)[]) =>
  times.reduce<number>(
    (first, time = Infinity) => (time > now ? Math.min(first, time) : first),
    Infinity,
  );

export class Scheduler {
  /** After a cycle, it shows what that has assumed and decided. */
  readonly snapshot: Snapshot;
  readonly queue = new PendingQueue();
  /** By ID. */
  reservations = new Map<string, ReservationHistory>();
  /** Of two that want the same nodes for an amount, the earlier in this list gets them. */
  bookings: readonly NodeBooking[] = [];
  readonly backoffs = noBackoffs();
  /** Counts the changes that it has been told of. */
  version = 0;
  private readonly admitted = new Map<string, readonly AdmittedWorkload[]>();
  private beforeCycle?: Checkpoint;
  /** What the latest cycle saw holds until then. */
  private sameUntil = 0;

  private readonly historian: Historian;

  /** It keeps `history` up to date. */
  constructor(settings: SchedulerSettings, history?: History) {
    this.snapshot = new Snapshot(settings, history);
    this.historian = new Historian(this.snapshot);
  }

  setNode(cluster: string, name: string, capacity?: NodeCapacity): void {
    this.beginChange();
    this.snapshot.setNode(cluster, name, capacity);
  }

  setPending(id: string, workload?: PendingWorkload): void {
    if (!workload && !this.queue.byId.has(id)) return;
    this.beginChange();
    this.queue.set(id, workload);
  }

  /** Replaces them all. Equal ones are no change. */
  setBookings(bookings: readonly NodeBooking[]): void {
    const termsOf = (all: readonly NodeBooking[]) =>
      // A label may be named `key`, which `keyOf` would take for the whole.
      keyOf(
        all.map(each => ({
          ...each,
          nodes: JSON.stringify(each.nodes),
          chosen: undefined,
        })),
      );
    if (termsOf(bookings) === termsOf(this.bookings)) return;
    this.beginChange();
    this.bookings = bookings;
  }

  /** Replaces all that was set under this key. */
  setAdmitted(key: string, workloads: readonly AdmittedWorkload[]): void {
    const previous = this.admitted.get(key) ?? [];
    if (previous.length + workloads.length === 0) return;
    this.beginChange();
    for (const each of previous) this.snapshot.add(each, -1);
    for (const each of workloads) this.snapshot.add(each);
    for (const each of previous) this.historian.noteCharges(each.charges, -1);
    for (const each of workloads) this.historian.noteCharges(each.charges, 1);
    if (workloads.length > 0) this.admitted.set(key, workloads);
    else this.admitted.delete(key);
  }

  /** As they were set, by their keys. */
  admittedWorkloads(): ReadonlyMap<string, readonly AdmittedWorkload[]> {
    return this.admitted;
  }

  /** The next cycle repeats every search that has found nothing. */
  endPauses(): void {
    for (const each of Object.values(this.backoffs)) each.clear();
  }

  /** What it admits stays pending until the caller says otherwise. */
  run(now: number, limits = UNLIMITED): CycleResult {
    const { snapshot, queue } = this;
    this.undoCycle();
    snapshot.commit(now);
    this.beforeCycle = snapshot.checkpoint();
    this.historian.beforeCycle(queue);
    const backoffs = Object.values(this.backoffs);
    for (const each of backoffs) each.release(now, now >= this.sameUntil);
    const { cycle, ranked, growths, explain } = runCycle(
      snapshot,
      queue,
      this,
      limits,
    );
    const { admissions, preemptions, reserver, isCutShort } = cycle;
    this.reservations = reserver.histories;
    this.historian.afterCycle(cycle, queue);
    const reservations = snapshot.reservations.map(each =>
      this.withHistory(each),
    );
    const deadlines = [
      reserver.wakeAt,
      snapshot.calendar.nextChange(queue.byClass.keys()),
      cycle.defragmenter.wakeAt,
      ranked.length > admissions.size
        ? nextEndOfGuarantee(snapshot)
        : undefined,
      ...reservations.map(({ lapsesAt }) => lapsesAt),
      this.nextLookAtShares(),
      queue.ageing.size > 0 ? now + AGEING_PERIOD_MS : undefined,
      ...[...snapshot.starting].map(({ unbound }) => unbound?.lateUntil),
      ...[...snapshot.growing].map(({ growth }) => growth?.notBefore),
      ...[...snapshot.movable].map(({ movable }) => movable?.notBefore),
      ...(cycle.nominated.size > 0 ? [...snapshot.leaving] : []).map(
        each => each.leavingUntil,
      ),
    ];
    this.sameUntil = firstAfter(now, deadlines);
    return {
      ...{
        admissions,
        preemptions,
        growths,
        reservations,
        explain,
        isCutShort,
      },
      spared: cycle.spared,
      turns: cycle.turns,
      line: length => line(cycle, queue, length),
      reasonFor: workload => reasonFor(cycle, workload),
      keptBackBy: workload => reservationInTheWay(cycle, workload)?.workload.id,
      pending: without(ranked, admissions),
      wakeAt: firstAfter(now, [
        isCutShort ? now + 1 : this.sameUntil,
        ...backoffs.map(each => each.wakeAt(now)),
      ]),
    };
  }

  /** The order in which the turns of all that wait would come, with none of them tried. */
  lineAt(now: number): QueuedWorkload[] {
    const { snapshot, queue } = this;
    this.undoCycle();
    snapshot.commit(now);
    snapshot.history.changedAt = now;
    queue.inOrder(now);
    const memory = { reservations: new Map(), backoffs: noBackoffs() };
    const cycle = new CycleState(snapshot, memory, Infinity, UNLIMITED);
    return line(cycle, queue, Infinity);
  }

  /** A team gets far over its share by running on, with no event to tell of that. */
  private nextLookAtShares(): number | undefined {
    const { settings, history, now } = this.snapshot;
    const matters =
      settings.preemption &&
      history.use.accounts.size > 0 &&
      this.queue.byId.size > 0;
    return matters ? now + Math.max(1000, lookAhead(this.snapshot)) : undefined;
  }

  private withHistory(reservation: Reservation) {
    const history = this.reservations.get(reservation.workload.id) ?? {};
    const { reserveAfter } = this.snapshot.settings;
    const lapsesAt = timeOfLapse(reservation.ahead, history, reserveAfter);
    return { ...history, ...reservation, lapsesAt };
  }

  private undoCycle(): void {
    if (this.beforeCycle) this.snapshot.rollBack(this.beforeCycle);
    this.beforeCycle = undefined;
  }

  private beginChange(): void {
    this.undoCycle();
    this.version += 1;
    this.sameUntil = 0;
  }
}
