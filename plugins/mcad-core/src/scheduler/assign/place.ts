// Chooses a node for each pod, with no regard to topology. It changes nothing.
import { insertSorted } from '../../kube';
import { addResources, sumOf } from '../../placement';
import type { PodsOnNode } from '../assignment';
import { compareText } from '../order/rank';
import type { ExtraCapacity } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type { PodSet } from '../workload';
import { countSlots, someSpot, type Spot, type SpotOptions } from './spots';
import {
  BY_DEFAULT,
  compareCosts,
  FOR_A_MIX,
  type Strategy,
} from './strategies';

export interface PackOptions extends SpotOptions {
  strategy?: Strategy;
}

/** Where a packing stopped. */
export interface Misfit {
  set: PodSet;
  /** The nodes that took some of that set's pods. */
  spots: Spot[];
  /** What the sets before it have taken, as negative amounts. */
  extra: ExtraCapacity;
}

/** For each pod set, its nodes. */
export type Packing = PodsOnNode[][];

/** With the cost of its latest pod, or of its next. */
type Costed = Spot & { cost: number[] };

const cheaperFirst = (a: Costed, b: Costed) =>
  Number(!!a.info.isPlanned) - Number(!!b.info.isPlanned) ||
  compareCosts(a.cost, b.cost) ||
  compareText(a.info.name, b.info.name);

/** Places as many of a set's pods as fit. Returns the spots that took some, as they are then. */
export function placeSet(
  nodes: NodeTable,
  set: PodSet,
  options: PackOptions,
): Costed[] {
  const { strategy = BY_DEFAULT } = options;
  const ranked: Costed[] = [];
  const offer = (spot: Spot) => {
    const costed = Object.assign(spot, { cost: strategy(spot, set) });
    const last = ranked[set.count - 1];
    if (last && cheaperFirst(last, costed) < 0) return;
    insertSorted(ranked, costed, cheaperFirst);
    if (last) ranked.pop();
  };
  someSpot(nodes, set, options, offer);
  const used = new Set<Costed>();
  for (let placed = 0; placed < set.count; placed++) {
    const spot = ranked.shift();
    if (!spot) break;
    spot.free = addResources(new Map(spot.free), set.requests, -1);
    spot.slots -= 1;
    spot.taken += 1;
    used.add(spot);
    if (spot.slots > 0) offer(spot);
  }
  return [...used];
}

export const podsOn = (spots: Spot[], { requests }: PodSet): PodsOnNode[] =>
  spots.map(({ info, taken }) => ({ node: info.name, requests, count: taken }));

export const countPods = (pods: readonly { count: number }[]) =>
  pods.reduce((sum, { count }) => sum + count, 0);

/** The two together. It copies neither, and follows their changes. */
export function combined(
  few: ExtraCapacity,
  many: ExtraCapacity | undefined,
): ExtraCapacity {
  if (!many) return few;
  return {
    has: info => few.has(info) || many.has(info),
    get: info =>
      few.has(info) ? sumOf(few.get(info), many.get(info)) : many.get(info),
    *keys() {
      yield* many.keys();
      for (const info of few.keys()) if (!many.has(info)) yield info;
    },
  };
}

/** The sets with the fewest choices go first. */
function placeBy(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options: PackOptions,
): Packing | Misfit {
  const order = podSets.map((set, index) => ({
    ...{ set, index },
    choices: podSets.length > 1 ? countSlots(nodes, set, options, Infinity) : 0,
  }));
  const taken = nodes.sumByNode([], -1);
  const extra = combined(taken, options.extra);
  const packing: Packing = [];
  for (const { set, index } of order.sort((a, b) => a.choices - b.choices)) {
    const spots = placeSet(nodes, set, { ...options, extra });
    const pods = podsOn(spots, set);
    if (countPods(pods) < set.count) return { set, spots, extra };
    packing[index] = pods;
    nodes.sumByNode(pods, -1, taken);
  }
  return packing;
}

/** Nodes for all these pods, or else where the first try stopped. */
export function tryToPlace(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options: PackOptions = {},
): Packing | Misfit {
  const tooMany = podSets.find(s => countSlots(nodes, s, options) < s.count);
  if (tooMany) return placeBy(nodes, [tooMany], options);
  let first: Misfit | undefined;
  // The default is always tried, so that what fits by it fits by any.
  for (const strategy of new Set([
    options.strategy ?? BY_DEFAULT,
    BY_DEFAULT,
    ...FOR_A_MIX,
  ])) {
    const result = placeBy(nodes, podSets, { ...options, strategy });
    if (Array.isArray(result)) return result;
    first ??= result;
  }
  return first ?? [];
}
