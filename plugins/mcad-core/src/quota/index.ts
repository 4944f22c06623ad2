export * from './api';
export * from './forest';
export type { QuotaSummary } from './summarySchema';
export { leavesFor } from './leaves';
export { readPriorityCaps, type PriorityCaps } from './priorityCaps';
export { statusOfSubtree } from './summary';
export * from './view';
