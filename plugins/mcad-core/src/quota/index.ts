export * from './api';
export * from './forest';
export type { QuotaSummary } from './summarySchema';
export { leavesFor } from './leaves';
export { readPriorityCaps, type PriorityCaps } from './priorityCaps';
export { shareOfTree, type Stake } from './share';
export { statusOfSubtree } from './summary';
export * from './view';
