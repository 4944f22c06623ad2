// The API server answers a full ResourceQuota, a namespace that is not ready, a missing right and a
// pod that Pod Security refuses with one and the same Status. The cluster's state tells them apart.
import { setTimeout as sleep } from 'node:timers/promises';
import { isApiError, type ApiError, type KubeClient } from '@mcad/kube';
import {
  namespacedType,
  RESOURCE_QUOTAS,
  type Manifest,
  type PodSpec,
  type ResourceQuota,
  type ResourceType,
} from '@mcad/core';
import { exceedsQuota, LIMIT_RANGES, type LimitRange } from './exceedsQuota';

const SERVICE_ACCOUNTS = namespacedType(
  'v1',
  'ServiceAccount',
  'serviceaccounts',
);
/** The server's admission reads from caches, which may be behind what it tells us. */
const CACHE_LAG_MS = 250;

/**
 * `NoRight` is also what a server says until it has read the roles. `PerhapsQuota` is a refusal
 * that we cannot explain where there is a quota: a webhook may have added to the object's cost.
 */
export type ForbiddenCause =
  'OverQuota' | 'PerhapsQuota' | 'NotReady' | 'NoRight' | 'Denied';

async function causeInCluster(
  client: KubeClient,
  type: ResourceType,
  object: Manifest,
): Promise<ForbiddenCause> {
  const { namespace } = object.metadata ?? {};
  const right = {
    verb: 'create',
    group: type.group,
    resource: type.plural,
    namespace,
  };
  if (!(await client.can(right))) return 'NoRight';
  const pod =
    type.kind === 'Pod'
      ? (object.spec as PodSpec & { serviceAccountName?: string })
      : undefined;
  if (pod && (pod.serviceAccountName || 'default') === 'default') {
    const account = await client.find(SERVICE_ACCOUNTS, {
      namespace,
      name: 'default',
    });
    if (!account) return 'NotReady';
  }
  const quotas = (
    await client.list<ResourceQuota>(RESOURCE_QUOTAS, { namespace })
  ).items;
  if (!quotas.length) return 'Denied';
  const ranges = pod
    ? (await client.list<LimitRange>(LIMIT_RANGES, { namespace })).items
    : [];
  if (quotas.some(quota => quota.spec?.hard && !quota.status?.used))
    return 'NotReady';
  return quotas.some(quota => exceedsQuota(quota, type, object, ranges))
    ? 'OverQuota'
    : 'PerhapsQuota';
}

/** Why the server has answered the creation of `object` with 403. */
export async function explainForbidden(
  client: KubeClient,
  type: ResourceType,
  object: Manifest,
  error: ApiError,
): Promise<ForbiddenCause> {
  if (error.denial !== undefined) return 'Denied';
  if (error.hasCause('NamespaceTerminating')) return 'NotReady';
  try {
    const cause = await causeInCluster(client, type, object);
    if (cause !== 'Denied' && cause !== 'PerhapsQuota') return cause;
    // What was in the way may have gone before we looked.
    await sleep(CACHE_LAG_MS);
    const again = await client
      .create(type, undefined, object, { dryRun: true, metadataOnly: true })
      .catch((refusal: unknown) => refusal);
    return isApiError(again, 'Forbidden') ? cause : 'NotReady';
  } catch (failure) {
    if (!isApiError(failure)) throw failure;
    return failure.passing ? 'NotReady' : 'NoRight';
  }
}
