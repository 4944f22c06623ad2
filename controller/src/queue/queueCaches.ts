import {
  NATIVE_DAEMON_SETS,
  RESOURCE_QUOTAS,
  type WatchCache,
} from '@mcad/kube';
import {
  EXTENDED_DAEMON_SETS,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet,
  type ExtendedDaemonsetSetting,
  type NativeDaemonSet,
  type Node,
  type Pod,
  type ResourceQuota,
  type ResourceType,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import type { PolicyWatch } from '../runtime/policyWatch';
import type { AgentCaches } from './NodeFeed';
import { PriorityCapCache } from './PriorityCapCache';
import { QuotaCache } from './QuotaCache';
import { WrapperCache } from './WrapperCache';

/** What a scheduling cycle reads. */
export interface QueueCaches {
  wrappers: WrapperCache;
  pods: WatchCache<Pod>;
  nodes: WatchCache<Node>;
  resourceQuotas: WatchCache<ResourceQuota>;
  agents: AgentCaches;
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
    // The roll-outs' caches are there only if that half runs.
    agents: {
      daemonSets: caches.add<NativeDaemonSet>(NATIVE_DAEMON_SETS),
      rollouts: caches.ofKind<ExtendedDaemonSet>(EXTENDED_DAEMON_SETS.kind)[0],
      replicaSets: caches.ofKind<ExtendedDaemonSetReplicaSet>(
        ROLLOUT_REPLICA_SETS.kind,
      )[0],
      settings: caches.ofKind<ExtendedDaemonsetSetting>(
        ROLLOUT_SETTINGS.kind,
      )[0],
    },
    quotas: new QuotaCache(runtime, types.quotas),
    priorityCaps: new PriorityCapCache(runtime),
  };
}
