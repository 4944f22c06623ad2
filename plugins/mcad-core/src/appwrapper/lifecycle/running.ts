import type { Ending, WrapperRecord } from '../api';
import { earliest, endOfTimeLimit } from './clocks';
import { endingOf, finishedWork } from './endings';
import { evict } from './eviction';
import { fail, lossBehind, restart, retryOrFail } from './failures';
import { updateItems } from './itemOutcomes';
import { endOfGap } from './occupancy';
import { takeCensus, type PodCensus } from './podCensus';
import { deadlinesOf, withPodHealth } from './podChecks';
import { reportProgress, withPlacement } from './progress';
import { isEvictable } from './standing';
import type { WrapperObservation, WrapperStep } from './step';
import { finish, startRemoving, SUSPENDED } from './transitions';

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

/** Its work is done though other pods still run, so nothing may make it run again. */
function whileFinishing(
  seen: WrapperObservation,
  record: WrapperRecord,
  done: Ending,
): WrapperStep {
  const limit = Math.min(endOfTimeLimit(seen, record), endOfGap(seen.wrapper));
  const mustStop = seen.eviction || seen.wrapper.suspended || limit <= seen.now;
  if (mustStop && isEvictable(seen.wrapper)) {
    return seen.eviction
      ? evict(seen, record, seen.eviction, done)
      : startRemoving(seen, record, done);
  }
  return reportProgress(seen, record, mustStop ? undefined : earliest(limit));
}

/** Follows a deployed wrapper's items and pods until its attempt ends. */
export function stepRunning(seen: WrapperObservation): WrapperStep {
  const { wrapper, eviction, now } = seen;
  const items = updateItems(seen);
  if (typeof items === 'number') return { do: 'lookUp', index: items };
  const placed = withPlacement(seen, { ...wrapper.record, items });
  const census = takeCensus(seen, placed);
  const record = withPodHealth(seen, placed, census);
  const ending = endingOf(seen, items);
  if (ending?.result === 'Succeeded') return finish(seen, record, ending);
  if (ending) return afterFailedItem(seen, record, ending, census);
  const done = finishedWork(wrapper, items);
  if (done && !record.failingSince) return whileFinishing(seen, record, done);
  if (wrapper.suspended) return startRemoving(seen, record, SUSPENDED);
  if (eviction && isEvictable(wrapper)) return evict(seen, record, eviction);
  const deadlines = deadlinesOf(seen, record, census);
  return (
    deadlines.find(({ at }) => at <= now)?.act() ??
    reportProgress(seen, record, earliest(...deadlines.map(({ at }) => at)))
  );
}
