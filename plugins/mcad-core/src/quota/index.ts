export * from './api';
export * from './forest';
export type { QuotaSummary } from './summarySchema';
