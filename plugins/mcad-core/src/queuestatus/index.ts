export * from './api';
export type { Estimate, WhyUnknown } from './estimateSchema';
