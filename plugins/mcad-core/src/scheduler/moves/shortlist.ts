// Which of many movable workloads a search is worth spending on.
import { sumOf } from '../../placement';
import { countPods } from '../assign/place';
import { domainOf, slotsOn } from '../assign/spots';
import { compareText } from '../order/rank';
import { Freed } from '../snapshot/Freed';
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload, Destination, PodSet } from '../workload';

/** So many are all weighed. */
export const MOST_WEIGHED = 100;
/** Beyond one for each of the winner's pods. */
const SPARE_NODES = 24;
const MOST_DOMAINS = 4;

/** The nodes on which these pods would gain a place without the pool, the fewest moves for each first. */
function clearable(
  snapshot: Snapshot,
  cluster: string,
  set: PodSet,
  pool: AdmittedWorkload[],
) {
  const { members } = snapshot.cluster(cluster).nodes.poolOf(set.filter);
  const residents = Map.groupBy(
    pool.flatMap(each => each.pods),
    ({ node }) => node,
  );
  const { byNode } = new Freed(snapshot, pool);
  return [...byNode.keys()]
    .flatMap(info => {
      const [{ name, free }, freed] = [info, byNode.get(info)];
      const gain = slotsOn(sumOf(free, freed), set) - slotsOn(free, set);
      const domain = domainOf(info, set);
      if (!members.has(info) || gain <= 0 || domain === undefined) return [];
      return { name, domain, cost: (residents.get(name)?.length ?? 0) / gain };
    })
    .sort((a, b) => a.cost - b.cost || compareText(a.name, b.name));
}

/** Those on the nodes that are cheapest to clear, in the domains that have the most such nodes. */
export function shortlist(
  snapshot: Snapshot,
  { cluster, demand: { podSets } }: Destination,
  pool: AdmittedWorkload[],
): AdmittedWorkload[] {
  if (pool.length <= MOST_WEIGHED) return pool;
  const most = countPods(podSets) + SPARE_NODES;
  const names = new Set(
    podSets.flatMap(set => {
      const nodes = clearable(snapshot, cluster, set, pool);
      return [...Map.groupBy(nodes, ({ domain }) => domain).values()]
        .map(all => all.slice(0, most))
        .sort(
          (a, b) =>
            Math.min(b.length, set.count) - Math.min(a.length, set.count),
        )
        .slice(0, MOST_DOMAINS)
        .flatMap(all => all.map(({ name }) => name));
    }),
  );
  return pool.filter(({ pods }) => pods.some(({ node }) => names.has(node)));
}
