// Times are milliseconds since the epoch. The caller passes the present one in.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** RFC 3339 in whole seconds, as Kubernetes' `Time`. */
export function toTimestamp(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}

/** RFC 3339 with exactly six fractional digits, as Kubernetes' `MicroTime`. */
export function toMicroTime(time: number): string {
  return new Date(time).toISOString().replace('Z', '000Z');
}

const UNIT_MILLISECONDS: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
};
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;

/** Reads a Go duration such as `90s` or `1h30m` as milliseconds; undefined when it is none. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[+-]/, '');
  if (unsigned === '0') return 0;
  let total = 0;
  let consumed = 0;
  for (const [part, amount, unit = ''] of unsigned.matchAll(DURATION_PART)) {
    total += Number(amount) * (UNIT_MILLISECONDS[unit] ?? NaN);
    consumed += part.length;
  }
  if (consumed === 0 || consumed !== unsigned.length) return undefined;
  return text.startsWith('-') ? -total : total;
}

/** A span in its two largest units, for people: `45s`, `3m20s`, `2h5m`, `4d3h`. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const parts = [
    [Math.floor(seconds / 86_400), 'd'],
    [Math.floor(seconds / 3600) % 24, 'h'],
    [Math.floor(seconds / 60) % 60, 'm'],
    [seconds % 60, 's'],
  ] as const;
  const largest = parts.findIndex(([amount]) => amount > 0);
  if (largest < 0) return '0s';
  return parts
    .slice(largest, largest + 2)
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => `${amount}${unit}`)
    .join('');
}

/** How far off a time is: `in 45s`, `in 2h5m`, `any moment`. Seconds are told only when few are left. */
export function timeFromNow(time: string, now: number): string {
  const left = Date.parse(time) - now;
  if (!(left >= 1000)) return 'any moment';
  const unit = left < 120_000 ? 1000 : 60_000;
  return `in ${formatDuration(Math.round(left / unit) * unit)}`;
}
