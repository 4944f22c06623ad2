import type { WatchCache } from '@mcad/client';
import {
  APP_WRAPPERS,
  LEGACY_APP_WRAPPERS,
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  RESOURCE_QUOTAS,
  WRAPPER_POLICY_NAME,
  type Node,
  type Pod,
  type QueueStatus,
  type ResourceQuota,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { watchPolicy, type PolicyWatch } from '../runtime/policyWatch';
import { WrapperCache } from './WrapperCache';

export interface QueueCaches {
  wrappers: WrapperCache;
  pods: WatchCache<Pod>;
  nodes: WatchCache<Node>;
  resourceQuotas: WatchCache<ResourceQuota>;
  queueStatus: WatchCache<QueueStatus>;
  /** Undefined when an admin has chosen to do without it. */
  policy?: PolicyWatch;
}

export function addQueueCaches(runtime: Runtime): QueueCaches {
  const { caches, options } = runtime;
  return {
    wrappers: new WrapperCache(runtime, [
      APP_WRAPPERS,
      ...(options.enableLegacyGroup ? [LEGACY_APP_WRAPPERS] : []),
    ]),
    pods: caches.pods,
    nodes: caches.nodes,
    resourceQuotas: caches.add(RESOURCE_QUOTAS),
    queueStatus: caches.add(QUEUE_STATUSES, {
      fieldSelector: `metadata.name=${QUEUE_STATUS_NAME}`,
    }),
    policy: options.requirePolicy
      ? watchPolicy(caches, WRAPPER_POLICY_NAME)
      : undefined,
  };
}
