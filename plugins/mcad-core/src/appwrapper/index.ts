export {
  APP_WRAPPER_CRD,
  APP_WRAPPERS,
  LEAVE_DATA_ANNOTATION,
  LEGACY_APP_WRAPPERS,
  POD_SET_LABEL,
  PRIORITY_ANNOTATION,
  REQUEUE_ANNOTATION,
  SETTING_PREFIX,
  TIME_LIMIT_ANNOTATION,
  typeOfWrapper,
  WRAPPER_LIMITS,
  WRAPPER_UID_LABEL,
  wrapperKey,
  type AppWrapper,
  type AppWrapperStatus,
  type RecordedItem,
  type WrapperRecord,
} from './api';
export { planItemAdoption } from './lifecycle/adoption';
export { earliest } from './lifecycle/clocks';
export { attemptRuns, tellingFailures } from './lifecycle/evidence';
export { disruptionOf } from './lifecycle/interruptions';
export { nextWrapperStep } from './lifecycle/nextStep';
export { recordingCheck } from './lifecycle/policyCheck';
export type {
  Eviction,
  Sighting,
  Verdict,
  WrapperObservation,
  WrapperStep,
  WriteStatus,
} from './lifecycle/step';
export {
  adapterFor,
  annotatedPriority,
  childrenAt,
  completionAnnotations,
  countByState,
  findPodTemplates,
  formatPath,
  groupKindOf,
  healthReadFrom,
  InvalidItem,
  isClaim,
  isRedundant,
  isWatchedItem,
  manifestsOf,
  podKeyOfWrapper,
  readWrapper,
  sharingSpec,
  slimItem,
  stateOf,
  totalPods,
  typosIn,
  valueAt,
  wrapperKeyOfPod,
  type Item,
  type ItemObject,
  type Path,
  type Wrapper,
} from './model';
export * from './submit';
