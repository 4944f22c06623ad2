import { PODS, type KubeClient } from '@mcad/kube';
import type { Pod, RolloutPodsDecision, RolloutSnapshot } from '@mcad/core';

/** For one reconcile. The pod watch may lag, so the API server is asked what runs on a node before its agent goes. */
export class IdleCheck {
  private readonly read = new Map<string, Pod[]>();

  constructor(private readonly client: KubeClient) {}

  /** Reads the nodes that have not been read yet. False if there are none. */
  async readFor({ confirmIdle }: RolloutPodsDecision): Promise<boolean> {
    const unread = confirmIdle.filter(node => !this.read.has(node));
    await Promise.all(
      unread.map(async node => {
        const fieldSelector = `spec.nodeName=${node}`;
        const { items } = await this.client.list<Pod>(PODS, { fieldSelector });
        this.read.set(node, items);
      }),
    );
    return unread.length > 0;
  }

  /** The snapshot with what was read in place of what the watch brought. */
  over(snapshot: RolloutSnapshot): RolloutSnapshot {
    const { work } = snapshot;
    if (!work || this.read.size === 0) return snapshot;
    const pods = [
      ...work.pods.filter(({ spec }) => !this.read.has(spec.nodeName ?? '')),
      ...[...this.read.values()].flat(),
    ];
    return { ...snapshot, work: { ...work, pods } };
  }
}
