// The free room of every node, as one pass hands it out.
import { totalRequests, type PodSet } from '../../appwrapper/model';
import type { Resources } from '../../placement';
import { podsIn, type Share } from './nodeRoom';
import type { Nodes } from './Nodes';
import { overbook } from './overbook';
import { spread, strategiesFor, type Strategy } from './strategies';

/** Where a wrapper stopped fitting, and what the closest node that it may use had left then. */
export interface Misfit {
  set: PodSet;
  placed: number;
  left: Resources;
}

/** Room that is set aside for some pods. That of late pods may move. */
export interface Hold {
  podSets: readonly PodSet[];
  shares: Share[];
  /** The pods come only once these have left. */
  after?: readonly Share[];
}

export function covers(available: Resources, needed: Resources): boolean {
  for (const [resource, amount] of needed) {
    if (amount > 0n && amount > (available.get(resource) ?? 0n)) return false;
  }
  return true;
}

export class Room {
  private holds: Hold[] = [];
  private latecomers: Hold[] = [];

  constructor(readonly nodes: Nodes) {}

  /** The room that was set aside last. */
  get latest(): Hold | undefined {
    return this.holds.at(-1);
  }

  /** Gives back all that it has set aside. */
  clear(): void {
    this.nodes.occupy(
      this.holds.flatMap(({ shares }) => shares),
      -1,
    );
    this.holds = [];
    this.latecomers = [];
  }

  /** Takes room for all these pods, or for none. `late` pods may come after those taken later. */
  take(podSets: readonly PodSet[], late = false): boolean {
    const around = this.fit(podSets);
    const shares = around && this.overtakeLatePods(podSets, around);
    if (shares) this.keep({ podSets, shares }, late);
    return shares !== undefined;
  }

  /** Whether these pods fit. It takes nothing. */
  fits(podSets: readonly PodSet[]): boolean {
    return this.mightFit(podSets) && !this.probe(podSets);
  }

  /** Where these pods stop fitting; undefined when they fit. It takes nothing. */
  probe(podSets: readonly PodSet[]): Misfit | undefined {
    const alone = podSets.map(set => this.misfitOf(set)).find(Boolean);
    if (alone || podSets.length < 2) return alone;
    let first: Misfit | undefined;
    for (const strategy of strategiesFor(podSets)) {
      const { shares, misfit } = this.assignAll(podSets, strategy);
      this.nodes.occupy(shares, -1);
      if (!misfit) return undefined;
      first ??= misfit;
    }
    return first;
  }

  /**
   * Holds room that is already promised. Pods that no longer fit claim the emptiest nodes
   * all the same, so that nothing new is admitted into the room that they wait for.
   */
  hold(podSets: readonly PodSet[], late = false): Hold {
    const shares = this.fit(podSets);
    if (shares) return this.keep({ podSets, shares }, late);
    const claimed = this.hardestFirst(podSets).flatMap(set => {
      const placed = this.assign(set, spread);
      const homeless = set.count - podsIn(placed);
      return [...placed, ...overbook(this.nodes, set, homeless)];
    });
    return this.keep({ podSets, shares: claimed }, false);
  }

  /** Holds room for pods that come once others have left. No newcomer may get in their way. */
  holdAfter(leaving: readonly Share[], podSets: readonly PodSet[]): void {
    const hold = this.without(leaving, () => this.hold(podSets, true));
    hold.after = leaving;
  }

  /** Does something as if these shares were free. */
  without<Result>(shares: readonly Share[], work: () => Result): Result {
    this.nodes.occupy(shares, -1);
    const result = work();
    this.nodes.occupy(shares, 1);
    return result;
  }

  private keep(hold: Hold, late: boolean): Hold {
    this.holds.push(hold);
    if (late && hold.shares.length > 0) this.latecomers.push(hold);
    return hold;
  }

  /** False when they surely do not. The totals come first, since they cost no look at any node. */
  private mightFit(podSets: readonly PodSet[]): boolean {
    return (
      covers(this.nodes.poolOf(podSets).free, totalRequests(podSets)) &&
      podSets.every(set => this.nodes.slotsOf(set) >= set.count)
    );
  }

  /** Takes room by the first strategy that finds it. */
  private fit(podSets: readonly PodSet[]): Share[] | undefined {
    if (!this.mightFit(podSets)) return undefined;
    for (const strategy of strategiesFor(podSets)) {
      const { shares, misfit } = this.assignAll(podSets, strategy);
      if (!misfit) return shares;
      this.nodes.occupy(shares, -1);
    }
    return undefined;
  }

  /**
   * kube-scheduler knows nothing of held room, and will spread a newcomer over it. So the
   * newcomer is placed again as it would be, and is let in only if the late pods still fit.
   */
  private overtakeLatePods(
    podSets: readonly PodSet[],
    around: Share[],
  ): Share[] | undefined {
    if (this.latecomers.length === 0) return around;
    const held = this.latecomers.flatMap(({ shares }) => shares);
    this.nodes.occupy([...around, ...held], -1);
    const first = this.fit(podSets);
    const moved = this.latecomers.map(late =>
      this.without(late.after ?? [], () => this.fit(late.podSets)),
    );
    if (first && !moved.includes(undefined)) {
      this.latecomers.forEach((late, i) => (late.shares = moved[i] ?? []));
      return first;
    }
    this.nodes.occupy(
      [first, ...moved].flatMap(shares => shares ?? []),
      -1,
    );
    this.nodes.occupy(held, 1);
    return undefined;
  }

  private hardestFirst(podSets: readonly PodSet[]): readonly PodSet[] {
    if (podSets.length < 2) return podSets;
    return podSets
      .map(set => ({ set, choices: this.nodes.slotsOf(set) }))
      .sort((a, b) => a.choices - b.choices)
      .map(({ set }) => set);
  }

  private misfitOf(set: PodSet): Misfit | undefined {
    const placed = this.nodes.slotsOf(set);
    return placed < set.count
      ? { set, placed, left: this.nodes.openingsOf(set).leftOnClosestNode() }
      : undefined;
  }

  private assignAll(podSets: readonly PodSet[], strategy: Strategy) {
    let shares: Share[] = [];
    for (const set of this.hardestFirst(podSets)) {
      const misfit = this.misfitOf(set);
      if (misfit) return { shares, misfit };
      shares = shares.concat(this.assign(set, strategy));
    }
    return { shares };
  }

  /** Takes room for as many of a set's pods as fit. */
  private assign(set: PodSet, strategy: Strategy): Share[] {
    if (set.count === 0) return [];
    const shares = strategy(this.nodes.openingsOf(set), set);
    this.nodes.occupy(shares, 1);
    return shares;
  }
}
