// Who is tried when. Without quota it is the queue's order, but for those with a claim.
import type { Ledger } from '../quota/Ledger';
import { compareRanks } from './order';
import type { Kin, Waiter } from './state/Line';

export type Contender = Waiter & { kin: Kin };

/** Whether it is in line, and nothing has been decided for it yet in this pass. */
export const contends = (waiter: Waiter): waiter is Contender =>
  waiter.kin !== undefined && waiter.isServed && waiter.outcome === undefined;

export interface Referee {
  ledger: Ledger;
  /** Whether others are being evicted for anyone in line. */
  hasClaims: boolean;
  /** One of its kin has been turned down, so it would be too. */
  isRefused(contender: Contender): boolean;
  /** False when it is plain that it cannot start. */
  hasChance(contender: Contender): boolean;
  judge(contender: Contender): void;
}

/**
 * One for which others were evicted goes first, or they would take their room back. Only
 * those go before it who could evict it anyway, and who would not borrow what it has reclaimed.
 */
function splitOffClaims(
  waiters: readonly Waiter[],
  ledger: Ledger,
): [Contender[], Contender[]] {
  const contenders = waiters.filter(contends);
  const claimants = contenders.filter(({ hasClaim }) => hasClaim);
  if (claimants.length === 0) return [[], contenders];
  const byLane = Map.groupBy(claimants, ({ kin }) => kin.lane);
  const goesFirst = ({ hasClaim, kin, ownPriority }: Contender) =>
    hasClaim ||
    byLane
      .get(kin.lane)
      ?.some(
        claimant =>
          ownPriority > claimant.ownPriority &&
          ledger.borrowing(kin.charge) <= ledger.borrowing(claimant.kin.charge),
      );
  const ownersFirst = contenders
    .filter(goesFirst)
    .map(each => ({ each, level: ledger.borrowing(each.kin.charge) }))
    .sort((a, b) => a.level - b.level)
    .map(({ each }) => each);
  return [ownersFirst, contenders.filter(each => !goesFirst(each))];
}

/** A lane whose next wrapper would borrow, and all that is behind it in that lane. */
interface Backlog {
  waiting: Contender[];
  next: number;
}

/**
 * Work within its quota goes before work that borrows, and work that borrows from a sibling
 * before work that borrows from further away. Each lane keeps its own order.
 */
export function takeTurns(waiters: readonly Waiter[], referee: Referee): void {
  const { ledger } = referee;
  const wouldBorrow = (each: Contender) =>
    !referee.isRefused(each) &&
    ledger.borrowing(each.kin.charge) > 0 &&
    referee.hasChance(each);
  const [claimants, others] = referee.hasClaims
    ? splitOffClaims(waiters, ledger)
    : [[], waiters];
  for (const claimant of claimants) referee.judge(claimant);

  const backlogs = new Map<string, Backlog>();
  for (const contender of others) {
    if (!contends(contender) || referee.isRefused(contender)) continue;
    const backlog = backlogs.get(contender.kin.lane);
    if (backlog) backlog.waiting.push(contender);
    else if (!wouldBorrow(contender)) referee.judge(contender);
    else backlogs.set(contender.kin.lane, { waiting: [contender], next: 0 });
  }

  for (;;) {
    const [first] = [...backlogs.values()]
      .flatMap(backlog => {
        const head = backlog.waiting[backlog.next];
        return head
          ? { backlog, head, level: ledger.borrowing(head.kin.charge) }
          : [];
      })
      .sort((a, b) => a.level - b.level || compareRanks(a.head, b.head));
    if (!first) return;
    const { backlog } = first;
    let head: Contender | undefined = first.head;
    do {
      referee.judge(head);
      head = backlog.waiting[++backlog.next];
    } while (head && !wouldBorrow(head));
  }
}
