// Usage by the day, to be drawn as stacked bars.
import { DAY } from '../../kube';
import { dayOf } from '../../usage/days';
import { OTHER_USAGE, type UsageRow } from '../../usage/rows';
import type { UsageQuestion } from './question';
import { viewUsage } from './usageView';

/** More colours cannot be told apart. */
const MOST_SERIES = 6;
/** Days before the first with usage are drawn only up to this many in all. */
const MOST_EMPTY_DAYS = 92;

/** The hours of a view's first resource. */
export interface UsageChart {
  /** The names of the view's first dimension, the largest first. The smallest are one series. */
  series: string[];
  /** With no gap, and with hours for each series. */
  days: { day: string; hours: number[] }[];
}

/** Of the same rows and question as a view. */
export function chartUsage(
  rows: readonly UsageRow[],
  question: UsageQuestion,
): UsageChart {
  const by = question.by?.filter(each => each !== 'day').slice(0, 1);
  const totals = viewUsage(rows, { ...question, by });
  const [dimension] = totals.by;
  const resource = totals.resources[0]?.name ?? '';
  const names = totals.lines
    .filter(({ hours }) => hours[resource])
    .map(line => (dimension ? (line[dimension] ?? '') : ''));
  const named = names.filter(name => name !== OTHER_USAGE);
  const series =
    names.length > MOST_SERIES || named.length < names.length
      ? [...named.slice(0, MOST_SERIES - 1), OTHER_USAGE]
      : names;
  const { lines } = viewUsage(rows, { ...question, by: ['day', ...totals.by] });
  const byDay = Map.groupBy(lines, ({ day }) => day);
  const end = Date.parse(question.until);
  const start = Math.min(
    Date.parse(lines[0]?.day ?? question.until),
    Math.max(Date.parse(question.since), end - MOST_EMPTY_DAYS * DAY),
  );
  const days = Array.from({ length: (end - start) / DAY + 1 }, (_, n) => {
    const day = dayOf(start + n * DAY);
    const hours = series.map(() => 0);
    for (const line of series.length > 0 ? (byDay.get(day) ?? []) : []) {
      const own = series.indexOf((dimension && line[dimension]) ?? '');
      const at = own < 0 ? series.length - 1 : own;
      hours[at] = (hours[at] ?? 0) + (line.hours[resource] ?? 0);
    }
    return { day, hours };
  });
  return { series, days };
}
