// "Why am I waiting?", for a wrapper that does not fit the nodes.
import type { Shortfall, Waiting } from '../appwrapper/api';
import { totalRequests, type PodSet } from '../appwrapper/model';
import type { Node } from '../kube';
import {
  addResources,
  isNodeReady,
  whyNotStart,
  type Resources,
} from '../placement';
import {
  allocatableOf,
  Room,
  slotsFor,
  type Misfit,
  type NodeRoom,
} from './room';
import { describeShortfalls, shortfallsOf } from './shortfalls';

const CAUSE_WORDS = {
  selector: 'not matching its node selector',
  affinity: 'not matching its node affinity',
  taint: 'with a taint that it does not tolerate',
  notReady: 'not ready',
  cordoned: 'cordoned',
};
type Cause = keyof typeof CAUSE_WORDS;

/** A node as it will be once it is ready and uncordoned again. */
function recovered(node: Node): Node {
  const taints = node.spec?.taints?.filter(
    ({ key }) => !key.startsWith('node.kubernetes.io/'),
  );
  return { ...node, spec: { taints } };
}

function causeOfExclusion(set: PodSet, node: Node): Cause | undefined {
  const whyNot = (candidate: Node) => {
    const causes = set.rules.map(rules => whyNotStart(rules, candidate));
    return causes.includes(undefined) ? undefined : causes[0];
  };
  const lasting = whyNot(recovered(node));
  if (lasting) return lasting;
  if (!isNodeReady(node)) return 'notReady';
  return node.spec?.unschedulable ? 'cordoned' : whyNot(node);
}

/** How many nodes each cause rules out for all of these pods. */
function countRuledOut(podSets: readonly PodSet[], nodes: readonly Node[]) {
  const counts: Partial<Record<Cause, number>> = {};
  for (const node of nodes) {
    const causes = podSets.map(set => causeOfExclusion(set, node));
    const cause = causes.includes(undefined) ? undefined : causes[0];
    if (cause) counts[cause] = (counts[cause] ?? 0) + 1;
  }
  return Object.keys(counts).length ? counts : undefined;
}

function describeRuledOut(ruledOut: Record<string, number>): string {
  return Object.entries(CAUSE_WORDS)
    .filter(([cause]) => ruledOut[cause])
    .map(([cause, words]) => `${ruledOut[cause]} ${words}`)
    .join(', ');
}

function totalFree(rooms: Iterable<NodeRoom>): Resources {
  const total = new Map<string, bigint>();
  for (const { free } of rooms) {
    addResources(total, new Map([...free].filter(([, amount]) => amount > 0n)));
  }
  return total;
}

/** What is short in total: for all the pods together, or else for one set on its own nodes. */
function shortInTotal(room: Room, podSets: readonly PodSet[]): Shortfall[] {
  const groups = [podSets, ...podSets.map(set => [set])];
  for (const group of groups) {
    const nodes = new Set(group.flatMap(set => room.eligible(set)));
    const shortfalls = shortfallsOf(totalRequests(group), totalFree(nodes));
    if (shortfalls.length) return shortfalls;
  }
  return [];
}

/** What the next pod lacks on the node that comes closest to holding it. */
function shortOnClosestNode({ set, left }: Misfit): Shortfall[] {
  const distance = (free: Resources) =>
    [...set.requests].reduce((sum, [resource, amount]) => {
      const missing = Number(amount - (free.get(resource) ?? 0n));
      return missing > 0 && amount > 0n ? sum + missing / Number(amount) : sum;
    }, 0);
  const closest = left.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  return shortfallsOf(set.requests, closest);
}

function onNoSingleNode(misfit: Misfit, free: string) {
  const shortfalls = shortOnClosestNode(misfit);
  const { placed, set } = misfit;
  const pod = placed ? `pod ${placed + 1} of ${set.count}` : 'a pod';
  const gap = describeShortfalls(shortfalls, `${free} on the best node`);
  return {
    shortfalls,
    words: `no single node has room for ${pod}, which needs ${gap}`,
  };
}

/** Explains misfits against one pass's final room. */
export class Diagnosis {
  private emptyCluster?: Room;

  constructor(
    private readonly room: Room,
    private readonly allNodes: readonly Node[],
  ) {}

  explain(allSets: readonly PodSet[]): Waiting {
    const podSets = allSets.filter(set => set.count > 0);
    const homeless = podSets.find(set => !this.room.eligible(set).length);
    if (homeless) return this.noEligibleNode(homeless);
    const waiting = this.neverFits(podSets) ?? this.doesNotFitNow(podSets);
    // A node that could not hold one of these pods anyway is not worth a mention.
    const largeEnough = this.allNodes.filter(node =>
      podSets.some(set => slotsFor(allocatableOf(node), set.requests) > 0),
    );
    const ruledOut = countRuledOut(podSets, largeEnough);
    if (!ruledOut) return waiting;
    const message = `${waiting.message} Nodes ruled out: ${describeRuledOut(ruledOut)}.`;
    return { ...waiting, message, ruledOut };
  }

  private noEligibleNode(set: PodSet): Waiting {
    const ruledOut = countRuledOut([set], this.allNodes);
    const why = ruledOut
      ? describeRuledOut(ruledOut)
      : 'the cluster has no nodes';
    return {
      reason: 'NoEligibleNode',
      ruledOut,
      message: `No node can take its pods: ${why}.`,
    };
  }

  private neverFits(podSets: readonly PodSet[]): Waiting | undefined {
    this.emptyCluster ??= new Room(this.allNodes.map(recovered));
    const misfit = this.emptyCluster.probe(podSets);
    if (!misfit) return undefined;
    const inTotal = shortInTotal(this.emptyCluster, podSets);
    const { shortfalls, words } = inTotal.length
      ? {
          shortfalls: inTotal,
          words: `needs ${describeShortfalls(inTotal, 'in all')}`,
        }
      : onNoSingleNode(misfit, 'in all');
    return {
      reason: 'NeverFits',
      shortfalls,
      message: `Can never fit, even on an empty cluster: ${words}.`,
    };
  }

  private doesNotFitNow(podSets: readonly PodSet[]): Waiting {
    const inTotal = shortInTotal(this.room, podSets);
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
