import type { KubeClient } from '@mcad/client';
import { CLUSTER_FLAGS, type ClusterFlags } from './flags';
import { McadCommand } from './McadCommand';
import { openCluster, type ClusterAccess } from './openCluster';

export type { ClusterAccess };

/** A command that parses, calls the client and prints. */
export abstract class ClusterCommand extends McadCommand {
  static baseFlags = CLUSTER_FLAGS;

  private client?: KubeClient;

  protected async connect(flags: ClusterFlags): Promise<ClusterAccess> {
    const access = await openCluster(flags, this.config.version);
    this.client = access.client;
    return access;
  }

  protected async finally(): Promise<void> {
    await this.client?.close();
  }
}
