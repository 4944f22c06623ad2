// The best set of victims has the lowest highest priority, then the fewest members, then the
// lowest priorities, then the least work since their checkpoints. Finding it is as hard as packing, so a few
// orders are tried, and then every smaller set where there are few enough.
import type { Resources } from '../../placement';
import { fits } from '../assign/pack';
import { countSlots, slotsOn, type SpotOptions } from '../assign/spots';
import { totalOf } from '../assignment';
import { exceeds, isWithinLimits } from '../limits/limit';
import { Freed } from '../snapshot/Freed';
import { covers, type NodeInfo } from '../snapshot/nodeInfo';
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload, Destination, PodSet } from '../workload';
import { likelyDomains } from './likelyDomains';
import { groundAgainst, type PreemptionRights } from './rights';
import { SlotCount } from './SlotCount';
import { smallestSet } from './smallestSet';
import { cheaperFirst, leastImportantFirst, type Victims } from './victimCost';

/** In the search for the cheapest nodes. Past it, the largest victims go first. */
const MOST_PODS_CLEARED = 200_000;
/** An order that heeds no nodes may go through them all. With more, only those that do are tried. */
const MOST_CANDIDATES_IN_ANY_ORDER = 200;

/** What the victims must make way for. */
export interface Preemptor {
  rights: PreemptionRights;
  destination: Destination;
  podSets: readonly PodSet[];
  options: SpotOptions;
  /** All that it asks for. */
  total: Resources;
  /** Only whether any set will do is asked, so the best is not sought. */
  takesAny?: boolean;
}

/** How much of the winner's demand these amounts would meet. */
function worthOf(amounts: Resources, demand: Resources): number {
  let worth = 0;
  for (const [resource, needed] of demand) {
    if (needed > 0n && resource !== 'pods')
      worth += Number(amounts.get(resource) ?? 0n) / Number(needed);
  }
  return worth;
}

/** Each of its steps leaves the snapshot as it found it. */
export class VictimSearch {
  readonly nodes;
  private readonly usableNodes = new Map<AdmittedWorkload, NodeInfo[]>();

  constructor(
    readonly snapshot: Snapshot,
    readonly winner: Preemptor,
  ) {
    this.nodes = snapshot.cluster(winner.destination.cluster).nodes;
  }

  readonly fits = (): boolean => {
    const { destination, podSets, options } = this.winner;
    return (
      isWithinLimits(this.snapshot, destination.charges) &&
      fits(this.nodes, podSets, options)
    );
  };

  /** In an order in which each may be evicted; undefined when no set will do. */
  choose(candidates: Victims): Victims | undefined {
    const levels = [...Map.groupBy(candidates, each => each.priority)];
    let pool: Victims = [];
    for (const [, level] of levels.sort(([a], [b]) => a - b)) {
      const useful = this.useful(level);
      if (useful.length === 0) continue;
      pool = pool.concat(useful.sort(leastImportantFirst(this.snapshot)));
      const freed = new Freed(this.snapshot, pool);
      const victims = this.fitsWith(freed) && this.bestOf(pool, freed);
      if (victims) return victims;
    }
    return undefined;
  }

  private fitsWith(freed: Freed): boolean {
    const { destination, podSets, options } = this.winner;
    return (
      freed.allows(destination.charges) &&
      fits(this.nodes, podSets, { ...options, extra: freed.byNode })
    );
  }

  mayEvict(workload: AdmittedWorkload): boolean {
    return !!groundAgainst(this.snapshot, this.winner.rights, workload);
  }

  private mayUse(info: NodeInfo, set: PodSet): boolean {
    return (
      this.nodes.poolOf(set.filter).members.has(info) &&
      this.winner.options.allows?.(info, set) !== false &&
      covers(info.forJobs, set.requests)
    );
  }

  /** Those of its nodes that the winner may use. */
  nodesOf(workload: AdmittedWorkload): NodeInfo[] {
    if (workload.cluster !== this.winner.destination.cluster) return [];
    let found = this.usableNodes.get(workload);
    if (!found) {
      found = this.snapshot
        .podsOf(workload)
        .flatMap(({ node }) => this.nodes.byName.get(node) ?? [])
        .filter(info =>
          this.winner.podSets.some(set => this.mayUse(info, set)),
        );
      this.usableNodes.set(workload, found);
    }
    return found;
  }

  /** Those on a node that the winner may use, or under a limit that it exceeds. */
  useful(candidates: Victims): Victims {
    const { destination, podSets, options } = this.winner;
    const exceeded = destination.charges
      .filter(charge => exceeds(this.snapshot, charge))
      .map(({ limit }) => limit.key);
    const lacksNodes = !fits(this.nodes, podSets, options);
    return candidates.filter(
      each =>
        each.charges.some(({ limit }) => exceeded.includes(limit.key)) ||
        (lacksNodes && this.nodesOf(each).length > 0),
    );
  }

  /** `pool` has the least important first. */
  bestOf(
    pool: Victims,
    freed = new Freed(this.snapshot, pool),
  ): Victims | undefined {
    const { podSets, options, takesAny } = this.winner;
    if (takesAny) return this.fewestOf(pool);
    const domains = likelyDomains(
      this.nodes,
      { podSets, options, extra: freed.byNode },
      pool,
      each => this.nodesOf(each),
    );
    if (domains.length === 0 || pool.length <= MOST_CANDIDATES_IN_ANY_ORDER)
      return this.bestAmong(pool, domains);
    // Those elsewhere can only give back quota. If the least important give too little, all are tried, with one domain.
    const shortlist = pool.filter(
      (each, index) =>
        index < MOST_CANDIDATES_IN_ANY_ORDER ||
        domains.some(residents => residents.has(each)),
    );
    return (
      this.bestAmong(shortlist, domains) ??
      this.bestAmong(pool, domains.slice(0, 1))
    );
  }

  /** Each of `domains` has the residents of one that may hold the winner. */
  private bestAmong(
    pool: Victims,
    domains: Set<AdmittedWorkload>[],
  ): Victims | undefined {
    const { total } = this.winner;
    const worth = new Map(
      pool.map(each => [
        each,
        Math.max(
          worthOf(totalOf(this.snapshot.podsOf(each)), total),
          worthOf(each.quota.amounts, total),
        ),
      ]),
    );
    const bySize = (sign: number) =>
      pool.toSorted(
        (a, b) => sign * ((worth.get(a) ?? 0) - (worth.get(b) ?? 0)),
      );
    const largestFirst = bySize(-1);
    const isCostly = pool.length > MOST_CANDIDATES_IN_ANY_ORDER;
    const byNode = this.nodeByNode(largestFirst);
    const [best] = [
      byNode,
      ...domains.map(residents => [
        ...byNode.filter(each => residents.has(each)),
        ...byNode.filter(each => !residents.has(each)),
      ]),
      ...(isCostly ? [] : [pool, largestFirst]),
    ]
      .map(order => this.fewestOf(order))
      .filter(victims => victims !== undefined)
      .sort(cheaperFirst(this.snapshot));
    // Small ones go first, so that their team still borrows when a large one's turn comes.
    return smallestSet(this, bySize(1), (best ?? pool).length) ?? best;
  }

  /** Takes out in this order, passing over those who have given back all that they borrowed. */
  private takeUntil(order: Victims, isEnough: (taken: Victims) => boolean) {
    const taken: Victims = [];
    for (const candidate of order) {
      if (!this.mayEvict(candidate)) continue;
      this.snapshot.occupy(candidate, -1);
      taken.push(candidate);
      if (isEnough(taken)) return taken;
    }
    return undefined;
  }

  /** Returns a quicker `fits`, which must be told of each workload that goes or comes back from now on. */
  follow(): (changed: AdmittedWorkload) => boolean {
    const { snapshot, nodes } = this;
    const { podSets, options, destination } = this.winner;
    const counts = podSets.map(set => new SlotCount(nodes, set, options));
    return changed => {
      for (const info of this.nodesOf(changed))
        for (const count of counts) count.recount(info);
      if (!counts.every(({ isEnough }) => isEnough)) return false;
      return counts.length > 1
        ? this.fits()
        : isWithinLimits(snapshot, destination.charges);
    };
  }

  /** Takes out until it fits, and then spares whom it can, the most important first. */
  private fewestOf(order: Victims): Victims | undefined {
    const { snapshot } = this;
    const fitsAfter = this.follow();
    return snapshot.whatIf(() => {
      const taken = this.takeUntil(order, all =>
        fitsAfter(all.at(-1) as AdmittedWorkload),
      );
      const spared = new Set<AdmittedWorkload>();
      for (const each of taken
        ?.toSorted(leastImportantFirst(snapshot))
        .reverse() ?? []) {
        snapshot.occupy(each, 1);
        if (fitsAfter(each)) spared.add(each);
        else {
          snapshot.occupy(each, -1);
          fitsAfter(each);
        }
      }
      return taken?.filter(each => !spared.has(each));
    });
  }

  /** First those on the nodes where a place for a pod costs the fewest victims. */
  private nodeByNode(largestFirst: Victims): Victims {
    const { podSets, options } = this.winner;
    const missing = podSets.map(
      set => set.count - countSlots(this.nodes, set, options),
    );
    const slotsBefore = new Map<NodeInfo, number[]>();
    const residents = new Map<NodeInfo, Set<AdmittedWorkload>>();
    const slotsOf = (info: NodeInfo) =>
      podSets.map(set =>
        this.mayUse(info, set) ? slotsOn(info.free, set) : 0,
      );
    for (const workload of missing.some(Boolean) ? largestFirst : []) {
      for (const info of this.nodesOf(workload)) {
        if (!residents.has(info)) slotsBefore.set(info, slotsOf(info));
        residents.set(info, (residents.get(info) ?? new Set()).add(workload));
      }
    }
    const gainOf = (taken: Victims) => {
      const left = [...missing];
      for (const info of new Set(taken.flatMap(each => this.nodesOf(each)))) {
        for (const [i, slots] of slotsOf(info).entries())
          left[i] = (left[i] ?? 0) - slots + (slotsBefore.get(info)?.[i] ?? 0);
      }
      return missing.reduce(
        (sum, n, i) => sum + n - Math.max(0, left[i] ?? 0),
        0,
      );
    };
    const clearings = this.clearings(residents.values(), gainOf);
    const cheaper = cheaperFirst(this.snapshot);
    clearings.sort((a, b) => a.cost - b.cost || cheaper(a.taken, b.taken));
    return [
      ...new Set([...clearings.flatMap(({ taken }) => taken), ...largestFirst]),
    ];
  }

  /** For each node, the first of its residents whose going gains a place. A wide job is one of many nodes' residents. */
  private clearings(
    residents: Iterable<Set<AdmittedWorkload>>,
    gainOf: (taken: Victims) => number,
  ) {
    const found: { taken: Victims; cost: number }[] = [];
    const enoughAlone = new Set<AdmittedWorkload | undefined>();
    let budget = MOST_PODS_CLEARED;
    let gain = 0;
    const gains = (taken: Victims) => {
      for (const each of taken) budget -= this.snapshot.podsOf(each).length;
      return (gain = gainOf(taken)) > 0;
    };
    for (const [...onNode] of residents) {
      if (budget < 0 || enoughAlone.has(onNode[0])) continue;
      const taken = this.snapshot.whatIf(() => this.takeUntil(onNode, gains));
      if (taken) found.push({ taken, cost: taken.length / gain });
      if (taken?.length === 1) enoughAlone.add(taken[0]);
    }
    return found;
  }
}
