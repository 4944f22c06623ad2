import { backoffDelay } from '@mcad/kube';

const LONGEST_BACKOFF_MS = 30_000;

interface Refusal {
  message: string;
  count: number;
  retryAt: number;
}

/**
 * What the API server has refused, by subject. These back off apart from the work queue, so that a
 * refused write never delays a verdict or a roll-back.
 */
export class Refusals {
  private readonly bySubject = new Map<string, Refusal>();

  get(subject: string): Refusal | undefined {
    return this.bySubject.get(subject);
  }

  get current(): ReadonlyMap<string, Refusal> {
    return this.bySubject;
  }

  /** One field of each. */
  all<Field extends keyof Refusal>(field: Field): Map<string, Refusal[Field]> {
    const entries = [...this.bySubject];
    return new Map(entries.map(([subject, each]) => [subject, each[field]]));
  }

  note(subject: string, message: string): void {
    const count = this.get(subject)?.count ?? 0;
    const wait = backoffDelay(count, undefined, { maxMs: LONGEST_BACKOFF_MS });
    const retryAt = Date.now() + wait;
    this.bySubject.set(subject, { message, count: count + 1, retryAt });
  }

  clear(subject: string): void {
    this.bySubject.delete(subject);
  }

  keepOnly(isWanted: (subject: string) => boolean): void {
    for (const subject of this.bySubject.keys()) {
      if (!isWanted(subject)) this.clear(subject);
    }
  }
}
