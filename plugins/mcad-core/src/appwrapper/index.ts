export { APP_WRAPPER_CRD, type AppWrapper } from './api/crd';
export * from './api/names';
export type {
  Attempt,
  Ending,
  MemberWait,
  Placement,
  Preemption,
  RecordedItem,
  Shortfall,
  Waiting,
  WrapperRecord,
} from './api/recordSchema';
export type { Backfill, ReservationRecord } from './api/reservationSchema';
export type { AppWrapperSpec, GenericItem } from './api/specSchema';
export type { AppWrapperStatus, WrapperCondition } from './api/statusSchema';
export { wrapperKey } from './api/wrapperKey';
export { planItemAdoption, type ItemAdoption } from './lifecycle/adoption';
export { earliest } from './lifecycle/clocks';
export {
  attemptRuns,
  mayHaveKeptLogs,
  tellingFailures,
} from './lifecycle/evidence';
export { recordingCheck } from './lifecycle/policyCheck';
export { nextWrapperStep } from './lifecycle/nextStep';
export { disruptionOf } from './lifecycle/interruptions';
export { isSameCause } from './lifecycle/queued';
export type * from './lifecycle/step';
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
  readWrapper,
  sharingSpec,
  slimItem,
  stateOf,
  totalPods,
  typosIn,
  valueAt,
  type FailurePolicy,
  type Item,
  type ItemObject,
  type Path,
  type PodSet,
  type Wrapper,
} from './model';
export {
  planWrapperAction,
  WRAPPER_ACTION_NAMES,
  type WrapperAction,
  type WrapperActionName,
  type WrapperActionPlan,
  type WrapperActionView,
} from './view/wrapperActions';
export * from './submit';
export { tell, type Viewer } from './view/othersNames';
export { logPlacesOf } from './view/wrapperEvidence';
export {
  describeFailures,
  describeTerms,
  howOften,
  type AttemptView,
  type PreemptionView,
  type TermsInLine,
  type WrapperTerms,
} from './view/wrapperTerms';
export * from './view/wrapperView';
export {
  describePodsElsewhere,
  logsCommand,
  type WrapperPlacement,
} from './view/wrapperPlacement';
