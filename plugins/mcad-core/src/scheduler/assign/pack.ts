// The one packer: chooses a node for each pod. It changes nothing.
import { insertSorted } from '../../kube';
import { addResources, type Resources } from '../../placement';
import type { PodsOnNode } from '../assignment';
import { compareText } from '../order/rank';
import { emptiness, slotsFor, type NodeInfo } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type { PodSet } from '../workload';

/** A node that has enough free for the next pod of a set. */
export interface Spot {
  info: NodeInfo;
  /** Beside the pods that have been placed so far. */
  free: Resources;
  slots: number;
  /** How many pods of this set have been placed on it. */
  taken: number;
}

/** Each pod goes to the spot that costs least. Costs are compared like words, number by number. */
type Strategy = (spot: Spot, set: PodSet) => number[];

export interface PackOptions {
  /** Narrows the nodes that the pods' own rules allow. */
  allows?(info: NodeInfo, set: PodSet): boolean;
  /** Added to what is free on these nodes. */
  extra?: ReadonlyMap<NodeInfo, Resources>;
  strategy?: Strategy;
}

/** Where a packing stopped. */
export interface Misfit {
  set: PodSet;
  /** The nodes that took some of that set's pods. */
  spots: Spot[];
  /** What the sets before it have taken, as negative amounts. */
  extra: ReadonlyMap<NodeInfo, Resources>;
}

/** For each pod set, its nodes. */
export type Packing = PodsOnNode[][];

const NO_EXTRA = new Map<NodeInfo, Resources>();

/** As kube-scheduler does. */
const SPREAD: Strategy = ({ info, free }, { requests }) => [
  -emptiness(info, free, requests),
];

/** Any strategy places pods of one size. A mix may need the fullest nodes filled first, or the emptiest. */
const FOR_A_MIX: Strategy[] = [
  SPREAD,
  ({ slots }) => [slots],
  ({ slots, taken }) => [-slots - taken],
];

export function avoiding(names: readonly string[] = []): PackOptions {
  const avoided = new Set(names);
  return avoided.size ? { allows: ({ name }) => !avoided.has(name) } : {};
}

/** Calls `visit` for each spot, in no order, until that returns true. */
export function someSpot(
  nodes: NodeTable,
  set: PodSet,
  { allows, extra = NO_EXTRA }: PackOptions,
  visit: (spot: Spot) => boolean | void,
): boolean {
  const { members } = nodes.poolOf(set.filter);
  const look = (info: NodeInfo, more?: Resources) => {
    if (!members.has(info) || allows?.(info, set) === false) return false;
    const free = more ? addResources(new Map(info.free), more) : info.free;
    const slots = slotsFor(free, set.requests);
    return slots > 0 && visit({ info, free, slots, taken: 0 });
  };
  for (const group of nodes.candidatesFor(set)) {
    for (const info of group) if (!extra.has(info) && look(info)) return true;
  }
  for (const [info, more] of extra) if (look(info, more)) return true;
  return false;
}

/** How many pods of a set fit at once, counting no further than `most`. */
export function countSlots(
  nodes: NodeTable,
  set: PodSet,
  options: PackOptions = {},
  most = set.count,
): number {
  let total = 0;
  someSpot(nodes, set, options, ({ slots }) => (total += slots) >= most);
  return Math.min(total, most);
}

type Costed = Spot & { cost: number[] };

function cheaperFirst(a: Costed, b: Costed): number {
  const index = a.cost.findIndex((each, i) => each !== b.cost[i]);
  return index < 0
    ? compareText(a.info.name, b.info.name)
    : (a.cost[index] ?? 0) - (b.cost[index] ?? 0);
}

/** Places as many of a set's pods as fit. Returns the spots that took some, as they are then. */
export function placeSet(
  nodes: NodeTable,
  set: PodSet,
  options: PackOptions,
): Spot[] {
  const { strategy = SPREAD } = options;
  const ranked: Costed[] = [];
  const offer = (spot: Spot) => {
    const costed = Object.assign(spot, { cost: strategy(spot, set) });
    const last = ranked[set.count - 1];
    if (last && cheaperFirst(last, costed) < 0) return;
    insertSorted(ranked, costed, cheaperFirst);
    if (last) ranked.pop();
  };
  someSpot(nodes, set, options, offer);
  const used = new Set<Spot>();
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

/** The sets with the fewest choices go first. */
function packBy(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options: PackOptions,
): Packing | Misfit {
  const order = podSets.map((set, index) => ({
    ...{ set, index },
    choices: podSets.length > 1 ? countSlots(nodes, set, options, Infinity) : 0,
  }));
  const extra = new Map(options.extra);
  const packing: Packing = [];
  for (const { set, index } of order.sort((a, b) => a.choices - b.choices)) {
    const spots = placeSet(nodes, set, { ...options, extra });
    const pods = podsOn(spots, set);
    if (countPods(pods) < set.count) return { set, spots, extra };
    packing[index] = pods;
    for (const { info, taken } of spots)
      extra.set(
        info,
        addResources(new Map(extra.get(info)), set.requests, -taken),
      );
  }
  return packing;
}

/** Nodes for all these pods, or else where the first try stopped. */
export function tryToPack(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options: PackOptions = {},
): Packing | Misfit {
  const tooMany = podSets.find(s => countSlots(nodes, s, options) < s.count);
  if (tooMany) return packBy(nodes, [tooMany], options);
  const strategies = new Set([options.strategy ?? SPREAD, ...FOR_A_MIX]);
  let first: Misfit | undefined;
  for (const strategy of strategies) {
    const result = packBy(nodes, podSets, { ...options, strategy });
    if (Array.isArray(result)) return result;
    first ??= result;
  }
  return first ?? [];
}

/** False when some set does not fit even by itself. It takes no packing. */
export const mightFit = (
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options?: PackOptions,
) => podSets.every(set => countSlots(nodes, set, options) === set.count);

export function pack(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options: PackOptions = {},
): Packing | undefined {
  const result =
    mightFit(nodes, podSets, options) && tryToPack(nodes, podSets, options);
  return Array.isArray(result) ? result : undefined;
}

/** Whether `pack` would succeed. */
export function fits(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options: PackOptions = {},
): boolean {
  if (podSets.length < 2) return mightFit(nodes, podSets, options);
  // A pod spoils one node at most, so with a node for every pod no strategy can fail.
  const hasNodeForEach = (set: PodSet) => {
    let wanted = countPods(podSets);
    return someSpot(nodes, set, options, () => --wanted === 0);
  };
  return podSets.every(hasNodeForEach) || !!pack(nodes, podSets, options);
}
