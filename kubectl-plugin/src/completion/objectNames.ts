import { NAMESPACES, NATIVE_DAEMON_SETS } from '@mcad/client';
import { EXTENDED_DAEMON_SETS, MEMBER_CLUSTERS } from '@mcad/core';
import { openCluster } from '../cli/openCluster';
import type { ClusterFlags } from '../cli/flags';

/** A shell that waits for a server that is away seems to have hung. */
const TIMEOUT_MS = 3000;

const TYPES = {
  members: MEMBER_CLUSTERS,
  namespaces: NAMESPACES,
  rollouts: EXTENDED_DAEMON_SETS,
  daemonSets: NATIVE_DAEMON_SETS,
};

export type NameKind = keyof typeof TYPES | 'wrappers' | 'contexts';

/** The names of a kind in the cluster and namespace that the flags so far point to. */
export async function objectNames(
  kind: NameKind,
  flags: Partial<ClusterFlags>,
): Promise<string[]> {
  if (kind === 'contexts') {
    return (await import('@mcad/client')).listContexts(flags);
  }
  const { api, client, scope } = await openCluster(
    { ...flags, 'request-timeout': TIMEOUT_MS },
    'completion',
  );
  try {
    const objects =
      kind === 'wrappers'
        ? (await api.selectWrappers(client, scope)).found
        : (await client.list(TYPES[kind], scope)).items;
    return objects.map(({ metadata }) => metadata.name);
  } finally {
    await client.close();
  }
}
