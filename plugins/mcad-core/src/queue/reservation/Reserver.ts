// Whom room is held for during one pass, and how the others get past it.
import type { ReservationRecord, Waiting } from '../../appwrapper/api';
import type { PodSet } from '../../appwrapper/model';
import type { Kin, Waiter } from '../state/Line';
import { contends, type Contender } from '../turns';
import { Gate, type Way } from './Gate';
import { Precedence } from './Precedence';
import {
  awaitsNothingNew,
  historyOf,
  lapsed,
  recordOf,
  timeOfLapse,
} from './progress';
import {
  afterLapse,
  BEHIND_FIRST,
  BEHIND_RESERVATION,
  isPassing,
  notHeld,
  reserved,
} from './reasons';
import { Surveyor, type PassParts } from './Surveyor';
import type { Reservation } from './types';

/** Each looks at every node. */
const MOST_FRUITLESS_SURVEYS = 32;

/** One that the scheduler keeps turning down would drain the cluster in vain, again and again. */
const waitsOf = ({ mayBePaused, wrapper }: Waiter) =>
  mayBePaused ? 2 ** Math.min(10, (wrapper.record.setback?.count ?? 1) - 1) : 1;

const ANY_ROOM: Way = {};

export interface Judge {
  podSetsOf(contender: Contender): readonly PodSet[];
  /** As things are, if nothing were held. */
  fits(kin: Kin): boolean;
  obstacleOf(kin: Kin): Waiting;
}

export class Reserver {
  wakeAt = Infinity;
  private gate?: Gate;
  /** Of a holder whose room has come free. */
  private served?: Precedence;
  /** Someone ahead of the holder has taken room, so what is held must be worked out again. */
  private isStale = false;
  /** In strict order, the first has not started. */
  private isBlocked = false;
  private fruitless = 0;
  /** Nothing can be held for these. */
  private readonly passedOver = new Set<Kin>();
  private readonly unreserved = new Map<
    Contender,
    NonNullable<Waiting['unreserved']>
  >();
  private readonly surveyor: Surveyor;
  private readonly after: number;
  /** Nobody has waited long enough, so the pass need ask nothing of each. */
  private readonly isIdle: boolean;

  constructor(
    private readonly parts: PassParts,
    private readonly judge: Judge,
  ) {
    const { reserveAfter = Infinity, strictOrder } =
      parts.state.context.settings;
    this.after = strictOrder ? -Infinity : reserveAfter;
    this.surveyor = new Surveyor(parts);
    const firstDueAt = Number.isFinite(this.after)
      ? parts.state.line.earliestQueuedAt + this.after
      : this.after;
    this.isIdle = firstDueAt > parts.now;
    if (this.isIdle) this.wakeAt = firstDueAt;
  }

  /** A reservation that stands is in force from the start of a pass. */
  resume(waiters: readonly Waiter[]): void {
    const { reservations, line } = this.parts.state;
    reservations.read(waiters);
    for (const [uid, { since }] of reservations.records) {
      const waiter = line.get(uid);
      if (!waiter || !contends(waiter)) {
        reservations.records.delete(uid);
      } else if (since && this.judge.fits(waiter.kin)) {
        this.served = new Precedence(waiter, this.parts);
      } else if (since) {
        this.consider(waiter);
      }
    }
  }

  /** Each round has its turns before the next, so that a holder is first to the room that was held. */
  rounds(waiters: readonly Waiter[]): (readonly Waiter[])[] {
    const { served } = this;
    if (!served?.overrulesQuota) return [waiters];
    const contenders = waiters.filter(contends);
    const { before = [], after = [] } = Object.groupBy(contenders, each =>
      served.comesLater(each) ? 'after' : 'before',
    );
    return [before, after];
  }

  /** Whether room would be held for it if it does not fit, so that it needs a turn of its own. */
  wants(contender: Contender): boolean {
    if (this.isIdle || this.isBlocked || this.gate?.hasBound(contender))
      return false;
    const dueAt = contender.queuedAt + this.after * waitsOf(contender);
    if (dueAt > this.parts.now) {
      if (dueAt < this.wakeAt && !this.isBehind(contender)) this.wakeAt = dueAt;
      return false;
    }
    return (
      this.fruitless < MOST_FRUITLESS_SURVEYS &&
      contender !== this.gate?.holder &&
      !this.isBehind(contender) &&
      !this.passedOver.has(contender.kin)
    );
  }

  /** True when it is plain that the held room keeps it out. */
  keepsBack(contender: Contender): boolean {
    const { gate } = this;
    if (!gate || this.isStale) return this.isBlocked;
    return (
      contender.kin.keptBackBy === gate &&
      contender !== gate.holder &&
      !contender.hasClaim &&
      !gate.endsInTime(contender)
    );
  }

  /** For one that has had its turn and has not started. */
  consider(contender: Contender): void {
    if (!this.wants(contender)) return;
    const { reason } = this.judge.obstacleOf(contender.kin);
    if (reason === 'NeverFits' || reason === 'NoEligibleNode') {
      this.passedOver.add(contender.kin);
    } else if (this.parts.state.context.settings.strictOrder) {
      this.isBlocked = true;
    } else {
      this.hold(contender);
    }
  }

  /** How it may start in free room. One that is ahead of the holder spares the held room if it can. */
  wayIn(contender: Contender): Way | undefined {
    const gate = this.gateFor(contender);
    if (gate) contender.kin.keptBackBy = undefined;
    if (!gate || !this.judge.fits(contender.kin)) return ANY_ROOM;
    const beside = gate.beside(contender, this.judge.podSetsOf(contender));
    if (!gate.binds(contender)) return beside ?? ANY_ROOM;
    if (!beside) contender.kin.keptBackBy = gate;
    return beside && !beside.backfill
      ? beside
      : (gate.through(contender) ?? beside);
  }

  /** Where it may evict others. One that is behind the holder may not do so in the held room. */
  wayToPreempt(contender: Contender): Way | undefined {
    const gate = this.gateFor(contender);
    return gate?.binds(contender) ? gate.elsewhere(contender) : ANY_ROOM;
  }

  /** It has been admitted, or has claimed the room of its victims. */
  note(contender: Contender, way: Way): void {
    const { room } = this.parts.state;
    if (this.isIdle) return;
    this.surveyor.note({
      contender,
      hold: room.latest,
      backfill: way.backfill,
    });
    if (contender === this.gate?.holder) this.open(undefined);
    else if (way.isHarmless) this.gate?.pass(contender, way);
    else this.isStale = this.gate !== undefined;
  }

  /** Whether it would have fitted at its turn, so that a member with a shorter limit may yet start. */
  hasKeptBack(kin: Kin): boolean {
    return this.gate !== undefined && kin.keptBackBy === this.gate;
  }

  /** Undefined unless the order alone keeps it out. */
  reasonFor(kin: Kin): Waiting | undefined {
    const isBehind = this.isBlocked || this.hasKeptBack(kin);
    if (!isBehind || !this.judge.fits(kin)) return undefined;
    return this.isBlocked ? BEHIND_FIRST : BEHIND_RESERVATION;
  }

  /** The gap fills and empties with each backfilled job, which must not cost a write for each waiter. */
  steady(contender: Contender, current: Waiting): Waiting {
    if (!this.gate || !isPassing(current)) return current;
    const before = contender.waiting ?? contender.wrapper.record.waiting;
    return before?.reason === 'BehindReservation' &&
      this.gate.wouldBind(contender)
      ? BEHIND_RESERVATION
      : current;
  }

  /** Ends the pass, and gives reasons of their own to those that a reservation is or was for. */
  close(): Reservation | undefined {
    const { reservations, line } = this.parts.state;
    if (this.isStale) this.refresh();
    for (const [contender, why] of this.unreserved) {
      contender.outcome ??= notHeld(this.judge.obstacleOf(contender.kin), why);
    }
    for (const [uid, record] of [...reservations.records]) {
      const waiter = line.get(uid) as Contender;
      if (waiter === this.gate?.holder) continue;
      const history =
        waiter.outcome === 'admitted' ? undefined : historyOf(record);
      reservations.records.delete(uid);
      if (history) this.retell(waiter, history);
    }
    if (!this.surveyor.hasLooked) reservations.outlook = undefined;
    return this.gate && this.tellHolder(this.gate);
  }

  private isBehind(contender: Contender): boolean {
    return this.gate?.binds(contender) ?? false;
  }

  /** A burst that is ahead of the holder is not worth a survey for each. */
  private gateFor(contender: Contender): Gate | undefined {
    if (contender === this.gate?.holder) return undefined;
    if (this.isStale && this.isBehind(contender)) this.refresh();
    return this.isStale ? undefined : this.gate;
  }

  private refresh(): void {
    const holder = this.gate?.holder;
    this.open(undefined);
    if (holder) this.hold(holder);
  }

  private open(gate: Gate | undefined): void {
    this.gate = gate;
    this.isStale = false;
  }

  private hold(contender: Contender): void {
    const { state, now } = this.parts;
    const { records } = state.reservations;
    const { uid, wrapper } = contender;
    const before = records.get(uid);
    const held = this.surveyor.survey(
      contender,
      this.judge.podSetsOf(contender),
    );
    if (typeof held === 'string') {
      if (!before?.lapsedAt) this.unreserved.set(contender, held);
      this.passOver(contender);
      return;
    }
    const record = recordOf(held, before, now);
    if (timeOfLapse(held, record, this.after) <= now) {
      records.set(uid, lapsed(held, record, now));
      this.passOver(contender);
    } else if (awaitsNothingNew(held, before)) {
      this.passOver(contender);
    } else {
      records.set(uid, record);
      state.reservations.latest = {
        uid,
        shape: wrapper.shape,
        layout: held.choice.layout,
      };
      this.open(new Gate(contender, held, this.parts));
    }
  }

  private passOver({ kin }: Contender): void {
    this.passedOver.add(kin);
    this.fruitless += 1;
  }

  private retell(waiter: Contender, history: ReservationRecord): void {
    const { kin, uid } = waiter;
    this.parts.state.reservations.records.set(uid, history);
    waiter.outcome ??= afterLapse(
      this.reasonFor(kin) ?? this.judge.obstacleOf(kin),
      history,
    );
  }

  private tellHolder({ holder, held }: Gate): Reservation {
    const { state, now } = this.parts;
    const record = state.reservations.records.get(holder.uid) ?? {};
    const lapsesAt = timeOfLapse(held, record, this.after);
    this.wakeAt = Math.min(this.wakeAt, lapsesAt);
    holder.outcome = reserved(this.judge.obstacleOf(holder.kin), record);
    return {
      holder: holder.wrapper,
      since: Date.parse(record.since ?? ''),
      nodes: held.names,
      idle: held.idle(),
      startBy: record.startBy ? Date.parse(record.startBy) : undefined,
      gapUntil: held.wait.time > now ? held.wait.time : undefined,
      lapsesAt,
    };
  }
}
