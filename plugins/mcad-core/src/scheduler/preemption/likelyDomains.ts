import { surveyDomains, timesHeld } from '../assign/domains';
import { follows, widestRule } from '../assign/pack';
import { labelOf, type SpotOptions } from '../assign/spots';
import { compareText } from '../order/rank';
import type { ExtraCapacity, NodeInfo } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type { AdmittedWorkload, PodSet } from '../workload';

const MOST_DOMAINS_TRIED = 4;

interface Clearing {
  podSets: readonly PodSet[];
  options: SpotOptions;
  /** What all the candidates would free. */
  extra: ExtraCapacity;
}

/**
 * For a winner that requires one domain, the candidates in each of a few that would hold it
 * without them: those that are closest to holding it now, and those with the fewest residents.
 */
export function likelyDomains(
  nodes: NodeTable,
  { podSets, options, extra }: Clearing,
  candidates: readonly AdmittedWorkload[],
  nodesOf: (workload: AdmittedWorkload) => NodeInfo[],
): Set<AdmittedWorkload>[] {
  const rule = widestRule(podSets);
  if (!rule?.isRequired) return [];
  const group = podSets.filter(set => follows(set, rule));
  const heldBy = (spots: SpotOptions) =>
    new Map(
      surveyDomains(nodes, group, rule.label, spots).map(domain => [
        domain.value,
        timesHeld(domain, group),
      ]),
    );
  const [now, without] = [heldBy(options), heldBy({ ...options, extra })];
  const residents = new Map<string, Set<AdmittedWorkload>>();
  for (const workload of candidates) {
    for (const info of nodesOf(workload)) {
      const value = labelOf(info, rule.label);
      if (value !== undefined && (without.get(value) ?? 0) >= 1)
        residents.set(value, (residents.get(value) ?? new Set()).add(workload));
    }
  }
  const domains = [...residents]
    .sort(([a], [b]) => compareText(a, b))
    .map(([value, all]) => ({ all, held: now.get(value) ?? 0 }));
  const closest = domains
    .filter(({ held }) => held > 0)
    .sort((a, b) => b.held - a.held);
  const leastCrowded = domains.toSorted((a, b) => a.all.size - b.all.size);
  const tried = [closest, leastCrowded].flatMap(best =>
    best.slice(0, MOST_DOMAINS_TRIED).map(({ all }) => all),
  );
  return [...new Set(tried)];
}
