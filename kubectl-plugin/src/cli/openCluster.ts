import type * as ClientApi from '@mcad/client';
import type { ClusterFlags } from './flags';

/** What a command needs to call the shared client. */
export interface ClusterAccess {
  api: typeof ClientApi;
  client: ClientApi.KubeClient;
  /** The namespace that the flags or the context name, or none with `-A`. */
  scope: ClientApi.QueueScope;
}

/**
 * undici parses HTTP in WebAssembly, which V8 would optimise for longer than most commands run,
 * and Node waits for that before it exits. Call it late: a changed flag voids the code caches.
 */
function keepParserUnoptimised() {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
}

export const clientOptions = (
  flags: Partial<ClusterFlags>,
  version: string,
) => ({
  userAgent: `kubectl-mcad/${version}`,
  timeoutMs: flags['request-timeout'] || undefined,
});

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
  keepParserUnoptimised();
  const client = new api.KubeClient(connection, clientOptions(flags, version));
  const { 'all-namespaces': everywhere } = flags;
  return {
    api,
    client,
    scope: everywhere ? {} : { namespace: connection.namespace },
  };
}
