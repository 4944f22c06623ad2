import type { Cluster } from '@kubernetes/client-node';
import { ConfigError } from './ConfigError';
import type { Environment } from './Connection';
import { readAuthority } from './pem';
import { checkProxyUrl, proxyFromEnvironment } from './proxy';

function serverUrl(server: string, hasTlsSettings: boolean): string {
  // As in kubectl, a bare `host:port` means TLS when the entry has settings for TLS.
  const scheme = hasTlsSettings ? 'https' : 'http';
  const url = URL.parse(
    server.includes('://') ? server : `${scheme}://${server}`,
  );
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ConfigError(`the server "${server}" is not an http or https URL`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** A cluster's own proxy wins over the environment's. */
export function clusterEndpoint(
  cluster: Omit<Cluster, 'name'>,
  env: Environment,
) {
  const { caFile, caData, skipTLSVerify: insecure, proxyUrl } = cluster;
  const ca = readAuthority('certificate-authority', caFile, caData);
  const server = serverUrl(cluster.server, Boolean(ca || insecure));
  return {
    server,
    trust: {
      ca,
      insecure: insecure || undefined,
      serverName: cluster.tlsServerName,
    },
    proxyUrl: proxyUrl
      ? checkProxyUrl(proxyUrl, 'proxy-url')
      : proxyFromEnvironment(server, env),
  };
}
