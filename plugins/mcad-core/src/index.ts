export * from './appwrapper';
export * from './kube';
export * from './placement';
export * from './queue';
export * from './quota';
export * from './rollout';
