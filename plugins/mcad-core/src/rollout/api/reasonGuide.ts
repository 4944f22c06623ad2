// Every reason and condition of a roll-out. In each entry, the first sentence says what it
// means, and the rest what to do.

export const ROLLOUT_REASONS = {
  Complete:
    'Every node runs the template, but for those that were down, unhealthy or tainted before their update. Nothing needs doing.',
  Pending:
    'The controller has not yet seen the latest change. If that lasts, run `kubectl mcad doctor`.',
  RollingUpdate:
    'Pods are being replaced, within `maxUnavailable` or `maxSurge` and the slow start. Wait, or raise those and `slowStartAdditiveIncrease`.',
  UpdatePaused:
    'A person paused the update. Go on with `kubectl mcad canary resume`.',
  Frozen:
    'No pod is created or deleted, on new nodes too. Lift that with `kubectl mcad canary unfreeze`.',
  CanaryStarting:
    "The canary's pods are not all Ready yet. Wait, or see why with `kubectl mcad canary pods`.",
  WaitingForBudget:
    'Nodes without a ready pod use up `maxUnavailable`, so the canary cannot start. Mend or delete those nodes, or raise it.',
  WaitingForJobs:
    'The next nodes are running jobs. Wait, requeue those jobs, or set `busyNodes.maxWait`.',
  WaitingForDeletion:
    "With `OnDelete`, outdated pods stay until a person deletes them. Delete a node's pod when that node can do without it.",
  CanaryRunning:
    'The canary is healthy, and must stay so for its `duration`. Wait, or end it now with `kubectl mcad canary promote` or `fail`.',
  AwaitingGate:
    'A manual wave is healthy, and waits for a person. Start the next with `kubectl mcad canary advance`.',
  AwaitingVerdict:
    "The wave's time is up, but a verdict is still undecided, as when a query has no data. Mend what the message names, or overrule it with `kubectl mcad canary promote`.",
  AwaitingPromotion:
    'A canary with `validationMode: manual` is healthy. End it with `kubectl mcad canary promote` or `fail`.',
  CanaryPaused:
    'A person, trouble with its pods or a verdict paused the canary, whose nodes still run it. Look its cause up, then `resume`, `promote` or `fail` it with `kubectl mcad canary`.',
  CanaryFailed:
    'The canary failed, and its nodes go back to the active revision. Read `kubectl mcad canary logs`, then apply a fix, or `undo` or `retry` it.',
  UpdateFailed:
    'The template broke nodes after its promotion, so the update has stopped. Go back with `kubectl mcad canary undo`, apply a fix, or `retry` to go on.',
  NodesNotRestored:
    'Nodes still lack devices that an update took from them. Reboot or replace them, or accept the loss with the node annotation `mcad.dev/expected-resources`.',
  CanaryNodeShortage:
    "Too few ready nodes match the canary's selectors and tolerations. Add or mend nodes, widen its `nodeSelector`, or lower its `replicas`.",
  JobsDoNotEnd:
    'A busy node has been waited for 24 h beyond any `maxWait`, and still is. Requeue or stop its jobs, or set `busyNodes.maxWait`.',
  NodeNotTainted:
    "A held node still lacks its taint after 2 min. Have an admin check the controller's right to patch nodes, and any admission policy on them.",
  NamespaceNotPrivileged:
    'It would taint nodes, and its namespace may not. Have an admin add it to `rollouts.privilegedNamespaces`, or set `busyNodes.maxHeld` to 0.',
  NoProgress:
    'For 10 min a node has had no ready pod, or a terminating one in the way. See which with `kubectl mcad canary pods`, and mend the node or `undo`.',
  InvalidSpec:
    'The spec cannot be used, so no pod changes. Correct the field that the message names. `kubectl mcad lint` finds it in a file.',
  TemplateRefused:
    "The API server refuses the template's pod in a dry run, so no pod was deleted. Correct the field that the message names, or `undo`.",
  PodRefused:
    "The API server refuses a node's pod, so that node keeps its old one. Mend what the message names, such as a Setting, a quota or Pod Security. It is tried again by itself.",
  ReplicaSetRefused:
    'The API server refuses the replica set for this template. Mend what the message names. It is tried again by itself.',
  ActiveRevisionDeleted:
    'The active replica set was deleted and its template is lost, so its pods run on and nothing is promoted. Apply the old template again, or `promote` the canary.',
  PolicyMissing:
    'The admission policy for roll-outs is not in force, so no pod is created or deleted. Have an admin upgrade the release or apply `install.yaml` again.',
  PredatesPolicy:
    "Its template was stored before the admission policy, so its author's rights were never checked. Change the spec in any way, or have an admin set `rollouts.trustExistingRollouts`.",
};

export const CANARY_REASONS = {
  ManuallyPaused:
    'A person paused it. Go on with `kubectl mcad canary resume`.',
  'Manually failed':
    'A person failed it. Apply another template, or `undo` or `retry` it.',
  NotReadyInTime:
    'A pod was not Ready within `autoFail.maxUnreadyDuration`. Read `kubectl mcad canary logs`, or raise that if the agent is only slow.',
  SlowStartTimeoutExceeded:
    "A pod was still being created after `autoPause.maxSlowStartDuration`. Read the pod's Events, or raise that.",
  RestartsTimeoutExceeded:
    'Pods kept restarting for longer than `autoFail.maxRestartsDuration`. Read `kubectl mcad canary logs`.',
  TimeoutExceeded:
    'It was not promoted within `autoFail.canaryTimeout`, pauses included. Mend what held it up or raise that, and `retry`.',
  PodEnded:
    'Its pods ended too often, and each end counts as a restart. Read `kubectl mcad canary logs`.',
  NodeSick:
    "A pod's node reported a problem such as `DiskPressure`, which can pause a canary but not fail it. Mend the node, and `resume`.",
  NodeUnhealthy:
    'An updated node stopped being Ready, or gained a problem condition. Look at that node. If the template was not the cause, `retry`.',
  ResourcesLost:
    'An updated node offers fewer GPUs or other devices than before. Check the agent on that node. If the change is meant, turn `verdicts.resources` off.',
  JobsFailing:
    "Jobs fail clearly more often on updated nodes than on the others. Read those jobs' logs. If the nodes just run flakier work, spread the wave with `nodeAntiAffinityKeys`.",
  QueryFailed:
    'A Prometheus query was beyond its bounds several times in a row. Look at that metric on the updated nodes, then apply a fix or `retry`.',
  'Any other':
    "The kubelet gave it for a container that restarts or cannot start, as with `OOMKilled` or `ImagePullBackOff`, or a person did in `canary-paused-reason`. Read `kubectl mcad canary logs` and the pod's Events, then apply a fix.",
};

export const ROLLOUT_CONDITIONS = {
  Ready:
    'The roll-out is complete. While it is False, look up its reason, which it always has.',
  Reconciling:
    'The roll-out is under way, or waits as it was told to. Look its reason up.',
  Stalled:
    'The roll-out needs a person, and Flux and Helm take it for failed. Look its reason up.',
  'Canary-Paused':
    'The canary is paused. Look its reason up, then `resume`, `promote` or `fail` it.',
  'Canary-Failed':
    'The canary has failed. Look up the reason in `status.reason`, then apply a fix, or `undo` or `retry` it.',
  RollingBack:
    "A failed canary's pods are being replaced by the active revision's. Wait.",
  ReconcileError:
    'The spec is invalid, or the API server refuses a write. Look its reason up.',
  Active:
    'This replica set is the promoted one, and is neither paused nor frozen. Nothing needs doing.',
  Canary:
    'This replica set is on trial. Follow it with `kubectl mcad canary status`.',
  'Update-Failed':
    'This replica set broke nodes after its promotion. Look its reason up, and go back with `kubectl mcad canary undo`.',
  RollingUpdatePaused:
    "This replica set's update is paused. Go on with `kubectl mcad canary resume`.",
  RolloutFrozen:
    'This replica set creates and deletes no pod. Lift that with `kubectl mcad canary unfreeze`.',
  PodRestarting:
    'A canary pod of this replica set has restarted. Read `kubectl mcad canary logs`.',
  PodCannotStart:
    'A canary pod of this replica set cannot start. Mend what its reason names, such as the image.',
  Unschedule:
    'Pods of this replica set do not fit the nodes in the message. Free capacity there, or give the agent a higher `priorityClassName`.',
  PodCreation:
    'Its `lastUpdateTime` is when this replica set last created pods. Nothing needs doing.',
  LastFullSync:
    "Its `lastUpdateTime` is when this replica set's status last changed. Nothing needs doing.",
  PodDeletion:
    'Its `lastUpdateTime` is when this replica set last deleted pods. Nothing needs doing.',
};

export type RolloutReason = keyof typeof ROLLOUT_REASONS;
export type RolloutConditionType = keyof typeof ROLLOUT_CONDITIONS;
