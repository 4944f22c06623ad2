// A wrapper that counts no pods must still not hold its room for pods that do not start.
import {
  formatDuration,
  hasPodEnded,
  hasPodSucceeded,
  type Pod,
} from '../../kube';
import type { WrapperRecord } from '../api';
import { hasUntraceablePods } from '../model';
import { startOfGrace, storedTime } from './clocks';
import { mayMakePods } from './completion';
import { named } from './messages';
import { startObstacle, unschedulableCondition } from './podReport';
import type { Stage } from './stages';
import type { WrapperObservation } from './step';

/** A large image takes long, and looks just like a volume that will never be mounted. */
const GRACES_WITHOUT_AN_ERROR = 6;
/** Work that has progress to lose outwaits a registry that is down, or a node that is mended. */
const PATIENCE_WITH_PROGRESS_MS = 6 * 3_600_000;
const PROGRESS_AFTER_MS = 3_600_000;
/** An init container that has crashed more often than this is getting nowhere. */
const MOST_INIT_RESTARTS = 5;

const initContainersOf = ({ status }: Pod) =>
  status?.initContainerStatuses ?? [];

const isAtWork = (pod: Pod) =>
  pod.status?.phase === 'Running' ||
  (!hasPodEnded(pod) &&
    initContainersOf(pod).some(
      ({ name, state }) =>
        state?.running &&
        !pod.spec.initContainers?.some(
          each => each.name === name && each.restartPolicy,
        ),
    ));

const isWaiting = (pod: Pod) =>
  !hasPodEnded(pod) && !pod.metadata.deletionTimestamp;

/** When a pod last came a step nearer to running. */
const lastProgress = (pod: Pod) =>
  Math.max(
    ...[
      pod.metadata.creationTimestamp,
      pod.status?.startTime,
      ...initContainersOf(pod)
        .filter(
          each =>
            !each.state?.waiting || each.restartCount <= MOST_INIT_RESTARTS,
        )
        .map(
          ({ state, lastState }) =>
            (state?.terminated ?? lastState?.terminated)?.finishedAt,
        ),
    ].map(time => Date.parse(time ?? '') || 0),
  );

const hasRun = ({ wrapper }: WrapperObservation) =>
  wrapper.object.status?.queuejobstate === 'Running';

/** Other items that work are not stopped for it, unless they only serve a job that cannot start. */
function isBesideWork(
  { wrapper }: WrapperObservation,
  index: number,
  stages: readonly Stage[],
) {
  const serves = (at: number) =>
    wrapper.items[at]?.adapter.lifetime === 'service';
  return stages.some(
    other =>
      other.index !== index &&
      (serves(index) || !serves(other.index)) &&
      other.pods.some(isAtWork),
  );
}

/** The first pod set that should be at work, and whose pods have not come or all wait. */
export function idleStage(
  seen: WrapperObservation,
  record: WrapperRecord,
  stages: readonly Stage[],
): Stage | undefined {
  const { wrapper } = seen;
  if (!wrapper.policy.startGrace) return undefined;
  const isIdle = ({ index, pods, due }: Stage) => {
    const item = wrapper.items[index];
    if (!item || due === 0 || hasUntraceablePods(wrapper, item)) return false;
    if (!mayMakePods(item, record.items?.[index])) return false;
    if (pods.length > 0) return pods.some(isWaiting) && !pods.some(isAtWork);
    // A kind that we do not know may have templates that it never uses.
    return (
      !record.placed && (item.adapter.lifetime !== 'unknown' || !hasRun(seen))
    );
  };
  return stages.find(
    stage => isIdle(stage) && !isBesideWork(seen, stage.index, stages),
  );
}

function hasProgress(seen: WrapperObservation, record: WrapperRecord) {
  const age =
    seen.now - storedTime(seen, record.startedAt ?? record.admittedAt);
  return (
    hasRun(seen) &&
    (age >= PROGRESS_AFTER_MS || seen.pods.some(hasPodSucceeded))
  );
}

/** Whether its patience runs from when it was seen idle, and not from its start. */
export const isStuck = (
  seen: WrapperObservation,
  record: WrapperRecord,
  { pods }: Stage,
) => hasProgress(seen, record) || startObstacle(pods) !== undefined;

function graceOf(
  seen: WrapperObservation,
  record: WrapperRecord,
  waiting: Pod[],
) {
  const { startGrace = Infinity } = seen.wrapper.policy;
  const start = record.stuckSince
    ? Date.parse(record.stuckSince)
    : startOfGrace(seen, record);
  const since = waiting.reduce(
    (latest, pod) => Math.max(latest, lastProgress(pod)),
    start,
  );
  if (hasProgress(seen, record))
    return { since, grace: PATIENCE_WITH_PROGRESS_MS };
  const isOnlySlow = waiting.length > 0 && !record.stuckSince;
  return {
    since,
    grace: startGrace * (isOnlySlow ? GRACES_WITHOUT_AN_ERROR : 1),
  };
}

function crashingInit(pod: Pod): string | undefined {
  const crashing = initContainersOf(pod).find(
    ({ restartCount }) => restartCount > MOST_INIT_RESTARTS,
  );
  return crashing && `The init container "${crashing.name}" keeps crashing.`;
}

function causeOf([first, ...others]: Pod[]): string {
  if (!first)
    return 'It made none: its operator may be missing, or the cluster may refuse them. Its Events may say why.';
  return (
    startObstacle([first, ...others]) ??
    unschedulableCondition(first)?.message ??
    crashingInit(first) ??
    `Pod "${first.metadata.name}" was still pending. Its Events may say why.`
  );
}

/** When to give up on an idle pod set, and what to say then. */
export function endOfPatience(
  seen: WrapperObservation,
  record: WrapperRecord,
  { index, pods }: Stage,
) {
  const waiting = pods.filter(isWaiting);
  const { since, grace } = graceOf(seen, record, waiting);
  const item = record.items?.[index];
  return {
    at: since + grace,
    shortage: `The pods of ${item ? named(item) : 'an item'} did not start within ${formatDuration(grace)}.`,
    cause: causeOf(waiting),
  };
}
