import {
  decideNodeMarks,
  keyOf,
  nodeMarksPatch,
  sameJson,
  type Node,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue } from '../runtime/WorkQueue';
import { CachedWrites } from './CachedWrites';
import type { RolloutCaches } from './RolloutCaches';
import type { UninstallWatch } from './UninstallWatch';

const CONFLICT_DELAY_MS = 100;
const UNINSTALLED_DELAY_MS = 1000;

/** Taints the nodes that roll-outs hold, marks those that requeued jobs must avoid, and sweeps all others. Each key is a node. */
export class NodeLoop {
  readonly queue: WorkQueue;
  private wanted: ReturnType<typeof decideNodeMarks> = new Map();

  constructor(
    private readonly runtime: Runtime,
    private readonly caches: RolloutCaches,
    private readonly uninstall: UninstallWatch,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 0, routine: 4 },
      brake: runtime.client.brake,
      work: name => this.keep(name),
      onError: logFailure(runtime.log, 'node'),
    });
  }

  /** Looks at every node, and follows changes. Returns the ways to unsubscribe. */
  start(): (() => void)[] {
    const { daemonSets, replicaSets, nodes } = this.caches;
    this.review();
    const check = (node?: Node) => {
      if (node && this.patchFor(node)) this.queue.add(keyOf(node));
    };
    nodes.list().forEach(check);
    return [
      daemonSets.onChange(() => this.review()),
      replicaSets.onChange(() => this.review()),
      nodes.onChange((_, node) => check(node)),
    ];
  }

  private review(): void {
    const { caches, wanted: before } = this;
    const waiting = caches.daemonSets.byIndex('busyPolicy', 'Wait');
    const revisions = waiting.length ? caches.replicaSets.list() : [];
    const cluster = {
      privileged: this.runtime.options.privilegedRolloutNamespaces,
      snapshot: (key: string) => caches.snapshot(key),
    };
    const wanted = decideNodeMarks(waiting, revisions, cluster, Date.now());
    this.wanted = wanted;
    for (const name of [...before.keys(), ...wanted.keys()]) {
      if (!sameJson(before.get(name), wanted.get(name))) this.queue.add(name);
    }
  }

  private patchFor(node: Node) {
    return nodeMarksPatch(node, this.wanted.get(keyOf(node)));
  }

  private async keep(name: string): Promise<number | undefined> {
    const { nodes } = this.caches;
    const { client, log } = this.runtime;
    const node = nodes.get(name);
    const rollout = this.wanted.get(name)?.heldFor;
    const patch = node && this.patchFor(node);
    if (!patch) return undefined;
    // Open watches outlive the rights, and still show the hold. The rights may come back.
    if (this.uninstall.isUninstalled) return Date.now() + UNINSTALLED_DELAY_MS;
    // After a conflict, the watch brings the newer node.
    if (!(await new CachedWrites(client).patch(nodes, node, patch))) {
      return Date.now() + CONFLICT_DELAY_MS;
    }
    const news = rollout ? 'node held' : 'node released';
    if (patch.spec) log.info({ node: name, rollout }, news);
    return undefined;
  }
}
