// How a deployed wrapper ends, where its items decide that.
import { hasPodEnded } from '../../kube';
import type { Ending, RecordedItem } from '../api';
import { totalPods, type Wrapper } from '../model';
import { completionRule, mayMakePods } from './completion';
import { boundedMessage, named } from './messages';
import type { WrapperObservation } from './step';

function failureOf(deciding: RecordedItem[]): Ending | undefined {
  const failed = deciding.find(({ outcome }) => outcome === 'Failed');
  if (failed) {
    const why = failed.message ? `: ${failed.message}` : '.';
    const message = `${named(failed)} failed${why}`;
    return { result: 'Failed', reason: 'ItemFailed', message };
  }
  const deleted = deciding.find(({ outcome }) => outcome === 'Deleted');
  return (
    deleted && {
      result: 'Failed',
      reason: 'ItemDeleted',
      message: `${named(deleted)} was deleted before it had finished.`,
    }
  );
}

function endOfBarePods(pods: RecordedItem[]): Ending {
  const unsuccessful = pods.filter(({ outcome }) => outcome !== 'Succeeded');
  const reason = 'PodsFinished';
  if (unsuccessful.length === 0) {
    return { result: 'Succeeded', reason, message: 'All its pods succeeded.' };
  }
  const message = `${unsuccessful.length} of ${pods.length} pods did not succeed. ${failureOf(unsuccessful)?.message}`;
  return { result: 'Failed', reason, message };
}

function completed(deciding: RecordedItem[]): Ending {
  const told = deciding
    .slice(0, 3)
    .map(item => `${named(item)} ${item.message ?? 'completed'}`);
  const more = deciding.length - told.length;
  return {
    result: 'Succeeded',
    reason: 'ItemsCompleted',
    message: boundedMessage(
      `${told.join(', ')}${more ? `, and ${more} more` : ''}.`,
    ),
  };
}

function byDecidingItems(
  { wrapper, pods }: WrapperObservation,
  items: RecordedItem[],
) {
  const rule = completionRule(wrapper);
  const deciding = rule.deciding.flatMap(index => items[index] ?? []);
  const allEnded = deciding.every(({ outcome }) => outcome);
  if (rule.by === 'pods') return allEnded ? endOfBarePods(deciding) : undefined;
  const isStillAtWork =
    !pods.every(hasPodEnded) ||
    wrapper.items.some(
      (item, index) =>
        totalPods(item.inferred) > 0 && mayMakePods(item, items[index]),
    );
  const isComplete = rule.by !== 'nothing' && allEnded && !isStillAtWork;
  return failureOf(deciding) ?? (isComplete ? completed(deciding) : undefined);
}

/** Its work is done though other pods still run, so it must never be run again. */
export function finishedWork(
  wrapper: Wrapper,
  items: RecordedItem[],
): Ending | undefined {
  const { by, deciding } = completionRule(wrapper);
  const isDone = (index: number) =>
    items[index]?.outcome === 'Succeeded' &&
    !items[index].atWork &&
    wrapper.items[index]?.adapter.lifetime !== 'service';
  return by !== 'nothing' && deciding.every(isDone)
    ? completed(deciding.flatMap(index => items[index] ?? []))
    : undefined;
}

/** A kind whose conditions we do not know is done when all its pods have succeeded. */
function bySucceededPods({
  wrapper,
  pods,
}: WrapperObservation): Ending | undefined {
  const expected = totalPods(wrapper.inferred);
  const isDone =
    completionRule(wrapper).by === 'nothing' &&
    pods.length >= Math.max(1, expected) &&
    pods.every(pod => pod.status?.phase === 'Succeeded');
  return isDone
    ? {
        result: 'Succeeded',
        reason: 'PodsFinished',
        message: 'All its pods succeeded.',
      }
    : undefined;
}

/** v1beta2 needs every component, and gives a pod that has failed its grace. */
function byComponents(seen: WrapperObservation, items: RecordedItem[]) {
  const failure = failureOf(
    items.filter(({ kind, outcome }) => kind !== 'Pod' || outcome !== 'Failed'),
  );
  if (failure) return failure;
  const ending = byDecidingItems(seen, items) ?? bySucceededPods(seen);
  const hasFailedPod = items.some(({ outcome }) => outcome === 'Failed');
  return hasFailedPod ? undefined : ending;
}

export function endingOf(
  seen: WrapperObservation,
  items: RecordedItem[],
): Ending | undefined {
  return seen.wrapper.dialect === 'v1beta2'
    ? byComponents(seen, items)
    : byDecidingItems(seen, items);
}
