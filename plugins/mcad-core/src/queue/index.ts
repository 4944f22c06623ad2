export { Queue, type QueueDecisions } from './Queue';
export { memberAtWork } from './summarizeMembers';
export { summarizeNodes } from './summarizeCapacity';
export { summarizeQueue } from './summary';
