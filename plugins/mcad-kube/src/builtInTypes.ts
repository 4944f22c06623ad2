// The kinds that every API server has, and that mcad reads or writes.
import type { ApiObject, ApiResource } from './objects';

const inScope =
  (namespaced: boolean) =>
  (group: string, kind: string, plural: string): ApiResource => ({
    group,
    version: 'v1',
    kind,
    plural,
    namespaced,
  });
const namespacedType = inScope(true);
const clusterType = inScope(false);

export const PODS = namespacedType('', 'Pod', 'pods');
export const NODES = clusterType('', 'Node', 'nodes');
export const NAMESPACES = clusterType('', 'Namespace', 'namespaces');
export const PRIORITY_CLASSES = clusterType(
  'scheduling.k8s.io',
  'PriorityClass',
  'priorityclasses',
);
export const EVENTS = namespacedType('', 'Event', 'events');
export const SECRETS = namespacedType('', 'Secret', 'secrets');
export const JOBS = namespacedType('batch', 'Job', 'jobs');
export const RESOURCE_QUOTAS = namespacedType(
  '',
  'ResourceQuota',
  'resourcequotas',
);
export const LIMIT_RANGES = namespacedType('', 'LimitRange', 'limitranges');
export const RUNTIME_CLASSES = clusterType(
  'node.k8s.io',
  'RuntimeClass',
  'runtimeclasses',
);
export const LEASES = namespacedType('coordination.k8s.io', 'Lease', 'leases');

export interface LeaseObject extends ApiObject {
  spec?: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    acquireTime?: string;
    renewTime?: string;
    leaseTransitions?: number;
  };
}

export const ADMISSION_POLICIES = clusterType(
  'admissionregistration.k8s.io',
  'ValidatingAdmissionPolicy',
  'validatingadmissionpolicies',
);
export const POLICY_BINDINGS = clusterType(
  'admissionregistration.k8s.io',
  'ValidatingAdmissionPolicyBinding',
  'validatingadmissionpolicybindings',
);
export const VOLUME_CLAIMS = namespacedType(
  '',
  'PersistentVolumeClaim',
  'persistentvolumeclaims',
);
export const VOLUMES = clusterType('', 'PersistentVolume', 'persistentvolumes');
/** Addresses Kubernetes' own DaemonSets. */
export const NATIVE_DAEMON_SETS = namespacedType(
  'apps',
  'DaemonSet',
  'daemonsets',
);
/** Addresses the PodTemplate that is kept beside each ExtendedDaemonSet. */
export const POD_TEMPLATES = namespacedType('', 'PodTemplate', 'podtemplates');
