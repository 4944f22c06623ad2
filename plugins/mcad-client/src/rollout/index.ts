export { actOnRollout, restartRollout, undoRollout } from './actOnRollout';
export type {
  RolloutActionOptions,
  RolloutActionResult,
  RolloutTemplateOptions,
} from './actOnRollout';
export {
  diffRollout,
  listRolloutPods,
  listRollouts,
  readRollout,
  readRolloutHistory,
} from './readRollouts';
export type { RolloutDiff, RolloutHistory, RolloutPods } from './readRollouts';
export type { RolloutName } from './findRollout';
export type { RolloutNotice, RolloutReport } from './reportRollout';
export { adoptDaemonSet } from './adoptDaemonSet';
export type { Adoption, AdoptionOptions } from './adoptDaemonSet';
export { readOverview, watchOverview, watchRollouts } from './overview';
export type { Overview } from './overview';
export { watchRollout } from './watchRollout';

export { planRollouts } from './planRollouts';
export type { RolloutPlanOptions } from './planRollouts';
export { followRolloutLogs } from './followRolloutLogs';
export type { RolloutFollowOptions } from './followRolloutLogs';
export { readRolloutLogs } from './rolloutLogs';
export type { RolloutLogChoice, RolloutLogs } from './rolloutLogs';
export { steerRollout } from './steerRollout';
