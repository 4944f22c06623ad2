export * from './builtInTypes';
export type { ChangeListener } from './cache/ObjectStore';
export { selectionMatcher } from './cache/selectionMatcher';
export { WatchCache } from './cache/WatchCache';
export type { WatchCacheOptions } from './cache/WatchCache';
export { ConfigError } from './connection/ConfigError';
export type {
  Connection,
  ConnectionOptions,
  Credentials,
  CredentialSource,
  Impersonation,
  ServerTrust,
} from './connection/Connection';
export { connectionFromText } from './connection/connectionFromText';
export type { TextConnectionOptions } from './connection/connectionFromText';
export {
  directConnection,
  inClusterConnection,
} from './connection/directConnection';
export type { DirectOptions } from './connection/directConnection';
export {
  describeContexts,
  listContexts,
  loadConnection,
} from './connection/loadConnection';
export { decodeText } from './connection/files';
export { Discovery } from './discovery/Discovery';
export type { ApiObject, ApiResource } from './objects';
export { ApiError, ignoring, isApiError } from './transport/ApiError';
export type {
  ApiErrorKind,
  RefusalGround,
  StatusCause,
} from './transport/ApiError';
export { backoffDelay } from './transport/backoffDelay';
export { decodingWarnings } from './transport/decodingWarnings';
export { KubeClient } from './transport/KubeClient';
export type * from './transport/options';
export { podLogRequest, readPodLog } from './transport/readPodLog';
export type { PodLogOptions } from './transport/readPodLog';
export { RelayedClient } from './transport/RelayedClient';
export type { Relay } from './transport/RelayedClient';
export { whoAmI } from './transport/whoAmI';
export { WriteBrake } from './transport/WriteBrake';
