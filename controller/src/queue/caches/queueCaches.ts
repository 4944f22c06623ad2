import {
  LIMIT_RANGES,
  NAMESPACES,
  NATIVE_DAEMON_SETS,
  NODES,
  PODS,
  PRIORITY_CLASSES,
  RESOURCE_QUOTAS,
  RUNTIME_CLASSES,
  type WatchCache,
} from '@mcad/kube';
import {
  BOOKINGS,
  DEVICE_TYPES,
  EXTENDED_DAEMON_SETS,
  FLAVORS,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
  slimDeviceObject,
  slimRuntime,
  TRAINING_RUNTIMES,
  type Booking,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet,
  type ExtendedDaemonsetSetting,
  type KubeObject,
  type NativeDaemonSet,
  type Node,
  type Pod,
  type ProvisioningRequest,
  type ResourceQuota,
  type ResourceType,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import type { PolicyWatch } from '../../runtime/policyWatch';
import { ClaimCache } from './ClaimCache';
import { FlavorCache } from './FlavorCache';
import type { FailedMounts } from './FailedMounts';
import type { AgentCaches } from '../admission/NodeFeed';
import { ManagedNamespaces } from './ManagedNamespaces';
import { PriorityCapCache } from './PriorityCapCache';
import { QuotaCache } from './QuotaCache';
import { WrapperCache } from './WrapperCache';

interface RelatedCache {
  type: ResourceType;
  list(): KubeObject[];
  onChange(listener: (was?: KubeObject, is?: KubeObject) => void): () => void;
}

/** What a scheduling cycle reads. */
export interface QueueCaches {
  wrappers: WrapperCache;
  pods: WatchCache<Pod>;
  nodes: WatchCache<Node>;
  resourceQuotas: WatchCache<ResourceQuota>;
  claims: ClaimCache;
  /** The objects that bear on what a wrapper's pods ask for. */
  related: RelatedCache[];
  /** Whether the cluster has Dynamic Resource Allocation. */
  servesDevices(): boolean;
  agents: AgentCaches;
  quotas: QuotaCache;
  flavors: FlavorCache;
  bookings: WatchCache<Booking>;
  priorityCaps: PriorityCapCache;
  managedNamespaces: ManagedNamespaces;
  /** Undefined when the controller only looks. */
  failedMounts?: FailedMounts;
  /** The same. Ours, by the UID of their wrapper. */
  provisioningRequests?: WatchCache<ProvisioningRequest>;
  /** Undefined when the controller does without it. */
  policy?: PolicyWatch;
  /** The one that checks who submits and steers. */
  tracePolicy?: PolicyWatch;
  /** The same two for queued objects. */
  queuedPolicy?: PolicyWatch;
  queuedTracePolicy?: PolicyWatch;
}

/** One type for each API group that is in use. */
export interface QueueTypes {
  wrappers: ResourceType[];
  quotas: ResourceType[];
  /** Whether objects with no wrapper are queued too. */
  queuesObjects?: boolean;
}

export function addQueueCaches(
  runtime: Runtime,
  types: QueueTypes,
): QueueCaches {
  const { caches } = runtime;
  const claims = new ClaimCache(caches);
  const devices = DEVICE_TYPES.map(type =>
    caches.add(type, { optional: true, transform: slimDeviceObject(type) }),
  );
  const priorityCaps = new PriorityCapCache(runtime);
  const wrappers = new WrapperCache(
    runtime,
    types.wrappers,
    types.queuesObjects ? priorityCaps.namespaces : undefined,
  );
  caches.wrappers = wrappers;
  return {
    wrappers,
    pods: caches.pods,
    nodes: caches.nodes,
    resourceQuotas: caches.add(RESOURCE_QUOTAS),
    claims,
    related: [
      caches.add(LIMIT_RANGES),
      caches.add(RUNTIME_CLASSES),
      claims.claims,
      claims.volumes,
      ...devices,
      ...TRAINING_RUNTIMES.map(type =>
        caches.addDispensable(type, { transform: slimRuntime }),
      ),
    ],
    servesDevices: () => devices.every(cache => cache.served),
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
    flavors: new FlavorCache(runtime),
    bookings: caches.add(BOOKINGS, { optional: true }),
    priorityCaps,
    managedNamespaces: new ManagedNamespaces(priorityCaps.namespaces),
  };
}

/** What both the queue and a controller that only looks list and watch, beside wrappers and quotas. */
export const typesReadFor = ({ related }: QueueCaches): ResourceType[] => [
  NODES,
  PODS,
  NAMESPACES,
  PRIORITY_CLASSES,
  RESOURCE_QUOTAS,
  NATIVE_DAEMON_SETS,
  FLAVORS,
  ...related.map(({ type }) => type),
];
