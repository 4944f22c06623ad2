export { ActionRefused } from './actions/ActionRefused';
export { actOnWrapper } from './actions/actOnWrapper';
export type { WrapperActionOptions } from './actions/actOnWrapper';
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
export { loadConnection } from './connection/loadConnection';
export type { ConnectionOptions } from './connection/loadConnection';
export { Discovery } from './discovery/Discovery';
export * from './files';
export * from './queue';
export * from './rollout';
export * from './serving';
export { ApiError, isApiError } from './transport/ApiError';
export type { ApiErrorKind, StatusCause } from './transport/ApiError';
export { backoffDelay } from './transport/backoffDelay';
export { KubeClient } from './transport/KubeClient';
export type * from './transport/options';
export { WriteBrake } from './transport/WriteBrake';
