export * from './kube';
export * from './placement';
