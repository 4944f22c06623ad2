const PARENT = 'extendeddaemonset.datadoghq.com';
const REPLICA_SET = 'extendeddaemonsetreplicaset.datadoghq.com';
const SETTING = 'extendeddaemonsetsetting.datadoghq.com';

/** The labels on a roll-out's replica sets and pods. */
export const ROLLOUT_LABELS = {
  daemonSet: `${PARENT}/name`,
  replicaSet: `${REPLICA_SET}/name`,
  canary: `${REPLICA_SET}/canary`,
  settingName: `${SETTING}/name`,
  settingNamespace: `${SETTING}/namespace`,
} as const;

/** The annotations through which people steer an ExtendedDaemonSet. The controller only reads them. */
export const ROLLOUT_ANNOTATIONS = {
  canaryValid: `${PARENT}/canary-valid`,
  canaryPaused: `${PARENT}/canary-paused`,
  canaryPausedReason: `${PARENT}/canary-paused-reason`,
  canaryUnpaused: `${PARENT}/canary-unpaused`,
  rollingUpdatePaused: `${PARENT}/rolling-update-paused`,
  frozen: `${PARENT}/rollout-frozen`,
  oldDaemonSet: `${PARENT}/old-daemonset`,
  // The value of each of these names one revision: `<replica set>#<number>`.
  pauseCanary: 'mcad.dev/pause-canary',
  resumeCanary: 'mcad.dev/resume-canary',
  pauseUpdate: 'mcad.dev/pause-update',
  promote: 'mcad.dev/promote',
  fail: 'mcad.dev/fail',
  retry: 'mcad.dev/retry',
  // This also names one wave: `<replica set>#<number>/<wave>`.
  advance: 'mcad.dev/advance',
} as const;

/** The annotations that the controller puts on what it makes. */
export const STAMPS = {
  templateHash: `${PARENT}/templatehash`,
  templateDigest: 'mcad.dev/template-digest',
  nodeHash: `${PARENT}/nodehash`,
  overridesHash: 'mcad.dev/overrides-hash',
  canaryRevision: 'mcad.dev/canary-revision',
  update: 'mcad.dev/update',
  // The only one on the ExtendedDaemonSet itself.
  goodRevision: 'mcad.dev/good-revision',
} as const;

/** Tells cluster-autoscaler that a pod comes and goes with its node. */
export const AUTOSCALER_KEY = 'cluster-autoscaler.kubernetes.io/daemonset-pod';

/** Starts the node annotations that set a container's resources. */
export const NODE_RESOURCES_PREFIX = `resources.${PARENT}/`;

/** On a node, such as `nvidia.com/gpu=7`: to offer that much is no loss. */
export const EXPECTED_RESOURCES = 'mcad.dev/expected-resources';

/** The values of an ExtendedDaemonSet's `status.state`. */
export const ROLLOUT_STATES = {
  running: 'Running',
  updatePaused: 'RollingUpdate Paused',
  frozen: 'Rollout frozen',
  canary: 'Canary',
  canaryPaused: 'Canary Paused',
  canaryFailed: 'Canary Failed',
} as const;

/** The conditions that both kinds carry. */
export const CANARY_PAUSED = 'Canary-Paused';
export const CANARY_FAILED = 'Canary-Failed';
export const RECONCILE_ERROR = 'ReconcileError';

/** The active replica set's condition when it has failed after its promotion. */
export const UPDATE_FAILED = 'Update-Failed';

/** The only reason for a pause that ends with its annotation. */
export const MANUALLY_PAUSED = 'ManuallyPaused';
/** The reason on both kinds while the parent's spec cannot be used. */
export const INVALID_SPEC = 'InvalidSpec';
/** The reason on both kinds while the API server refuses the template's pod itself. */
export const TEMPLATE_REFUSED = 'TemplateRefused';
/** The parent's reason while another template waits to take the place of a deleted active one. */
export const ACTIVE_DELETED = 'ActiveRevisionDeleted';

/** True on an ExtendedDaemonSet while pods are left to replace after a failed canary. */
export const ROLLING_BACK = 'RollingBack';
