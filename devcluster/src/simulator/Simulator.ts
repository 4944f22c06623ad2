import { NODES, PODS, WatchCache, type KubeClient } from '@mcad/client';
import { keyOf, type Node } from '@mcad/core';
import type { KeyPair } from '../controlPlane/CertificateAuthority';
import { follow } from './follow';
import { HARM_INDEXES, isHarmed } from './harm';
import { LogServer, type PodLogSource } from './LogServer';
import { NodeReporter } from './NodeReporter';
import { wantsReady } from './nodeSpec';
import { PodRunner } from './PodRunner';
import type { BoundPod } from './podStatus';
import type { SyncQueue } from './SyncQueue';

/** Stands in for the kubelets of all the nodes that carry its annotation. */
export class Simulator {
  /** Every node of the cluster, as the simulator knows it. */
  readonly nodes: WatchCache<Node>;
  /** Where the nodes serve logs, if they do. */
  logPort?: number;
  private logServer?: LogServer;
  private readonly runner: PodRunner;
  private readonly pods: WatchCache<BoundPod>;
  private readonly queues: SyncQueue[];

  constructor(
    private readonly client: KubeClient,
    onError: (error: unknown) => void,
  ) {
    this.nodes = new WatchCache<Node>(client, NODES, { onError });
    this.pods = new WatchCache<BoundPod>(client, PODS, {
      onError,
      indexes: { node: pod => pod.spec.nodeName, ...HARM_INDEXES },
    });
    const reporter = new NodeReporter(client, this.nodes, name =>
      isHarmed(this.pods, 'loseGpus', name),
    );
    this.runner = new PodRunner(client, this.pods, this.nodes);
    const podQueue = follow(this.pods, key => this.runner.sync(key), onError);
    const nodeQueue = follow(this.nodes, name => reporter.sync(name), onError);
    this.queues = [nodeQueue, podQueue];
    this.pods.onChange((...sides) => {
      for (const pod of sides) {
        const name = pod && HARM_INDEXES.loseGpus(pod);
        if (name) nodeQueue.add(name);
      }
    });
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

  /** Serves the logs of the nodes that are added from now on. */
  async serveLogs(keyPair: KeyPair): Promise<void> {
    this.logServer = new LogServer(keyPair, (pod, name) =>
      this.logSource(pod, name),
    );
    this.logPort = await this.logServer.listen();
  }

  async stop(): Promise<void> {
    this.logServer?.close();
    for (const queue of this.queues) queue.stop();
    await Promise.all([this.nodes.stop(), this.pods.stop()]);
    await this.client.close();
  }

  private logSource(key: string, name: string): PodLogSource | undefined {
    const pod = this.pods.get(key);
    const isUp = () => wantsReady(this.nodes.get(pod?.spec.nodeName ?? ''));
    if (!pod || !isUp()) return undefined;
    const { initContainers = [], containers } = pod.spec;
    const container = [...initContainers, ...containers].find(
      each => each.name === name,
    );
    const life = () =>
      isUp() ? this.runner.lifeOf(pod)?.containers.get(name) : undefined;
    return container && { container, life };
  }
}
