import { ConfigError } from './ConfigError';
import type { Environment, ServerTrust } from './Connection';
import type { Entry } from './kubeconfig';
import type { ClusterConfig } from './kubeconfigSchema';
import { checkAuthority, readPem } from './pem';
import { checkProxyUrl, proxyFromEnvironment } from './proxy';

const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

/** Where a cluster is, and how to tell that it is the right one. */
export interface Endpoint {
  server: string;
  trust: ServerTrust;
  proxyUrl?: string;
}

function serverUrl(server: string | undefined, trust: ServerTrust): string {
  if (!server) throw new ConfigError('it has no server');
  // As in kubectl, a bare `host:port` means TLS when the entry has settings for TLS.
  const scheme = trust.ca || trust.insecure ? 'https' : 'http';
  const url = URL.parse(
    server.includes('://') ? server : `${scheme}://${server}`,
  );
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ConfigError(`the server "${server}" is not an http or https URL`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

async function readTrust(cluster: Entry<ClusterConfig>): Promise<ServerTrust> {
  const ca = await readPem(cluster, 'certificate-authority');
  const insecure = cluster.config['insecure-skip-tls-verify'];
  if (ca !== undefined) checkAuthority(ca, 'the certificate authority');
  if (ca && insecure) {
    throw new ConfigError(
      'set a certificate authority or insecure-skip-tls-verify, not both',
    );
  }
  return { ca, insecure, serverName: cluster.config['tls-server-name'] };
}

/** Reads a kubeconfig's cluster. Its own `proxy-url` wins over the environment's. */
export function clusterEndpoint(
  cluster: Entry<ClusterConfig>,
  env: Environment,
): Promise<Endpoint> {
  return cluster.explain(async () => {
    const trust = await readTrust(cluster);
    const server = serverUrl(cluster.config.server, trust);
    const ownProxy = cluster.config['proxy-url'];
    const proxyUrl = ownProxy
      ? checkProxyUrl(ownProxy, 'proxy-url')
      : proxyFromEnvironment(server, env);
    return { server, trust, proxyUrl };
  });
}

/** What an exec plugin with `provideClusterInfo` is told. */
export function clusterInfo(config: ClusterConfig, endpoint: Endpoint): object {
  const { ca, serverName, insecure } = endpoint.trust;
  return {
    server: endpoint.server,
    'tls-server-name': serverName,
    'insecure-skip-tls-verify': insecure,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    'proxy-url': config['proxy-url'],
    config: config.extensions?.find(({ name }) => name === EXEC_EXTENSION)
      ?.extension,
  };
}
