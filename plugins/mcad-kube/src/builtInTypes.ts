// The kinds that every API server has, and that mcad reads or writes.
import { clusterType, namespacedType, type KubeObject } from '@mcad/core';

export const PODS = namespacedType('v1', 'Pod', 'pods');
export const NODES = clusterType('v1', 'Node', 'nodes');
export const NAMESPACES = clusterType('v1', 'Namespace', 'namespaces');
export const EVENTS = namespacedType('v1', 'Event', 'events');
export const JOBS = namespacedType('batch/v1', 'Job', 'jobs');
export const RESOURCE_QUOTAS = namespacedType(
  'v1',
  'ResourceQuota',
  'resourcequotas',
);
export const LEASES = namespacedType(
  'coordination.k8s.io/v1',
  'Lease',
  'leases',
);

export interface LeaseObject extends KubeObject {
  spec?: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    acquireTime?: string;
    renewTime?: string;
    leaseTransitions?: number;
  };
}

export const ADMISSION_POLICIES = clusterType(
  'admissionregistration.k8s.io/v1',
  'ValidatingAdmissionPolicy',
  'validatingadmissionpolicies',
);
export const POLICY_BINDINGS = clusterType(
  'admissionregistration.k8s.io/v1',
  'ValidatingAdmissionPolicyBinding',
  'validatingadmissionpolicybindings',
);
export const VOLUME_CLAIMS = namespacedType(
  'v1',
  'PersistentVolumeClaim',
  'persistentvolumeclaims',
);
export const VOLUMES = clusterType(
  'v1',
  'PersistentVolume',
  'persistentvolumes',
);
/** Addresses Kubernetes' own DaemonSets. */
export const NATIVE_DAEMON_SETS = namespacedType(
  'apps/v1',
  'DaemonSet',
  'daemonsets',
);
/** Addresses the PodTemplate that is kept beside each ExtendedDaemonSet. */
export const POD_TEMPLATES = namespacedType(
  'v1',
  'PodTemplate',
  'podtemplates',
);
