// `@mcad/core/testing`: what only tests, benchmarks and generators use. It may change in any release.
export * from './index';

export { lastActionOn } from './kube/actionRecord';
export { controllerReference } from './kube/metadata';
export type {
  Condition,
  Container,
  ContainerState,
  OwnerReference,
  PodPhase,
  PodStatus,
  PodTemplateSpec,
  Quantity,
  ResourceList,
  Taint,
} from './kube/objects';

export { HOLD_TAINT, rolloutDigest } from './placement/holdTaint';
export { addResources, type Resources } from './placement/resources';

export { LEGACY_QUOTA_SUBTREE_CRD } from './quota/api';

export { KEPT_LOG_CRD } from './evidence/api';

export {
  POD_SET_LABEL,
  REQUEUE_ANNOTATION,
  SETTING_PREFIX,
} from './appwrapper/api/names';
export type { AppWrapperStatus } from './appwrapper/api/statusSchema';

export { MEMBER_CLUSTER_CRD } from './clusters/api';

export { QUEUE_STATUS_CRD } from './queuestatus/api';

export { judgeJobs } from './rollout/verdicts/jobVerdict';

export { summarizeCapacity } from './queue/summarizeCapacity';

export { useBetween, waitFigures, waitOf } from './simulation/figures';
export { forecastQueue } from './simulation/forecast';
