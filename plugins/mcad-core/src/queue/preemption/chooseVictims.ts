// The best set of victims has the lowest highest priority, then the fewest members, then the
// lowest priorities, then the least work to lose. Finding it is as hard as packing, so a few
// orders are tried, and then every smaller set where there are few enough.
import type { Resources } from '../../placement';
import type { NodeRoom } from '../room';
import type { Candidate, Trial } from './Trial';

const MOST_SETS_TRIED = 1500;
/** With pods of several sizes each step takes a packing, so only the best order is tried. */
const MOST_CANDIDATES_FOR_A_MIX = 200;

const leastImportantFirst = (
  { holder: a }: Candidate,
  { holder: b }: Candidate,
) =>
  a.priority - b.priority ||
  b.admittedAt - a.admittedAt ||
  b.createdAt - a.createdAt ||
  (a.uid < b.uid ? 1 : -1);

const sumOf = (set: Candidate[], pick: (each: Candidate) => number) =>
  set.reduce((sum, each) => sum + pick(each), 0);

function cheaperFirst(a: Candidate[], b: Candidate[]): number {
  const difference = (pick: (each: Candidate) => number) =>
    sumOf(a, pick) - sumOf(b, pick);
  return (
    a.length - b.length ||
    difference(({ holder }) => holder.priority) ||
    -difference(({ holder }) => holder.admittedAt)
  );
}

/** How much of the winner's demand these amounts would meet. */
function worthOf(amounts: Resources, demand: Resources): number {
  let worth = 0;
  for (const [resource, needed] of demand) {
    if (needed > 0n && resource !== 'pods') {
      worth += Number(amounts.get(resource) ?? 0n) / Number(needed);
    }
  }
  return worth;
}

class Search {
  private readonly largestFirst: Candidate[];
  private readonly worth = new Map<Candidate, number>();

  /** `pool` has the least important first. */
  constructor(
    private readonly trial: Trial,
    private readonly pool: Candidate[],
  ) {
    const demand = trial.charge.amounts;
    for (const candidate of pool) {
      const onNodes = candidate.shares.reduce(
        (sum, { requests, count }) => sum + count * worthOf(requests, demand),
        0,
      );
      const charged = worthOf(candidate.holder.charge.amounts, demand);
      this.worth.set(candidate, Math.max(onNodes, charged));
    }
    this.largestFirst = pool.toSorted((a, b) => this.smallerFirst(b, a));
  }

  best(): Candidate[] | undefined {
    const { pool, trial } = this;
    const isCostly =
      trial.vacancy.isMixed && pool.length > MOST_CANDIDATES_FOR_A_MIX;
    const orders = [
      this.nodeByNode(),
      ...(isCostly ? [] : [pool, this.largestFirst]),
    ];
    const found = orders.flatMap(order => {
      const victims = this.takeUntilItFits(order);
      return victims ? [victims] : [];
    });
    const [best] = found.sort(cheaperFirst);
    return this.improve(best);
  }

  private smallerFirst(a: Candidate, b: Candidate): number {
    return (this.worth.get(a) ?? 0) - (this.worth.get(b) ?? 0);
  }

  /** Takes out in this order, passing over those who have given back all that they borrowed. */
  private takeUntil(order: readonly Candidate[], isEnough: () => boolean) {
    const taken: Candidate[] = [];
    for (const candidate of order) {
      if (!this.trial.groundAgainst(candidate.holder)) continue;
      this.trial.takeOut(candidate);
      taken.push(candidate);
      if (isEnough()) return { taken, isEnough: true };
    }
    return { taken, isEnough: false };
  }

  private takeUntilItFits(
    order: readonly Candidate[],
  ): Candidate[] | undefined {
    const { trial } = this;
    const { taken, isEnough } = this.takeUntil(order, () => trial.fits());
    const spared = new Set<Candidate>();
    const mostImportantFirst = taken.toSorted(leastImportantFirst).reverse();
    for (const candidate of isEnough ? mostImportantFirst : []) {
      trial.putBack([candidate]);
      if (trial.fits()) spared.add(candidate);
      else trial.takeOut(candidate);
    }
    const victims = taken.filter(each => !spared.has(each));
    trial.putBack(victims);
    return isEnough ? victims : undefined;
  }

  /** First those on the nodes where a place for a pod costs the fewest victims. */
  private nodeByNode(): Candidate[] {
    const { vacancy } = this.trial;
    const before = vacancy.missing;
    const onNode = new Map<NodeRoom, Set<Candidate>>();
    for (const candidate of before > 0 ? this.largestFirst : []) {
      for (const { room } of candidate.shares) {
        if (!vacancy.mayUse(room)) continue;
        onNode.set(room, (onNode.get(room) ?? new Set()).add(candidate));
      }
    }
    const clearings = [...onNode.values()].flatMap(residents => {
      const gains = () => vacancy.missing < before;
      const { taken, isEnough } = this.takeUntil([...residents], gains);
      const cost = taken.length / (before - vacancy.missing);
      this.trial.putBack(taken);
      return isEnough ? { taken, cost } : [];
    });
    clearings.sort((a, b) => a.cost - b.cost || cheaperFirst(a.taken, b.taken));
    const first = clearings.flatMap(({ taken }) => taken);
    return [...new Set([...first, ...this.largestFirst])];
  }

  /** Tries every set of one, then of two, and so on, for as long as that is affordable. */
  private improve(known: Candidate[] | undefined): Candidate[] | undefined {
    // Small ones go first, so that their team still borrows when a large one's turn comes.
    const pool = this.pool.toSorted((a, b) => this.smallerFirst(a, b));
    let budget = MOST_SETS_TRIED;
    let sets = 1;
    for (let size = 1; size <= (known ?? pool).length; size++) {
      sets = (sets * (pool.length - size + 1)) / size;
      budget -= sets;
      if (budget < 0) break;
      const [best] = this.setsThatFit(pool, size, []).sort(cheaperFirst);
      if (best) return best;
    }
    return known;
  }

  private setsThatFit(
    rest: Candidate[],
    size: number,
    taken: Candidate[],
  ): Candidate[][] {
    const { trial } = this;
    if (taken.length === size) return trial.fits() ? [taken] : [];
    return rest.flatMap((candidate, index) => {
      const hasEnoughLeft = rest.length - index >= size - taken.length;
      if (!hasEnoughLeft || !trial.groundAgainst(candidate.holder)) return [];
      trial.takeOut(candidate);
      const chosen = [...taken, candidate];
      const later = chosen.length < size ? rest.slice(index + 1) : [];
      const sets = this.setsThatFit(later, size, chosen);
      trial.putBack([candidate]);
      return sets;
    });
  }
}

/** The victims, in an order in which each may be evicted; undefined when no set makes room. */
export function chooseVictims(
  trial: Trial,
  candidates: readonly Candidate[],
): Candidate[] | undefined {
  const sorted = candidates.toSorted(leastImportantFirst);
  const levels = Map.groupBy(sorted, ({ holder }) => holder.priority);
  let pool: Candidate[] = [];
  for (const level of levels.values()) {
    pool = pool.concat(level);
    for (const candidate of level) trial.takeOut(candidate);
    if (!trial.fits()) continue;
    trial.putBack(pool);
    const victims = new Search(trial, pool).best();
    if (victims) return victims;
    for (const candidate of pool) trial.takeOut(candidate);
  }
  trial.putBack(pool);
  return undefined;
}
