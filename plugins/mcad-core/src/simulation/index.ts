export * from './figures';
export * from './objects';
export * from './replay';
export type { Director, VirtualCluster } from './VirtualCluster';
