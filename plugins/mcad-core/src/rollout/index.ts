// The API.
export {
  NATIVE_DAEMON_SETS,
  type NativeDaemonSet,
} from './actions/planRolloutAdoption';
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
export { ROLLOUT_ANNOTATIONS, ROLLOUT_LABELS } from './api/names';
export {
  LABEL_KEY,
  LABEL_VALUE,
  validateRollout,
  validateRolloutSetting,
  withoutNulls,
} from './api/validation';
export { ROLLOUT_POLICY_NAME } from './policyCheck';

// What the controller decides with.
export { decideNodeMarks, nodeMarksPatch } from './busy/nodeMarks';
export { runsToKeep } from './canary/runsToKeep';
export { nodeChangeAffectsRollouts } from './fleet/nodeState';
export { decideRollout, type RolloutDecision } from './parent/decideRollout';
export { decideRolloutSettings } from './pods/settings';
export {
  decideRolloutPods,
  type RolloutPodsDecision,
} from './replicaSet/decideRolloutPods';
export { pressingStatuses } from './replicaSet/pressingStatuses';
export type { RolloutSnapshot } from './snapshot';
export { jobPodEnd, judgeJobs } from './verdicts/jobVerdict';
export {
  canaryQueries,
  noteAnswer,
  QUERY_TIMEOUT,
  withNodes,
} from './verdicts/queryVerdict';
export { rolloutMetrics } from './views/rolloutMetrics';

// What a person can do.
export { hasTakenEffect, planRolloutAction } from './actions/planRolloutAction';
export {
  planAdoptionEnd,
  planRolloutAdoption,
  podsToAdopt,
} from './actions/planRolloutAdoption';
export type { RolloutAction } from './actions/rolloutActions';
export { planRollout, type RolloutPlan } from './plan/planRollout';

// What a person sees.
export { describeAction } from './views/describeAction';
export { explainRollout } from './views/explainRollout';
export { describeBusyNode } from './views/rolloutBusyNodes';
export {
  rolloutDiff,
  rolloutHistory,
  type RevisionView,
} from './views/rolloutHistory';
export { rolloutIncidents } from './views/rolloutIncidents';
export {
  viewRolloutPods,
  type RolloutDetails,
  type RolloutLog,
  type RolloutPodView,
} from './views/rolloutPods';
export {
  viewRollout,
  type RolloutState,
  type RolloutView,
} from './views/viewRollout';
