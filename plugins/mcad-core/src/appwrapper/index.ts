export { APP_WRAPPER_CRD, type AppWrapper } from './api/crd';
export * from './api/names';
export type {
  Ending,
  Preemption,
  RecordedItem,
  Shortfall,
  Waiting,
  WrapperRecord,
} from './api/recordSchema';
export type { AppWrapperSpec, GenericItem } from './api/specSchema';
export type { AppWrapperStatus, WrapperCondition } from './api/statusSchema';
export { wrapperKey } from './api/wrapperKey';
export { nextWrapperStep } from './lifecycle/nextStep';
export { isSameCause } from './lifecycle/queued';
export type * from './lifecycle/step';
export {
  countByState,
  isWatchedItem,
  readWrapper,
  stateOf,
  type Item,
  type ItemObject,
  type PodSet,
  type Wrapper,
} from './model';
export {
  planWrapperAction,
  WRAPPER_ACTIONS,
  type WrapperAction,
  type WrapperActionName,
  type WrapperActionPlan,
  type WrapperActionView,
} from './view/wrapperActions';
export * from './submit';
export * from './view/wrapperView';
