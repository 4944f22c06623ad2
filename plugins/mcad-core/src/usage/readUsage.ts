import { DAY, HOUR, toTimestamp } from '../kube';
import { USAGE_RECORDS, type UsageRecord } from './api';
import { dayOf, startOfDay } from './days';
import { rowsOfRecord, writeRow } from './format';
import { emptyRow, NO_AMOUNTS, plusAmounts, type UsageRow } from './rows';

/** While pods run, a controller writes well within this. After it, nothing shows that they still do. */
export const TRUSTED_MS = 20 * 60_000;

export const untilOf = ({ spec }: UsageRecord) => Date.parse(spec.until);

/** Any other was not written by mcad, or by one whose clock was wrong. */
export function isOfADay(record: UsageRecord, now: number): boolean {
  const { name } = record.metadata;
  const start = Date.parse(name);
  return (
    start <= now + TRUSTED_MS &&
    dayOf(start) === name &&
    untilOf(record) >= start &&
    untilOf(record) <= start + DAY
  );
}

/** The rows of the latest record, with what its running pods have used since. */
function carriedOn(record: UsageRecord, now: number): UsageRow[] {
  const until = untilOf(record);
  const end = Math.max(until, Math.min(now, until + TRUSTED_MS));
  const midnight = Date.parse(record.metadata.name) + DAY;
  const today = dayOf(startOfDay(now));
  const over = (row: UsageRow, held: UsageRow, span: number) => ({
    ...row,
    hours: plusAmounts(row.hours, held.running, span / HOUR),
    running: end >= now && row.day >= today ? held.running : NO_AMOUNTS,
  });
  const rows = rowsOfRecord(record);
  const next = rows.filter(
    row => end >= midnight && row.running !== NO_AMOUNTS,
  );
  return [
    ...rows.map(row => over(row, row, Math.min(end, midnight) - until)),
    ...next.map(row =>
      over(emptyRow(dayOf(midnight), row), row, end - midnight),
    ),
  ];
}

/** Oldest first. */
export const daysAmong = (records: readonly UsageRecord[], now: number) =>
  records
    .filter(record => isOfADay(record, now))
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));

/** Of a record that a later one follows. */
export const finalRows = (record: UsageRecord) =>
  rowsOfRecord(record).map(row => ({ ...row, running: NO_AMOUNTS }));

/** The rows of these records as of `now`, oldest day first. Give the latest record too, or the days that you ask for may lack their last minutes. */
export function readUsage(
  records: readonly UsageRecord[],
  now: number,
): UsageRow[] {
  const days = daysAmong(records, now);
  return days.flatMap(record =>
    record === days.at(-1) ? carriedOn(record, now) : finalRows(record),
  );
}

/** The record of one day's rows, which reach to `until`. */
export function usageRecordOf(
  day: string,
  rows: readonly UsageRow[],
  until = Date.parse(day) + DAY,
): UsageRecord {
  const named = rows.flatMap(({ hours, preempted, failed, running }) =>
    Object.keys({ ...hours, ...preempted, ...failed, ...running }),
  );
  const resources = [...new Set(named)].sort();
  const { group, version, kind } = USAGE_RECORDS;
  return {
    apiVersion: `${group}/${version}`,
    kind,
    metadata: { name: day } as UsageRecord['metadata'],
    spec: {
      until: toTimestamp(until),
      resources,
      rows: rows.map(row => writeRow(row, resources)).sort(),
    },
  };
}
