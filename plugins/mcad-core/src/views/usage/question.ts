// What someone asks of the recorded usage, read alike from flags and from a query string.
import { DAY } from '../../kube';
import { parseTypedDuration } from '../../kube/typedDuration';
import { dayOf } from '../../usage/days';

const DIMENSIONS = ['team', 'namespace', 'flavor', 'day'] as const;
/** What usage can be added up by. A team is a leaf of a quota tree. */
export type UsageDimension = (typeof DIMENSIONS)[number];

/** As it was typed. */
export type UsageWish = Partial<
  Record<'since' | 'until' | 'by' | 'tree' | 'namespace' | 'resource', string>
>;

/** Both days count, and are in UTC. */
export interface UsageQuestion extends Omit<UsageWish, 'by'> {
  since: string;
  until: string;
  by?: UsageDimension[];
}

/** A part of a wish that has no meaning. */
export class BadUsageWish extends Error {
  override readonly name = 'BadUsageWish';

  constructor(
    readonly field: keyof UsageWish,
    message: string,
  ) {
    super(message);
  }
}

const USUAL_SPAN = '30d';

/** The first and the last day that a text stands for. */
function daysOf(text: string, now: number): [string, string] | undefined {
  if (!/^\d{4}-\d\d(-\d\d)?$/.test(text)) {
    // Slurm's `1-12` is too easily a date.
    const ago = /^\d.*[a-z]$/.test(text) ? parseTypedDuration(text) : undefined;
    const day = ago !== undefined && dayOf(Math.max(0, now - ago));
    return day ? [day, day] : undefined;
  }
  const start = new Date(text);
  if (!start.toJSON()?.startsWith(text)) return undefined;
  if (text.length > 'YYYY-MM'.length) return [text, text];
  const end = Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + 1);
  return [`${text}-01`, dayOf(end - DAY)];
}

function readDays(field: 'since' | 'until', text: string, now: number) {
  const days = daysOf(text, now);
  if (days) return days;
  throw new BadUsageWish(
    field,
    `it is a time ago such as 30d, a day such as 2026-03-31, or a month such as 2026-03, not "${text}"`,
  );
}

function readDimensions(text: string): UsageDimension[] {
  const found = text.split(',').map(word => {
    const known = DIMENSIONS.find(each => each === word.trim());
    if (known) return known;
    throw new BadUsageWish(
      'by',
      `it is one or more of ${DIMENSIONS.join(', ')}, not "${word}"`,
    );
  });
  return [...new Set(found)];
}

/**
 * By default, it is about the 30 days before `until`, and that day.
 *
 * @throws BadUsageWish
 */
export function readUsageWish(wish: UsageWish, now: number): UsageQuestion {
  const today = dayOf(now);
  const [, last] = readDays('until', wish.until ?? today, now);
  const until = last < today ? last : today;
  const [since] =
    wish.since === undefined
      ? readDays('since', USUAL_SPAN, Date.parse(until))
      : readDays('since', wish.since, now);
  if (since > until)
    throw new BadUsageWish('since', `${since} is after the last day, ${until}`);
  const by = wish.by === undefined ? undefined : readDimensions(wish.by);
  return { ...wish, since, until, by };
}

/** Whether the record of a day bears on a question. The one before may run on into its first day. */
export const bearsOnUsage = ({ since, until }: UsageQuestion, day: string) =>
  day >= dayOf(Date.parse(since) - DAY) && day <= until;
