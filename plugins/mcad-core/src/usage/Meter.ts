// Counts usage. Its totals are always one stored record, plus its own runs from the time that this
// record reaches. A write replaces totals and never adds to them, so it can be repeated, and
// whichever of two leaders writes last has counted each second once.
import { DAY, HOUR, RESTORE_LABEL } from '../kube';
import type { UsageRecord } from './api';
import { boundedRecord } from './boundedRecord';
import { dayOf, startOfDay, startOfRecent } from './days';
import { rowsOfRecord } from './format';
import { Ledger } from './Ledger';
import { missingFrom } from './missingFrom';
import { finalRows, isOfADay, TRUSTED_MS, untilOf } from './readUsage';
import {
  NO_AMOUNTS,
  plusAmounts,
  type UsageAccount,
  type UsageAmounts,
  type UsageRow,
} from './rows';

export type UsageLoss = 'preempted' | 'failed';

/** A span in which one pod held these amounts. */
export interface MeteredRun {
  account: UsageAccount;
  amounts: UsageAmounts;
  start: number;
  /** `Infinity` while it lasts. */
  end: number;
  /** Whether its end throws its work away, and from when on. It may be known only after that end. */
  loss?(): { to: UsageLoss; since: number } | undefined;
}

interface MeteredWait {
  account: UsageAccount;
  /** Of the admission. */
  time: number;
  seconds: number;
}

export class Meter<Run extends MeteredRun = MeteredRun> {
  /** By an ID. What these say of times before `settledUntil` is ignored. */
  readonly runs = new Map<string, Run>();
  readonly waits = new Map<string, MeteredWait>();
  settledUntil = 0;
  /** All use before `settledUntil`, of the days that may yet have to be written. */
  private settled: UsageRow[] = [];
  private adopted?: UsageRecord;
  private vanished: MeteredRun[] = [];
  /** The days whose totals have use from before its first run. */
  private readonly inheritedDays = new Set<string>();
  /** No run that it has forgotten began before this. */
  private firstForgotten = Infinity;
  private offeredUntil = 0;
  /** The `until` of each of the latest `records`. */
  private offered: string[] = [];

  /**
   * Goes on from a stored record, if that knows of a later time than this meter has told of. One
   * that a restore brings back, and that ends before any pod here began, is added to its day.
   */
  adopt(record: UsageRecord, now: number): void {
    if (!isOfADay(record, now)) return;
    const { name: day, labels } = record.metadata;
    const isEarlier =
      !this.inheritedDays.has(day) && untilOf(record) <= this.firstStart();
    if (untilOf(record) > Math.max(this.settledUntil, this.offeredUntil))
      this.goOnFrom(record);
    else if (isEarlier && labels?.[RESTORE_LABEL] && day === dayOf(now))
      this.settled = new Ledger([...this.settled, ...finalRows(record)]).rows();
    else return;
    if (isEarlier) this.inheritedDays.add(day);
  }

  private goOnFrom(record: UsageRecord): void {
    this.adopted = record;
    this.settled = finalRows(record);
    this.vanished = [];
    this.settledUntil = untilOf(record);
    this.forgetBefore(this.settledUntil);
  }

  /** For a meter that knows every pod that there is. Those that ran at the time of the adopted record, and left no trace, ran for as long as readers took them to. */
  assumeVanished(watchingSince: number): void {
    const { adopted: record, settledUntil: start } = this;
    if (!record || untilOf(record) !== start) return;
    const end = Math.min(watchingSince, start + TRUSTED_MS);
    const known = this.heldAt(start).rows();
    this.vanished = missingFrom(known, rowsOfRecord(record)).map(row => ({
      ...{ account: row, amounts: row.running },
      ...{ start, end },
    }));
  }

  /** What was used, lost and waited for from one time until just before another. */
  between(since: number, to: number, ledger = new Ledger()): Ledger {
    const from = Math.max(since, this.settledUntil, startOfRecent(to));
    const isWithin = (time: number) => time >= from && time < to;
    for (const { account, amounts, start, end, loss } of this.allRuns()) {
      const over = (span: number) =>
        plusAmounts(NO_AMOUNTS, amounts, span / HOUR);
      const last = Math.min(end, to);
      for (let at = Math.max(start, from); at < last;) {
        const next = Math.min(last, startOfDay(at) + DAY);
        ledger.add(dayOf(at), account, { hours: over(next - at) });
        at = next;
      }
      const lost = isWithin(end) ? loss?.() : undefined;
      if (lost && lost.since < end)
        ledger.add(dayOf(end), account, { [lost.to]: over(end - lost.since) });
    }
    for (const { account, time, seconds } of this.waits.values()) {
      const waits = { count: 1, seconds, longest: seconds };
      if (isWithin(time)) ledger.add(dayOf(time), account, { waits });
    }
    return ledger;
  }

  /** The whole of each day that it holds, as of `now`. */
  rows(now: number): UsageRow[] {
    const ledger = this.between(0, now, this.recentlySettled(now));
    return this.heldAt(now, ledger).rows();
  }

  /** What is to be stored, in this order. */
  records(now: number): UsageRecord[] {
    if (now < this.settledUntil) return [];
    const byDay = Map.groupBy(this.rows(now), ({ day }) => day);
    const records = [...byDay].map(([day, rows]) =>
      boundedRecord(day, rows, Math.min(now, Date.parse(day) + DAY)),
    );
    if (records.length > 0)
      this.offeredUntil = Math.max(this.offeredUntil, now);
    this.offered = records.map(({ spec }) => spec.until);
    return records;
  }

  hasOffered({ spec }: UsageRecord): boolean {
    return this.offered.includes(spec.until);
  }

  /** Makes all before this time final, and forgets its runs. Until then, news that comes late still corrects the totals. */
  settle(until: number): void {
    const isIdle = this.allRuns().length + this.waits.size === 0;
    if (isIdle || until <= this.settledUntil) return;
    this.settled = this.between(0, until, this.recentlySettled(until)).rows();
    this.settledUntil = until;
    this.forgetBefore(until);
  }

  /** All its records have been stored, so it need not hold the days that are final. */
  noteStored(): void {
    const first = dayOf(this.settledUntil);
    this.settled = this.settled.filter(({ day }) => day >= first);
  }

  private firstStart(): number {
    return [...this.runs.values()].reduce(
      (first, { start }) => Math.min(first, start),
      this.firstForgotten,
    );
  }

  private recentlySettled(now: number): Ledger {
    const first = dayOf(startOfRecent(now));
    return new Ledger(this.settled.filter(({ day }) => day >= first));
  }

  private forgetBefore(time: number): void {
    this.firstForgotten = this.firstStart();
    for (const [id, run] of this.runs) if (run.end < time) this.runs.delete(id);
    for (const [id, wait] of this.waits)
      if (wait.time < time) this.waits.delete(id);
    this.vanished = this.vanished.filter(({ end }) => end >= time);
  }

  private allRuns(): MeteredRun[] {
    return [...this.runs.values(), ...this.vanished];
  }

  private heldAt(time: number, ledger = new Ledger()): Ledger {
    const day = dayOf(time);
    for (const { account, amounts, start, end } of this.allRuns())
      if (start <= time && time < end)
        ledger.add(day, account, { running: amounts });
    return ledger;
  }
}
