import { join } from 'node:path';
import { showProgress } from '../cli/terminal';
import type { DevCluster } from '../cluster/DevCluster';
import { startDevCluster } from '../cluster/startDevCluster';
import { joinKubeconfigs } from '../controlPlane/joinKubeconfigs';
import {
  INSTALL_YAML,
  policyIsInForce,
  startController,
} from '../mcad/startController';

/** Only the first has GPUs. The story needs two, and any others stand by. */
export const MEMBER_NAMES = ['east', 'west', 'north', 'south'] as const;

const nodesOf = (name: string) =>
  [1, 2].map(number => ({
    name: `${name}-${number}`,
    gpus: name === MEMBER_NAMES[0] ? 4 : 0,
    cpu: 16,
    memory: '128Gi',
  }));

/** The clusters that the demo's hub will have as members. Each runs the ordinary controller. */
export class DemoClusters {
  readonly members = new Map<string, DevCluster>();
  /** Resolves if a component of a member dies. */
  readonly failed: Promise<Error>;
  private fail: (error: Error) => void = () => {};
  private starting?: Promise<unknown>;

  constructor(readonly size: number) {
    this.failed = new Promise(resolve => (this.fail = resolve));
  }

  /** Resolves with a kubeconfig that has a context for the hub and one for each member. */
  async start(hub: DevCluster): Promise<string> {
    const names = MEMBER_NAMES.slice(0, this.size);
    showProgress(`Starting the control planes of ${names.join(', ')}`);
    const starts = names.map(name => this.startMember(name));
    this.starting = Promise.allSettled(starts);
    const files = Object.fromEntries(await Promise.all(starts));
    return joinKubeconfigs(join(hub.directory, 'all.kubeconfig'), {
      hub: hub.kubeconfig,
      ...files,
    });
  }

  async stop(): Promise<void> {
    await this.starting;
    await Promise.all([...this.members.values()].map(each => each.stop()));
  }

  private async startMember(name: string): Promise<[string, string]> {
    const cluster = await startDevCluster({
      manifests: [INSTALL_YAML],
      nodes: nodesOf(name),
      logs: true,
    });
    this.members.set(name, cluster);
    void cluster.failed.then(this.fail);
    await startController(cluster);
    await policyIsInForce(cluster);
    return [name, cluster.kubeconfig];
  }
}
