// What other packages use of this folder.
export { tell, type Viewer } from './othersNames';
export {
  describeFailures,
  describeRunDetails,
  describeTimeLeft,
  howOften,
} from './runDetails';
export { describeUnqueued } from './describeUnqueued';
export { describeTraceEntry } from './traceWords';
export { FINAL_STAGES, listOfStage, type WrapperView } from './types';
export {
  describeRequest,
  planWrapperAction,
  WRAPPER_ACTION_NAMES,
  type WrapperAction,
  type WrapperActionName,
} from './wrapperActions';
export {
  describePodsElsewhere,
  logPlacesOf,
  logsCommand,
} from './wrapperPlacement';
export {
  addressOf,
  nameOfType,
  nameWithNamespace,
  nounOf,
  qualifiedName,
  readTypedName,
  shownName,
  typeOfName,
  type WrapperName,
} from './wrapperNames';
export { viewWrapper } from './wrapperView';
