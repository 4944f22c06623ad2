// As in kube-scheduler, a class whose search has found nothing is not searched for again in every cycle.
import type { ClassMembers } from './cache/members';

/** @limit Milliseconds of the longest pause after a large search for victims or moves has found nothing. */
const LONGEST_BACKOFF_MS = 30_000;
/** A cycle repeats no further search once its repeats have cost this much. */
const MOST_COST_AT_ONCE = 10_000;

interface Failure {
  cost: number;
  /** How many reservations the search had to spare. One that need spare fewer may succeed. */
  behind: number;
}

interface SearchPause extends Failure {
  until: number;
  /** Something has changed since the search, so it is owed another. */
  isStale: boolean;
}

export class Backoff {
  private readonly pauses = new Map<ClassMembers, SearchPause>();
  private readonly failures = new WeakMap<ClassMembers, number>();

  /** For those of the class that are behind this many reservations. */
  has(peers: ClassMembers, behind: number): boolean {
    return (this.pauses.get(peers)?.behind ?? Infinity) <= behind;
  }

  /** The first pause has a millisecond for each unit of `cost`, and each further one is twice as long. */
  noteFailure(
    peers: ClassMembers,
    now: number,
    { cost, behind }: Failure,
  ): void {
    const before = this.failures.get(peers) ?? 0;
    const until = now + Math.min(cost * 2 ** before, LONGEST_BACKOFF_MS);
    this.failures.set(peers, before + 1);
    this.pauses.set(peers, { until, cost, behind, isStale: false });
  }

  noteSuccess(peers: ClassMembers): void {
    this.failures.delete(peers);
  }

  clear(): void {
    this.pauses.clear();
  }

  /** Before a cycle. Searches that are due together are spread over several, the most overdue first. */
  release(now: number, hasChanged: boolean): void {
    const due: [ClassMembers, SearchPause][] = [];
    for (const [peers, pause] of this.pauses) {
      pause.isStale ||= hasChanged;
      if (!peers.first) this.pauses.delete(peers);
      else if (pause.isStale && pause.until <= now) due.push([peers, pause]);
    }
    let budget = MOST_COST_AT_ONCE;
    for (const [peers, { cost }] of due.sort(
      ([, a], [, b]) => a.until - b.until,
    )) {
      this.pauses.delete(peers);
      budget -= cost;
      if (budget <= 0) break;
    }
  }

  /** Undefined while no search is owed. */
  wakeAt(now: number): number | undefined {
    let first = Infinity;
    for (const { until, isStale } of this.pauses.values())
      if (isStale) first = Math.min(first, until);
    return first < Infinity ? Math.max(first, now + 1) : undefined;
  }
}

/** One for each kind of search. */
export const noBackoffs = () => ({
  victims: new Backoff(),
  moves: new Backoff(),
});
export type SearchBackoffs = ReturnType<typeof noBackoffs>;
