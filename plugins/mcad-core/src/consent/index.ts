export * from './seenState';
