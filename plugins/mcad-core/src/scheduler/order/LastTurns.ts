// Within a leaf, the namespace that last started a job goes last, and so does the submitter within that.
import type { PendingWorkload } from '../workload';

/** Those that are forgotten are the least recent, and would go first anyway. */
const MOST_REMEMBERED = 20_000;

/** Who takes turns: a namespace in a lane, and a submitter in that. */
export interface TurnKeys {
  namespace: string;
  submitter: string;
}

export function turnKeys(
  lane: string,
  { namespace = '', submitter = '' }: Pick<PendingWorkload, keyof TurnKeys>,
): TurnKeys {
  const key = `${lane}\n${namespace}`;
  return { namespace: key, submitter: `${key}/${submitter}` };
}

export class LastTurns {
  private readonly last = new Map<string, number>();
  private count: number;

  /** It goes on from `earlier`, and leaves that as it is. */
  constructor(private readonly earlier?: LastTurns) {
    this.count = earlier?.count ?? 0;
  }

  /** The higher, the later. 0 for one that has had none. */
  lastOf(key: string): number {
    return this.last.get(key) ?? this.earlier?.lastOf(key) ?? 0;
  }

  take(keys: TurnKeys): void {
    this.count += 1;
    for (const key of [keys.namespace, keys.submitter]) {
      this.last.delete(key);
      this.last.set(key, this.count);
      if (this.last.size > MOST_REMEMBERED)
        this.last.delete(this.last.keys().next().value as string);
    }
  }

  copy(): LastTurns {
    const copy = new LastTurns();
    for (const [key, turn] of this.last) copy.last.set(key, turn);
    copy.count = this.count;
    return copy;
  }
}
