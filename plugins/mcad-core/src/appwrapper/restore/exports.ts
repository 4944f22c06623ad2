export {
  completionAnnotations,
  isRestoredSince,
  restoreSettlesAt,
} from '../model/restored';
export { childTypesOf } from './children';
export {
  planReclaim,
  readRestored,
  tiesOfObject,
  tiesOfWrapper,
  type Reclaim,
  type RestoredObject,
} from './planReclaim';
export { lostArrayOf } from './restoredTasks';
