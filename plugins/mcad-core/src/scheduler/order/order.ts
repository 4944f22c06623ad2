// Who is tried when. For one submitter and no quota it is the order of rank, but for those that are nominated.
import { borrowingAt, leastBorrowing } from '../assign/destinations';
import type { QueuedWorkload } from '../cache/members';
import type { PendingQueue } from '../cache/PendingQueue';
import type { CycleState } from '../CycleState';
import { isOverBudget } from '../limits/overBudget';
import { borrowing } from '../limits/quotaTree';
import { isLasting } from '../reasons';
import type { Destination } from '../workload';
import { inTurns, type Judge } from './inTurns';
import type { PreFilter } from './PreFilter';
import { compareRanks } from './rank';
import type { Workloads } from './Tournament';
import { LastTurns } from './LastTurns';
import { priorityAgainst } from './upgrade';

/** More than any level of borrowing. */
const STARTS_BY_BORROWING = 1000;

const levelOf = (
  { snapshot }: CycleState,
  { equivalenceClass }: QueuedWorkload,
) => leastBorrowing(snapshot, equivalenceClass);

function hasCheaperInLane(cycle: CycleState, workload: QueuedWorkload) {
  const { bounds, classes } = workload.fellows.lane;
  const level = levelOf(cycle, workload);
  return (
    borrowing(cycle.snapshot, bounds.least) < level &&
    [...classes].some(({ first }) => first && levelOf(cycle, first) < level)
  );
}

/** Whether it would start, or evict, where it has to borrow. */
function wouldBorrow(
  cycle: CycleState,
  filter: PreFilter,
  workload: QueuedWorkload,
): boolean {
  const { destinations } = workload.equivalenceClass;
  const borrows = (each: Destination) => borrowingAt(cycle.snapshot, each) > 0;
  if (!destinations.some(borrows)) return false;
  if (destinations.every(borrows))
    return (
      filter.canStart(workload) ||
      // A search for victims is dear, and its outcome matters here only to those whom it would hold up.
      (cycle.searches.mightFind(workload) &&
        !hasCheaperInLane(cycle, workload)) ||
      !!cycle.findVictims(workload)
    );
  const found = cycle.findAssignment(workload) ?? cycle.findVictims(workload);
  return !!found && borrows(found.destination);
}

/**
 * One for which others were evicted goes first, or they would take their capacity back. Only
 * those go before it who could evict it anyway, and who would not borrow what it has reclaimed.
 */
function nominatedFirst(cycle: CycleState, queue: PendingQueue): Workloads {
  if (queue.nominated.size === 0) return [];
  const nominees = [...queue.nominated].filter(each => !each.isPaused);
  const byLane = Map.groupBy(nominees, ({ fellows }) => fellows.lane);
  const outranks = (workload: QueuedWorkload, nominee: QueuedWorkload) =>
    cycle.snapshot.settings.preemption &&
    workload.equivalenceClass.mayEvict &&
    !workload.equivalenceClass.isUnchecked &&
    // One in a ring of preemptions would have the nominee evict for it, unnoticed and for ever.
    !workload.equivalenceClass.idInRing &&
    priorityAgainst(workload.equivalenceClass, nominee.equivalenceClass) >
      nominee.equivalenceClass.priority &&
    levelOf(cycle, workload) <= levelOf(cycle, nominee);
  const challengers = [...byLane].flatMap(([lane, all]) =>
    [...lane.classes].flatMap(({ first, workloads }) =>
      first &&
      !first.equivalenceClass.isNominated &&
      all.some(nominee => outranks(first, nominee))
        ? workloads
        : [],
    ),
  );
  return [...queue.nominated, ...challengers].sort(
    (a, b) => levelOf(cycle, a) - levelOf(cycle, b) || compareRanks(a, b),
  );
}

const isPastBudget = (workload: QueuedWorkload | undefined) =>
  !!workload && isOverBudget(workload.equivalenceClass.priority);

/** The nominated go first. No claim to quota or share moves up work that is past its budget. */
function* inRounds(cycle: CycleState, queue: PendingQueue, judge: Judge) {
  const first = nominatedFirst(cycle, queue);
  const all = [...queue.byFellows.values()];
  const rounds = all.some(({ workloads }) => isPastBudget(workloads.at(-1)))
    ? [false, true].map(is =>
        all.map(fellows => ({
          ...fellows,
          workloads: fellows.workloads.filter(
            each => isPastBudget(each) === is,
          ),
        })),
      )
    : [all];
  const done = new Set(first);
  for (const each of first) if (judge.nextTurn([each], 0) === 0) yield each;
  for (const lists of rounds)
    yield* inTurns(cycle.snapshot, lists, judge, done);
}

/** It reads the snapshot as it goes, since each admission changes who would borrow, and whose turn it is. */
export function* order(
  cycle: CycleState,
  queue: PendingQueue,
  filter: PreFilter,
) {
  if (filter.isAtRest()) return;
  const { snapshot, turns, reserver } = cycle;
  // Where nobody reserves or evicts, one that cannot start now cannot later in the cycle.
  const onlyStarts =
    reserver.isNobodyDue &&
    !snapshot.settings.preemption &&
    snapshot.movable.size === 0;
  const judge: Judge = {
    ...{ turns, at: snapshot.now, reserved: reserver.served },
    nextTurn: (workloads, from) => filter.nextTurn(workloads, from),
    isOver: () => filter.hasComeToRest(),
    // A borrower that cannot start takes nothing, and must not hold up the owners behind it.
    costOf: workload =>
      levelOf(cycle, workload) +
      (wouldBorrow(cycle, filter, workload) ? STARTS_BY_BORROWING : 0),
    leastCostOf: least => {
      const level = onlyStarts ? borrowing(snapshot, least) : 0;
      return level && level + STARTS_BY_BORROWING;
    },
  };
  yield* inRounds(cycle, queue, judge);
}

const isStuck = ({ isPaused, reason }: QueuedWorkload) =>
  isPaused || (!!reason?.obstacles.length && reason.obstacles.every(isLasting));

/** The first of those that go on waiting, in the order in which they would start if there were capacity for all. */
export function line(
  cycle: CycleState,
  queue: PendingQueue,
  length: number,
): QueuedWorkload[] {
  const { snapshot, admissions, nominated, reserver } = cycle;
  const turns = new LastTurns(cycle.turns);
  const judge: Judge = {
    ...{ turns, at: snapshot.history.changedAt, reserved: reserver.comesLater },
    nextTurn: (workloads, from) =>
      from + Number(admissions.has(workloads[from] as QueuedWorkload)),
    costOf: workload => levelOf(cycle, workload),
    leastCostOf: () => 0,
  };
  return snapshot.whatIf(() => {
    const found: QueuedWorkload[] = [];
    for (const each of inRounds(cycle, queue, judge)) {
      if (found.push(each) >= length) break;
      if (isStuck(each) || nominated.has(each.id)) continue;
      turns.take(each.fellows);
      snapshot.charge(each.equivalenceClass.destinations[0]?.charges ?? []);
    }
    return found;
  });
}
