// The parts of pods and nodes that the simulator and the operators' stand-ins write.
import type { ManifestMeta, Node, ObjectMeta, Pod, PodSpec } from '@mcad/core';

type EntryOf<List extends unknown[] | undefined> = NonNullable<List>[number];

export type OwnerReference = EntryOf<ObjectMeta['ownerReferences']>;
export type Container = EntryOf<PodSpec['containers']>;
export type ResourceList = NonNullable<PodSpec['overhead']>;
export type Quantity = ResourceList[string];
export type PodStatus = NonNullable<Pod['status']>;
export type PodPhase = NonNullable<PodStatus['phase']>;
export type Condition = EntryOf<PodStatus['conditions']>;
export type ContainerState = NonNullable<
  EntryOf<PodStatus['containerStatuses']>['state']
>;
export type Taint = EntryOf<NonNullable<Node['spec']>['taints']>;
export type PodTemplateSpec = { metadata?: ManifestMeta; spec: PodSpec };
