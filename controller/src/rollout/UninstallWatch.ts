// Nothing else would ever take our taint off a node, so a replica that is being uninstalled does.
import {
  EXTENDED_DAEMON_SETS,
  holdingRolloutOf,
  nodeMarksPatch,
  type Node,
} from '@mcad/core';
import {
  isApiError,
  NODES,
  type KubeClient,
  type WatchCache,
} from '@mcad/kube';
import type { Logger } from 'pino';
import { pause } from '../runtime/signals';

const LOOK_EVERY_MS = 1000;
/** Helm deletes the Deployment before the roles, so the signal to stop can come first. */
const LAST_LOOKS_MS = 3000;

/**
 * Knows an uninstall by the loss of the right to read roll-outs, which a restart or an upgrade
 * never brings. It runs on standbys too, since the leader may be dead and the Lease out of reach.
 */
export class UninstallWatch {
  /** While it is true, no node is to be tainted. */
  isUninstalled = false;

  constructor(
    /** Writes without the Lease. */
    private readonly client: KubeClient,
    private readonly nodes: WatchCache<Node>,
    private readonly log: Logger,
  ) {}

  /** Asks nothing of the API server while no node is held. */
  async run(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      if (this.isUninstalled || this.heldNodes().length) await this.look();
      await pause(LOOK_EVERY_MS, stop);
    }
    const deadline = AbortSignal.timeout(LAST_LOOKS_MS);
    while (this.heldNodes().length) {
      const isLast = deadline.aborted;
      await this.look();
      if (isLast || !this.heldNodes().length) return;
      await pause(LOOK_EVERY_MS / 4, deadline);
    }
  }

  private heldNodes(): Node[] {
    return this.nodes
      .list()
      .filter(node => holdingRolloutOf(node) !== undefined);
  }

  private async look(): Promise<void> {
    try {
      this.isUninstalled = await this.hasLostRights();
    } catch {
      // An API server that does not answer has uninstalled nothing.
      return;
    }
    if (this.isUninstalled)
      await Promise.all(this.heldNodes().map(node => this.release(node)));
  }

  private async hasLostRights(): Promise<boolean> {
    try {
      // Selects nothing, so that the answer is small.
      const fieldSelector = 'metadata.name=-';
      await this.client.list(EXTENDED_DAEMON_SETS, { fieldSelector });
      return false;
    } catch (error) {
      if (isApiError(error, 'Forbidden', 'NotFound')) return true;
      throw error;
    }
  }

  /** After a conflict, the watch brings the newer node for the next look. */
  private async release(node: Node): Promise<void> {
    const { name } = node.metadata;
    try {
      const { spec, metadata } = nodeMarksPatch(node) ?? {};
      // Only the taint keeps work off a node.
      const patch = { spec, metadata: { ...metadata, labels: undefined } };
      this.nodes.noteWrite(
        await this.client.patch<Node>(NODES, { name }, patch),
      );
      this.log.info({ node: name }, 'node released, as mcad is uninstalled');
    } catch (error) {
      if (isApiError(error, 'Conflict', 'NotFound')) return;
      const { message } = error as Error;
      this.log.error({ node: name, error: message }, 'node stays tainted');
    }
  }
}
