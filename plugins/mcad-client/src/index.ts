// A program needs only this package to reach a cluster.
export type * from '@mcad/kube';
// By name: through `export *`, esbuild never runs a module that a lazy import also needs.
export {
  ADMISSION_POLICIES,
  ApiError,
  ConfigError,
  Discovery,
  EVENTS,
  JOBS,
  KubeClient,
  LEASES,
  LIMIT_RANGES,
  NAMESPACES,
  NATIVE_DAEMON_SETS,
  NODES,
  PODS,
  POD_TEMPLATES,
  POLICY_BINDINGS,
  PRIORITY_CLASSES,
  RESOURCE_QUOTAS,
  RUNTIME_CLASSES,
  SECRETS,
  RelayedClient,
  VOLUMES,
  VOLUME_CLAIMS,
  WatchCache,
  WriteBrake,
  backoffDelay,
  connectionFromText,
  decodeText,
  decodingWarnings,
  describeContexts,
  directConnection,
  ignoring,
  inClusterConnection,
  isApiError,
  listContexts,
  loadConnection,
  podLogRequest,
  readPodLog,
  selectionMatcher,
  whoAmI,
} from '@mcad/kube';
export { InvalidSubmission, keyOf, slimPod } from '@mcad/core';
export type { Pod, ResourceType } from '@mcad/core';
export { ActionRefused } from './actions/ActionRefused';
export { actOnWrapper } from './actions/actOnWrapper';
export type { WrapperActionOptions } from './actions/actOnWrapper';
export { actOnWrappers } from './actions/actOnWrappers';
export type { WrapperOutcome } from './actions/actOnWrappers';
export type { QuotaChoice } from './actions/chooseQuota';
export { prepareSubmission } from './actions/prepareSubmission';
export type {
  Submission,
  SubmissionOptions,
} from './actions/prepareSubmission';
export { submitWrappers } from './actions/submitWrappers';
export type { SendOptions, StoredWrapper } from './actions/submitWrappers';
export * from './actions/adoptWrapperItems';
export * from './files';
export type { Check } from './doctor/Check';
export { diagnose } from './doctor/diagnose';
export type { Diagnosis } from './doctor/diagnose';
export { readQuotaSetting, type QuotaSetting } from './doctor/quotas';
export type { LogLine, LogRange } from './logs/ContainerLog';
export { readAttemptLogs } from './logs/attemptLogs';
export type { LogGlimpse } from './logs/attemptLogs';
export { readKeptLogs } from './logs/readKeptLogs';
export type { KeptLogs } from './logs/readKeptLogs';
export { WrapperLogs } from './logs/WrapperLogs';
export type { WrapperLogOptions } from './logs/WrapperLogs';
export * from './queue';
export * from './rollout';
export * from './serving';
export * from './advice';
export * from './clusters';
