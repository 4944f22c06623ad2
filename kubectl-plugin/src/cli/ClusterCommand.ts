import type { KubeClient, MemberContexts } from '@mcad/client';
import { CLUSTER_FLAGS, type ClusterFlags } from './flags';
import { McadCommand } from './McadCommand';
import { clientOptions, openCluster, type ClusterAccess } from './openCluster';

export type { ClusterAccess };

/** A command that parses, calls the client and prints. */
export abstract class ClusterCommand extends McadCommand {
  static baseFlags = CLUSTER_FLAGS;

  private client?: KubeClient;

  private members?: MemberContexts;

  protected async connect(flags: ClusterFlags): Promise<ClusterAccess> {
    const access = await openCluster(flags, this.config.version);
    this.client = access.client;
    return access;
  }

  /** The caller's own ways to a hub's members. `--as` holds there too. */
  protected memberContexts(
    { api }: ClusterAccess,
    flags: ClusterFlags &
      Partial<Record<'member-context' | 'member-kubeconfig', string>>,
  ): MemberContexts {
    const connection = {
      kubeconfig: flags['member-kubeconfig'] ?? flags.kubeconfig,
      context: flags['member-context'],
      as: flags.as,
      asGroups: flags['as-group'],
    };
    this.members = new api.MemberContexts(
      connection,
      clientOptions(flags, this.config.version),
    );
    return this.members;
  }

  protected async finally(): Promise<void> {
    await Promise.all([this.client?.close(), this.members?.close()]);
  }
}
