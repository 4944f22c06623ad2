// A wrapper that counts no pods must still not hold its resources for pods that do not start.
import {
  formatDuration,
  hasPodEnded,
  hasPodSucceeded,
  HOUR,
  isSidecar,
  type Pod,
} from '../../kube';
import { hasUntraceablePods, type Wrapper } from '../model';
import { startOfAttempt, startOfGrace } from './clocks';
import { mayMakePods } from './completion';
import { named } from './messages';
import { unschedulableCondition } from './podReport';
import { hasStartError } from './podTrouble';
import type { LivePodSet } from './stages';
import type { AttemptState } from './step';

/** A large image takes long, and looks just like a volume that will never be mounted. */
const GRACES_WITHOUT_AN_ERROR = 6;
/** Work that has progress to lose outwaits a registry that is down, or a node that is mended. */
const PATIENCE_WITH_PROGRESS_MS = 6 * HOUR;
const PROGRESS_AFTER_MS = HOUR;
/** An init container that has crashed more often than this is getting nowhere. */
const MOST_INIT_RESTARTS = 5;

const initContainersOf = ({ status }: Pod) =>
  status?.initContainerStatuses ?? [];

const isAtWork = (pod: Pod) =>
  pod.status?.phase === 'Running' ||
  (!hasPodEnded(pod) &&
    initContainersOf(pod).some(
      ({ name, state }) => state?.running && !isSidecar(pod, name),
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

const hasRun = ({ object }: Wrapper) =>
  object.queued
    ? !!object.status?.controllerfirstdispatchtimestamp
    : object.status?.queuejobstate === 'Running';

/** The first pod set that should be at work, and whose pods have not come or all wait. */
export function idlePodSet(
  { wrapper, record }: AttemptState,
  sets: LivePodSet[],
) {
  if (!wrapper.policy.startGrace) return undefined;
  const isIdle = ({ index, pods, due }: LivePodSet) => {
    const item = wrapper.items[index];
    if (!item || due === 0 || hasUntraceablePods(wrapper, item)) return false;
    if (!mayMakePods(item, record.items?.[index])) return false;
    if (pods.length > 0) return pods.some(isWaiting) && !pods.some(isAtWork);
    // A kind that we do not know may have templates that it never uses.
    return (
      !record.placed &&
      (item.adapter.lifetime !== 'unknown' || !hasRun(wrapper))
    );
  };
  const serves = ({ index }: LivePodSet) =>
    wrapper.items[index]?.adapter.lifetime === 'service';
  // Other items that work are not stopped for it, unless they only serve a job that cannot start.
  const isBesideWork = (set: LivePodSet) =>
    sets.some(
      other =>
        other.index !== set.index &&
        (serves(set) || !serves(other)) &&
        other.pods.some(isAtWork),
    );
  return sets.find(set => isIdle(set) && !isBesideWork(set));
}

function hasProgress(attempt: AttemptState) {
  const isOld = attempt.now - startOfAttempt(attempt) >= PROGRESS_AFTER_MS;
  return (
    hasRun(attempt.wrapper) && (isOld || attempt.pods.some(hasPodSucceeded))
  );
}

/** Whether its patience runs from when it was seen idle, and not from its start. */
export const isStuck = (attempt: AttemptState, idle?: LivePodSet) =>
  idle && (hasProgress(attempt) || hasStartError(idle.pods));

function graceOf(attempt: AttemptState, waiting: Pod[]) {
  const { startGrace = Infinity } = attempt.wrapper.policy;
  if (hasProgress(attempt)) return PATIENCE_WITH_PROGRESS_MS;
  const isOnlySlow = waiting.length > 0 && !attempt.record.stuckSince;
  return startGrace * (isOnlySlow ? GRACES_WITHOUT_AN_ERROR : 1);
}

function causeOf([first]: Pod[]): string {
  if (!first)
    return 'It made none: its operator may be missing, or the cluster may refuse them. Its Events may say why.';
  return (
    unschedulableCondition(first)?.message ??
    `Pod "${first.metadata.name}" was still pending. Its Events may say why.`
  );
}

/** When to give up on an idle pod set, and what to say then. */
export function endOfPatience(attempt: AttemptState, idle: LivePodSet) {
  const { stuckSince, items } = attempt.record;
  const waiting = idle.pods.filter(isWaiting);
  const since = waiting.reduce(
    (latest, pod) => Math.max(latest, lastProgress(pod)),
    stuckSince ? Date.parse(stuckSince) : startOfGrace(attempt),
  );
  const grace = graceOf(attempt, waiting);
  const item = items?.[idle.index];
  return {
    at: since + grace,
    shortage: `The pods of ${item ? named(item) : 'an item'} did not start within ${formatDuration(grace)}.`,
    cause: causeOf(waiting),
  };
}
