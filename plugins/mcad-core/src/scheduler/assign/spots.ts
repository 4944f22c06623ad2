// The nodes that have enough free for a pod, and how many pods they take.
import { memoizeByObject } from '../../kube';
import { addResources, type Resources } from '../../placement';
import {
  coversWith,
  slotsFor,
  type ExtraCapacity,
  type NodeInfo,
} from '../snapshot/nodeInfo';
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

export interface SpotOptions {
  /** Narrows the nodes that the pods' own rules allow. */
  allows?(info: NodeInfo, set: PodSet): boolean;
  /** The same, for so few nodes that it is quicker to look at just those. */
  within?: readonly NodeInfo[];
  extra?: ExtraCapacity;
}

const NO_EXTRA = new Map<NodeInfo, Resources>();

export const slotsOn = (free: Resources, set: PodSet) =>
  Math.min(slotsFor(free, set.requests), set.mostPerNode ?? Infinity);

/** Calls `visit` for each spot, in no order, until that returns true. */
export function someSpot(
  nodes: NodeTable,
  set: PodSet,
  { allows, within, extra = NO_EXTRA }: SpotOptions,
  visit: (spot: Spot) => boolean | void,
): boolean {
  const { members } = nodes.poolOf(set.filter);
  const look = (info: NodeInfo, more?: Resources) => {
    if (!coversWith(info.free, more, set.requests)) return false;
    if (!members.has(info) || allows?.(info, set) === false) return false;
    const free = more ? addResources(new Map(info.free), more) : info.free;
    const slots = slotsOn(free, set);
    return slots > 0 && visit({ info, free, slots, taken: 0 });
  };
  if (within) return within.some(info => look(info, extra.get(info)));
  for (const group of nodes.candidatesFor(set)) {
    for (const info of group) if (!extra.has(info) && look(info)) return true;
  }
  for (const info of extra.keys())
    if (members.has(info) && look(info, extra.get(info))) return true;
  return false;
}

export const labelOf = ({ node }: NodeInfo, key: string) =>
  node.metadata.labels?.[key];

export const requiresTopology = ({ topology }: PodSet) =>
  !!topology?.some(({ isRequired }) => isRequired);

/** Equal for nodes that may share this set's pods. Undefined for one that lacks a label that it requires. */
export function domainOf(info: NodeInfo, { topology = [] }: PodSet) {
  let domain = '';
  for (const { label, isRequired } of topology) {
    const value = isRequired ? labelOf(info, label) : '';
    if (value === undefined) return undefined;
    domain = domain ? `${domain}/${value}` : value;
  }
  return domain;
}

/** How many pods of a set fit at once in its best domain, counting no further than `most`. */
export function countSlots(
  nodes: NodeTable,
  set: PodSet,
  options: SpotOptions = {},
  most = set.count,
): number {
  let best = 0;
  const byDomain = set.topology && new Map<string, number>();
  someSpot(nodes, set, options, ({ info, slots }) => {
    if (!byDomain) return (best += slots) >= most;
    const domain = domainOf(info, set);
    if (domain === undefined) return false;
    const total = (byDomain.get(domain) ?? 0) + slots;
    byDomain.set(domain, total);
    return (best = Math.max(best, total)) >= most;
  });
  return Math.min(best, most);
}

/** False when some set does not fit even by itself. It takes no packing. */
export const mightFit = (
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options?: SpotOptions,
) => podSets.every(set => countSlots(nodes, set, options) === set.count);

const offNames = memoizeByObject((names: readonly string[]): SpotOptions => {
  const avoided = new Set(names);
  return { allows: ({ name }) => !avoided.has(name) };
});

export const avoiding = (names?: readonly string[]): SpotOptions =>
  names?.length ? offNames(names) : {};
