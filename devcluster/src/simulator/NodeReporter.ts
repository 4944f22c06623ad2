import {
  isApiError,
  LEASES,
  NODES,
  type KubeClient,
  type WatchCache,
} from '@mcad/client';
import { apiVersionOf, toMicroTime, type Node } from '@mcad/core';
import type { ResourceList } from '@mcad/core/testing';
import { nodeConditions, reportsAsWanted, wantsReady } from './nodeSpec';

/** Where nodes keep their Leases. */
const LEASE_NAMESPACE = 'kube-node-lease';

const GPU = 'nvidia.com/gpu';
const RENEWAL_PERIOD_MS = 10_000;
// A large fleet renews less often, so that heartbeats do not fill a small machine.
const RENEWALS_PER_SECOND = 10;
/** With its jitter, within the controller manager's grace period. */
const LONGEST_PERIOD_MS = 360_000;

/** Keeps the conditions and the Lease of every simulated node as a kubelet would. */
export class NodeReporter {
  /** By node UID. */
  private readonly nextRenewal = new Map<string, number>();
  private readonly withoutGpus = new Set<string>();

  constructor(
    private readonly client: KubeClient,
    private readonly nodes: WatchCache<Node>,
    private readonly hasLostGpus: (name: string) => boolean,
  ) {
    nodes.onChange((previous, current) => {
      if (previous && !current) this.nextRenewal.delete(previous.metadata.uid);
    });
  }

  /** Brings one node up to date, and returns when it next needs that. */
  async sync(name: string): Promise<number> {
    const node = this.nodes.get(name);
    const ready = wantsReady(node);
    if (!node || ready === undefined) return Infinity;
    if (!reportsAsWanted(node)) {
      await this.report(node, {
        conditions: nodeConditions(ready, Date.now()),
      });
    }
    await this.reportGpus(node);
    const due = this.nextRenewal.get(node.metadata.uid) ?? 0;
    return Date.now() < due ? due : this.renewLease(node);
  }

  /** As when a device plugin finds its devices unhealthy, the capacity stays. */
  private async reportGpus(node: Node): Promise<void> {
    const { name, uid } = node.metadata;
    const isLost = this.hasLostGpus(name);
    const { status } = node as { status?: { capacity?: ResourceList } };
    const capacity = status?.capacity?.[GPU];
    if (!capacity || isLost === this.withoutGpus.has(uid)) return;
    await this.report(node, {
      allocatable: { [GPU]: isLost ? '0' : capacity },
    });
    this.withoutGpus[isLost ? 'add' : 'delete'](uid);
  }

  private async report(node: Node, status: object): Promise<void> {
    try {
      this.nodes.noteWrite(
        await this.client.patch<Node>(
          NODES,
          node.metadata,
          { status },
          { subresource: 'status', strategy: 'strategic' },
        ),
      );
    } catch (error) {
      if (!isApiError(error, 'NotFound')) throw error;
    }
  }

  private async renewLease({ metadata: { name, uid } }: Node): Promise<number> {
    const period = Math.max(
      RENEWAL_PERIOD_MS,
      Math.min(
        (this.nodes.size / RENEWALS_PER_SECOND) * 1000,
        LONGEST_PERIOD_MS,
      ),
    );
    const ref = { namespace: LEASE_NAMESPACE, name };
    const owner = { apiVersion: 'v1', kind: NODES.kind, name, uid };
    const lease = {
      apiVersion: apiVersionOf(LEASES),
      kind: LEASES.kind,
      metadata: { ...ref, ownerReferences: [owner] },
      spec: {
        holderIdentity: name,
        leaseDurationSeconds: Math.ceil((4 * period) / 1000),
        renewTime: toMicroTime(Date.now()),
      },
    };
    await this.client.patch(LEASES, ref, lease, {
      strategy: 'apply',
      force: true,
    });
    // Nodes that joined together drift apart.
    const next = Date.now() + period * (0.5 + Math.random());
    this.nextRenewal.set(uid, next);
    return next;
  }
}
