// What a server that answers many people from its own caches builds on.
export { selectionMatcher } from './cache/selectionMatcher';
export {
  directConnection,
  inClusterConnection,
} from './connection/directConnection';
export type { DirectOptions } from './connection/directConnection';
export { viewEvent } from './queue/eventView';
export type { KubeEvent } from './queue/eventView';
export { leaseNotices, summaryNotices } from './queue/notices';
export { viewPod } from './queue/podView';
export { readPodLog } from './queue/readPodLog';
export type { PodLogOptions } from './queue/readPodLog';
export { RelayedClient } from './transport/RelayedClient';
export type { Relay } from './transport/RelayedClient';
