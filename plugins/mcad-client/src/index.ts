export { ActionRefused } from './actions/ActionRefused';
export { actOnWrapper } from './actions/actOnWrapper';
export type { WrapperActionOptions } from './actions/actOnWrapper';
export { actOnWrappers } from './actions/actOnWrappers';
export type { WrapperOutcome } from './actions/actOnWrappers';
export { prepareSubmission } from './actions/prepareSubmission';
export type {
  Submission,
  SubmissionOptions,
} from './actions/prepareSubmission';
export { submitWrappers } from './actions/submitWrappers';
export type { StoredWrapper } from './actions/submitWrappers';
export * from './actions/adoptWrapperItems';
export { WatchCache } from './cache/WatchCache';
export type { WatchCacheOptions } from './cache/WatchCache';
export type { ChangeListener } from './cache/ObjectStore';
export { ConfigError } from './connection/ConfigError';
export type {
  Connection,
  Credentials,
  CredentialSource,
  Impersonation,
  ServerTrust,
} from './connection/Connection';
export { connectionFromText } from './connection/connectionFromText';
export type { TextConnectionOptions } from './connection/connectionFromText';
export { listContexts, loadConnection } from './connection/loadConnection';
export type { ConnectionOptions } from './connection/loadConnection';
export { Discovery } from './discovery/Discovery';
export * from './files';
export type { Check } from './doctor/Check';
export { diagnose } from './doctor/diagnose';
export type { Diagnosis } from './doctor/diagnose';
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
export { ApiError, isApiError } from './transport/ApiError';
export type { ApiErrorKind, StatusCause } from './transport/ApiError';
export { backoffDelay } from './transport/backoffDelay';
export { KubeClient } from './transport/KubeClient';
export type * from './transport/options';
export { WriteBrake } from './transport/WriteBrake';
export * from './advice';
export * from './clusters';
