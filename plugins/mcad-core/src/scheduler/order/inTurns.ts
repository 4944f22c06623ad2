// Work within its quota goes before work that borrows, and work that borrows from a sibling before
// work that borrows from further away. Among equal borrowers, the least use for its weight goes first.
import type { Fellows, QueuedWorkload } from '../cache/members';
import type { QuotaRequest } from '../limits/quotaTree';
import type { Snapshot } from '../snapshot/Snapshot';
import type { PendingWorkload } from '../workload';
import { expectedUse, hasFairShare, priorityCounts } from './fairShare';
import type { IsBehind } from './precedence';
import { compareRanks } from './rank';
import { Tournament, type Cursor, type Workloads } from './Tournament';
import type { LastTurns } from './LastTurns';
import { firstAsBefore, frontOf } from './upgrade';

/** What a cycle and a look at the line do differently. */
export interface Judge {
  turns: LastTurns;
  /** The time of the teams' use. */
  at: number;
  /** Each goes before those that are behind it, whoever's turn it is. */
  reserved: ReadonlyMap<PendingWorkload, IsBehind>;
  /** The first from there on whose turn may come to something. */
  nextTurn(workloads: Workloads, from: number): number;
  /** True when no further turn would come to anything. */
  isOver?(): boolean;
  /** 0 for one that borrows nothing. The lower goes first. */
  costOf(workload: QueuedWorkload): number;
  /** No turn of one that asks for this much costs less. It spares a look at each team. */
  leastCostOf(least: QuotaRequest): number;
}

/** One that could evict it goes before it, or it would start only to be stopped. */
function preemptorOf(
  snapshot: Snapshot,
  tournament: Tournament,
  cursor: Cursor,
): Cursor | undefined {
  const { settings } = snapshot;
  const most = tournament.costOf(cursor);
  if (!most || !settings.preemption || !hasFairShare(snapshot))
    return undefined;
  const { priority, equivalenceClass } = cursor.head;
  return tournament
    .firstOfLanes(
      (cost, { equivalenceClass: other }) =>
        cost === most &&
        other.priority > priority &&
        priorityCounts(snapshot, other.quota, equivalenceClass.quota),
    )
    .sort((a, b) => compareRanks(a.head, b.head))[0];
}

/** It reads the snapshot as it goes. Costs only rise, so each is looked at when its turn seems to have come. Those in `done` have had theirs. */
export function* inTurns(
  snapshot: Snapshot,
  lists: readonly Fellows[],
  { turns, at, reserved, nextTurn, isOver, costOf, leastCostOf }: Judge,
  done: Set<PendingWorkload>,
) {
  const tournament = new Tournament(
    lists,
    turns,
    node => (hasFairShare(snapshot) ? expectedUse(snapshot, node, { at }) : 0),
    leastCostOf,
  );
  const older = tournament.cursorsWhere(
    head => head.equivalenceClass.predatesUpgrade,
  );
  const skips = (cursor: Cursor) => {
    const next = done.has(cursor.head)
      ? cursor.at + 1
      : nextTurn(cursor.workloads, cursor.at);
    if (next === cursor.at) return false;
    tournament.moveTo(cursor, next);
    return true;
  };
  const isDue = (cursor: Cursor) => {
    if (skips(cursor)) return false;
    const cost = costOf(cursor.head);
    if (cost <= tournament.costOf(cursor)) return true;
    tournament.setCost(cursor, cost);
    return false;
  };
  const reservedAheadOf = (workload: QueuedWorkload) => {
    for (const [each, isBehind] of reserved) {
      if (each === workload) break;
      if (!done.has(each) && isBehind(workload)) return each as QueuedWorkload;
    }
    return undefined;
  };
  /** Undefined when the tournament has changed on the way. */
  const turnAt = (first: Cursor) => {
    if (!isDue(first)) return undefined;
    const next = preemptorOf(snapshot, tournament, first) ?? first;
    if (next !== first && !isDue(next)) return undefined;
    if (older.length === 0) return next;
    const left = older.filter(({ head }) => head);
    if (left.filter(skips).length > 0) return undefined;
    const fronts = left.map(each => frontOf(tournament, each));
    if (fronts.filter(skips).length > 0) return undefined;
    return firstAsBefore(next, fronts, costOf);
  };
  for (let first = tournament.first(); first; first = tournament.first()) {
    if (isOver?.()) return;
    const cursor = turnAt(first);
    if (!cursor) continue;
    const { head } = cursor;
    const ahead = reservedAheadOf(head);
    if (ahead) {
      done.add(ahead);
      if (nextTurn([ahead], 0) === 0) yield ahead;
      tournament.review(ahead);
      continue;
    }
    if (reserved.has(head)) done.add(head);
    yield head;
    tournament.moveTo(cursor, cursor.at + 1);
  }
}
