import { someSpot, type PackOptions } from '../assign/pack';
import { slotsFor, type NodeInfo } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type { PodSet } from '../workload';

/** How many pods of one set fit, kept up as victims are tried one by one. A recount for each would read every node. */
export class SlotCount {
  private readonly byNode = new Map<NodeInfo, number>();
  private total = 0;

  constructor(
    private readonly nodes: NodeTable,
    private readonly set: PodSet,
    private readonly options: PackOptions,
  ) {
    someSpot(nodes, set, options, ({ info }) => this.recount(info));
  }

  get isEnough(): boolean {
    return this.total >= this.set.count;
  }

  /** For a node whose use has changed. */
  recount(info: NodeInfo): void {
    const { nodes, set, options, byNode } = this;
    if (!nodes.poolOf(set.filter).members.has(info)) return;
    if (options.allows?.(info, set) === false) return;
    const slots = Math.min(set.count, slotsFor(info.free, set.requests));
    this.total += slots - (byNode.get(info) ?? 0);
    byNode.set(info, slots);
  }
}
