import { isApiError, type KubeClient, type WatchCache } from '@mcad/client';
import { NODES, PODS, type Node, type Pod, type Taint } from '@mcad/core';
import assert from 'node:assert';
import type { ControlPlane } from '../controlPlane/ControlPlane';
import {
  NODE_READY,
  nodeManifest,
  reportsAsWanted,
  wantsReady,
  type NodeSpec,
} from '../simulator/nodeSpec';

/** A change to a node. */
export interface NodeUpdate {
  /** Merged into the node's; `null` removes one. */
  labels?: Record<string, string | null>;
  /** Merged into the node's; `null` removes one. */
  annotations?: Record<string, string | null>;
  /** Replaces all taints but those that follow from readiness and cordons. */
  taints?: Taint[];
}

const NOT_READY = 'node.kubernetes.io/not-ready';
const UNSCHEDULABLE = 'node.kubernetes.io/unschedulable';

/** Whether the node's status and the controller manager's taints have caught up with it. */
function isSettled(node: Node): boolean {
  const has = (key: string) =>
    node.spec?.taints?.some(taint => taint.key === key) ?? false;
  return (
    reportsAsWanted(node) &&
    has(NOT_READY) === !wantsReady(node) &&
    has(UNSCHEDULABLE) === Boolean(node.spec?.unschedulable)
  );
}

function ignoreNotFound(error: unknown): void {
  if (!isApiError(error, 'NotFound')) throw error;
}

/** Changes the cluster's nodes. Each call returns once the node's taints reflect the change. */
export class SimulatedNodes {
  constructor(
    private readonly client: KubeClient,
    private readonly cache: WatchCache<Node>,
    private readonly controlPlane: ControlPlane,
  ) {}

  /** Adds a ready node. */
  async add(spec: NodeSpec): Promise<void> {
    const manifest = nodeManifest(spec, Date.now());
    await this.settle(
      await this.client.create<Node>(NODES, undefined, manifest),
    );
  }

  /**
   * Deletes a node and force-deletes its pods. With `keepPods` they are left
   * to the controller manager, which does the same about a minute later.
   */
  async remove(name: string, { keepPods = false } = {}): Promise<void> {
    const node = await this.client.get<Node>(NODES, { name });
    await this.client.delete(NODES, { name });
    this.cache.noteDelete(node);
    if (keepPods) return;
    const { items } = await this.client.list<Pod>(PODS, {
      fieldSelector: `spec.nodeName=${name}`,
    });
    await Promise.all(
      items.map(({ metadata }) =>
        this.client
          .delete(PODS, metadata, { gracePeriodSeconds: 0 })
          .catch(ignoreNotFound),
      ),
    );
  }

  /** A node that is not ready does nothing for its pods until it is ready again. */
  setReady(name: string, ready: boolean): Promise<void> {
    return this.update(name, { annotations: { [NODE_READY]: String(ready) } });
  }

  /** As `kubectl cordon`, or with `false` as `kubectl uncordon`. */
  async cordon(name: string, unschedulable = true): Promise<void> {
    await this.settle(await this.patch(name, { spec: { unschedulable } }));
  }

  /** Changes labels, annotations and taints in one write. */
  async update(name: string, change: NodeUpdate): Promise<void> {
    const { taints, ...metadata } = change;
    await this.settle(
      taints
        ? await this.replaceTaints(name, taints, metadata)
        : await this.patch(name, { metadata }),
    );
  }

  private patch(name: string, body: object): Promise<Node> {
    return this.client.patch<Node>(NODES, { name }, body);
  }

  private async replaceTaints(
    name: string,
    taints: Taint[],
    metadata: object,
  ): Promise<Node> {
    for (;;) {
      const node = await this.client.get<Node>(NODES, { name });
      const { resourceVersion } = node.metadata;
      const kept = (node.spec?.taints ?? []).filter(
        ({ key }) => key === NOT_READY || key === UNSCHEDULABLE,
      );
      try {
        return await this.patch(name, {
          metadata: { ...metadata, resourceVersion },
          spec: { taints: [...kept, ...taints] },
        });
      } catch (error) {
        if (!isApiError(error, 'Conflict')) throw error;
      }
    }
  }

  private async settle(written: Node): Promise<void> {
    const { name } = written.metadata;
    if (wantsReady(written) === undefined) return;
    this.cache.noteWrite(written);
    await this.controlPlane.waitFor(
      'kube-controller-manager',
      `update the taints of ${name}`,
      () => {
        const node = this.cache.get(name);
        assert(!node || isSettled(node), JSON.stringify(node?.spec?.taints));
      },
    );
  }
}
