// The free room of every node, as one pass hands it out.
import type { PodSet } from '../appwrapper/model';
import { hasPodEnded, memoizeByObject, type Node, type Pod } from '../kube';
import {
  addResources,
  isNodeReady,
  podRequests,
  readResources,
  whyNotStart,
  type Resources,
} from '../placement';

export interface NodeRoom {
  node: Node;
  allocatable: Resources;
  /** Below zero where more is promised than there is. */
  free: Map<string, bigint>;
}

interface Assignment {
  room: NodeRoom;
  set: PodSet;
  count: number;
}

export const requestsOfPod = memoizeByObject((pod: Pod) =>
  podRequests(pod.spec),
);
export const allocatableOf = memoizeByObject((node: Node) =>
  readResources(node.status?.allocatable),
);

/** Whether a node takes new pods at all. */
export function isUsable(node: Node): boolean {
  return isNodeReady(node) && !node.spec?.unschedulable;
}

/** How many more pods of one size a node has room for. */
export function slotsFor(free: Resources, requests: Resources): number {
  let slots = Infinity;
  for (const [resource, amount] of requests) {
    if (amount <= 0n) continue;
    const available = free.get(resource) ?? 0n;
    if (available < amount) return 0;
    slots = Math.min(slots, Number(available / amount));
  }
  return slots;
}

/** kube-scheduler's default score looks at CPU and memory. The rest only breaks ties. */
function emptiness({ free, allocatable }: NodeRoom, set: PodSet): number {
  const share = (resource: string) =>
    Number(free.get(resource) ?? 0n) / Number(allocatable.get(resource) || 1n);
  let score = share('cpu') + share('memory');
  for (const resource of set.requests.keys()) score += share(resource) / 1000;
  return score;
}

/** Given the nodes that have room for a pod, says how many pods each gets in this round. */
type Strategy = (rooms: NodeRoom[], set: PodSet) => [NodeRoom, number][];

function sortedBy(rooms: NodeRoom[], key: (room: NodeRoom) => number) {
  return rooms
    .map(room => ({ room, key: key(room) }))
    .sort((a, b) => a.key - b.key)
    .map(({ room }) => room);
}

const spread: Strategy = (rooms, set) =>
  sortedBy(rooms, room => -emptiness(room, set)).map(room => [room, 1]);

const filling =
  (order: 1 | -1): Strategy =>
  (rooms, set) =>
    sortedBy(rooms, room => order * slotsFor(room.free, set.requests)).map(
      room => [room, slotsFor(room.free, set.requests)],
    );

/**
 * Spreading comes first, since that is what kube-scheduler will do. For pods of one size it
 * finds room if there is any. A mix may need the tightest nodes filled first, or the roomiest.
 */
function strategiesFor(podSets: readonly PodSet[]): Strategy[] {
  return podSets.length > 1 ? [spread, filling(1), filling(-1)] : [spread];
}

const placedBy = (assignments: Assignment[]) =>
  assignments.reduce((sum, { count }) => sum + count, 0);

/** Where a wrapper stopped fitting, and what each node that it may use had left then. */
export interface Misfit {
  set: PodSet;
  placed: number;
  left: Resources[];
}

export class Room {
  readonly nodes: NodeRoom[];
  private readonly eligibleByRules = new Map<string, NodeRoom[]>();
  private latecomers: {
    podSets: readonly PodSet[];
    assignments: Assignment[];
  }[] = [];

  /** The room on these nodes, less the pods that are bound to them. */
  constructor(nodes: readonly Node[], pods: Iterable<Pod> = []) {
    this.nodes = nodes
      .toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1))
      .map(node => {
        const allocatable = allocatableOf(node);
        return { node, allocatable, free: new Map(allocatable) };
      });
    const byName = new Map(this.nodes.map(r => [r.node.metadata.name, r]));
    for (const pod of pods) {
      const room = byName.get(pod.spec.nodeName ?? '');
      if (room && !hasPodEnded(pod)) {
        addResources(room.free, requestsOfPod(pod), -1);
      }
    }
  }

  /** The nodes that a set's selectors, affinity and tolerations allow. */
  eligible(set: PodSet): NodeRoom[] {
    let rooms = this.eligibleByRules.get(set.rulesKey);
    if (!rooms) {
      rooms = this.nodes.filter(({ node }) =>
        set.rules.some(rules => !whyNotStart(rules, node)),
      );
      this.eligibleByRules.set(set.rulesKey, rooms);
    }
    return rooms;
  }

  /** Takes room for all these pods, or for none. `late` pods may come after those taken later. */
  take(podSets: readonly PodSet[], late = false): boolean {
    const around = this.fit(podSets);
    const assignments = around && this.overtakeLatePods(podSets, around);
    if (assignments && late) this.latecomers.push({ podSets, assignments });
    return assignments !== undefined;
  }

  /** Where these pods stop fitting; undefined when they fit. It takes nothing. */
  probe(podSets: readonly PodSet[]): Misfit | undefined {
    const misfits = strategiesFor(podSets).map(strategy => {
      const { assignments, misfit } = this.assignAll(podSets, strategy);
      this.release(assignments);
      return misfit;
    });
    return misfits.includes(undefined) ? undefined : misfits[0];
  }

  /**
   * Holds room that is already promised. Pods that no longer fit claim the emptiest nodes
   * all the same, so that nothing new is admitted into the room that they wait for.
   */
  hold(podSets: readonly PodSet[], late = false): void {
    const assignments = this.fit(podSets);
    if (assignments?.length && late)
      this.latecomers.push({ podSets, assignments });
    if (assignments) return;
    for (const set of this.hardestFirst(podSets)) {
      const unplaced = set.count - placedBy(this.assign(set, spread));
      const largeEnough = this.eligible(set).filter(
        room => slotsFor(room.allocatable, set.requests) > 0,
      );
      for (const [room] of spread(largeEnough, set).slice(0, unplaced)) {
        addResources(room.free, set.requests, -1);
      }
    }
  }

  /** Takes room by the first strategy that finds it. */
  private fit(podSets: readonly PodSet[]): Assignment[] | undefined {
    for (const strategy of strategiesFor(podSets)) {
      const { assignments, misfit } = this.assignAll(podSets, strategy);
      if (!misfit) return assignments;
      this.release(assignments);
    }
    return undefined;
  }

  /**
   * kube-scheduler knows nothing of held room, and will spread a newcomer over it. So the
   * newcomer is placed again as it would be, and is let in only if the late pods still fit.
   */
  private overtakeLatePods(
    podSets: readonly PodSet[],
    around: Assignment[],
  ): Assignment[] | undefined {
    if (this.latecomers.length === 0) return around;
    const held = this.latecomers.flatMap(({ assignments }) => assignments);
    this.release([...around, ...held]);
    const first = this.fit(podSets);
    const moved = this.latecomers.flatMap(late => {
      const assignments = this.fit(late.podSets);
      return assignments ? { ...late, assignments } : [];
    });
    if (first && moved.length === this.latecomers.length) {
      this.latecomers = moved;
      return first;
    }
    this.release([...(first ?? []), ...moved.flatMap(m => m.assignments)]);
    this.release(held.map(each => ({ ...each, count: -each.count })));
    return undefined;
  }

  private hardestFirst(podSets: readonly PodSet[]): readonly PodSet[] {
    if (podSets.length < 2) return podSets;
    const choices = (set: PodSet) =>
      this.eligible(set).reduce(
        (sum, room) => sum + slotsFor(room.free, set.requests),
        0,
      );
    return podSets
      .map(set => ({ set, choices: choices(set) }))
      .sort((a, b) => a.choices - b.choices)
      .map(({ set }) => set);
  }

  private assignAll(podSets: readonly PodSet[], strategy: Strategy) {
    let assignments: Assignment[] = [];
    for (const set of this.hardestFirst(podSets)) {
      const made = this.assign(set, strategy);
      assignments = assignments.concat(made);
      const placed = placedBy(made);
      if (placed < set.count) {
        const left = this.eligible(set).map(room => new Map(room.free));
        return { assignments, misfit: { set, placed, left } };
      }
    }
    return { assignments };
  }

  /** Takes room for as many of a set's pods as fit. */
  private assign(set: PodSet, strategy: Strategy): Assignment[] {
    const assignments: Assignment[] = [];
    let open = this.eligible(set);
    let wanted = set.count;
    while (wanted > 0 && open.length > 0) {
      open = open.filter(room => slotsFor(room.free, set.requests) > 0);
      for (const [room, offered] of strategy(open, set).slice(0, wanted)) {
        const count = Math.min(offered, wanted);
        addResources(room.free, set.requests, -count);
        assignments.push({ room, set, count });
        wanted -= count;
      }
    }
    return assignments;
  }

  private release(assignments: Assignment[]): void {
    for (const { room, set, count } of assignments) {
      addResources(room.free, set.requests, count);
    }
  }
}
