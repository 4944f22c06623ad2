import { WatchCache, type KubeClient } from '@mcad/client';
import { keyOf, NODES, PODS, type KubeObject, type Node } from '@mcad/core';
import { NodeReporter } from './NodeReporter';
import { wantsReady } from './nodeSpec';
import { PodRunner } from './PodRunner';
import type { BoundPod } from './podStatus';
import { WorkQueue, type Work } from './WorkQueue';

/** Stands in for the kubelets of all the nodes that carry its annotation. */
export class Simulator {
  /** Every node of the cluster, as the simulator knows it. */
  readonly nodes: WatchCache<Node>;
  private readonly pods: WatchCache<BoundPod>;
  private readonly queues: WorkQueue[] = [];

  constructor(
    private readonly client: KubeClient,
    private readonly onError: (error: unknown) => void,
  ) {
    this.nodes = new WatchCache<Node>(client, NODES, { onError });
    this.pods = new WatchCache<BoundPod>(client, PODS, {
      onError,
      indexes: { node: pod => pod.spec.nodeName },
    });
    const reporter = new NodeReporter(client, this.nodes);
    const runner = new PodRunner(client, this.pods, this.nodes);
    this.follow(this.nodes, name => reporter.sync(name));
    const podQueue = this.follow(this.pods, key => runner.sync(key));
    this.nodes.onChange((previous, node) => {
      if (!node || wantsReady(previous) || !wantsReady(node)) return;
      for (const pod of this.pods.byIndex('node', node.metadata.name)) {
        podQueue.add(keyOf(pod));
      }
    });
  }

  /** Whether it is watching both nodes and pods. */
  get connected(): boolean {
    return this.nodes.connected && this.pods.connected;
  }

  start(): void {
    this.nodes.start();
    this.pods.start();
  }

  async stop(): Promise<void> {
    for (const queue of this.queues) queue.stop();
    await Promise.all([this.nodes.stop(), this.pods.stop()]);
    await this.client.close();
  }

  /** Works on each object when it changes, and rests while the API server is away. */
  private follow<T extends KubeObject>(cache: WatchCache<T>, work: Work) {
    const queue = new WorkQueue(
      async key => (cache.connected ? work(key) : Infinity),
      this.onError,
    );
    cache.onChange((_, current) => current && queue.add(keyOf(current)));
    cache.onConnectionChange(connected => {
      if (connected) cache.list().forEach(each => queue.add(keyOf(each)));
    });
    this.queues.push(queue);
    return queue;
  }
}
