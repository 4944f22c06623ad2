const PARENT = 'extendeddaemonset.datadoghq.com';
const REPLICA_SET = 'extendeddaemonsetreplicaset.datadoghq.com';
const SETTING = 'extendeddaemonsetsetting.datadoghq.com';

/** The labels on a roll-out's replica sets and pods. */
export const ROLLOUT_LABELS = {
  /** Label that mcad sets on a roll-out's pods: the ExtendedDaemonSet's name. A pod that has it and no owner is deleted. */
  daemonSet: `${PARENT}/name`,
  /** Label that mcad sets on a roll-out's pods: the replica set's name. */
  replicaSet: `${REPLICA_SET}/name`,
  /** Label that mcad sets on a roll-out's pods: `true` on a canary. */
  canary: `${REPLICA_SET}/canary`,
  /** Label that mcad sets on a roll-out's pods: the name of the Setting that gave it its resources. */
  settingName: `${SETTING}/name`,
  /** Label that mcad sets on a roll-out's pods: the namespace of that Setting. */
  settingNamespace: `${SETTING}/namespace`,
} as const;

/** The annotations through which people steer an ExtendedDaemonSet. The controller only reads them. */
export const ROLLOUT_ANNOTATIONS = {
  /** Annotation that you set on an ExtendedDaemonSet: the name of the canary's replica set promotes it, once. */
  canaryValid: `${PARENT}/canary-valid`,
  /** Annotation that you set on an ExtendedDaemonSet: `true` pauses the present canary. Remove it before you use it again. */
  canaryPaused: `${PARENT}/canary-paused`,
  /** Annotation that you set on an ExtendedDaemonSet: the reason to show for `canary-paused`. */
  canaryPausedReason: `${PARENT}/canary-paused-reason`,
  /** Annotation that you set on an ExtendedDaemonSet: `true` resumes the present canary. Remove it before you use it again. */
  canaryUnpaused: `${PARENT}/canary-unpaused`,
  /** Annotation that you set on an ExtendedDaemonSet: `true` pauses the rolling update. */
  rollingUpdatePaused: `${PARENT}/rolling-update-paused`,
  /** Annotation that you set on an ExtendedDaemonSet: `true` stops all creation and deletion of pods, as `canary freeze` does. */
  frozen: `${PARENT}/rollout-frozen`,
  /** Annotation that you set on an ExtendedDaemonSet: a DaemonSet whose pods it replaces. `canary adopt` keeps them running. */
  oldDaemonSet: `${PARENT}/old-daemonset`,
  /** Annotation that you set on an ExtendedDaemonSet: `REPLICASET#REVISION` pauses that canary, as `canary pause` does. */
  pauseCanary: 'mcad.dev/pause-canary',
  /** Annotation that you set on an ExtendedDaemonSet: `REPLICASET#REVISION` resumes that canary, and ends its automatic pauses. */
  resumeCanary: 'mcad.dev/resume-canary',
  /** Annotation that you set on an ExtendedDaemonSet: `REPLICASET#REVISION` pauses that update or roll-back. */
  pauseUpdate: 'mcad.dev/pause-update',
  /** Annotation that you set on an ExtendedDaemonSet: `REPLICASET#REVISION` promotes that canary, as `canary promote` does. */
  promote: 'mcad.dev/promote',
  /** Annotation that you set on an ExtendedDaemonSet: `REPLICASET#REVISION` fails that canary, as `canary fail` does. */
  fail: 'mcad.dev/fail',
  /** Annotation that you set on an ExtendedDaemonSet: `REPLICASET#REVISION` retries that revision, as `canary retry` does. */
  retry: 'mcad.dev/retry',
  /** Annotation that you set on an ExtendedDaemonSet: `REPLICASET#REVISION/WAVE` ends that manual wave, as `canary advance` does. */
  advance: 'mcad.dev/advance',
} as const;

/** The annotations that the controller puts on what it makes. */
export const STAMPS = {
  /** Annotation that mcad sets on a roll-out's pods: the hash by which its replica set names its template. */
  templateHash: `${PARENT}/templatehash`,
  /** Annotation that mcad sets on a roll-out's pods: a digest of its template, by which another replica set can adopt it. */
  templateDigest: 'mcad.dev/template-digest',
  /** Annotation that mcad sets on a roll-out's pods: a hash of the node's annotations that set its resources. */
  nodeHash: `${PARENT}/nodehash`,
  /** Annotation that mcad sets on a roll-out's pods: a hash of the resources from a Setting or from its node. */
  overridesHash: 'mcad.dev/overrides-hash',
  /** Annotation that mcad sets on a roll-out's pods: the revision for whose canary it was made. */
  canaryRevision: 'mcad.dev/canary-revision',
  /** Annotation that mcad sets on a roll-out's pods: the update that made it. */
  update: 'mcad.dev/update',
  /**
   * Annotation that mcad sets on an ExtendedDaemonSet: the last good template while another is on
   * trial or has failed, so that a backup of the object is enough. Leave it out to install the
   * spec's template afresh.
   */
  goodRevision: 'mcad.dev/good-revision',
} as const;

/** Annotation that mcad sets on a roll-out's pods: tells cluster-autoscaler that the pod comes and goes with its node. */
export const AUTOSCALER_KEY = 'cluster-autoscaler.kubernetes.io/daemonset-pod';

/**
 * Annotation that you set on a node: the key ends in `NAMESPACE.NAME.CONTAINER`, and the value is
 * that container's resources as JSON. It wins over a Setting.
 */
export const NODE_RESOURCES_PREFIX = `resources.${PARENT}/`;

/** Annotation that you set on a node: accepts a loss of devices, such as `nvidia.com/gpu=7` for one dead GPU of 8. */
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
