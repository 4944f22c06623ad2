export * from './account';
export {
  CLUSTERS_ANNOTATION,
  COPY_LABELS,
  HUB_FINALIZER,
  MEMBER_CLUSTER_CRD,
  MEMBER_CLUSTERS,
  MEMBER_KUBECONFIG_KEY,
  MOVE_ANNOTATION,
  type MemberCluster,
  type MemberClusterSpec,
  type MemberClusterStatus,
  type MemberState,
  type MemberSummary,
} from './api';
export { whyNotSelected } from './choice';
export { isCopyFrom, isCopyOf, type CopyChange } from './copies/copy';
export {
  dropHubFinalizer,
  nextCopyStep,
  withPlacement,
} from './copies/nextCopyStep';
export type * from './copies/step';
export { Fleet, type PlacementPolicy } from './fleet/Fleet';
export type { MemberFacts, Site } from './fleet/Site';
export { memberAtWork } from './fleet/summarizeFleet';
export * from './memberStatus';
export * from './fitOnMembers';
export * from './view';
export {
  MEMBER_ACTION_PLANS,
  type MemberActionName,
  type MemberActionView,
} from './viewActions';
export { holdsData, isAnyCopyOf, toShelve } from './copies/keeping';
