const STAMPED =
  /^(\d{4}-\d\d-\d\dT[\d:]{8})(?:\.(\d+))?(Z|[+-][\d:]{5})(?: |$)/;

/** Remembers how far a log has been read, since the server can resume only at a whole second. */
export class LogCursor {
  /** The latest time read, in a form that sorts, and how many lines had just that time. */
  private last = { time: '', count: 0 };
  private toSkip = 0;
  /** This read has given only what an earlier one did. */
  private isRepeating = false;

  /** Starts another read, and gives its `sinceTime`. */
  resume(): string | undefined {
    const { time, count } = this.last;
    this.toSkip = count;
    this.isRepeating = count > 0;
    return time ? `${time.slice(0, 19)}Z` : undefined;
  }

  /** Splits a line from its timestamp. Undefined for one that an earlier read gave. */
  take(line: string): { time?: string; text: string } | undefined {
    const [stamp, seconds, fraction = '', zone] = STAMPED.exec(line) ?? [];
    if (!stamp) return this.isRepeating ? undefined : { text: line };
    const utc = new Date(`${seconds}${zone}`).toISOString().slice(0, 19);
    const time = `${utc}.${fraction.padEnd(9, '0')}Z`;
    const { last } = this;
    this.isRepeating &&=
      time < last.time || (time === last.time && this.toSkip-- > 0);
    if (this.isRepeating) return undefined;
    if (time === last.time) last.count++;
    else if (time > last.time) this.last = { time, count: 1 };
    return { time, text: line.slice(stamp.length) };
  }
}
