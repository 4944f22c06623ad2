import type { PodSet } from '../../appwrapper/model';
import { hasPodEnded, type Node, type Pod } from '../../kube';
import { addResources, keyOfAmounts, type Resources } from '../../placement';
import { RecentCache } from '../RecentCache';
import { agentOfPod, AgentRoom, type NodeWithAgents } from './AgentRoom';
import { Fingerprint } from './Fingerprint';
import { Journal } from './Journal';
import {
  allocatableOf,
  byName,
  isUsable,
  requestsOfPod,
  roomForJobs,
  slotsFor,
  type NodeRoom,
  type Share,
} from './nodeRoom';
import { Openings } from './Openings';
import { Pool } from './Pool';

const NOTHING: Resources = new Map();
/** Bounds on memory, in nodes times distinct rules, and in nodes times distinct pods. */
const MOST_POOL_ENTRIES = 400_000;
const MOST_OPENING_ENTRIES = 4_000_000;

export type PresentNode = NodeRoom & { node: Node };

/** What is free on every node, kept current one change at a time. */
export class Nodes {
  /** Counts the changes to nodes themselves, and not those to their use. */
  version = 0;
  private readonly rooms = new Map<string, NodeRoom>();
  private readonly journal = new Journal(this.rooms);
  readonly fingerprint = new Fingerprint(this.journal);
  private readonly pools = new RecentCache<Pool>(
    () => MOST_POOL_ENTRIES / (this.rooms.size + 20),
  );
  private readonly openings = new RecentCache<Openings>(
    () => MOST_OPENING_ENTRIES / (this.rooms.size + 100),
  );

  constructor(nodes: Iterable<Node> = [], pods: readonly Pod[] = []) {
    for (const node of nodes) this.setNode(node.metadata.name, node);
    this.countPods(pods, 1);
  }

  all(): PresentNode[] {
    return [...this.rooms.values()].filter((r): r is PresentNode => !!r.node);
  }

  /** Those that take new pods, by name. */
  usable(): PresentNode[] {
    return this.all()
      .filter(({ node }) => isUsable(node))
      .sort(byName);
  }

  nodeNamed(name: string): Node | undefined {
    return this.rooms.get(name)?.node;
  }

  setNode(name: string, node: NodeWithAgents | undefined): void {
    const room = this.roomNamed(name);
    const allocatable = node ? allocatableOf(node) : NOTHING;
    const free = addResources(new Map(room.free), room.allocatable, -1);
    room.free = addResources(free, allocatable);
    const forJobs = node ? roomForJobs(node) : NOTHING;
    Object.assign(room, { node, allocatable, forJobs });
    this.changeAgents(room, agents => (agents.requests = node?.agents));
    this.version += 1;
    this.journal.note(room);
    this.dropIfEmpty(room);
  }

  /** The room that a pod's end would free. An agent's goes to its successor. */
  shareOf(pod: Pod): Share | undefined {
    const share = this.takenBy(pod);
    const kept = share?.room.agents.requests?.byAgent;
    return kept?.has(agentOfPod(pod) ?? '') ? undefined : share;
  }

  /** With -1, takes back pods that were counted. */
  countPods(pods: readonly Pod[], sign: 1 | -1): void {
    const shares = pods.flatMap(pod => {
      const share = this.takenBy(pod);
      const agent = share && agentOfPod(pod);
      if (agent)
        this.changeAgents(
          share.room,
          agents => agents.count(agent, share.requests, sign),
          agent,
        );
      return share ?? [];
    });
    this.occupy(shares, sign);
    if (sign < 0) for (const { room } of shares) this.dropIfEmpty(room);
  }

  /** With -1, gives the room back. */
  occupy(shares: readonly Share[], sign: 1 | -1): void {
    const changes = new Map<NodeRoom, Map<string, bigint>>();
    for (const { room, requests, count } of shares) {
      const free = changes.get(room) ?? new Map(room.free);
      changes.set(room, addResources(free, requests, -sign * count));
    }
    for (const [room, free] of changes) {
      room.free = free;
      this.journal.note(room);
    }
  }

  /** The nodes that the selectors, affinity and tolerations of any of these pods allow. */
  poolOf(podSets: readonly PodSet[]): Pool {
    const [first] = podSets;
    const key = podSets.every(set => set.rulesKey === first?.rulesKey)
      ? (first?.rulesKey ?? '')
      : [...new Set(podSets.map(set => set.rulesKey))].join();
    const rules = () => podSets.flatMap(set => set.rules);
    return this.pools.get(key, () => new Pool(this.journal, rules())).catchUp();
  }

  /** How many of these pods fit at once, off the nodes that they avoid. */
  slotsOf(set: PodSet): number {
    const { total, byRoom } = this.openingsOf(set);
    let slots = total;
    for (const name of total > 0 ? (set.avoids ?? []) : []) {
      const room = this.rooms.get(name);
      slots -= (room && byRoom.get(room)?.slots) ?? 0;
    }
    return slots;
  }

  /** It takes no account of `avoids`. */
  openingsOf(set: PodSet): Openings {
    const key = keyOfAmounts(set.requests) + set.rulesKey;
    const make = () =>
      new Openings(this.journal, this.poolOf([set]), set.requests);
    return this.openings.get(key, make).catchUp();
  }

  /** How many such pods the nodes that they may use would take if no job ran. */
  slotsWhenEmpty(set: PodSet): number {
    let slots = 0;
    for (const { forJobs } of this.poolOf([set]).members.keys())
      slots += slotsFor(forJobs, set.requests);
    return slots;
  }

  /** Forgets the kinds of pod that nobody has asked about lately. */
  sweep(): void {
    this.pools.sweep();
    this.openings.sweep();
  }

  /** Undefined when a pod has no node or has ended. */
  private takenBy(pod: Pod): Share | undefined {
    const name = pod.spec.nodeName;
    if (!name || hasPodEnded(pod)) return undefined;
    const room = this.roomNamed(name);
    return { room, requests: requestsOfPod(pod), count: 1 };
  }

  /** What a node's agents ask for and have not taken is not free either. */
  private changeAgents(
    room: NodeRoom,
    change: (agents: AgentRoom) => void,
    only?: string,
  ): void {
    const free = addResources(new Map(room.free), room.agents.unclaimed(only));
    change(room.agents);
    room.free = addResources(free, room.agents.unclaimed(only), -1);
  }

  private roomNamed(name: string): NodeRoom {
    let room = this.rooms.get(name);
    if (!room) {
      room = {
        name,
        allocatable: NOTHING,
        forJobs: NOTHING,
        free: NOTHING,
        agents: new AgentRoom(),
      };
      this.rooms.set(name, room);
    }
    return room;
  }

  /** Only a real change may call this: a trial takes pods off a node, and puts them back. */
  private dropIfEmpty(room: NodeRoom): void {
    if (!room.node && !room.free.get('pods')) this.rooms.delete(room.name);
  }
}
