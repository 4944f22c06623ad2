export * from './advice';
export * from './appwrapper';
export * from './kube';
export * from './lint';
export * from './placement';
export * from './queue';
export * from './quota';
export * from './rollout';
