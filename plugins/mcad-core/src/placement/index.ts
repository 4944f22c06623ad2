export * from './eligibility';
export * from './podRequests';
export * from './resources';
