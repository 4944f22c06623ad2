// What other packages use of the advice.
export { reviewDeviceSetUp } from './deviceSetUp';
export { withDeviceAmounts } from './seenDevices';
export { explainWrapper, type Explanation } from './explainWrapper';
export { addedDemand } from './addedDemand';
export { asRecorded } from './asRecorded';
export { candidateOf, type Fit } from './fit';
export { fitOnCluster } from './fitOnCluster';
export { fitOnMembers } from './fitOnMembers';
export { fitOnSummary } from './fitOnSummary';
export { splitRemedy } from './remedies';
