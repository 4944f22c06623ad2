// One cluster's nodes as the queue is told of them: with their health, and their agents' requests.
import type { WatchCache } from '@mcad/kube';
import {
  healthReadFrom,
  plannedNodes,
  readAgents,
  sameJson,
  withAgents,
  type Node,
  type NodeWithAgents,
  type ResourceQuota,
} from '@mcad/core';
import { nodeChanged } from '../../runtime/nodeChanged';
import type { FlavorCache } from '../caches/FlavorCache';

type AgentLists = Parameters<typeof readAgents>[0];

interface Followed<T> {
  list(): T[];
  onChange(listener: () => void): () => void;
}

/** A kind that is not followed may be left out. */
export type AgentCaches = {
  [Kind in keyof Omit<AgentLists, 'resourceQuotas'>]: Followed<
    NonNullable<AgentLists[Kind]>[number]
  >;
};

export interface NodeFeedCaches {
  nodes: WatchCache<Node>;
  resourceQuotas: WatchCache<ResourceQuota>;
  agents: AgentCaches;
  /** A hub knows nothing of its members' autoscaled pools. */
  flavors?: FlavorCache;
}

export class NodeFeed {
  private readonly withHealth: (node: Node) => Node;
  private withAgents = withAgents([]);
  private stamps = '';
  private planned = new Map<string, Node>();

  constructor(
    private readonly caches: NodeFeedCaches,
    healthLabel: string | undefined,
    private readonly tell: (name: string, node?: NodeWithAgents) => void,
  ) {
    this.withHealth = healthReadFrom(healthLabel ?? '');
  }

  /** Tells of every node, and then of each change until the function that it returns is called. */
  start(): () => void {
    const { nodes, resourceQuotas, agents } = this.caches;
    const review = () => this.rereadAgents() && this.repeat();
    const subscriptions = [
      nodes.onChange((was, is) => {
        if (!nodeChanged(was, is)) return;
        this.tell((is ?? was)?.metadata.name ?? '', is && this.shown(is));
        if (!sameJson(was?.metadata.labels, is?.metadata.labels)) this.plan();
      }),
      this.caches.flavors?.onChange(() => this.plan()),
      resourceQuotas.onChange((was, is) => {
        if (!sameJson(was?.spec, is?.spec)) review();
      }),
      ...Object.values(agents).map(cache => cache?.onChange(review)),
    ];
    this.rereadAgents();
    this.repeat();
    this.plan();
    return () => subscriptions.forEach(unsubscribe => unsubscribe?.());
  }

  /** Tells of every node again. */
  private repeat(): void {
    for (const node of [
      ...this.caches.nodes.list(),
      ...this.planned.values(),
    ]) {
      this.tell(node.metadata.name, this.shown(node));
    }
  }

  /** Tells of the changes to what autoscaled pools could add. */
  private plan(): void {
    const catalog = this.caches.flavors?.catalog();
    const before = this.planned;
    const hasPools = catalog?.declared.some(({ autoscaled }) => autoscaled);
    const nodes =
      catalog && hasPools
        ? plannedNodes(catalog, this.caches.nodes.list())
        : [];
    this.planned = new Map(nodes.map(node => [node.metadata.name, node]));
    for (const name of before.keys())
      if (!this.planned.has(name)) this.tell(name);
    for (const [name, node] of this.planned) {
      if (!sameJson(node, before.get(name))) this.tell(name, this.shown(node));
    }
  }

  private shown(node: Node): NodeWithAgents {
    return this.withAgents(this.withHealth(node));
  }

  /** False for the usual change, of a status, after which they ask for the same. */
  private rereadAgents(): boolean {
    const { daemonSets, rollouts, replicaSets, settings } = this.caches.agents;
    const agents = readAgents({
      daemonSets: daemonSets?.list(),
      rollouts: rollouts?.list(),
      replicaSets: replicaSets?.list(),
      settings: settings?.list(),
      resourceQuotas: this.caches.resourceQuotas.list(),
    });
    const stamps = agents.map(({ stamp }) => stamp).join();
    if (stamps === this.stamps) return false;
    this.stamps = stamps;
    this.withAgents = withAgents(agents);
    return true;
  }
}
