// "Why am I waiting?", for a wrapper that does not fit the nodes.
import type { Shortfall, Waiting } from '../appwrapper/api';
import { totalRequests, type PodSet } from '../appwrapper/model';
import { sameJson, type Node } from '../kube';
import { holderOf, rolloutDigest, type Resources } from '../placement';
import {
  causeOfExclusion,
  countRuledOut,
  describeRuledOut,
  recovered,
} from './exclusions';
import { RecentCache } from './RecentCache';
import {
  Nodes,
  Room,
  slotsFor,
  type Misfit,
  type NodeRoom,
  type NodeWithAgents,
} from './room';
import { describeShortfalls, shortfallsOf } from './shortfalls';

const MOST_SHAPES_REMEMBERED = 100_000;

/** What is short in total: for all the pods together, or else for one set on its own nodes. */
function shortInTotal(nodes: Nodes, podSets: readonly PodSet[]): Shortfall[] {
  const singly = podSets.length > 1 ? podSets.map(set => [set]) : [];
  for (const group of [podSets, ...singly]) {
    const { free } = nodes.poolOf(group);
    const shortfalls = shortfallsOf(totalRequests(group), free);
    if (shortfalls.length) return shortfalls;
  }
  return [];
}

function onNoSingleNode({ set, placed, left }: Misfit, free: string) {
  const shortfalls = shortfallsOf(set.requests, left);
  const pod = placed ? `pod ${placed + 1} of ${set.count}` : 'a pod';
  const gap = describeShortfalls(shortfalls, `${free} on the best node`);
  return {
    shortfalls,
    words: `no single node has room for ${pod}, which needs ${gap}`,
  };
}

/** True as soon as enough nodes have been seen for each set to have some to itself. */
function fitsApart(nodes: Nodes, podSets: readonly PodSet[]): boolean {
  const used = new Set<NodeRoom>();
  return podSets.every(set => {
    let wanted = set.count;
    for (const room of nodes.poolOf([set]).members.keys()) {
      const slots = used.has(room) ? 0 : slotsFor(room.free, set.requests);
      if (slots > 0) used.add(room);
      wanted -= slots;
      if (wanted <= 0) return true;
    }
    return false;
  });
}

const newCache = <Value>() =>
  new RecentCache<Value>(() => MOST_SHAPES_REMEMBERED);

/** Explains misfits. What depends on the nodes alone, and not on their use, is remembered. */
export class Diagnosis {
  private readonly emptyCluster = new Room(new Nodes());
  private never = newCache<Waiting | false>();
  private ruledOut = newCache<Waiting['ruledOut'] | false>();
  private readonly held = new Map<string, Node>();
  private readonly agents = new Map<string, Resources>();

  constructor(private readonly room: Room) {}

  noteNode(name: string, node: NodeWithAgents | undefined): void {
    const { nodes } = this.emptyCluster;
    this.ruledOut = newCache();
    if (node && holderOf(node)) this.held.set(name, node);
    else this.held.delete(name);
    if (node?.agents) this.agents.set(name, node.agents.lasting);
    else this.agents.delete(name);
    if (sameJson(nodes.nodeNamed(name), node && recovered(node))) return;
    nodes.setNode(name, node && recovered(node));
    this.never = newCache();
  }

  sweep(): void {
    for (const cache of [this.never, this.ruledOut, this.emptyCluster.nodes]) {
      cache.sweep();
    }
  }

  explain(demand: { podSets: readonly PodSet[]; shape: string }): Waiting {
    const { nodes } = this.room;
    const podSets = demand.podSets.filter(set => set.count > 0);
    const homeless = podSets.find(set => !nodes.poolOf([set]).members.size);
    const ruledOut =
      this.ruledOut.get(
        demand.shape,
        // A node that could not hold one of these pods anyway is not worth a mention.
        () =>
          (homeless
            ? countRuledOut(nodes, [homeless], 'all')
            : countRuledOut(nodes, podSets, 'largeEnough')) ?? false,
      ) || undefined;
    const causes = ruledOut && describeRuledOut(ruledOut);
    const heldBy = ruledOut?.held ? this.holdersFor(podSets) : undefined;
    if (homeless) {
      const message = `No node can take its pods: ${causes ?? 'the cluster has no nodes'}.`;
      return { reason: 'NoEligibleNode', ruledOut, heldBy, message };
    }
    const waiting =
      this.never.get(demand.shape, () => this.neverFits(podSets) ?? false) ||
      this.doesNotFitNow(podSets);
    if (!ruledOut) return waiting;
    const message = `${waiting.message} Nodes ruled out: ${causes}.`;
    return { ...waiting, message, ruledOut, heldBy };
  }

  /** The roll-outs that hold nodes which these pods could otherwise use. They may be other teams'. */
  private holdersFor(podSets: readonly PodSet[]): string[] {
    const holders = [...this.held.values()]
      .filter(node => podSets.some(s => causeOfExclusion(s, node) === 'held'))
      .flatMap(node => holderOf(node) ?? []);
    return [...new Set(holders)].map(rolloutDigest).sort();
  }

  private neverFits(podSets: readonly PodSet[]): Waiting | undefined {
    const { nodes } = this.emptyCluster;
    const misfit =
      !fitsApart(nodes, podSets) && this.emptyCluster.probe(podSets);
    if (!misfit) return undefined;
    const inTotal = shortInTotal(nodes, podSets);
    const { shortfalls, words } = inTotal.length
      ? {
          shortfalls: inTotal,
          words: `needs ${describeShortfalls(inTotal, 'in all')}`,
        }
      : onNoSingleNode(misfit, 'in all');
    const hasAgents = [...nodes.poolOf(podSets).members.keys()].some(
      ({ name }) => {
        const lasting = this.agents.get(name);
        return shortfalls.some(({ resource }) => lasting?.get(resource));
      },
    );
    const aside = hasAgents ? " The nodes' agents keep the rest." : '';
    return {
      reason: 'NeverFits',
      shortfalls,
      message: `Can never fit, even on an empty cluster: ${words}.${aside}`,
    };
  }

  private doesNotFitNow(podSets: readonly PodSet[]): Waiting {
    const inTotal = shortInTotal(this.room.nodes, podSets);
    if (inTotal.length) {
      return {
        reason: 'InsufficientResources',
        shortfalls: inTotal,
        message: `Needs ${describeShortfalls(inTotal, 'free')}.`,
      };
    }
    const misfit = this.room.probe(podSets);
    const { shortfalls, words } = misfit
      ? onNoSingleNode(misfit, 'free')
      : {
          shortfalls: undefined,
          words:
            'its pods would take the nodes that a wrapper ahead of it is still starting on',
        };
    return {
      reason: 'Fragmentation',
      shortfalls,
      message: `Enough is free in total, but ${words}.`,
    };
  }
}
