// A create that ended without a verdict may still be applied, and nothing can call it back.
import { isApiError } from '@mcad/client';
import type { Wrapper, WrapperStep } from '@mcad/core';

const SETTLE_MS = 5000;

/** Keeps an attempt from ending while one of its creates may still arrive. */
export class LateCreates {
  /** By the wrapper's UID. */
  private readonly settleAt = new Map<string, number>();

  note({ uid }: Wrapper, error: unknown): void {
    if (isApiError(error, 'Timeout', 'Network', 'Server')) {
      this.settleAt.set(uid, Date.now() + SETTLE_MS);
    }
  }

  /** Until when this step has to wait, if it does. */
  holdsBack({ uid }: Wrapper, step: WrapperStep, now: number) {
    const until = this.settleAt.get(uid);
    if (until === undefined) return undefined;
    if (until <= now) this.forget(uid);
    const phase = step.do === 'write' && step.status.mcad?.phase;
    const endsAttempt = phase && phase !== 'Creating' && phase !== 'Running';
    return endsAttempt && until > now ? until : undefined;
  }

  forget(uid: string): void {
    this.settleAt.delete(uid);
  }
}
