import { backoffDelay } from '@mcad/kube';

const LONGEST_BACKOFF_MS = 30_000;

interface RefusedWrite {
  message: string;
  count: number;
  retryAt: number;
}

/**
 * What the API server has refused, by subject. These back off apart from the work queue, so that a
 * refused write never delays a verdict or a roll-back.
 */
export class RefusedWrites extends Map<string, RefusedWrite> {
  note(subject: string, message: string): void {
    const count = this.get(subject)?.count ?? 0;
    const wait = backoffDelay(count, undefined, { maxMs: LONGEST_BACKOFF_MS });
    this.set(subject, {
      message,
      count: count + 1,
      retryAt: Date.now() + wait,
    });
  }

  keepOnly(isWanted: (subject: string) => boolean): void {
    for (const subject of this.keys()) {
      if (!isWanted(subject)) this.delete(subject);
    }
  }
}
