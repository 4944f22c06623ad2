export { explainWrapper } from './explainWrapper';
export type { Explanation, Sight, WorkInTheWay } from './explainWrapper';
export { candidateOf, type Fit, type FitVerdict } from './fit';
export { fitOnCluster, type ClusterSight } from './fitOnCluster';
export { fitOnSummary } from './fitOnSummary';
export type { NamespaceSight } from './inference';
export type { NodeGroup, NodeSurvey } from './nodeSurvey';
export { splitRemedy } from './remedies';
