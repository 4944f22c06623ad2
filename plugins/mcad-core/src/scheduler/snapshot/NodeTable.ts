import {
  addResources,
  causeOfExclusion,
  isUsable,
  whyNotStart,
  type NodeExclusion,
} from '../../placement';
import type { PodsOnNode } from '../assignment';
import { Totals } from '../limits/limit';
import type { NodeFilter, PodSet } from '../workload';
import { Answers, type Question } from './Answers';
import { FreeIndex } from './FreeIndex';
import type { NodeCapacity, NodeInfo } from './nodeInfo';

/** A bound on memory, in nodes times distinct filters. */
const MOST_POOL_ENTRIES = 1_000_000;

/** The nodes that take new pods, and that a filter allows. */
export interface NodePool {
  filter: NodeFilter;
  members: Set<NodeInfo>;
  /** The others, with the cause. */
  excluded: Map<NodeInfo, NodeExclusion>;
}

function judge(
  { filter, members, excluded }: NodePool,
  info: NodeInfo,
  isPresent: boolean,
) {
  const { name, node } = info;
  members.delete(info);
  excluded.delete(info);
  if (!isPresent || filter.except?.has(name)) return;
  const isAllowed =
    isUsable(node) && filter.anyOf.some(rules => !whyNotStart(rules, node));
  if (isAllowed) members.add(info);
  else excluded.set(info, causeOfExclusion(filter.anyOf, node) ?? 'selector');
}

/** One cluster's nodes, and what is free on each. */
export class NodeTable {
  readonly byName = new Map<string, NodeInfo>();
  /** By name, since pods may be bound to a node that is not there. */
  private readonly requested = new Totals<string>();
  readonly #index = new FreeIndex();
  readonly #pools = new Map<string, NodePool>();
  #answers?: Answers<NodeTable>;

  /** For a question about the nodes themselves, and not about their use. */
  ask<Subject extends object, Answer>(
    question: Question<NodeTable, Subject, Answer>,
    subject: Subject,
  ): Answer {
    return (this.#answers ??= new Answers<NodeTable>(this, WeakMap)).get(
      question,
      subject,
    );
  }

  setNode(name: string, capacity: NodeCapacity | undefined): void {
    const known = this.byName.get(name);
    const isSameNode = known?.node === capacity?.node;
    const info = capacity
      ? Object.assign(known ?? { name, free: new Map() }, capacity)
      : known;
    if (!info) return;
    if (capacity) this.byName.set(name, info);
    else this.byName.delete(name);
    info.free = new Map(info.available);
    addResources(info.free, this.requested.get(name) ?? new Map(), -1);
    this.#index.note(info, !!capacity);
    if (isSameNode) return;
    this.#answers = undefined;
    for (const pool of this.#pools.values()) judge(pool, info, !!capacity);
  }

  /** With -1, takes them off again. */
  occupy(pods: readonly PodsOnNode[], sign: 1 | -1): void {
    for (const { node, requests, count } of pods) {
      this.requested.add(node, requests, sign * count);
      const info = this.byName.get(node);
      if (!info) continue;
      addResources(info.free, requests, -sign * count);
      for (const resource of requests.keys()) {
        if (!info.available.has(resource) && info.free.get(resource) === 0n)
          info.free.delete(resource);
      }
      this.#index.note(info, true);
    }
  }

  /** What these pods request of each node, `sign` times. */
  sumByNode(
    pods: readonly PodsOnNode[],
    sign: 1 | -1,
    sum = new Totals<NodeInfo>(),
  ) {
    for (const { node, requests, count } of pods) {
      const info = this.byName.get(node);
      if (info) sum.add(info, requests, sign * count);
    }
    return sum;
  }

  poolOf(filter: NodeFilter): NodePool {
    let pool = this.#pools.get(filter.key);
    if (!pool) {
      if (this.#pools.size * (this.byName.size + 20) > MOST_POOL_ENTRIES)
        this.#pools.clear();
      pool = { filter, members: new Set(), excluded: new Map() };
      for (const info of this.byName.values()) judge(pool, info, true);
      this.#pools.set(filter.key, pool);
    }
    return pool;
  }

  /** Groups, in no order, among which is every node of a set's pool that has enough free for one of its pods. */
  candidatesFor({ requests, filter }: PodSet): ReadonlySet<NodeInfo>[] {
    const { members } = this.poolOf(filter);
    const groups = this.#index.candidatesFor(requests) ?? [members];
    const size = groups.reduce((sum, group) => sum + group.size, 0);
    return size < members.size ? groups : [members];
  }
}
