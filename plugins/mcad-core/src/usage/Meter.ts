// Counts usage. Its totals are always one stored record, plus its own runs from the time that this
// record reaches. A write replaces totals and never adds to them, so it can be repeated, and
// whichever of two leaders writes last has counted each second once.
import { DAY, HOUR } from '../kube';
import type { UsageRecord } from './api';
import { boundedRecord } from './boundedRecord';
import { dayOf, startOfDay, startOfRecent } from './days';
import { keyOfAccount, rowsOfRecord } from './format';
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

/** Longer than a watch can be silent. */
const LONGEST_LAG_MS = 60_000;

export class Meter<Run extends MeteredRun = MeteredRun> {
  /** By an ID. What these say of times before `settledUntil` is ignored. */
  readonly runs = new Map<string, Run>();
  readonly waits = new Map<string, MeteredWait>();
  settledUntil = 0;
  /** All use before `settledUntil`, of the days that may yet have to be written. */
  private settled: UsageRow[] = [];
  private adopted?: UsageRecord;
  private vanished: MeteredRun[] = [];
  private offeredUntil = 0;
  /** The `until` of each of the latest `records`. */
  private offered: string[] = [];

  /** Goes on from a stored record, if that knows of a later time than this meter has told of. */
  adopt(record: UsageRecord, now: number): void {
    const isNews =
      isOfADay(record, now) &&
      untilOf(record) > Math.max(this.settledUntil, this.offeredUntil);
    if (!isNews || this.knowsBetter(record)) return;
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

  /** Its writer still counts pods that this meter has just seen end. That would be final here, and may never be corrected. */
  private knowsBetter(record: UsageRecord): boolean {
    const until = untilOf(record);
    const justEnded = new Set(
      [...this.runs.values()]
        .filter(({ end }) => end < until && end > until - LONGEST_LAG_MS)
        .map(({ account }) => keyOfAccount(account)),
    );
    return (
      justEnded.size > 0 &&
      missingFrom(this.heldAt(until).rows(), rowsOfRecord(record)).some(row =>
        justEnded.has(keyOfAccount(row)),
      )
    );
  }

  private recentlySettled(now: number): Ledger {
    const first = dayOf(startOfRecent(now));
    return new Ledger(this.settled.filter(({ day }) => day >= first));
  }

  private forgetBefore(time: number): void {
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
