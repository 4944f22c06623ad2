export * from './api';
export * from './forest';
export type { QuotaSummary } from './summarySchema';
export { readPriorityCaps, type PriorityCaps } from './priorityCaps';
