export { readAgents, type AgentSources } from './agents/readAgents';
export { withAgents } from './agents/withAgents';
export { WRAPPER_POLICY_NAME } from './blocks';
export { digestOfCluster } from './clusterDigest';
export type { QueueContext, QueueSettings } from './context';
export { Members, type MemberContents } from './members/Members';
export type { NodeWithAgents } from './nodeCapacity';
export { bindingCap } from './pendingWorkload';
