import { namespacedType, NESTING_LIMIT, type ResourceType } from '../../kube';
import { queuedTypeOf } from '../queued/types';

/** Wrappers of both dialects are read and written through the version that is stored. */
export const APP_WRAPPERS = namespacedType(
  'workload.codeflare.dev/v1beta1',
  'AppWrapper',
  'appwrappers',
);

/** Kueue knows wrappers by this version only, also as the owners of their items. */
export const V1BETA2_APP_WRAPPERS = { ...APP_WRAPPERS, version: 'v1beta2' };

/** The group of MCAD before v1.34.1. It is a CRD of its own, which the chart installs on request. */
export const LEGACY_APP_WRAPPERS = namespacedType(
  'mcad.ibm.com/v1beta1',
  'AppWrapper',
  'appwrappers',
);

/** The type through which a stored wrapper is written, or the queued object that it stands for. */
export function typeOfWrapper(object: {
  apiVersion?: string;
  kind?: string;
}): ResourceType {
  const queued = queuedTypeOf(object);
  if (queued) return queued;
  return object.apiVersion?.startsWith(`${LEGACY_APP_WRAPPERS.group}/`)
    ? LEGACY_APP_WRAPPERS
    : APP_WRAPPERS;
}

/** Label that mcad sets on items and their pods: the wrapper's UID. In its namespace, this makes a pod the wrapper's. */
export const WRAPPER_UID_LABEL = 'mcad.dev/appwrapper-uid';
/** Label that mcad sets on items and their pods: which template a pod is from, as `ITEM-TEMPLATE`, by index. */
export const POD_SET_LABEL = 'mcad.dev/pod-set';
/** Label that mcad sets on items and their pods: a v1beta1 wrapper's name, unless you have set a value. */
export const WRAPPER_NAME_LABEL = 'appwrapper.mcad.ibm.com';
/** Label that mcad sets on items and their pods: a v1beta2 wrapper's name. */
export const V1BETA2_NAME_LABEL = 'workload.codeflare.dev/appwrapper';
/** Label that mcad sets on items and their pods: in v1beta1 the item's name, unless you have set a value. */
export const ITEM_NAME_LABEL = 'resourceName';

/** Annotation that you set on a wrapper: each new value sends it back to the queue, also when it has finished. */
export const REQUEUE_ANNOTATION = 'mcad.dev/requeue';

/** Annotation that mcad sets on a wrapper: it has completed or failed, so it does not run again when restored from a backup with the same name and items. Such a wrapper, and any that Velero restores, is left alone for 10 s, so that its status can be put back. `submit` drops it. */
export const COMPLETED_ANNOTATION = 'mcad.dev/completed';
export { RESTORE_LABEL } from '../../kube';

/** Annotation that you set on a v1beta2 wrapper: its priority. 0 if it is malformed. Without it, the `priorityClassName` of its pods counts. */
export const PRIORITY_ANNOTATION = 'mcad.dev/priority';
/** Annotation that you set on a v1beta2 wrapper: its time limit, such as `2h`, `2d` or `02:00:00`. It cannot be raised after admission. */
export const TIME_LIMIT_ANNOTATION = 'mcad.dev/time-limit';
/** Annotation that you set on a v1beta2 wrapper: how long it should run, such as `90m`. Only expected starts use it. */
export const EXPECTED_DURATION_ANNOTATION = 'mcad.dev/expected-duration';
/** Annotation that mcad sets on items and their pods: `TREE=LEAF,…`, so that a pod that outlives its wrapper is charged. */
export const QUOTA_ANNOTATION = 'mcad.dev/quota';

/** Annotation that mcad sets on a hub's copy: `attempts=1,retries=1,seconds=30`, which earlier copies have used. */
export const USED_ANNOTATION = 'mcad.dev/used';
/** Annotation that mcad sets on a hub's copy: the `provenItems` of its wrapper. */
export const PROVEN_ANNOTATION = 'mcad.dev/proven-items';
/** Label that mcad sets on a ProvisioningRequest: one that it has made. It deletes those when their wrapper has its nodes, or gives up. */
export const PROVISIONING_LABEL = 'mcad.dev/provisioning';
/** Annotation that you set on a wrapper, an item or a pod template: the flavors that its GPU pods accept, best first, as in `a,b`. Without it, any. In a job with no GPU it is about every pod. An item with no pod template cannot be held to a flavor, and is charged to each one that a quota limits. A template that starts with no replicas is held only to a listed flavor, and to no topology domain. */
export const FLAVORS_ANNOTATION = 'mcad.dev/flavors';
/** Annotation that you set on a wrapper, an item or a pod template: the key of a node label whose value all its pods must share. Kueue's `podset-required-topology` means the same, and its `podset-group-name` joins templates. */
export const TOPOLOGY_REQUIRED_ANNOTATION = 'mcad.dev/topology-required';
/** Annotation that you set on a wrapper, an item or a pod template: the same as a wish. If no one value has enough free, it takes as few as it can. Kueue's `podset-preferred-topology` means the same. */
export const TOPOLOGY_PREFERRED_ANNOTATION = 'mcad.dev/topology-preferred';
/** Annotation that you set on a wrapper or a queued object: with `"true"`, it may be restarted on other nodes of its flavor, so that a job that waits only for scattered capacity can start. That uses no retry, and needs no `--preemption`. Elastic jobs and bare Pods are never moved. */
export const MOVABLE_ANNOTATION = 'mcad.dev/movable';
/** Annotation that mcad sets on a hub's copy: the nodes that the hub has reserved for other work, and that its pods keep off. */
export const AVOID_NODES_ANNOTATION = 'mcad.dev/avoid-nodes';
/** Annotation that you set on a wrapper: on a hub, a member whose volume claims it may leave, to start elsewhere. */
export const LEAVE_DATA_ANNOTATION = 'mcad.dev/leave-data';

/**
 * Annotation that you set on a v1beta2 wrapper: the prefix of the settings below. Durations are
 * such as `90s` or `00:01:30`, up to `24h`. A malformed or unknown one gives a warning, and the default
 * applies.
 */
export const SETTING_PREFIX = 'workload.codeflare.dev.appwrapper/';

/** The values of `status.state`. */
export const WRAPPER_STATES = [
  'Completed',
  'Deleted',
  'Failed',
  'Pending',
  'Running',
  'RunningHoldCompletion',
] as const;
export type WrapperState = (typeof WRAPPER_STATES)[number];

export const WRAPPER_LIMITS = {
  /** Items in one wrapper. */
  items: 100,
  /** Pods of one wrapper. */
  pods: 100_000,
  /** Pod sets of one wrapper: three for each item, as many as a RayJob has. Each `custompodresources` entry counts as one. */
  podSets: 300,
  /** Pod sets of a v1beta2 wrapper. */
  v1beta2PodSets: 8,
  /** Levels of nesting in the spec of a wrapper, an ExtendedDaemonSet or a Setting. */
  nesting: NESTING_LIMIT,
  /** Characters of a message in a wrapper's status. */
  messageLength: 1024,
} as const;
