// A create that ended without a verdict may still be applied, and nothing can call it back.
import { isApiError } from '@mcad/kube';
import type { Wrapper, WrapperStep } from '@mcad/core';

const SETTLE_MS = 5000;

/** Keeps an attempt from ending while one of its creates may still arrive. */
export class LateCreates {
  /** By the wrapper's UID. */
  private readonly settleAt = new Map<string, number>();

  note({ uid }: Wrapper, error: unknown): void {
    if (!isApiError(error, 'Timeout', 'Network', 'Server')) return;
    const now = Date.now();
    // A wrapper that went while its create was under way is not forgotten a second time.
    for (const [other, until] of this.settleAt) {
      if (until <= now) this.forget(other);
    }
    this.settleAt.set(uid, now + SETTLE_MS);
  }

  /** Until when this step has to wait, if it does. */
  holdsBack({ uid, record }: Wrapper, step: WrapperStep, now: number) {
    const until = this.settleAt.get(uid);
    if (until === undefined) return undefined;
    if (until <= now) this.forget(uid);
    const phase = step.do === 'write' && step.status.mcad?.phase;
    const goesOn =
      phase === 'Running' || (phase === 'Creating' && record.phase === phase);
    const endsAttempt = phase && !goesOn;
    return endsAttempt && until > now ? until : undefined;
  }

  forget(uid: string): void {
    this.settleAt.delete(uid);
  }
}
