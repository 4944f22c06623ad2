// What a deployed wrapper says while it has not ended, and whether its start has gone wrong.
import { sameJson } from '../../kube';
import { POD_SET_LABEL, type WrapperRecord } from '../api';
import { totalPods } from '../model';
import { endOfStart, firstUnplaceablePod } from './failFast';
import { startObstacle } from './podReport';
import type { WrapperObservation, WrapperStep } from './step';
import { startRemoving, write } from './transitions';

const PODS_EXPECTED_WITHIN_MS = 15_000;
const NO_PODS =
  'None of its pods has been created, and its room is still held. The Events of its items may say why.';

/** An item that has ended has been placed, though its pods may be gone by now. */
function isPlaced(
  { wrapper, pods }: WrapperObservation,
  record: WrapperRecord,
): boolean {
  const bound = pods.filter(pod => pod.spec.nodeName);
  const boundOf = (index: number) =>
    bound.filter(pod =>
      pod.metadata.labels?.[POD_SET_LABEL]?.startsWith(`${index}-`),
    ).length;
  return (
    bound.length > 0 &&
    wrapper.items.every(
      (item, index) =>
        record.items?.[index]?.outcome ||
        boundOf(index) >= totalPods(item.inferred),
    )
  );
}

/** When to say that no pod has come; undefined when one has, or none is expected. */
function podsOverdueAt(
  { wrapper, pods }: WrapperObservation,
  record: WrapperRecord,
) {
  const awaitsPods =
    !record.placed && pods.length === 0 && totalPods(wrapper.inferred) > 0;
  return awaitsPods
    ? Date.parse(record.admittedAt ?? '') + PODS_EXPECTED_WITHIN_MS
    : undefined;
}

/** Counts on their way somewhere wait a moment, so that only where they settle is written. */
function urgencyOf(
  { wrapper, pods }: WrapperObservation,
  record: WrapperRecord,
) {
  const running = pods.filter(pod => pod.status?.phase === 'Running').length;
  const hasJustStarted =
    running >= Math.max(totalPods(wrapper.inferred), 1) &&
    running > (wrapper.object.status?.running ?? 0) &&
    sameJson(record.items, wrapper.record.items);
  return hasJustStarted ? 'report' : 'coalesce';
}

export function reportProgress(
  seen: WrapperObservation,
  updated: WrapperRecord,
): WrapperStep {
  const { pods, now } = seen;
  const record =
    updated.placed || isPlaced(seen, updated)
      ? { ...updated, placed: true, setback: undefined }
      : updated;
  const stuck =
    now < endOfStart(record) ? firstUnplaceablePod(pods) : undefined;
  if (stuck && stuck.giveUpAt <= now) {
    return startRemoving(seen, record, {
      result: 'Requeued',
      reason: 'Unschedulable',
      message: stuck.message,
    });
  }
  const overdueAt = podsOverdueAt(seen, record);
  const isOverdue = overdueAt !== undefined && overdueAt <= now;
  const obstacle = isOverdue ? NO_PODS : startObstacle(pods);
  const wakeAt = isOverdue ? undefined : (overdueAt ?? stuck?.giveUpAt);
  return write(seen, { ...record, obstacle }, urgencyOf(seen, record), wakeAt);
}
