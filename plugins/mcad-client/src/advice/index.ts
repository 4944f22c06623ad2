export { awaitEstimates } from './awaitEstimates';
export type { EstimatesReport } from './awaitEstimates';
export { explainWait } from './explainWait';
export type { WaitReport } from './explainWait';
export { judgeFit } from './judgeFit';
export type { FitReport } from './judgeFit';
