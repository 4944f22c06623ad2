export {
  COPY_LABELS,
  HUB_FINALIZER,
  MEMBER_CLUSTER_CRD,
  MEMBER_CLUSTERS,
  MEMBER_KUBECONFIG_KEY,
  MOVE_ANNOTATION,
  type MemberCluster,
  type MemberSummary,
} from './api';
export { isCopyFrom, isCopyOf } from './copies/copy';
export { isKeptCopy, toShelve } from './copies/keeping';
export {
  dropHubFinalizer,
  nextCopyStep,
  withPlacement,
} from './copies/nextCopyStep';
export type { CopyObservation, CopyStep } from './copies/step';
export {
  contactWith,
  elderTwinOf,
  hasLapsed,
  hasOrderToMove,
  isUnreachable,
  memberStatus,
  type MemberHealth,
} from './memberStatus';
