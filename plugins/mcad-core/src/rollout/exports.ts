// What other packages use of the roll-outs.
export { hasTakenEffect, planRolloutAction } from './actions/planRolloutAction';
export {
  planAdoptionEnd,
  planRolloutAdoption,
  podsToAdopt,
  type NativeDaemonSet,
} from './actions/planRolloutAdoption';
export type { RolloutAction } from './actions/rolloutActions';
export {
  EXTENDED_DAEMON_SETS,
  ROLLOUT_CRDS,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet,
  type ExtendedDaemonsetSetting,
} from './api/kinds';
export { ROLLOUT_ANNOTATIONS, ROLLOUT_LABELS } from './api/names';
export {
  validateRollout,
  validateRolloutSetting,
  withoutNulls,
} from './api/validation';
export { decideNodeMarks, nodeMarksPatch } from './busy/nodeMarks';
export { runsToKeep } from './canary/runsToKeep';
export { nodeChangeAffectsRollouts } from './fleet/nodeState';
export { decideRollout } from './parent/decideRollout';
export { planRollout, type RolloutPlan } from './plan/planRollout';
export { decideRolloutSettings } from './pods/settings';
export {
  decideRolloutPods,
  type RolloutPodsDecision,
} from './replicaSet/decideRolloutPods';
export { pressingStatuses } from './replicaSet/pressingStatuses';
export type { RolloutSnapshot } from './snapshot';
export { jobPodEnd } from './verdicts/jobVerdict';
export {
  canaryQueries,
  noteAnswer,
  QUERY_TIMEOUT,
  withNodes,
} from './verdicts/queryVerdict';
export { describeAction } from './views/describeAction';
export { explainRollout } from './views/explainRollout';
export { describeBusyNode } from './views/rolloutBusyNodes';
export {
  rolloutDiff,
  rolloutHistory,
  type RevisionView,
} from './views/rolloutHistory';
export { rolloutIncidents } from './views/rolloutIncidents';
export { rolloutMetrics } from './views/rolloutMetrics';
export {
  viewRolloutPods,
  wantedNodes,
  type RolloutLog,
  type RolloutPodView,
} from './views/rolloutPods';
export { viewRollout, type RolloutView } from './views/viewRollout';
export {
  describeRolloutEnd,
  describeStepEnd,
  type RolloutEnd,
} from './plan/expectedEnd';
