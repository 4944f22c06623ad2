export * from './figures';
export type { JobEntry, NodeEntry } from './formats';
export * from './objects';
export * from './readScenario';
export * from './replay';
export type { Director, VirtualCluster } from './VirtualCluster';
