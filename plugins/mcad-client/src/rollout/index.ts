export { actOnRollout, undoRollout } from './actOnRollout';
export type { RolloutActionOptions, RolloutActionResult } from './actOnRollout';
export {
  diffRollout,
  listRolloutPods,
  listRollouts,
  readRollout,
  readRolloutHistory,
} from './readRollouts';
export type {
  RolloutDiff,
  RolloutHistory,
  RolloutName,
  RolloutPods,
} from './readRollouts';
export type { RolloutNotice, RolloutReport } from './reportRollout';
