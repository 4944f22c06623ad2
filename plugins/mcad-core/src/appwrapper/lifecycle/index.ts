export * from './completion';
export { endOfStart } from './failFast';
export * from './nextStep';
export * from './standing';
export * from './step';
