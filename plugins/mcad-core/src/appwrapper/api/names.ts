import { namespacedType, NESTING_LIMIT } from '../../kube';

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

/** The type through which a stored wrapper is written. */
export function typeOfWrapper({ apiVersion }: { apiVersion?: string }) {
  return apiVersion?.startsWith(`${LEGACY_APP_WRAPPERS.group}/`)
    ? LEGACY_APP_WRAPPERS
    : APP_WRAPPERS;
}

/** In the wrapper's namespace, this label makes an item or a pod the wrapper's. */
export const WRAPPER_UID_LABEL = 'mcad.dev/appwrapper-uid';
/** Which template a pod was made from, as `<item index>-<template index>`. */
export const POD_SET_LABEL = 'mcad.dev/pod-set';
/** The wrapper's name, in each dialect. It ties only a pod that another controller started. */
export const WRAPPER_NAME_LABEL = 'appwrapper.mcad.ibm.com';
export const V1BETA2_NAME_LABEL = 'workload.codeflare.dev/appwrapper';
export const ITEM_NAME_LABEL = 'resourceName';

/** Each new value sends the wrapper back to the queue, also when it has finished. */
export const REQUEUE_ANNOTATION = 'mcad.dev/requeue';

/** Set by the controller, so that a wrapper that is restored from a backup does not run again. */
export const COMPLETED_ANNOTATION = 'mcad.dev/completed';

/** The priority of a v1beta2 wrapper, which has no field for it. */
export const PRIORITY_ANNOTATION = 'mcad.dev/priority';
/** The run-time limit of a v1beta2 wrapper, as a Go duration. */
export const TIME_LIMIT_ANNOTATION = 'mcad.dev/time-limit';
/** For how long a v1beta2 wrapper is expected to run, as a Go duration. Only estimates read it. */
export const EXPECTED_DURATION_ANNOTATION = 'mcad.dev/expected-duration';
/** On pod templates: `tree=leaf,…`, so that a pod that outlives its wrapper is still charged. */
export const QUOTA_ANNOTATION = 'mcad.dev/quota';

/** On a hub's copy: `attempts=1,retries=1,seconds=30`, which earlier copies have used. */
export const USED_ANNOTATION = 'mcad.dev/used';
/** On a hub's copy, the `provenItems` of its wrapper. */
export const PROVEN_ANNOTATION = 'mcad.dev/proven-items';
/** On a wrapper, a member that it need not go back to, though its data is there. */
export const LEAVE_DATA_ANNOTATION = 'mcad.dev/leave-data';

/** Before the name of each setting that v1beta2 takes as an annotation. */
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
  items: 100,
  pods: 100_000,
  /** Three for each item, as many as a RayJob has. */
  podSets: 300,
  v1beta2PodSets: 8,
  nesting: NESTING_LIMIT,
  messageLength: 1024,
} as const;
