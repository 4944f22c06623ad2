// Tries every set of one victim, then of two, and so on, for as long as that is affordable.
import { countSlots, slotsOn, type SpotOptions } from '../assign/spots';
import { couldFree } from '../limits/limit';
import type { NodeInfo } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload, Destination, PodSet } from '../workload';
import { cheaperFirst, type Victims } from './victimCost';

const MOST_SETS_TRIED = 1500;

/** What it needs of a search for victims. */
interface SetSearch {
  snapshot: Snapshot;
  nodes: NodeTable;
  winner: {
    destination: Destination;
    podSets: readonly PodSet[];
    options: SpotOptions;
  };
  fits(): boolean;
  mayEvict(workload: AdmittedWorkload): boolean;
  nodesOf(workload: AdmittedWorkload): NodeInfo[];
}

/** No fewer would do, even if each left its nodes empty. */
function fewestForNodes(search: SetSearch, pool: Victims): number {
  const { podSets, options } = search.winner;
  const needed = podSets.map(set => {
    const missing = set.count - countSlots(search.nodes, set, options);
    const gainOf = (each: AdmittedWorkload) =>
      search
        .nodesOf(each)
        .reduce((sum, info) => sum + slotsOn(info.forJobs, set), 0);
    return missing && missing / Math.max(...pool.map(gainOf));
  });
  return Math.max(0, ...needed);
}

function setsThatFit(
  search: SetSearch,
  pool: Victims,
  size: number,
): Victims[] {
  if (size === 0) return search.fits() ? [[]] : [];
  const { snapshot, winner } = search;
  const { charges } = winner.destination;
  if (!charges.every(each => couldFree(snapshot, each, pool, size))) return [];
  return pool.flatMap((first, index) => {
    if (pool.length - index < size || !search.mayEvict(first)) return [];
    const later = size > 1 ? pool.slice(index + 1) : [];
    return snapshot
      .whatIf(() => {
        snapshot.occupy(first, -1);
        return setsThatFit(search, later, size - 1);
      })
      .map(rest => [first, ...rest]);
  });
}

/** Of at most `most`. Undefined when it has found none. */
export function smallestSet(
  search: SetSearch,
  pool: Victims,
  most: number,
): Victims | undefined {
  if (pool.length > MOST_SETS_TRIED) return undefined;
  const fewest = fewestForNodes(search, pool);
  let [budget, sets] = [MOST_SETS_TRIED, 1];
  for (let size = 1; size <= most; size++) {
    sets = (sets * (pool.length - size + 1)) / size;
    budget -= sets;
    if (budget < 0) break;
    if (size < fewest) continue;
    const [best] = setsThatFit(search, pool, size).sort(
      cheaperFirst(search.snapshot),
    );
    if (best) return best;
  }
  return undefined;
}
