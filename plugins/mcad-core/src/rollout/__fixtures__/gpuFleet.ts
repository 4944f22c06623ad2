import type { Node } from '../../kube';
import { nodeNameOf } from '../pods/podState';
import { Agent } from './Agent';
import { behaviourOf } from './kubelet';
import { nodeNames, template, type StrategySpec } from './manifests';
import { World } from './World';

export const GPU = 'nvidia.com/gpu';

/** Nodes with 8 GPUs each. They vanish under the image `gpu-killer`, and for good under `gpu-burner`. */
export class GpuFleet {
  readonly world: World;
  readonly agent: Agent;
  /** Nodes that offer this many, whatever runs on them. */
  readonly stuck = new Map<string, number>();
  /** Nodes on which no image does harm. */
  readonly immune = new Set<string>();

  /** `v1` is ready everywhere. The strategy is taken as it is, so the pace is the default one. */
  constructor(nodes: number, strategy: StrategySpec = { canary: {} }) {
    this.world = new World(nodeNames(nodes));
    this.agent = new Agent(this.world, { template: template('v1'), strategy });
    let reportedAt = 0;
    this.world.watchers.push(() => {
      if (reportedAt < this.world.now) this.report();
      reportedAt = this.world.now;
    });
    this.agent.until('Up to date');
  }

  /** The nodes that offer fewer than 8. */
  get lacking(): string[] {
    return this.world.api
      .list<Node>('Node')
      .filter(({ status }) => status?.allocatable?.[GPU] !== '8')
      .map(({ metadata }) => metadata.name)
      .sort();
  }

  private report() {
    const { api } = this.world;
    const running = new Map(
      this.agent.pods.map(pod => [nodeNameOf(pod), behaviourOf(pod)]),
    );
    for (const node of api.list<Node>('Node')) {
      const { name } = node.metadata;
      const behaviour = this.immune.has(name) ? '' : running.get(name);
      if (behaviour === 'gpu-burner') this.stuck.set(name, 0);
      const count = String(
        this.stuck.get(name) ?? (behaviour === 'gpu-killer' ? 0 : 8),
      );
      if (node.status?.allocatable?.[GPU] === count) continue;
      api.patch(node, { status: { allocatable: { [GPU]: count } } });
    }
  }
}
