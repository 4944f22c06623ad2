// Durations as people type them: Go's, with days in front, and Slurm's. The admission policy reads the same forms.
import { DAY, parseDuration } from './time';

const WITH_DAYS = /^(\d+(?:\.\d+)?)d((?:[\d.].*[a-z])?)$/;
/** `HOURS:MINUTES:SECONDS`, and `DAYS-HOURS[:MINUTES[:SECONDS]]`. */
const SLURM = /^(?:(\d+)-|(?=\d+:\d+:))(\d+)(?::([0-5]?\d)(?::([0-5]?\d))?)?$/;

/** Reads `90s`, `1d12h`, `02:00:00` or `1-12:00:00` as milliseconds; undefined when it is none. */
export function parseTypedDuration(text: string): number | undefined {
  const [clock, ...fields] = SLURM.exec(text) ?? [];
  if (clock) {
    const [days = 0, hours = 0, minutes = 0, seconds = 0] = fields.map(each =>
      Number(each ?? 0),
    );
    return days * DAY + ((hours * 60 + minutes) * 60 + seconds) * 1000;
  }
  const [, days, rest] = WITH_DAYS.exec(text) ?? [];
  if (!days) return parseDuration(text);
  const withinDay = parseDuration(rest || '0');
  return withinDay === undefined ? undefined : Number(days) * DAY + withinDay;
}

/** What to type in place of a text that is no duration. Slurm's short forms mean other things elsewhere. */
export function expectedOfDuration(text: string): string {
  if (/^[1-9]\d{0,8}(\.\d+)?$/.test(text))
    return `a duration with its unit, such as ${text}s, ${text}m or ${text}h`;
  const [, first, second] = /^(\d{1,6}):(\d\d?)$/.exec(text)?.map(Number) ?? [];
  return first === undefined
    ? 'a duration such as 90s, 1h30m, 2d or 02:00:00'
    : `a duration with one meaning, such as ${first}h${second}m or ${first}m${second}s`;
}
