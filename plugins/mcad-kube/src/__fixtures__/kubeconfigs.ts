import { stringify } from 'yaml';
import { loadConnection } from '../connection/loadConnection';
import { folderWith } from './cleanUp';

/** For tests that make no request. */
export const SERVER = 'https://127.0.0.1:6443';

export interface Parts {
  cluster?: object;
  user?: object;
  context?: object;
}

/** A kubeconfig with one cluster, user and context, all of one name. */
export function kubeconfigOf(parts: Parts = {}, name = 'dev') {
  return stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{ name, cluster: { server: SERVER, ...parts.cluster } }],
    users: [{ name, user: parts.user ?? {} }],
    contexts: [
      { name, context: { cluster: name, user: name, ...parts.context } },
    ],
  });
}

/** Loads such a kubeconfig from a folder that also holds `files`. */
export async function connectionOf(parts: Parts, files = {}) {
  const folder = folderWith({ config: kubeconfigOf(parts), ...files });
  const kubeconfig = folder.path('config');
  const env = { PATH: process.env.PATH };
  return { folder, connection: await loadConnection({ kubeconfig, env }) };
}
