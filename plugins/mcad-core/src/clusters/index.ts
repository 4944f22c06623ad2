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
