export type { AgentRequests, NodeWithAgents } from './AgentRoom';
export * from './nodeRoom';
export * from './Nodes';
export * from './Room';
export * from './Vacancy';
