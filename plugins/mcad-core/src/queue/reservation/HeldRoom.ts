// The room that is held for one wrapper, and what is left beside it for work that may outlast it.
import type { PodSet, Wrapper } from '../../appwrapper/model';
import { addResources, raiseResources, type Resources } from '../../placement';
import { covers, slotsFor, type NodeRoom, type Nodes } from '../room';
import type { Contender } from '../turns';
import type { Budget } from './budgets';
import type { NodeChoice } from './chooseNodes';
import type { Outlook } from './Outlook';
import { freeAt, type Vacancy } from './vacancies';

/** More could pass the size of an object. @limit Node affinity entries (nodes × terms) that keep a job off reserved nodes. */
const MOST_AFFINITY_ENTRIES = 5000;

type Spare = Map<string, bigint>;

const termsOf = ({ rules: [rule] }: PodSet) =>
  rule?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution
    ?.nodeSelectorTerms?.length || 1;

/** Whether an affinity against so many nodes can be given to all of its pods. */
export function canAvoid({ items, inferred }: Wrapper, nodes: number): boolean {
  const hasTemplates = items.every(
    item => item.podSets.length === 0 || item.inferred.length > 0,
  );
  const terms = inferred.reduce((sum, set) => sum + termsOf(set), 0);
  return (
    nodes === 0 || (hasTemplates && terms * nodes <= MOST_AFFINITY_ENTRIES)
  );
}

export class HeldRoom {
  readonly names: string[];
  /** What each held node has at `wait.time`, beyond the holder's pods. */
  private readonly spare = new Map<NodeRoom, Spare>();
  /** For each size of pod, the held nodes that cannot spare even one. */
  private readonly tooFull = new Map<Resources, ReadonlySet<string>>();
  private readonly quotas: { budget: Budget; spare: Spare }[];

  constructor(
    readonly wait: Vacancy,
    readonly choice: NodeChoice,
    budgets: readonly Budget[],
    private readonly cluster: { nodes: Nodes; outlook: Outlook },
  ) {
    for (const { room, requests, count } of choice.shares) {
      const spare =
        this.spare.get(room) ??
        freeAt(wait.time, room.free, cluster.outlook.usesOf(room));
      this.spare.set(room, addResources(spare, requests, -count));
    }
    this.names = [...this.spare.keys()].map(({ name }) => name).sort();
    this.quotas = budgets.map(budget => {
      const then = freeAt(wait.time, budget.left, budget.uses);
      return { budget, spare: addResources(then, budget.need, -1) };
    });
  }

  /** The part of the holder's room on the nodes that is free now. */
  idle(): Resources {
    const idle = new Map<string, bigint>();
    for (const [room, shares] of Map.groupBy(this.choice.shares, s => s.room)) {
      const held = new Map<string, bigint>();
      for (const { requests, count } of shares)
        addResources(held, requests, count);
      for (const [resource, amount] of held) {
        const free = room.free.get(resource) ?? 0n;
        if (free > 0n)
          idle.set(
            resource,
            (idle.get(resource) ?? 0n) + (free < amount ? free : amount),
          );
      }
    }
    return idle;
  }

  /** Whether the holder still has its quota if this one never ends. */
  sparesQuota(contender: Contender): boolean {
    return this.quotas.every(({ budget, spare }) => {
      const cost = budget.costOf(contender);
      if (!cost) return true;
      for (const resource of budget.need.keys()) {
        const amount = cost.get(resource);
        if (amount && amount > (spare.get(resource) ?? 0n)) return false;
      }
      return true;
    });
  }

  /** The same pods, kept off the nodes that are surely barred. It is a quick first test. */
  atBest(podSets: readonly PodSet[]): PodSet[] {
    return podSets.map(set => {
      const { requests } = set;
      const avoids =
        this.tooFull.get(requests) ??
        new Set(
          [...this.spare]
            .filter(([, spare]) => !covers(spare, requests))
            .map(([{ name }]) => name),
        );
      this.tooFull.set(requests, avoids);
      return { ...set, avoids };
    });
  }

  /** The held nodes on which kube-scheduler could put more of its pods than there is to spare. */
  nodesToAvoid({ podSets, inferred }: Wrapper): string[] {
    // A later pod could come when the spare room has gone to another.
    const hasLaterPods = inferred.some(set => set.completions > set.count);
    const names: string[] = [];
    const [declared, real] = [this.mostOn(podSets), this.mostOn(inferred)];
    for (const [room, spare] of this.spare) {
      const most = raiseResources(declared(room), real(room));
      if (most.size > 0 && (hasLaterPods || !covers(spare, most)))
        names.push(room.name);
    }
    return names.sort();
  }

  /** Until these pods have nodes, they may take any held node that they do not avoid. */
  expect(podSets: readonly PodSet[]): void {
    const mostOn = this.mostOn(podSets);
    for (const [room, spare] of this.spare)
      addResources(spare, mostOn(room), -1);
  }

  charge(contender: Contender): void {
    for (const { budget, spare } of this.quotas) {
      addResources(spare, budget.costOf(contender) ?? new Map(), -1);
    }
  }

  /** The most that these pods could take of a node. */
  private mostOn(
    podSets: readonly PodSet[],
  ): (room: NodeRoom) => Map<string, bigint> {
    const pools = podSets.map(set => this.cluster.nodes.poolOf([set]).members);
    return room => {
      const most = new Map<string, bigint>();
      for (const [index, { requests, count, avoids }] of podSets.entries()) {
        if (avoids?.has(room.name) || !pools[index]?.has(room)) continue;
        const pods = Math.min(count, slotsFor(room.forJobs, requests));
        if (pods > 0) addResources(most, requests, pods);
      }
      return most;
    };
  }
}
