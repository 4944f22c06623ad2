// A wrapper that counts no pods must still not hold its room for pods that do not start.
import { formatDuration, hasPodEnded, type Pod } from '../../kube';
import type { WrapperRecord } from '../api';
import { hasUntraceablePods } from '../model';
import { startOfGrace } from './clocks';
import { mayMakePods } from './completion';
import { named } from './messages';
import { startObstacle, unschedulableCondition } from './podReport';
import type { Stage } from './stages';
import type { WrapperObservation } from './step';

/** A large image takes long, and looks just like a volume that will never be mounted. */
const GRACES_WITHOUT_AN_ERROR = 6;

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
      ...initContainersOf(pod).map(
        ({ state, lastState }) =>
          (state?.terminated ?? lastState?.terminated)?.finishedAt,
      ),
    ].map(time => Date.parse(time ?? '') || 0),
  );

/** The first pod set that should be at work, and whose pods have not come or all wait. */
export function idleStage(
  { wrapper }: WrapperObservation,
  record: WrapperRecord,
  stages: readonly Stage[],
): Stage | undefined {
  if (!wrapper.policy.startGrace) return undefined;
  const hasRun = wrapper.object.status?.queuejobstate === 'Running';
  return stages.find(({ index, pods, due }) => {
    const item = wrapper.items[index];
    if (!item || due === 0 || hasUntraceablePods(wrapper, item)) return false;
    if (!mayMakePods(item, record.items?.[index])) return false;
    if (pods.length > 0) return pods.some(isWaiting) && !pods.some(isAtWork);
    // A kind that we do not know may have templates that it never uses.
    return !record.placed && (item.adapter.lifetime !== 'unknown' || !hasRun);
  });
}

function graceOf(
  seen: WrapperObservation,
  record: WrapperRecord,
  waiting: Pod[],
) {
  const { startGrace = Infinity } = seen.wrapper.policy;
  const since = startOfGrace(seen, record);
  if (record.stuckSince)
    return { since: Date.parse(record.stuckSince), grace: startGrace };
  if (waiting.length === 0) return { since, grace: startGrace };
  return {
    since: waiting.reduce(
      (latest, pod) => Math.max(latest, lastProgress(pod)),
      since,
    ),
    grace: startGrace * GRACES_WITHOUT_AN_ERROR,
  };
}

function causeOf([first, ...others]: Pod[]): string {
  if (!first)
    return 'It made none: its operator may be missing, or the cluster may refuse them. Its Events may say why.';
  return (
    startObstacle([first, ...others]) ??
    unschedulableCondition(first)?.message ??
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
