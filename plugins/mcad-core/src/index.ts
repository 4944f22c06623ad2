// What the source of other packages uses, folder by folder from the lowest.
export { actionRecord, type LastAction } from './kube/actionRecord';
export { policyInForceSince, type PolicyBinding } from './kube/admissionPolicy';
export { toCrd, type CrdDefinition } from './kube/crd';
export { describeMissingDevices, findMissingDevices } from './kube/devices';
export { digest } from './kube/digest';
export { isRecord, sameJson } from './kube/json';
export { CONTROLLER_LEASE, type LeaseObject } from './kube/lease';
export { memoizeByObject } from './kube/memoize';
export { controllerOf, keyOf, trueCondition } from './kube/metadata';
export type {
  ContainerStatus,
  KubeObject,
  LabelSelector,
  Manifest,
  ManifestMeta,
  Node,
  ObjectMeta,
  Pod,
  PodSpec,
  ResourceQuota,
  ResourceRequirements,
} from './kube/objects';
export { hasPodEnded, wasInterrupted } from './kube/pods';
export { formatAmount, ONE, parseQuantity } from './kube/quantity';
export {
  ADMISSION_POLICIES,
  apiVersionOf,
  clusterType,
  EVENTS,
  JOBS,
  LEASES,
  namespacedType,
  NAMESPACES,
  NODES,
  parseApiVersion,
  PODS,
  POLICY_BINDINGS,
  RESOURCE_QUOTAS,
  type ResourceType,
} from './kube/resourceTypes';
export { matchesSelector } from './kube/selectors';
export { followPod, slimMetadata, slimNode, slimPod } from './kube/slim';
export {
  formatDuration,
  parseDuration,
  timeFromNow,
  toMicroTime,
  toTimestamp,
} from './kube/time';
export {
  VOLUME_CLAIMS,
  VOLUMES,
  type Volume,
  type VolumeClaim,
} from './kube/volumes';

export { isNodeReady, whyNotStart } from './placement/eligibility';
export { holdingRolloutOf } from './placement/holdTaint';
export { outdatedMarks } from './placement/outdatedMarks';
export { podLimits, podRequests } from './placement/podRequests';
export {
  describeAmount,
  readResources,
  resourceLabel,
} from './placement/resources';

export {
  LEGACY_QUOTA_SUBTREES,
  MAX_PRIORITY_ANNOTATION,
  QUOTA_SUBTREE_CRD,
  QUOTA_SUBTREES,
  quotaSubtreeSpecSchema,
  TREE_LABEL,
  type QuotaSubtree,
} from './quota/api';
export {
  readForest,
  type QuotaForest,
  type QuotaNode,
  type QuotaProblem,
} from './quota/forest';
export { readPriorityCaps, type PriorityCaps } from './quota/priorityCaps';

export {
  KEPT_BYTES,
  KEPT_LINES,
  KEPT_LOG_LABELS,
  KEPT_LOGS,
  KEPT_MESSAGE_BYTES,
  type ContainerEnd,
  type KeptLog,
  type KeptLogSpec,
} from './evidence/api';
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
  type HeldLog,
  type LogOwner,
} from './evidence/planKeeping';
export {
  describeContainerEnd,
  describeExit,
  describeKeptLog,
  silentFailure,
} from './evidence/words';

export { APP_WRAPPER_CRD, type AppWrapper } from './appwrapper/api/crd';
export {
  APP_WRAPPERS,
  LEAVE_DATA_ANNOTATION,
  LEGACY_APP_WRAPPERS,
  PRIORITY_ANNOTATION,
  TIME_LIMIT_ANNOTATION,
  typeOfWrapper,
  WRAPPER_LIMITS,
  WRAPPER_UID_LABEL,
} from './appwrapper/api/names';
export type {
  RecordedItem,
  WrapperRecord,
} from './appwrapper/api/recordSchema';
export { wrapperKey } from './appwrapper/api/wrapperKey';
export { planItemAdoption } from './appwrapper/lifecycle/adoption';
export { earliest } from './appwrapper/lifecycle/clocks';
export { attemptRuns, tellingFailures } from './appwrapper/lifecycle/evidence';
export { disruptionOf } from './appwrapper/lifecycle/interruptions';
export { nextWrapperStep } from './appwrapper/lifecycle/nextStep';
export { recordingCheck } from './appwrapper/lifecycle/policyCheck';
export type {
  Eviction,
  Sighting,
  Verdict,
  WrapperObservation,
  WrapperStep,
  WriteStatus,
} from './appwrapper/lifecycle/step';
export { isWatchedItem, type Item } from './appwrapper/model/items';
export type { ItemObject } from './appwrapper/model/kinds/adapter';
export { adapterFor, groupKindOf } from './appwrapper/model/kinds/index';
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
export { totalPods } from './appwrapper/model/podSets';
export { completionAnnotations } from './appwrapper/model/restored';
export { slimItem } from './appwrapper/model/slimItem';
export type { Wrapper } from './appwrapper/model/types';
export { isRedundant, typosIn } from './appwrapper/model/unknownFields';
export { isClaim } from './appwrapper/model/volumes';
export {
  annotatedPriority,
  countByState,
  manifestsOf,
  readWrapper,
  sharingSpec,
  stateOf,
} from './appwrapper/model/wrapper';
export { chooseQuota, type QuotaChoice } from './appwrapper/submit/chooseQuota';
export { InvalidSubmission } from './appwrapper/submit/InvalidSubmission';
export {
  isWrapperManifest,
  wrapManifests,
  type SubmitOptions,
  type WrapperManifest,
} from './appwrapper/submit/wrapManifests';

export {
  ALLOWED_RESOURCES_ANNOTATION,
  COPY_LABELS,
  HUB_FINALIZER,
  MEMBER_CLUSTERS,
  MEMBER_KUBECONFIG_KEY,
  MOVE_ANNOTATION,
  type MemberCluster,
  type MemberSummary,
} from './clusters/api';
export { isCopyFrom, isCopyOf } from './clusters/copies/copy';
export { isKeptCopy, toShelve } from './clusters/copies/keeping';
export {
  dropHubFinalizer,
  nextCopyStep,
  withPlacement,
} from './clusters/copies/nextCopyStep';
export type { CopyObservation, CopyStep } from './clusters/copies/step';
export {
  contactWith,
  elderTwinOf,
  hasLapsed,
  hasOrderToMove,
  isUnreachable,
  memberStatus,
  type MemberHealth,
} from './clusters/memberStatus';

export {
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  type QueueStatus,
  type QueueSummary,
} from './queuestatus/api';
export type { WhyUnknown } from './queuestatus/estimateSchema';

export {
  hasTakenEffect,
  planRolloutAction,
} from './rollout/actions/planRolloutAction';
export {
  NATIVE_DAEMON_SETS,
  planAdoptionEnd,
  planRolloutAdoption,
  podsToAdopt,
  type NativeDaemonSet,
} from './rollout/actions/planRolloutAdoption';
export type { RolloutAction } from './rollout/actions/rolloutActions';
export {
  EXTENDED_DAEMON_SETS,
  ROLLOUT_CRDS,
  ROLLOUT_POD_TEMPLATES,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet,
  type ExtendedDaemonsetSetting,
} from './rollout/api/kinds';
export { ROLLOUT_ANNOTATIONS, ROLLOUT_LABELS } from './rollout/api/names';
export {
  LABEL_KEY,
  LABEL_VALUE,
  validateRollout,
  validateRolloutSetting,
  withoutNulls,
} from './rollout/api/validation';
export { decideNodeMarks, nodeMarksPatch } from './rollout/busy/nodeMarks';
export { runsToKeep } from './rollout/canary/runsToKeep';
export { nodeChangeAffectsRollouts } from './rollout/fleet/nodeState';
export {
  decideRollout,
  type RolloutDecision,
} from './rollout/parent/decideRollout';
export { planRollout, type RolloutPlan } from './rollout/plan/planRollout';
export { decideRolloutSettings } from './rollout/pods/settings';
export { ROLLOUT_POLICY_NAME } from './rollout/policyCheck';
export {
  decideRolloutPods,
  type RolloutPodsDecision,
} from './rollout/replicaSet/decideRolloutPods';
export { pressingStatuses } from './rollout/replicaSet/pressingStatuses';
export type { RolloutSnapshot } from './rollout/snapshot';
export { jobPodEnd } from './rollout/verdicts/jobVerdict';
export {
  canaryQueries,
  noteAnswer,
  QUERY_TIMEOUT,
  withNodes,
} from './rollout/verdicts/queryVerdict';
export { describeAction } from './rollout/views/describeAction';
export { explainRollout } from './rollout/views/explainRollout';
export { describeBusyNode } from './rollout/views/rolloutBusyNodes';
export {
  rolloutDiff,
  rolloutHistory,
  type RevisionView,
} from './rollout/views/rolloutHistory';
export { rolloutIncidents } from './rollout/views/rolloutIncidents';
export { rolloutMetrics } from './rollout/views/rolloutMetrics';
export {
  viewRolloutPods,
  type RolloutDetails,
  type RolloutLog,
  type RolloutPodView,
} from './rollout/views/rolloutPods';
export {
  viewRollout,
  type RolloutState,
  type RolloutView,
} from './rollout/views/viewRollout';

export { readAgents, type AgentSources } from './workloads/agents/readAgents';
export { withAgents } from './workloads/agents/withAgents';
export { WRAPPER_POLICY_NAME } from './workloads/blocks';
export { digestOfCluster } from './workloads/clusterDigest';
export type { QueueContext, QueueSettings } from './workloads/context';
export { MemberContents, Members } from './workloads/members/Members';
export type { NodeWithAgents } from './workloads/nodeCapacity';
export { bindingCap } from './workloads/pendingWorkload';

export {
  briefStart,
  describeEstimates,
  describeStart,
  viewEstimate,
} from './views/estimateView';
export {
  MEMBER_ACTION_PLANS,
  type MemberActionName,
} from './views/memberActions';
export {
  viewMember,
  viewMembers,
  type MemberStage,
  type MemberView,
} from './views/memberView';
export {
  viewQueue,
  viewWrappers,
  type PoolView,
  type QueueView,
} from './views/queueView';
export { shareOfTree } from './views/quotaShare';
export {
  pathTo,
  viewQuotas,
  type QuotaNodeView,
  type QuotaTreeView,
  type QuotaUse,
} from './views/quotaView';
export {
  guideToRollout,
  guideToWrapper,
  type GuideEntry,
} from './views/reasonGuide';
export {
  describeReservation,
  limitWords,
  viewReservation,
  type ReservationView,
} from './views/reservationView';
export type { ResourceUse } from './views/resourceUse';
export {
  viewTimeline,
  type QueueTimeline,
  type TimelineRow,
} from './views/timeline';
export { tell, type Viewer } from './views/wrapper/othersNames';
export {
  describeFailures,
  describeRunDetails,
  howOften,
} from './views/wrapper/runDetails';
export {
  FINAL_STAGES,
  type AttemptView,
  type QueueEntry,
  type WrapperStage,
  type WrapperView,
} from './views/wrapper/types';
export {
  planWrapperAction,
  WRAPPER_ACTION_NAMES,
  type WrapperAction,
  type WrapperActionName,
} from './views/wrapper/wrapperActions';
export {
  describePodsElsewhere,
  logPlacesOf,
  logsCommand,
} from './views/wrapper/wrapperPlacement';
export { viewWrapper } from './views/wrapper/wrapperView';

export { Queue, type QueueDecisions } from './queue/Queue';
export { summarizeNodes } from './queue/summarizeCapacity';
export { memberAtWork } from './queue/summarizeMembers';
export { statusOfSubtree } from './queue/summarizeQuota';
export { summarizeQueue } from './queue/summary';

export {
  figuresOf,
  type ReplayFigures,
  type WaitFigures,
} from './simulation/figures';
export { forecastInSteps, type Forecast } from './simulation/forecast';
export { simulatedJobs, simulatedNodes } from './simulation/objects';
export { withForecast } from './simulation/publish';
export { replay, type Scenario } from './simulation/replay';
export { expiryOf, sceneOf, type Scene } from './simulation/scene';

export {
  explainWrapper,
  type Explanation,
  type WorkInTheWay,
} from './advice/explainWrapper';
export { candidateOf, type Fit, type FitVerdict } from './advice/fit';
export { fitOnCluster } from './advice/fitOnCluster';
export { fitOnMembers } from './advice/fitOnMembers';
export { fitOnSummary } from './advice/fitOnSummary';
export type { NodeGroup, NodeSurvey } from './advice/nodeSurvey';
export { splitRemedy } from './advice/remedies';

export {
  describeChange,
  seenOfMember,
  seenOfRollout,
  seenOfWrapper,
  type SeenMember,
  type SeenRollout,
  type SeenWrapper,
} from './consent/seenState';
