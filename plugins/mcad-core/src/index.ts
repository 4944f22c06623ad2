// What the source of other packages uses, folder by folder from the lowest.
export { actionRecord } from './kube/actionRecord';
export {
  POLICY_NAMES,
  policyInForceSince,
  type PolicyBinding,
} from './kube/admissionPolicy';
export { toCrd, type CrdDefinition } from './kube/crd';
export { isAccelerator, findMissingDevices } from './kube/devices';
export {
  DEVICE_CLASSES,
  DEVICE_TYPES,
  RESOURCE_SLICES,
  slimDeviceObject,
} from './kube/deviceObjects';
export { digest } from './kube/digest';
export { isRecord, sameJson } from './kube/json';
export { CONTROLLER_LEASE } from './kube/lease';
export { shareStrings } from './kube/compact';
export { memoizeByObject } from './kube/memoize';
export { controllerOf, keyOf, trueCondition } from './kube/metadata';
export type {
  ContainerStatus,
  KubeObject,
  Manifest,
  Node,
  Pod,
  ResourceQuota,
} from './kube/objects';
export { hasPodEnded } from './kube/pods';
export { formatAmount, ONE, parseQuantity } from './kube/quantity';
export {
  apiVersionOf,
  clusterType,
  namespacedType,
  parseApiVersion,
  type ResourceType,
} from './kube/resourceTypes';
export { LABEL_KEY, LABEL_VALUE, matchesSelector } from './kube/selectors';
export { followPod, slimMetadata, slimNode, slimPod } from './kube/slim';
export {
  formatDuration,
  parseDuration,
  timeFromNow,
  toMicroTime,
  toTimestamp,
} from './kube/time';
export { expectedOfDuration, parseTypedDuration } from './kube/typedDuration';
export type { Volume, VolumeClaim } from './kube/volumes';

export { isNodeReady } from './placement/eligibility';
export { flavorOf, GPU_PRODUCTS, splitFlavor } from './placement/flavors';
export { plannedNodes } from './placement/plannedNodes';
export { bookedFromOf, holdingRolloutOf } from './placement/holdTaint';
export { outdatedMarks } from './placement/outdatedMarks';
export {
  describeAmount,
  readResources,
  resourceLabel,
  resourceName,
  sumOf,
} from './placement/resources';

export {
  BOOKING_CRD,
  BOOKINGS,
  bookingSpecSchema,
  type Booking,
} from './flavors/booking';

export {
  FLAVOR_CRD,
  FLAVORS,
  flavorSpecSchema,
  type Flavor,
} from './flavors/api';
export { invalidKeyOf, readFlavors } from './flavors/readFlavors';

export {
  LEGACY_QUOTA_SUBTREES,
  MAX_PRIORITY_ANNOTATION,
  QUOTA_SUBTREE_CRD,
  QUOTA_SUBTREES,
  quotaSubtreeSpecSchema,
  TREE_LABEL,
  type QuotaSubtree,
} from './quota/api';
export type { BudgetUses } from './quota/budget';
export { readForest, type QuotaForest } from './quota/forest';
export { annotatedPriority } from './appwrapper/model/priority';
export { whyNeverMoved } from './appwrapper/model/movable';
export { podPriorityOf } from './workloads/podPriority';
export { readPriorityCaps } from './quota/priorityCaps';

export * from './usage/exports';

export { KEPT_LOG_LABELS, KEPT_LOGS, type KeptLogSpec } from './evidence/api';
export {
  compareEnds,
  failedRuns,
  locateRun,
  otherRuns,
  type ContainerRun,
} from './evidence/containerRuns';
export {
  heldLogOf,
  keptLogManifest,
  lastBytes,
  planKeeping,
  surplusLogs,
  type LogOwner,
} from './evidence/planKeeping';
export {
  describeContainerEnd,
  describeExit,
  describeKeptLog,
  silentFailure,
} from './evidence/words';

export * from './appwrapper/api/crd';
export {
  APP_WRAPPERS,
  LEAVE_DATA_ANNOTATION,
  LEGACY_APP_WRAPPERS,
  MOVABLE_ANNOTATION,
  PRIORITY_ANNOTATION,
  REQUEUE_ANNOTATION,
  TIME_LIMIT_ANNOTATION,
  typeOfWrapper,
  WRAPPER_LIMITS,
  WRAPPER_UID_LABEL,
  PROVISIONING_LABEL,
  RESTORE_LABEL,
} from './appwrapper/api/names';
export { SUBMITTER_ANNOTATION } from './appwrapper/api/traceSchema';
export * from './appwrapper/arrays/exports';
export { planItemAdoption } from './appwrapper/lifecycle/adoption';
export { earliest } from './appwrapper/lifecycle/clocks';
export {
  attemptRuns,
  stopsPods,
  tellingFailures,
} from './appwrapper/lifecycle/evidence';
export { wasTakenAway } from './appwrapper/lifecycle/interruptions';
export {
  PROVISIONING_REQUESTS,
  provisioningRequestOf,
  type ProvisioningRequest,
} from './appwrapper/lifecycle/provisioning';
export { nextWrapperStep } from './appwrapper/lifecycle/nextStep';
export { recordingCheck } from './appwrapper/lifecycle/policyCheck';
export { recordingTrace } from './appwrapper/lifecycle/recordTrace';
export { planStartCheck, type DryRun } from './appwrapper/lifecycle/startCheck';
export type {
  WrapperObservation,
  WrapperStep,
  WriteStatus,
} from './appwrapper/lifecycle/step';
export { isWatchedItem } from './appwrapper/model/items';
export type { ItemObject } from './appwrapper/model/kinds/adapter';
export { adapterFor, groupKindOf } from './appwrapper/model/kinds/index';
export { TRAINING_RUNTIMES } from './appwrapper/model/kinds/trainJob';
export { runtimeRefsOf, slimRuntime } from './appwrapper/model/runtimes';
export { healthReadFrom } from './appwrapper/model/nodeHealth';
export {
  childrenAt,
  findPodTemplates,
  formatPath,
  InvalidItem,
  valueAt,
  type Path,
} from './appwrapper/model/paths';
export {
  podKeyOfWrapper,
  wrapperKeyOfPod,
} from './appwrapper/model/podOwnership';
export type { PodReference } from './appwrapper/model/podReferences';
export { totalPods } from './appwrapper/model/podSets';
export * from './appwrapper/restore/exports';
export {
  canShare,
  isConfiguration,
  owningWrappers,
  sharedContentOf,
  sharersOf,
} from './appwrapper/model/sharing';
export { slimItem } from './appwrapper/model/slimItem';
export { submitterOf, withTraceLine } from './appwrapper/model/trace';
export type { Wrapper } from './appwrapper/model/types';
export { isRedundant, typosIn } from './appwrapper/model/unknownFields';
export { isClaim } from './appwrapper/model/volumes';
export {
  countByState,
  manifestsOf,
  readWrapper,
  sharingSpec,
  stateOf,
} from './appwrapper/model/wrapper';
export { MIN_PODS_ANNOTATION } from './appwrapper/api/elasticSchema';
export * from './appwrapper/queued/exports';
export {
  EXPIRE_AFTER_ANNOTATION,
  expectedOfExpiry,
  parseExpiry,
} from './appwrapper/expiry/annotation';
export { RUN_CONTAINER, runManifests } from './appwrapper/run/runManifests';
export type { RunRequest, RunVolume } from './appwrapper/run/RunRequest';
export * from './appwrapper/submit/exports';

export {
  ALLOWED_RESOURCES_ANNOTATION,
  COPY_LABELS,
  MEMBER_CLUSTERS,
  MEMBER_KUBECONFIG_KEY,
  type MemberCluster,
  type MemberSummary,
} from './clusters/api';
export { isCopyFrom, isCopyOf } from './clusters/copies/copy';
export * from './clusters/copies/formerCopies';
export { isKeptCopy, toShelve } from './clusters/copies/keeping';
export {
  dropHubFinalizer,
  nextCopyStep,
  withPlacement,
} from './clusters/copies/nextCopyStep';
export type { CopyObservation } from './clusters/copies/step';
export {
  contactWith,
  elderTwinOf,
  isUnreachable,
  memberMetadataChange,
  memberStatus,
  type MemberHealth,
} from './clusters/memberStatus';

export { AwaitedJobs } from './expiry/AwaitedJobs';
export { timeOfExpiry } from './expiry/expiryOfWrapper';

export {
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  type QueueStatus,
  type QueueSummary,
} from './queuestatus/api';
export type { WhyUnknown } from './queuestatus/estimateSchema';

export * from './rollout/exports';

export { readAgents } from './workloads/agents/readAgents';
export { withAgents } from './workloads/agents/withAgents';
export { ClusterUsage } from './workloads/usage/ClusterUsage';
export { digestOfCluster } from './workloads/clusterDigest';
export type { QueueContext } from './workloads/context';
export { MemberContents, Members } from './workloads/members/Members';
export type { NodeWithAgents } from './workloads/nodeCapacity';
export type { ObjectsByKind } from './workloads/related/RelatedObjects';
export {
  bindingsBeyond,
  hardwareOf,
  promisesBeyond,
  type Hardware,
} from './workloads/quotaDoubts';
export { readSelectors } from './devices/selectors';
export { parseWrittenClaim } from './devices/writtenClaims';
export type { DeviceClass, ResourceSlice } from './kube/deviceObjects';
export { bindingCap } from './workloads/pendingWorkload';

export {
  describeEstimates,
  describeStart,
  viewEstimate,
} from './views/estimateView';
export type { ArrayView, TaskView } from './views/arrayTypes';
export {
  bookingTimeWords,
  describeBooking,
  viewBookings,
  type BookingView,
} from './views/bookingView';
export { causeOfTask } from './views/arrayView';
export { viewExpiry } from './views/expiryView';
export { describeHolds, viewHolds, type HoldView } from './views/heldView';
export * from './appwrapper/notice/exports';
export { describeLoss, gpuHoursWords } from './views/lostWork';
export { MEMBER_ACTION_PLANS } from './views/memberActions';
export { viewMember, viewMembers, type MemberView } from './views/memberView';
export {
  describeTally,
  viewNodes,
  type NodesView,
  type NodeView,
} from './views/nodeView';
export {
  viewGpuMap,
  type GpuCounts,
  type GpuMap,
  type MappedFlavor,
  type MappedNode,
} from './views/gpuMap';
export type { GpuRun } from './views/gpuRuns';
export { viewQueue, viewWrappers, type PoolView } from './views/queueView';
export * from './views/usage/exports';
export { shareOfTree } from './views/quotaShare';
export {
  pathTo,
  unqueuedNote,
  viewQuotas,
  type QuotaTreeView,
} from './views/quotaView';
export { guideToRollout, guideToWrapper } from './views/reasonGuide';
export {
  describeReservation,
  describeReserved,
  limitWords,
  reservationsIn,
  viewReservations,
  withoutUids,
  type Reservations,
  type ReservationView,
} from './views/reservationView';
export { viewTimeline, type QueueTimeline } from './views/timeline';
export * from './views/wrapper/exports';
export {
  closedNodesOf,
  describeClosedNodes,
  type ClosedNodes,
} from './views/closedNodes';

export * from './queue/exports';
export {
  describeUnknownFlavors,
  everyFlavorOf,
} from './workloads/listedFlavors';
export { viewFlavors, type FlavorView } from './views/flavorView';

export { SHORT_CYCLE } from './scheduler/Batch';
export * from './simulation/exports';

export * from './advice/exports';

export {
  describeChange,
  seenOfMember,
  seenOfRollout,
  seenOfWrapper,
} from './consent/seenState';
export { managedAmong } from './workloads/unqueuedPods';
