/** Label that you set on a namespace or an object: with `true`, Jobs, the other job kinds and bare Pods wait in the queue with no wrapper. mcad puts it on each object that it queues. */
export const MANAGED_LABEL = 'mcad.dev/managed';
/** Annotation that mcad sets on a queued object: what a wrapper would have as its status, in JSON. */
export const STATUS_ANNOTATION = 'mcad.dev/status';
/** Annotation that you set on a queued object: with `true` it is on hold, as a wrapper is with `spec.suspend`. */
export const HOLD_ANNOTATION = 'mcad.dev/hold';
/** Label that you set on a queued Pod: the Pods of a namespace that share its value start together. */
export const POD_GROUP_LABEL = 'mcad.dev/pod-group';
/** Annotation that you set on a queued Pod: how many Pods its group has. */
export const POD_GROUP_SIZE_ANNOTATION = 'mcad.dev/pod-group-size';

/** Scheduling gate that mcad sets on a queued Pod: it holds the Pod until it is admitted. Without the mutating policy, you set it. */
export const ADMISSION_GATE = 'mcad.dev/admission';
