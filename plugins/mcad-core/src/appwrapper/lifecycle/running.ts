import type { Ending, WrapperRecord } from '../api';
import { earliest } from './clocks';
import { completionRule } from './completion';
import { endingOf, finishedWork } from './endings';
import { evict } from './eviction';
import { fail, lossBehind, restart, retryOrFail } from './failures';
import { stepFinishing } from './finishing';
import { disruptionOf, falseSuccess } from './interruptions';
import { updateItems } from './itemOutcomes';
import { takeCensus, type PodCensus } from './podCensus';
import { deadlinesOf, withPodHealth } from './podChecks';
import { reportProgress, withPlacement } from './progress';
import { isEvictable } from './standing';
import type { WrapperObservation, WrapperStep } from './step';
import { finish, requested, startRemoving, SUSPENDED } from './transitions';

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

/** How the cluster has just taken a bare Pod that the wrapper cannot do without. Nobody replaces one. */
function lossOfBarePod(
  seen: WrapperObservation,
  { items = [] }: WrapperRecord,
  { healthy, needed }: PodCensus,
) {
  const { wrapper, pods, lostPods = [] } = seen;
  const needsEach =
    wrapper.dialect === 'v1beta2' || completionRule(wrapper).by === 'pods';
  if (!needsEach || (needed > 0 && healthy >= needed)) return undefined;
  const ended = new Set(
    items.flatMap(({ uid, outcome }) => (outcome ? uid : [])),
  );
  return [...lostPods, ...pods]
    .filter(pod => ended.has(pod.metadata.uid))
    .map(disruptionOf)
    .find(Boolean);
}

/** A loss that nothing will make up for. */
function irreparableLoss(
  seen: WrapperObservation,
  record: WrapperRecord,
  census: PodCensus,
  done?: Ending,
) {
  const message = falseSuccess(record);
  if (message) return { reason: 'PodsLost', message } as const;
  if (!done)
    return lossBehind(seen, {
      ...record,
      disruption: lossOfBarePod(seen, record, census),
    });
  const isAcceptedFailure =
    done.result === 'Failed' && done.reason === 'ItemsCompleted';
  return isAcceptedFailure ? lossBehind(seen, record) : undefined;
}

/** A hold, a preemption or a roll-out's request. */
function givingWay(seen: WrapperObservation, record: WrapperRecord) {
  const { wrapper, eviction } = seen;
  if (wrapper.requeueRequested)
    return startRemoving(seen, record, requested(wrapper));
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
  const done = finishedWork(wrapper, record);
  const loss =
    isEvictable(wrapper) && irreparableLoss(seen, record, census, done);
  if (loss) return restart(seen, record, loss);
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
