export * from './completion';
export * from './nextStep';
export * from './step';
