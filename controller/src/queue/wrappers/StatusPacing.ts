import type { AppWrapper, Wrapper, WriteStatus } from '@mcad/core';
import { ReasonBacklog } from './ReasonBacklog';
import { wrapperKey } from '../wrapperKey';

const COALESCE_MS = 1000;
/** When many wrappers start together their pods take longer, so their counts wait longer. */
const COALESCE_MS_FOR_EACH = 20;
const LONGEST_DELAY_MS = 10_000;
/** From this many dispatching writes at once, the report of a wrapper that has its items would delay them. */
const RUSH = 3;
const RUSH_LINGERS_MS = 250;

function awaitsPods({ status }: WriteStatus): boolean {
  const { pending, running, Succeeded, failed } = status;
  return Boolean(pending) || ![running, Succeeded, failed].some(Boolean);
}

/** Says when a status that can wait is to be written. */
export class StatusPacing {
  /** By UID, since when a wrapper has had a change that can wait. */
  private readonly unwrittenSince = new Map<string, number>();
  private dispatching = 0;
  private rushUntil = 0;
  private readonly reasons: ReasonBacklog;

  constructor(wake: (key: string) => void) {
    this.reasons = new ReasonBacklog(() => Date.now() < this.rushUntil, wake);
  }

  /** A time that has passed means now. A later one is when to ask again, unless it is woken before. */
  dueTime({ uid, record, object }: Wrapper, step: WriteStatus, now: number) {
    const { urgency } = step;
    if (urgency === 'dispatch') return 0;
    if (urgency === 'explain')
      return this.reasons.holdsBack(wrapperKey(object)) ? Infinity : 0;
    const hasItsItems = record.phase === 'Running' || urgency === 'confirm';
    const givesWay = hasItsItems && now < this.rushUntil;
    // A confirmation that has given way waits on for its pods, so that one write tells of both.
    const isMoving =
      urgency === 'confirm'
        ? (givesWay || this.unwrittenSince.has(uid)) && awaitsPods(step)
        : urgency === 'coalesce';
    if (!givesWay && !isMoving) return 0;
    const since = this.unwrittenSince.get(uid) ?? now;
    this.unwrittenSince.set(uid, since);
    const others = this.unwrittenSince.size - 1;
    const dueAt = Math.max(
      givesWay ? now + COALESCE_MS : 0,
      isMoving ? since + COALESCE_MS + others * COALESCE_MS_FOR_EACH : 0,
    );
    return Math.min(dueAt, since + LONGEST_DELAY_MS);
  }

  /** Makes a write, and takes note of how many dispatching ones are under way. */
  async track<T>(
    { urgency }: WriteStatus,
    write: () => Promise<T>,
  ): Promise<T> {
    if (urgency !== 'dispatch') return write();
    this.dispatching += 1;
    if (this.dispatching >= RUSH) this.rushUntil = Date.now() + RUSH_LINGERS_MS;
    try {
      return await write();
    } finally {
      this.dispatching -= 1;
    }
  }

  /** The wrapper has nothing left to write. */
  forget(object: AppWrapper): void {
    this.unwrittenSince.delete(object.metadata.uid);
    this.reasons.forget(wrapperKey(object));
  }
}
