import type { WatchCache } from '@mcad/client';
import {
  RESOURCE_QUOTAS,
  type Node,
  type Pod,
  type ResourceQuota,
  type ResourceType,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import type { PolicyWatch } from '../runtime/policyWatch';
import { PriorityCapCache } from './PriorityCapCache';
import { QuotaCache } from './QuotaCache';
import { WrapperCache } from './WrapperCache';

/** What a pass reads. */
export interface QueueCaches {
  wrappers: WrapperCache;
  pods: WatchCache<Pod>;
  nodes: WatchCache<Node>;
  resourceQuotas: WatchCache<ResourceQuota>;
  quotas: QuotaCache;
  priorityCaps: PriorityCapCache;
  /** Undefined when the controller does without it. */
  policy?: PolicyWatch;
}

/** One type for each API group that is in use. */
export interface QueueTypes {
  wrappers: ResourceType[];
  quotas: ResourceType[];
}

export function addQueueCaches(
  runtime: Runtime,
  types: QueueTypes,
): QueueCaches {
  const { caches } = runtime;
  return {
    wrappers: new WrapperCache(runtime, types.wrappers),
    pods: caches.pods,
    nodes: caches.nodes,
    resourceQuotas: caches.add(RESOURCE_QUOTAS),
    quotas: new QuotaCache(runtime, types.quotas),
    priorityCaps: new PriorityCapCache(runtime),
  };
}
