// The one packer: a domain for each group of pods that asks for one, and a node for each pod. It changes nothing.
import type { NodeTable } from '../snapshot/NodeTable';
import type { PodSet, TopologyRule } from '../workload';
import { inFewestDomains, rankDomains, surveyDomains } from './domains';
import {
  combined,
  countPods,
  tryToPlace,
  type Packing,
  type PackOptions,
} from './place';
import { mightFit, requiresTopology, someSpot } from './spots';

/** How many domains one packing may try in vain. To try all would take for ever with several groups. */
const MOST_DEAD_ENDS = 64;

const isSameRule = (a: TopologyRule, b: TopologyRule) =>
  a.group === b.group && a.label === b.label;

export const follows = ({ topology }: PodSet, rule: TopologyRule) =>
  !!topology?.some(each => isSameRule(each, rule));

function withRules(set: PodSet, keeps: (rule: TopologyRule) => boolean) {
  const topology = set.topology?.filter(keeps);
  return { ...set, topology: topology?.length ? topology : undefined };
}

export const withoutTopology = (set: PodSet) => withRules(set, () => false);

/** That which binds most pods, and so holds those that bind fewer of the same. */
export function widestRule(podSets: readonly PodSet[]) {
  const groups = Map.groupBy(
    podSets.flatMap(({ topology = [], count }) =>
      topology.map(rule => ({ rule, count })),
    ),
    ({ rule }) => `${rule.group} ${rule.label}`,
  );
  const [widest] = [...groups.values()].sort(
    (a, b) => countPods(b) - countPods(a),
  );
  return widest?.[0]?.rule;
}

class Packer {
  private deadEnds = 0;

  constructor(private readonly nodes: NodeTable) {}

  pack(podSets: readonly PodSet[], options: PackOptions): Packing | undefined {
    const { nodes } = this;
    const rule = podSets.some(set => set.topology) && widestRule(podSets);
    if (!rule) {
      const result = tryToPlace(nodes, podSets, options);
      return Array.isArray(result) ? result : undefined;
    }
    const group = podSets
      .filter(set => follows(set, rule))
      .map(set => withRules(set, each => !isSameRule(each, rule)));
    const domains = surveyDomains(nodes, group, rule.label, options);
    const packGroup = (own: PackOptions) => {
      const packed = this.pack(group, { ...options, ...own });
      return packed && this.withTheRest(podSets, rule, packed, options);
    };
    for (const domain of rankDomains(nodes, group, domains, options)) {
      const within = domain.nodes;
      if (!mightFit(nodes, group, { ...options, within })) continue;
      const packing = packGroup({ within });
      if (packing) return packing;
      if (++this.deadEnds > MOST_DEAD_ENDS) return undefined;
    }
    return rule.isRequired
      ? undefined
      : packGroup({
          strategy: inFewestDomains(group, domains, options.strategy),
        });
  }

  /** `packed` is for the sets that follow the rule. */
  private withTheRest(
    podSets: readonly PodSet[],
    rule: TopologyRule,
    packed: Packing,
    options: PackOptions,
  ): Packing | undefined {
    const rest = podSets.filter(set => !follows(set, rule));
    if (rest.length === 0) return packed;
    const taken = this.nodes.sumByNode(packed.flat(), -1);
    const extra = combined(taken, options.extra);
    const others = this.pack(rest, { ...options, extra });
    return (
      others &&
      podSets.map(set => (follows(set, rule) ? packed : others).shift() ?? [])
    );
  }
}

const withoutPreferences = (set: PodSet) =>
  withRules(set, ({ isRequired }) => isRequired);

export function pack(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  options: PackOptions = {},
): Packing | undefined {
  if (!mightFit(nodes, podSets, options)) return undefined;
  const packing = new Packer(nodes).pack(podSets, options);
  const hasPreferences =
    podSets.some(set => set.topology) &&
    (options.strategy ||
      podSets.some(set => set.topology?.some(each => !each.isRequired)));
  if (packing || !hasPreferences) return packing;
  // No preference may keep out what would fit.
  return new Packer(nodes).pack(podSets.map(withoutPreferences), {
    ...options,
    strategy: undefined,
  });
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
    return (
      !requiresTopology(set) &&
      someSpot(nodes, set, options, () => --wanted === 0)
    );
  };
  return podSets.every(hasNodeForEach) || !!pack(nodes, podSets, options);
}
