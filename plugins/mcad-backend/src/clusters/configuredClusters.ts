import type { RootConfigService } from '@backstage/backend-plugin-api';
import {
  directConnection,
  inClusterConnection,
  KubeClient,
  loadConnection,
  type Connection,
} from '@mcad/client';
import { CLIENT_OPTIONS, type ClusterSource } from './ClusterSource';

const KEYS_OF_URL = ['token', 'tokenFile', 'caData', 'caFile', 'skipTLSVerify'];

function problemWith(entry: RootConfigService): string | undefined {
  const count = (...keys: string[]) =>
    keys.filter(key => entry.has(key)).length;
  const inCluster = Number(entry.getOptionalBoolean('inCluster') ?? false);
  if (count('kubeconfig', 'url') + inCluster !== 1) {
    return 'set exactly one of kubeconfig, url and inCluster';
  }
  if (entry.has('context') && !entry.has('kubeconfig'))
    return 'context needs kubeconfig';
  if (!entry.has('url')) {
    const stray = KEYS_OF_URL.find(key => entry.has(key));
    return stray && `${stray} needs url`;
  }
  if (!entry.getString('url').startsWith('https://'))
    return 'url must start with https://';
  if (count('token', 'tokenFile') !== 1)
    return 'set exactly one of token and tokenFile';
  const insecure = Number(entry.getOptionalBoolean('skipTLSVerify') ?? false);
  return count('caData', 'caFile') + insecure > 1
    ? 'set at most one of caData, caFile and skipTLSVerify'
    : undefined;
}

function connectionOf(entry: RootConfigService): Promise<Connection> {
  const text = (key: string) => entry.getOptionalString(key);
  if (entry.has('kubeconfig')) {
    return loadConnection({
      kubeconfig: entry.getString('kubeconfig'),
      context: text('context'),
    });
  }
  if (!entry.has('url')) return inClusterConnection();
  return directConnection({
    url: entry.getString('url'),
    token: text('token'),
    tokenFile: text('tokenFile'),
    caData: text('caData'),
    caFile: text('caFile'),
    skipTLSVerify: entry.getOptionalBoolean('skipTLSVerify'),
  });
}

/** The clusters in `mcad.clusters`. It throws on an entry that could never work. */
export function configuredClusters(config: RootConfigService): ClusterSource[] {
  const names = new Set<string>();
  const entries = config.getOptionalConfigArray('mcad.clusters') ?? [];
  return entries.map((entry, index) => {
    const name = entry.getString('name');
    const problem = names.has(name)
      ? 'an earlier entry has that name'
      : problemWith(entry);
    if (problem)
      throw new Error(`mcad.clusters[${index}] (${name}): ${problem}`);
    names.add(name);
    return {
      name,
      title: entry.getOptionalString('title'),
      source: 'config',
      connect: async () =>
        new KubeClient(await connectionOf(entry), CLIENT_OPTIONS),
    };
  });
}
