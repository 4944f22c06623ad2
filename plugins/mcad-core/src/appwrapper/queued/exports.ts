// What other packages use of this folder.
export { asWrapper, asWrapperIn, whyNotQueued } from './asWrapper';
export { isManaged } from './storedState';
export { QUEUED_KINDS } from './kinds/index';
export { MANAGED_LABEL } from './names';
export { queuedWrites } from './queuedWrites';
export { QUEUED_TYPES, queuedTypeOf, type QueuedObject } from './types';
export { releasePatchOf } from './releasePatch';
export { podGroupOf } from './pods/podGroups';
export {
  asWrappers,
  keepingQueuedPod,
  queuedPodKey,
  wrappersOfPods,
} from './pods/queuedPods';
