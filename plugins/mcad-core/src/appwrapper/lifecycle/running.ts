import type { Ending, WrapperRecord } from '../api';
import type { Wrapper } from '../model';
import { earliest } from './clocks';
import { completionRule } from './completion';
import { endingOf, finishedWork } from './endings';
import { evict } from './eviction';
import { fail, lossBehind, restart, retryOrFail } from './failures';
import { stepFinishing } from './finishing';
import { falseSuccess } from './interruptions';
import { updateItems } from './itemOutcomes';
import { takeCensus, type PodCensus } from './podCensus';
import { deadlinesOf, withPodHealth } from './podChecks';
import { reportProgress, withPlacement } from './progress';
import { isEvictable } from './standing';
import type { WrapperObservation, WrapperStep } from './step';
import { finish, REQUESTED, startRemoving, SUSPENDED } from './transitions';

function afterFailedItem(
  seen: WrapperObservation,
  record: WrapperRecord,
  ending: Ending,
  { healthy }: PodCensus,
): WrapperStep {
  const { retriesFailedItems, minPods } = seen.wrapper.policy;
  const deleted = record.items?.filter(({ outcome }) => outcome === 'Deleted');
  // The cluster takes pods away, but only a person deletes a Job.
  const isOnPurpose = deleted?.some(({ kind }) => kind !== 'Pod');
  if (isOnPurpose || !isEvictable(seen.wrapper))
    return fail(seen, record, ending);
  const loss = lossBehind(seen, record);
  if (loss) return restart(seen, record, loss);
  const isRetried =
    ending.reason === 'PodsFinished'
      ? healthy < minPods
      : ending.reason === 'ItemFailed';
  return isRetried && retriesFailedItems
    ? retryOrFail(seen, record, { ...ending, reason: 'ItemFailed' })
    : fail(seen, record, ending);
}

const hasUnsuccessfulPod = ({ items = [] }: WrapperRecord) =>
  items.some(
    ({ kind, outcome = 'Succeeded' }) =>
      kind === 'Pod' && outcome !== 'Succeeded',
  );

/** v1beta2 needs every component, unless it was the cluster that took one. */
function workDone(wrapper: Wrapper, record: WrapperRecord): Ending | undefined {
  const lacksPod =
    wrapper.dialect === 'v1beta2' &&
    hasUnsuccessfulPod(record) &&
    !record.disruption;
  return lacksPod ? undefined : finishedWork(wrapper, record.items ?? []);
}

/** A loss that nothing will make up for: nobody replaces a bare Pod, or reopens a finished job. */
function irreparableLoss(
  seen: WrapperObservation,
  record: WrapperRecord,
  { healthy, needed }: PodCensus,
) {
  const { wrapper } = seen;
  const message = falseSuccess(record);
  if (message) return { reason: 'PodsLost', message } as const;
  const done = workDone(wrapper, record);
  const needsEachPod =
    wrapper.dialect === 'v1beta2' || completionRule(wrapper).by === 'pods';
  const isLost = done
    ? done.result === 'Failed' && done.reason === 'ItemsCompleted'
    : needsEachPod &&
      hasUnsuccessfulPod(record) &&
      !(needed > 0 && healthy >= needed);
  return isLost ? lossBehind(seen, record) : undefined;
}

/** A hold, a preemption or a roll-out's request. */
function givingWay(seen: WrapperObservation, record: WrapperRecord) {
  const { wrapper, eviction } = seen;
  if (wrapper.requeueRequested) return startRemoving(seen, record, REQUESTED);
  if (wrapper.suspended) return startRemoving(seen, record, SUSPENDED);
  return eviction && isEvictable(wrapper)
    ? evict(seen, record, eviction)
    : undefined;
}

/** Follows a deployed wrapper's items and pods until its attempt ends. */
export function stepRunning(seen: WrapperObservation): WrapperStep {
  const { wrapper, now } = seen;
  const items = updateItems(seen);
  if (typeof items === 'number') return { do: 'lookUp', index: items };
  const placed = withPlacement(seen, { ...wrapper.record, items });
  const census = takeCensus(seen, placed);
  const record = withPodHealth(seen, placed, census);
  const loss = isEvictable(wrapper) && irreparableLoss(seen, record, census);
  if (loss) return restart(seen, record, loss);
  const done = workDone(wrapper, record);
  if (done) return stepFinishing(seen, record, done);
  const ending = endingOf(seen, items);
  if (ending?.result === 'Succeeded') return finish(seen, record, ending);
  if (ending) return afterFailedItem(seen, record, ending, census);
  const deadlines = deadlinesOf(seen, record, census);
  return (
    givingWay(seen, record) ??
    deadlines.find(({ at }) => at <= now)?.act() ??
    reportProgress(seen, record, earliest(...deadlines.map(({ at }) => at)))
  );
}
