import {
  closedNodesOf,
  slimNode,
  type ClosedNodes,
  type QueueSummary,
} from '@mcad/core';
import { NODES, type KubeClient } from '@mcad/kube';
import { unlessForbidden } from './refusals';

const MOST_LISTED = 500;

/** Nodes are listed only when there is one to name. A hub's own are not those that it counts. */
export async function readClosedNodes(
  client: KubeClient,
  summary: QueueSummary | undefined,
  { abridged }: { abridged?: boolean },
): Promise<ClosedNodes | undefined> {
  const { cordoned, notReady, open = 0, tainted = 0 } = summary?.nodes ?? {};
  if (!(cordoned || notReady) || summary?.members) return undefined;
  // No selector finds those that are not ready, so among many they are only counted.
  const onlyCordoned = abridged && open + tainted > MOST_LISTED;
  const options = onlyCordoned
    ? { fieldSelector: 'spec.unschedulable=true', fromCache: true }
    : {};
  const nodes = await unlessForbidden(client.listAs(NODES, options, slimNode));
  const closed = nodes && closedNodesOf(nodes.items);
  return closed && onlyCordoned ? { ...closed, notReady: [] } : closed;
}
