// Usage is kept by the day in UTC, which is always as long.
import { DAY } from '../kube';

/** As `2026-03-31`. Days sort as their names do, and `Date.parse` gives the start of one. */
export const dayOf = (time: number) =>
  new Date(time).toISOString().slice(0, 10);

export const startOfDay = (time: number) => Math.floor(time / DAY) * DAY;

/** Enough for a month's budget. */
const RECENT_DAYS = 35;

/** From when on the controller holds usage in memory, and makes up for what was never recorded. */
export const startOfRecent = (now: number) =>
  startOfDay(now) - RECENT_DAYS * DAY;

/** Kubernetes' own times are rounded down so, and a span between two such has no bias. */
export const wholeSeconds = (time: number) => Math.floor(time / 1000) * 1000;
