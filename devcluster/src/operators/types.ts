import { namespacedType, type ResourceType } from '@mcad/core';

export const RAY_CLUSTERS = namespacedType(
  'ray.io/v1',
  'RayCluster',
  'rayclusters',
);
export const RAY_JOBS = namespacedType('ray.io/v1', 'RayJob', 'rayjobs');
export const PYTORCH_JOBS = namespacedType(
  'kubeflow.org/v1',
  'PyTorchJob',
  'pytorchjobs',
);
export const JOB_SETS = namespacedType(
  'jobset.x-k8s.io/v1alpha2',
  'JobSet',
  'jobsets',
);
export const LEADER_WORKER_SETS = namespacedType(
  'leaderworkerset.x-k8s.io/v1',
  'LeaderWorkerSet',
  'leaderworkersets',
);

/** Kinds that are only stored. */
const BARE_KINDS = [
  namespacedType('scheduling.x-k8s.io/v1alpha1', 'PodGroup', 'podgroups'),
  namespacedType('scheduling.sigs.k8s.io/v1alpha1', 'PodGroup', 'podgroups'),
  namespacedType('route.openshift.io/v1', 'Route', 'routes'),
];

function crd(
  { group, version, kind, plural }: ResourceType,
  ...older: string[]
) {
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${group}`,
      // A group under k8s.io is refused without it.
      annotations: { 'api-approved.kubernetes.io': 'unapproved, a stand-in' },
    },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [version, ...older].map(name => ({
        name,
        served: true,
        storage: name === version,
        subresources: { status: {} },
        schema: {
          openAPIV3Schema: {
            type: 'object',
            'x-kubernetes-preserve-unknown-fields': true,
          },
        },
      })),
    },
  };
}

/** The operators' kinds, with schemas that accept anything. */
export const OPERATOR_CRDS = [
  ...[RAY_CLUSTERS, RAY_JOBS].map(type => crd(type, 'v1alpha1')),
  ...[PYTORCH_JOBS, JOB_SETS, LEADER_WORKER_SETS, ...BARE_KINDS].map(type =>
    crd(type),
  ),
];
