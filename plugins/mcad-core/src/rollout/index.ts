export {
  NATIVE_DAEMON_SETS,
  planAdoptionEnd,
  planRolloutAdoption,
  podsToAdopt,
  type NativeDaemonSet,
  type RolloutAdoptionPlan,
  type RolloutAdoptionStep,
} from './actions/planRolloutAdoption';
export { planRolloutRestart } from './actions/planRolloutRestart';
export { planRolloutUndo, type TemplatePlan } from './actions/planRolloutUndo';
export {
  planRolloutAction,
  ROLLOUT_ACTIONS,
  type RolloutAction,
  type RolloutActionPlan,
  type RolloutRefusal,
} from './actions/rolloutActions';
export {
  EXTENDED_DAEMON_SETS,
  ROLLOUT_CRDS,
  ROLLOUT_POD_TEMPLATES,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet,
  type ExtendedDaemonsetSetting,
} from './api/kinds';
export {
  ROLLOUT_ANNOTATIONS,
  ROLLOUT_LABELS,
  ROLLOUT_STATES,
} from './api/names';
export type {
  CanaryStatus,
  DamagedNode,
  RevisionRecord,
  RevisionStatus,
  RolloutCondition,
  RolloutSettingStatus,
  RolloutStatus,
} from './api/statusSchemas';
export {
  validateRollout,
  validateRolloutSetting,
  withoutNulls,
  type RolloutProblem,
} from './api/validation';
export { nodeChangeAffectsRollouts } from './fleet/nodeState';
export { ROLLOUT_POLICY_NAME } from './policyCheck';
export { decideRollout, type RolloutDecision } from './parent/decideRollout';
export type { RolloutPodManifest } from './pods/newPod';
export { decideRolloutSettings } from './pods/settings';
export {
  decideRolloutPods,
  type RolloutPodsDecision,
} from './replicaSet/decideRolloutPods';
export type { RolloutEvent, RolloutSnapshot } from './snapshot';
export {
  rolloutDiff,
  rolloutHistory,
  type RevisionView,
  type RolloutDiffSide,
} from './views/rolloutHistory';
export { rolloutMetrics, type RolloutGauge } from './views/rolloutMetrics';
export {
  viewRolloutPods,
  type RolloutDetails,
  type RolloutLog,
  type RolloutPodView,
} from './views/rolloutPods';
export {
  viewRollout,
  type CanaryView,
  type RolloutState,
  type RolloutVerdict,
  type RolloutView,
} from './views/viewRollout';
export { pressingStatuses } from './replicaSet/pressingStatuses';
export { LABEL_KEY, LABEL_VALUE } from './api/validation';
export type { CanaryEvidence } from './api/waveSchemas';
export { planWaves } from './canary/planWaves';
export type {
  JobPodEnd,
  QueryReading,
  VerdictInputs,
} from './verdicts/findings';
export { jobOfPod, jobPodEnd } from './verdicts/jobVerdict';
export {
  findBusyNodes,
  type BusyNode,
  type ClusterWork,
} from './busy/findBusyNodes';
export { holdPatch, wantedHolds } from './busy/nodeMarks';
export type { JobToRequeue } from './plan/jobsToRequeue';
export { describeAction } from './views/describeAction';
export { authorNote } from './requests';
export { hasTakenEffect } from './actions/hasTakenEffect';
export {
  rolloutIncidents,
  type RolloutIncident,
} from './views/rolloutIncidents';
export { markChanges, marksNodes, wantedMarks } from './busy/nodeMarks';

export type { BusyStatus } from './api/busySchemas';
export {
  canaryQueries,
  noteAnswer,
  QUERY_TIMEOUT,
  withNodes,
  type CanaryQuery,
} from './verdicts/queryVerdict';
export { runsToKeep } from './canary/runsToKeep';
export { judgeJobs } from './verdicts/jobVerdict';
export type { RolloutLength } from './plan/estimateLength';
export {
  planRollout,
  type RolloutPlan,
  type RolloutProposal,
} from './plan/planRollout';
export {
  explainRollout,
  type RolloutExplanation,
  type WayOn,
} from './views/explainRollout';
export {
  describeJobs,
  describeJobsEnd,
  describeTurn,
  type BusyNodeView,
  type BusyView,
  type JobInTheWay,
} from './views/rolloutBusyNodes';
export type { EvidenceView, WaveView } from './views/rolloutWaves';
