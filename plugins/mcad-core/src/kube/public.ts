// What other packages use. The rest of `index.ts` is for the core itself.
export { actionRecord, lastActionOn, type LastAction } from './actionRecord';
export { policyInForceSince, type PolicyBinding } from './admissionPolicy';
export { toCrd, type CrdDefinition } from './crd';
export { describeMissingDevices, findMissingDevices } from './devices';
export * from './digest';
export { isRecord, sameJson } from './json';
export * from './lease';
export { memoizeByObject } from './memoize';
export * from './metadata';
export type {
  ContainerStatus,
  KubeObject,
  LabelSelector,
  Manifest,
  ManifestMeta,
  Node,
  ObjectMeta,
  Pod,
  PodSpec,
  ResourceQuota,
  ResourceRequirements,
} from './objects';
export { hasPodEnded, wasInterrupted } from './pods';
export { formatAmount, ONE, parseQuantity } from './quantity';
export * from './resourceTypes';
export { matchesSelector } from './selectors';
export { followPod, slimMetadata, slimNode, slimPod } from './slim';
export * from './time';
export * from './volumes';
