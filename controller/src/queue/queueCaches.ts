import type { WatchCache } from '@mcad/client';
import {
  APP_WRAPPERS,
  podKeyOfWrapper,
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  RESOURCE_QUOTAS,
  WRAPPER_POLICY_NAME,
  type AppWrapper,
  type Node,
  type Pod,
  type QueueStatus,
  type ResourceQuota,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { watchPolicy, type PolicyWatch } from '../runtime/policyWatch';

export interface QueueCaches {
  wrappers: WatchCache<AppWrapper>;
  pods: WatchCache<Pod>;
  nodes: WatchCache<Node>;
  resourceQuotas: WatchCache<ResourceQuota>;
  queueStatus: WatchCache<QueueStatus>;
  /** Undefined when an admin has chosen to do without it. */
  policy?: PolicyWatch;
}

/** kubectl's annotation is a second copy of the whole spec. */
function withoutLastApplied(wrapper: AppWrapper): AppWrapper {
  const { 'kubectl.kubernetes.io/last-applied-configuration': _, ...kept } =
    wrapper.metadata.annotations ?? {};
  return { ...wrapper, metadata: { ...wrapper.metadata, annotations: kept } };
}

export function addQueueCaches({ caches, options }: Runtime): QueueCaches {
  return {
    wrappers: caches.add(APP_WRAPPERS, {
      transform: withoutLastApplied,
      indexes: { pods: ({ metadata }) => podKeyOfWrapper(metadata) },
    }),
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
