import {
  isNodeReady,
  wasTakenAway,
  wrapperKeyOfPod,
  type Node,
  type Pod,
} from '@mcad/core';
import type { QueueCaches } from '../caches/queueCaches';
import { wrapperKey } from '../wrapperKey';

/** Notices when the cluster takes a wrapper's pod, or the node under it goes bad. */
export class PodLosses {
  /** An evicted pod may be gone before its wrapper's turn comes. By `wrapperKey`. */
  private readonly unseen = new Map<string, readonly Pod[]>();
  private readonly changedNodes = new Set<string>();

  constructor(
    private readonly caches: QueueCaches,
    private readonly healthLabel: string,
    private readonly wake: (key: string) => void,
  ) {}

  /** Returns the way to unsubscribe. */
  subscribe(): () => void {
    const undo = [
      this.caches.pods.onChange((was, is) => this.onPod(was, is)),
      this.caches.nodes.onChange((was, is) => this.onNode(was, is)),
    ];
    return () => undo.forEach(unsubscribe => unsubscribe());
  }

  of(key: string): readonly Pod[] | undefined {
    return this.unseen.get(key);
  }

  /** The lifecycle has taken these in. Later ones stay. */
  forget(key: string, pods: readonly Pod[] | undefined): void {
    if (this.unseen.get(key) === pods) this.unseen.delete(key);
  }

  private ownersOf(pod: Pod): string[] {
    const podKey = wrapperKeyOfPod(pod);
    return podKey ? this.caches.wrappers.ownersOf(podKey).map(wrapperKey) : [];
  }

  private onPod(previous?: Pod, current?: Pod): void {
    const pod = current ?? previous;
    if (!pod || !wasTakenAway(pod)) return;
    for (const key of this.ownersOf(pod)) {
      const others = this.of(key)?.filter(
        each => each.metadata.uid !== pod.metadata.uid,
      );
      this.unseen.set(key, [...(others ?? []), pod]);
    }
  }

  private onNode(previous?: Node, current?: Node): void {
    const health = (node?: Node) =>
      node &&
      `${isNodeReady(node)} ${node.metadata.labels?.[this.healthLabel]}`;
    if (!previous || health(previous) === health(current)) return;
    // When a zone goes down, one walk over the pods serves all its nodes.
    if (this.changedNodes.size === 0) setImmediate(() => this.wakeResidents());
    this.changedNodes.add(previous.metadata.name);
  }

  private wakeResidents(): void {
    for (const pod of this.caches.pods.list()) {
      if (!this.changedNodes.has(pod.spec.nodeName ?? '')) continue;
      for (const key of this.ownersOf(pod)) this.wake(key);
    }
    this.changedNodes.clear();
  }
}
