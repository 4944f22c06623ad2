import {
  EXTENDED_DAEMON_SETS,
  outdatedMarks,
  type AppWrapper,
  type Viewer,
} from '@mcad/core';
import type { KubeClient } from '@mcad/kube';
import { unlessRefused } from './refusals';

/** What the caller may see of the roll-outs that keep a wrapper waiting or have requeued it: those of all namespaces, or else of its own. */
export async function readViewer(
  client: KubeClient,
  { metadata, status }: AppWrapper,
): Promise<Viewer> {
  const wasRequeued = outdatedMarks(metadata.annotations).length > 0;
  if (!status?.mcad?.waiting?.heldBy && !wasRequeued) return {};
  const list = (namespace?: string) =>
    unlessRefused(client.list(EXTENDED_DAEMON_SETS, { namespace }));
  const visible = (await list()) ?? (await list(metadata.namespace));
  return { rollouts: visible?.items };
}
