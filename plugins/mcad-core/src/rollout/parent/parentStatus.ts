import { toTimestamp } from '../../kube';
import type { ExtendedDaemonSet } from '../api/kinds';
import {
  CANARY_FAILED,
  CANARY_PAUSED,
  RECONCILE_ERROR,
  ROLLING_BACK,
  ROLLOUT_STATES,
} from '../api/names';
import {
  daemonSetStatusSchema,
  type RolloutCondition,
  type RolloutStatus,
} from '../api/statusSchemas';
import { stopClock } from '../canary/healthyClock';
import { setCondition, setFlags, type Cause } from '../conditions';
import { countIgnored } from '../fleet/budget';
import { isAvailable } from '../fleet/health';
import type { Observed } from '../fleet/observe';
import { isServing } from '../pods/podState';
import { bindAnnotations } from '../requests';
import { explain, findRefusal, stalled, type Progress } from './progress';
import type { Stage } from './stage';

/** `Ready` always says why, since it is the one that people and tools read. */
function withProgress(
  stored: RolloutCondition[],
  { type: holding, reason, message }: Progress,
  now: number,
): RolloutCondition[] {
  return ['Ready', 'Reconciling', 'Stalled'].reduce((conditions, type) => {
    const status = type === holding ? 'True' : 'False';
    const text = [holding, 'Ready'].includes(type) && { reason, message };
    return setCondition(conditions, { type, status, ...text }, now);
  }, stored);
}

/** A failure after promotion stops the update, and rolls nothing back. */
const isStopped = ({ latest, active, target }: Stage) =>
  latest.failure !== undefined && active === target;

function stateOf(stage: Stage): string {
  const { latest, canary, requests } = stage;
  if (isStopped(stage)) return ROLLOUT_STATES.updatePaused;
  if (latest.failure) return ROLLOUT_STATES.canaryFailed;
  if (canary?.pause) return ROLLOUT_STATES.canaryPaused;
  if (canary) return ROLLOUT_STATES.canary;
  if (requests.frozen) return ROLLOUT_STATES.frozen;
  if (requests.updatePaused) return ROLLOUT_STATES.updatePaused;
  return ROLLOUT_STATES.running;
}

function countsOf(observed: Observed, { fleet: { slots }, target }: Stage) {
  const pods = slots.flatMap(
    ({ pod, predecessor, content }) =>
      predecessor ??
      (pod && ['current', 'outdated'].includes(content) ? pod : []),
  );
  const newest = slots.filter(({ replicaSet }) => replicaSet === target);
  return {
    desired: slots.length,
    current: pods.length,
    ready: pods.filter(isServing).length,
    available: pods.filter(pod => isAvailable(observed, pod)).length,
    upToDate: newest.filter(({ content }) => content === 'current').length,
    ignoredUnresponsiveNodes: countIgnored(slots),
  };
}

/** Whether the active revision has pods left to replace, which is all that a pause could hold. */
function hasPodsToReplace(observed: Observed, { fleet }: Stage): boolean {
  const { pods, strategy, hasFailed, isLeaving } = observed;
  return (
    pods.some(pod => hasFailed(pod) && !isLeaving(pod)) ||
    (!strategy.onDelete &&
      fleet.slots.some(
        ({ content, health, standIn }) =>
          content === 'outdated' && health !== 'excused' && !standIn,
      ))
  );
}

function mirroredFlags(observed: Observed, stage: Stage) {
  const { latest, canary, target } = stage;
  const { replicaSet } = latest;
  const failure = isStopped(stage) ? undefined : latest.failure;
  return {
    [CANARY_PAUSED]: canary?.pause && {
      reason: canary.pause.reason,
      message: `canary paused with ers: ${replicaSet} ${explain(canary.pause)}`,
    },
    [CANARY_FAILED]: failure && {
      reason: 'CanaryFailed',
      message: `canary failed with ers: ${replicaSet} ${explain(failure)}`,
    },
    [ROLLING_BACK]: failure && hasPodsToReplace(observed, stage),
    [RECONCILE_ERROR]: findRefusal([target]),
  };
}

/** The status that tells of this stage. */
export function parentStatus(
  observed: Observed,
  stage: Stage,
  progress: Progress,
): RolloutStatus {
  const { daemonSet, now } = observed;
  const { earlier, latest, active, canary } = stage;
  const stored = daemonSet.status;
  const completedAt =
    latest.completedAt ??
    (progress.type === 'Ready' || progress.isComplete
      ? toTimestamp(now)
      : undefined);
  const revisions = [...earlier, { ...latest, completedAt }];
  const bound = bindAnnotations(daemonSet, { ...stored, revisions });
  const flags = setFlags(
    stored?.conditions ?? [],
    mirroredFlags(observed, stage),
    now,
  );
  return {
    observedGeneration: daemonSet.metadata.generation,
    ...countsOf(observed, stage),
    state: stateOf(stage),
    reason: (latest.failure ?? canary?.pause)?.reason,
    // A deleted one keeps its title, so that its template is active again as soon as it is applied.
    activeReplicaSet: active?.metadata.name ?? stored?.activeReplicaSet ?? '',
    canary: canary?.status,
    revisions,
    boundAnnotations: bound.length ? bound : undefined,
    conditions: withProgress(flags, progress, now),
  };
}

/** The status of a roll-out that cannot go on: as it was, with the cause and a stopped clock. */
export function haltedStatus(
  { metadata, status }: ExtendedDaemonSet,
  cause: Cause,
  now: number,
): RolloutStatus {
  const stored = status ?? daemonSetStatusSchema.parse({});
  const { canary, conditions = [] } = stored;
  return {
    ...stored,
    busyNodes: undefined,
    observedGeneration: metadata.generation,
    canary: canary && { ...canary, ...stopClock(canary, now) },
    conditions: withProgress(
      setFlags(conditions, { [RECONCILE_ERROR]: cause }, now),
      stalled(cause.reason, cause.message),
      now,
    ),
  };
}
