export {
  readAgents,
  type Agent,
  type AgentSources,
  type AgentVersion,
} from './agents/readAgents';
export { withAgents } from './agents/withAgents';
export type { QueueContext, QueueSettings } from './context';
export * from './estimates';
export { WRAPPER_POLICY_NAME } from './gates';
export { planQueue, type QueuePlan, type QueueSnapshot } from './plan';
export { podKeyOfWrapper, wrapperKeyOfPod } from './promises';
export * from './queueStatus';
export { bindingCap, QueuePlanner, type QueueDecisions } from './QueuePlanner';
export { longestLimitToStartNow } from './reservation/gap';
export type { Reservation } from './reservation/types';
export { Nodes, type AgentRequests, type NodeWithAgents } from './room';
export { digestOfCluster } from './setbacks';
export { summarizeQueue, summarizeRoom } from './summary';
export * from './view';
