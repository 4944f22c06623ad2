import {
  holdPatch,
  keyOf,
  markChanges,
  marksNodes,
  sameJson,
  wantedHolds,
  wantedMarks,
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
export class HoldKeeper {
  readonly queue: WorkQueue;
  private wanted = new Map<string, string>();
  private marks = new Map<string, Record<string, string>>();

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
    for (const node of nodes.list()) {
      if (this.patchFor(node)) this.queue.add(keyOf(node));
    }
    return [
      daemonSets.onChange(() => this.review()),
      replicaSets.onChange(() => this.review()),
      nodes.onChange((_, node) => {
        if (node && this.patchFor(node)) {
          this.queue.add(keyOf(node));
        }
      }),
    ];
  }

  private review(): void {
    const { daemonSets, replicaSets } = this.caches;
    const before = this.wanted;
    const waiting = daemonSets.byIndex('busyPolicy', 'Wait');
    const revisions = waiting.length ? replicaSets.list() : [];
    this.wanted = wantedHolds(
      waiting,
      revisions,
      this.runtime.options.privilegedRolloutNamespaces,
    );
    for (const name of [...before.keys(), ...this.wanted.keys()]) {
      if (before.get(name) !== this.wanted.get(name)) this.queue.add(name);
    }
    const marked = this.marks;
    const marking = waiting.filter(each => marksNodes(each, revisions));
    this.marks = wantedMarks(
      marking.flatMap(each => this.caches.snapshot(keyOf(each)) ?? []),
      Date.now(),
    );
    for (const name of [...marked.keys(), ...this.marks.keys()]) {
      if (!sameJson(marked.get(name), this.marks.get(name)))
        this.queue.add(name);
    }
  }

  private patchFor(node: Node): object | undefined {
    const hold = holdPatch(node, this.wanted.get(keyOf(node)));
    const labels = markChanges(node, this.marks.get(keyOf(node)));
    return labels ? { ...hold, metadata: { ...hold?.metadata, labels } } : hold;
  }

  private async keep(name: string): Promise<number | undefined> {
    const { nodes } = this.caches;
    const { client, log } = this.runtime;
    const node = nodes.get(name);
    const rollout = this.wanted.get(name);
    const patch = node && this.patchFor(node);
    if (!patch) return undefined;
    // Open watches outlive the rights, and still show the hold. The rights may come back.
    if (this.uninstall.isUninstalled) return Date.now() + UNINSTALLED_DELAY_MS;
    // After a conflict, the watch brings the newer node.
    if (!(await new CachedWrites(client).patch(nodes, node, patch))) {
      return Date.now() + CONFLICT_DELAY_MS;
    }
    if (holdPatch(node, rollout))
      log.info(
        { node: name, rollout },
        rollout ? 'node held' : 'node released',
      );
    return undefined;
  }
}
