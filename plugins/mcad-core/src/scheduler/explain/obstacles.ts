// What keeps a workload out of each of its destinations.
import { sumOf } from '../../placement';
import {
  destinationsOf,
  filterOf,
  fitsNodes,
  freeInPool,
} from '../assign/destinations';
import { fits, withoutTopology } from '../assign/pack';
import { countPods, podsOn, tryToPlace, type Misfit } from '../assign/place';
import { requiresTopology } from '../assign/spots';
import { totalOf } from '../assignment';
import { allQuotaLeft, exceeds } from '../limits/limit';
import { compareText } from '../order/rank';
import { deficitsOf, isLasting, type Obstacle } from '../reasons';
import { covers, emptiness, type NodeInfo } from '../snapshot/nodeInfo';
import type { NodePool, NodeTable } from '../snapshot/NodeTable';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  Demand,
  Destination,
  EquivalenceClass,
  PodSet,
} from '../workload';
import { inBestDomain } from './bestDomain';
import { ruledOutNodes } from './ruledOut';

/** How many of the nodes with the most of each resource are compared, to find the closest. */
const MOST_COMPARED = 4;

/** Answers questions about a pool's present use, or about the same pool when empty. */
type PoolAsker = <Answer>(
  question: (state: unknown, pool: NodePool) => Answer,
  pool: NodePool,
) => Answer;

/** For all the pods together, or else for one set on its own nodes. */
function deficitsInTotal(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  ask: PoolAsker,
) {
  const singly = podSets.length > 1 ? podSets.map(set => [set]) : [];
  for (const group of [podSets, ...singly]) {
    const free = ask(freeInPool, nodes.poolOf(filterOf(group)));
    const deficits = deficitsOf(totalOf(group), free);
    if (deficits.length > 0) return deficits;
  }
  return undefined;
}

function freestNodes(_: unknown, { members }: NodePool): NodeInfo[] {
  const ranked = [...members]
    .map(info => ({ info, score: emptiness(info, info.free, info.free) }))
    .sort((a, b) => b.score - a.score || compareText(a.info.name, b.info.name))
    .map(({ info }) => info);
  const best = new Map<string, NodeInfo[]>();
  for (const info of ranked) {
    for (const [resource, amount] of info.free) {
      const top = best.get(resource) ?? [];
      const at =
        top.findLastIndex(each => (each.free.get(resource) ?? 0n) >= amount) +
        1;
      if (at < MOST_COMPARED)
        best.set(resource, top.toSpliced(at, 0, info).slice(0, MOST_COMPARED));
    }
  }
  return [...new Set([...best.values()].flat())];
}

/** With every slot filled, what the node that comes closest to one more pod lacks. */
function onClosestNode(
  nodes: NodeTable,
  { set, spots, extra }: Misfit,
  ask: PoolAsker,
) {
  const left = new Map(spots.map(({ info, free }) => [info, free]));
  for (const info of ask(freestNodes, nodes.poolOf(set.filter))) {
    if (!left.has(info)) left.set(info, sumOf(info.free, extra.get(info)));
  }
  const [closest] = [...left]
    .map(([{ name }, free]) => {
      const deficits = deficitsOf(set.requests, free);
      const gap = deficits.reduce(
        (sum, d) => sum + 1 - Number(d.available) / Number(d.needed),
        0,
      );
      return { name, deficits, gap };
    })
    .sort((a, b) => a.gap - b.gap || compareText(a.name, b.name));
  const pod = { placed: countPods(podsOn(spots, set)), count: set.count };
  return {
    pod,
    deficits: closest?.deficits ?? deficitsOf(set.requests, new Map()),
  };
}

function lackOfNodes(
  nodes: NodeTable,
  podSets: readonly PodSet[],
  ask: PoolAsker,
): Pick<Obstacle, 'deficits' | 'pod' | 'topology'> | undefined {
  const deficits = deficitsInTotal(nodes, podSets, ask);
  if (deficits) return { deficits };
  if (fits(nodes, podSets)) return undefined;
  const anywhere = podSets.map(withoutTopology);
  if (podSets.some(requiresTopology) && fits(nodes, anywhere))
    return inBestDomain(nodes, podSets);
  const misfit = tryToPlace(nodes, anywhere);
  return 'set' in misfit ? onClosestNode(nodes, misfit, ask) : undefined;
}

/** The resources of which agents keep some, on any of these nodes. */
function keptByAgents(_: unknown, { members }: NodePool): Set<string> {
  const kept = new Set<string>();
  for (const { allocatable, forJobs } of members) {
    for (const { resource } of deficitsOf(allocatable, forJobs))
      kept.add(resource);
  }
  return kept;
}

function lackWhenEmpty(empty: NodeTable, { podSets }: Demand) {
  if (fits(empty, podSets)) return undefined;
  const lack = lackOfNodes(empty, podSets, (question, pool) =>
    empty.ask(question, pool),
  );
  const kept = empty.ask(keptByAgents, empty.poolOf(filterOf(podSets)));
  const agentsKeepRest = lack?.deficits.some(({ resource }) =>
    kept.has(resource),
  );
  return lack && { ...lack, agentsKeepRest };
}

function lastingNodeObstacle(
  snapshot: Snapshot,
  demand: Demand,
  cluster: string,
): Obstacle | undefined {
  const { nodes, whenEmpty } = snapshot.cluster(cluster);
  const isHomeless = demand.podSets.some(
    set => !nodes.poolOf(set.filter).members.size,
  );
  const never = isHomeless
    ? { deficits: [] }
    : whenEmpty.ask(lackWhenEmpty, demand);
  if (!never) return undefined;
  const cause = isHomeless ? 'NoEligibleNode' : 'NeverFits';
  return {
    cluster,
    cause,
    ...never,
    ruledOut: ruledOutNodes(snapshot.cluster(cluster), demand),
  };
}

function passingNodeObstacle(
  snapshot: Snapshot,
  demand: Demand,
  cluster: string,
): Obstacle {
  const { nodes } = snapshot.cluster(cluster);
  const lack = lackOfNodes(nodes, demand.podSets, (question, pool) =>
    snapshot.ask(question, pool),
  );
  return {
    cluster,
    cause: lack && !lack.pod ? 'InsufficientResources' : 'Fragmentation',
    deficits: lack?.deficits ?? [],
    pod: lack?.pod,
    topology: lack?.topology,
    ruledOut: ruledOutNodes(snapshot.cluster(cluster), demand),
  };
}

/** A limit that it can never fit, or else the first that it would exceed. */
function limitObstacle(
  snapshot: Snapshot,
  charges: Destination['charges'],
  cluster: string,
): Obstacle | undefined {
  const exceeded = charges.filter(charge => exceeds(snapshot, charge));
  const never = exceeded.find(
    ({ limit, amounts }) => !covers(limit.quota, amounts),
  );
  const charge = never ?? exceeded[0];
  if (!charge) return undefined;
  const { limit, amounts } = charge;
  const deficits = deficitsOf(
    amounts,
    never ? limit.quota : allQuotaLeft(snapshot, charge),
  );
  return {
    cluster,
    cause: never ? 'NeverFits' : 'LimitExceeded',
    limit,
    deficits,
  };
}

/** What can never be mended is said first. */
function firmObstacle(
  snapshot: Snapshot,
  { cluster, demand, charges, booked }: Destination,
): Obstacle | undefined {
  const limit = snapshot.ask(limitObstacle, charges, cluster);
  if (limit && (isLasting(limit) || !snapshot.settings.checksNodes))
    return limit;
  const lasting = snapshot.ask(lastingNodeObstacle, demand, cluster);
  if (!lasting || !booked) return lasting ?? limit;
  return (
    snapshot.ask(lastingNodeObstacle, booked.whole, cluster) ?? {
      ...{ cluster, cause: 'Booked', deficits: [] },
      bookings: booked.barredBy,
    }
  );
}

/** It names the bookings whether or not their nodes are free now, so that their filling and emptying changes no reason. */
function passingObstacle(
  snapshot: Snapshot,
  { cluster, demand, booked }: Destination,
): Obstacle {
  const obstacle = snapshot.ask(passingNodeObstacle, demand, cluster);
  return booked?.barredBy.length
    ? { ...obstacle, bookings: booked.barredBy }
    : obstacle;
}

const at = ({ flavors }: Destination, obstacle: Obstacle) =>
  flavors ? { ...obstacle, flavors } : obstacle;

export function obstaclesOf(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
): Obstacle[] {
  return destinationsOf(snapshot, workloads).map(each =>
    at(each, firmObstacle(snapshot, each) ?? passingObstacle(snapshot, each)),
  );
}

/** Those that it would have if its limits had enough left. Undefined when it would then start. */
export function obstaclesBesideLimits(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
): Obstacle[] | undefined {
  const all = destinationsOf(snapshot, workloads);
  return all.some(({ demand, cluster }) =>
    snapshot.ask(fitsNodes, demand, cluster),
  )
    ? undefined
    : all.map(each => at(each, passingObstacle(snapshot, each)));
}

/** No end of other work would let it start there. */
export function neverFitsAt(
  snapshot: Snapshot,
  destination: Destination,
): boolean {
  const obstacle = firmObstacle(snapshot, destination);
  return !!obstacle && (isLasting(obstacle) || obstacle.cause === 'Booked');
}

export const isHopeless = (snapshot: Snapshot, workloads: EquivalenceClass) =>
  destinationsOf(snapshot, workloads).every(each =>
    neverFitsAt(snapshot, each),
  );
