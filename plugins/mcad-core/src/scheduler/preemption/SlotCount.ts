import type { Resources } from '../../placement';
import { domainOf, slotsOn, someSpot, type SpotOptions } from '../assign/spots';
import type { NodeInfo } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type { PodSet } from '../workload';

/** How many pods of one set fit, kept up as victims are tried one by one. A recount for each would read every node. */
export class SlotCount {
  private readonly byNode = new Map<NodeInfo, number>();
  private readonly byDomain = new Map<string, number>();
  private readonly largeEnough = new Set<string>();

  constructor(
    private readonly nodes: NodeTable,
    private readonly set: PodSet,
    private readonly options: SpotOptions,
  ) {
    someSpot(nodes, set, options, ({ info }) => this.recount(info));
  }

  get isEnough(): boolean {
    return this.largeEnough.size > 0;
  }

  /** For a node whose use has changed. */
  recount(info: NodeInfo, free: Resources = info.free): void {
    const { nodes, set, options, byNode, byDomain } = this;
    const domain = domainOf(info, set);
    if (domain === undefined || options.allows?.(info, set) === false) return;
    if (!nodes.poolOf(set.filter).members.has(info)) return;
    const slots = Math.min(set.count, slotsOn(free, set));
    const total = (byDomain.get(domain) ?? 0) + slots - (byNode.get(info) ?? 0);
    byNode.set(info, slots);
    byDomain.set(domain, total);
    if (total >= set.count) this.largeEnough.add(domain);
    else this.largeEnough.delete(domain);
  }
}
