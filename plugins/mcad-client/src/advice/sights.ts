// Reads as much as the caller may. What is forbidden is undefined, and never an error.
import {
  LEGACY_QUOTA_SUBTREES,
  NAMESPACES,
  NODES,
  PODS,
  QUOTA_SUBTREES,
  RESOURCE_QUOTAS,
  slimNode,
  slimPod,
  type AppWrapper,
  type KubeObject,
  type QuotaSubtree,
  type ResourceQuota,
} from '@mcad/core';
import { readWrappers } from '../queue/listWrappers';
import { unlessForbidden, unlessRefused } from '../queue/refusals';
import type { KubeClient } from '../transport/KubeClient';

/** The nodes, and the pods of all namespaces. */
export async function readCluster(client: KubeClient) {
  const nodes = await unlessForbidden(client.listAs(NODES, {}, slimNode));
  const pods =
    nodes && (await unlessForbidden(client.listAs(PODS, {}, slimPod)));
  return nodes && pods && { nodes: nodes.items, pods: pods.items };
}

/** Those of all namespaces, or else of these. */
export async function readVisibleWrappers(
  client: KubeClient,
  namespaces: string[],
): Promise<{ wrappers: AppWrapper[]; areAll: boolean }> {
  const all = await unlessForbidden(readWrappers(client, {}));
  if (all) return { wrappers: all, areAll: true };
  const some = await Promise.all(
    namespaces.map(namespace =>
      unlessForbidden(readWrappers(client, { namespace })),
    ),
  );
  return { wrappers: some.flatMap(each => each ?? []), areAll: false };
}

/** Those of all namespaces, or else of these. Undefined if even those are not all to be had. */
export async function readResourceQuotas(
  client: KubeClient,
  namespaces: string[],
): Promise<ResourceQuota[] | undefined> {
  const list = (namespace?: string) =>
    unlessForbidden(client.list<ResourceQuota>(RESOURCE_QUOTAS, { namespace }));
  const all = await list();
  const lists = all ? [all] : await Promise.all(namespaces.map(list));
  return lists.includes(undefined)
    ? undefined
    : lists.flatMap(each => each?.items ?? []);
}

export async function readSubtrees(client: KubeClient) {
  const [usual, legacy] = await Promise.all(
    [QUOTA_SUBTREES, LEGACY_QUOTA_SUBTREES].map(type =>
      unlessRefused(client.list<QuotaSubtree>(type)),
    ),
  );
  return usual && [...usual.items, ...(legacy?.items ?? [])];
}

export async function readNamespaces(client: KubeClient) {
  return (await unlessForbidden(client.list<KubeObject>(NAMESPACES)))?.items;
}
