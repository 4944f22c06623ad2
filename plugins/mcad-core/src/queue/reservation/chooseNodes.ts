// Which nodes to hold for a wrapper: as few as give it room soonest.
import type { PodSet } from '../../appwrapper/model';
import { addResources, keyOfAmounts } from '../../placement';
import { byName, type NodeRoom, type Nodes, type Share } from '../room';
import { vacanciesOn, type NodeVacancy, type Outlook } from './Outlook';
import { ENDS } from './stays';
import { allOf, soonerFirst, type Vacancy } from './vacancies';

/** For each pod set, how many of its pods each node is to take. */
export type Layout = readonly ReadonlyMap<string, number>[];

export interface NodeChoice {
  layout: Layout;
  shares: Share[];
  wait: Vacancy;
}

export interface NodeSearch {
  nodes: Nodes;
  outlook: Outlook;
  podSets: readonly PodSet[];
  lapsedAt?: number;
  /** What its quota makes it wait for in any case. */
  quota: Vacancy;
  previous?: Layout;
}

function firstSlots<Each extends Vacancy>(from: Each[], count: number) {
  const taken: Each[] = [];
  let wanted = count;
  for (const each of from) {
    if (wanted <= 0) break;
    taken.push(each.slots > wanted ? { ...each, slots: wanted } : each);
    wanted -= each.slots;
  }
  return { taken, isEnough: wanted <= 0 };
}

class Packing {
  readonly layout: Map<string, number>[];
  readonly shares: Share[] = [];
  private readonly chosen: NodeVacancy[] = [];
  /** What is free beside the sets that have been placed, on the nodes that they use. */
  private readonly rest = new Map<NodeRoom, Map<string, bigint>>();

  constructor(
    private readonly search: NodeSearch,
    private readonly within?: Layout,
  ) {
    this.layout = search.podSets.map(() => new Map());
  }

  get wait(): Vacancy {
    return allOf(this.chosen);
  }

  place(index: number): boolean {
    const set = this.search.podSets[index] as PodSet;
    const chosen = this.choose(this.vacanciesFor(set, index), set, index);
    const layout = this.layout[index] as Map<string, number>;
    for (const vacancy of chosen ?? []) {
      const { room, slots } = vacancy;
      const rest = this.rest.get(room) ?? new Map(room.free);
      this.rest.set(room, addResources(rest, set.requests, -slots));
      layout.set(room.name, (layout.get(room.name) ?? 0) + slots);
      this.shares.push({ room, requests: set.requests, count: slots });
      this.chosen.push(vacancy);
    }
    return chosen !== undefined;
  }

  private vacanciesFor(set: PodSet, index: number): NodeVacancy[] {
    const { nodes, outlook, lapsedAt } = this.search;
    const want = { requests: set.requests, count: set.count, lapsedAt };
    const key = [keyOfAmounts(set.requests), set.count, lapsedAt].join();
    const within = this.within?.[index];
    const all: NodeVacancy[] = [];
    for (const room of nodes.poolOf([set]).members.keys()) {
      const most = within ? within.get(room.name) : Infinity;
      if (!most) continue;
      const rest = this.rest.get(room);
      const found = rest
        ? vacanciesOn(room, rest, outlook.usesOf(room), want)
        : outlook.vacanciesOn(room, want, key);
      all.push(...(within ? firstSlots(found, most).taken : found));
    }
    return all;
  }

  /**
   * Once its start is known, any node that is free by then will do. It takes those that are busy
   * longest, and leaves the others to work that could not run in a gap.
   */
  private choose(all: NodeVacancy[], { count }: PodSet, index: number) {
    const held = this.search.previous?.[index];
    const isNew = ({ room }: NodeVacancy) => (held?.has(room.name) ? 0 : 1);
    const steadily = (a: NodeVacancy, b: NodeVacancy) =>
      isNew(a) - isNew(b) ||
      b.slots - a.slots ||
      a.crowd - b.crowd ||
      byName(a.room, b.room);
    const last = firstSlots(all.sort(soonerFirst), count);
    if (!last.isEnough) return undefined;
    const wait = allOf([...last.taken, ...this.chosen, this.search.quota]);
    if (wait.ends === ENDS.byLimit) {
      const inTime = all
        .filter(({ ends, time }) => ends === wait.ends && time <= wait.time)
        .sort((a, b) => b.time - a.time || steadily(a, b));
      return firstSlots(inTime, count).taken;
    }
    const worst = last.taken.at(-1) as Vacancy;
    const soonest = all
      .filter(each => soonerFirst(each, worst) <= 0)
      .sort((a, b) => soonerFirst(a, b) || steadily(a, b));
    return firstSlots(soonest, count).taken;
  }
}

/** Pods of several sizes are placed set by set: the largest first, or else the smallest. */
function pack(search: NodeSearch, within?: Layout): NodeChoice | undefined {
  const { podSets, nodes } = search;
  const choices = (index: number) => {
    const set = podSets[index] as PodSet;
    return nodes.slotsWhenEmpty(set) / set.count;
  };
  const order = [...podSets.keys()];
  const orders = [order];
  if (order.length > 1) {
    const scarcity = order.map(choices);
    order.sort((a, b) => (scarcity[a] ?? 0) - (scarcity[b] ?? 0));
    orders.push(order.toReversed());
  }
  for (const each of orders) {
    const packing = new Packing(search, within);
    if (each.every(index => packing.place(index))) return packing;
  }
  return undefined;
}

/** With `mustStay`, it keeps the nodes that it has for as long as they serve at all. */
export function chooseNodes(
  search: NodeSearch,
  mustStay: boolean,
): NodeChoice | undefined {
  const { previous, podSets } = search;
  // A fresh packing of several sizes may be worse than the last.
  const isWorthKeeping = previous && (mustStay || podSets.length > 1);
  const kept = isWorthKeeping ? pack(search, previous) : undefined;
  if (kept && mustStay) return kept;
  const fresh = pack(search);
  const isBetter = fresh && (!kept || soonerFirst(fresh.wait, kept.wait) < 0);
  return isBetter ? fresh : kept;
}
