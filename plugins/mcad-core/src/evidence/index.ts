export * from './api';
export * from './containerRuns';
export * from './planKeeping';
export * from './words';
