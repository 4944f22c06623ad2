import { isApiError, type KubeClient, type WatchCache } from '@mcad/client';
import {
  LEASES,
  NODES,
  apiVersionOf,
  toMicroTime,
  type Node,
} from '@mcad/core';
import { nodeConditions, reportsAsWanted, wantsReady } from './nodeSpec';

/** Where nodes keep their Leases. */
export const LEASE_NAMESPACE = 'kube-node-lease';

const RENEWAL_PERIOD_MS = 10_000;
// A large fleet renews less often, so that heartbeats do not fill a small machine.
const RENEWALS_PER_SECOND = 10;

/** Keeps the conditions and the Lease of every simulated node as a kubelet would. */
export class NodeReporter {
  /** By node UID. */
  private readonly nextRenewal = new Map<string, number>();

  constructor(
    private readonly client: KubeClient,
    private readonly nodes: WatchCache<Node>,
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
    if (!reportsAsWanted(node)) await this.report(node, ready);
    const due = this.nextRenewal.get(node.metadata.uid) ?? 0;
    return Date.now() < due ? due : this.renewLease(node);
  }

  private async report(node: Node, ready: boolean): Promise<void> {
    const conditions = nodeConditions(ready, Date.now());
    try {
      this.nodes.noteWrite(
        await this.client.patch<Node>(
          NODES,
          node.metadata,
          { status: { conditions } },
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
      (this.nodes.size / RENEWALS_PER_SECOND) * 1000,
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
