import type * as ClientApi from '@mcad/client';
import { CLUSTER_FLAGS, type ClusterFlags } from './flags';
import { McadCommand } from './McadCommand';

/** What a command needs to call the shared client. */
export interface ClusterAccess {
  api: typeof ClientApi;
  client: ClientApi.KubeClient;
  /** The namespace that the flags or the context name, or none with `-A`. */
  scope: ClientApi.QueueScope;
}

/** Opens a client as the flags say. The caller closes it. */
export async function openCluster(
  flags: Partial<ClusterFlags>,
  version: string,
): Promise<ClusterAccess> {
  // It takes longer to load than all the rest, and help has no need of it.
  const api = await import('@mcad/client');
  const { kubeconfig, context, namespace, as } = flags;
  const connection = await api.loadConnection({
    kubeconfig,
    context,
    namespace,
    as,
    asGroups: flags['as-group'],
  });
  const client = new api.KubeClient(connection, {
    userAgent: `kubectl-mcad/${version}`,
    timeoutMs: flags['request-timeout'] || undefined,
  });
  const { 'all-namespaces': everywhere } = flags;
  return {
    api,
    client,
    scope: everywhere ? {} : { namespace: connection.namespace },
  };
}

/** A command that parses, calls the client and prints. */
export abstract class ClusterCommand extends McadCommand {
  static baseFlags = CLUSTER_FLAGS;

  private client?: ClientApi.KubeClient;

  protected async connect(flags: ClusterFlags): Promise<ClusterAccess> {
    const access = await openCluster(flags, this.config.version);
    this.client = access.client;
    return access;
  }

  protected async finally(): Promise<void> {
    await this.client?.close();
  }
}
