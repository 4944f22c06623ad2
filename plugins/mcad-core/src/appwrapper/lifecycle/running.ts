import { hasPodEnded, HOUR, toMicroTime } from '../../kube';
import type { Ending } from '../api';
import { hasHadNotice } from '../notice/signals';
import { earliest, endOfTimeLimit } from './clocks';
import { completionRule, itemsAtWork } from './completion';
import { deadlinesOf, withPodHealth, type RunningAttempt } from './deadlines';
import { endingOf, finishedWork, hasItemAtWork } from './endings';
import { fail, lossBehind, restart, retryOrFail } from './failures';
import { disruptionOf, falseSuccess } from './interruptions';
import { updateItems } from './itemOutcomes';
import { endOfGap } from './occupancy';
import { reportProgress, withPodsPlaced } from './progress';
import { withSpentPods } from './spentPods';
import { isEvictable } from './standing';
import type { AttemptState, WrapperStep } from './step';
import {
  evict,
  finish,
  PREEMPTED_BY_HUB,
  requested,
  startRemoving,
  SUSPENDED,
} from './transitions';
import { withTrouble } from './trouble';

/** Workers that outlive their master may be saving their part of the result, or may hang. */
const WIND_DOWN_MS = HOUR;

function afterFailedItem(attempt: RunningAttempt, ending: Ending) {
  const { wrapper, record, counts } = attempt;
  const { retriesFailedItems, minPods } = wrapper.policy;
  const deleted = record.items?.filter(({ outcome }) => outcome === 'Deleted');
  // The cluster takes pods away, but only a person deletes a Job.
  const isOnPurpose = deleted?.some(({ kind }) => kind !== 'Pod');
  if (isOnPurpose || !isEvictable(wrapper)) return fail(attempt, ending);
  const loss = lossBehind(wrapper, record.disruption);
  if (loss) return restart(attempt, loss);
  const isRetried =
    ending.reason === 'PodsFinished'
      ? minPods === 0 || counts.healthy < minPods
      : ending.reason === 'ItemFailed';
  return isRetried && retriesFailedItems
    ? retryOrFail(attempt, { ...ending, reason: 'ItemFailed' })
    : fail(attempt, ending);
}

/** How the cluster has just taken a bare Pod that the wrapper cannot do without. Nobody replaces one. */
function lossOfBarePod(attempt: RunningAttempt) {
  const { wrapper, record, counts, pods, lostPods = [] } = attempt;
  const needsEach =
    wrapper.dialect === 'v1beta2' || completionRule(wrapper).by === 'pods';
  const hasEnough = counts.needed > 0 && counts.healthy >= counts.needed;
  if (!needsEach || hasEnough) return undefined;
  const ended = new Set(
    record.items?.flatMap(({ uid, outcome }) => (outcome ? uid : [])),
  );
  return [...lostPods, ...pods]
    .filter(pod => ended.has(pod.metadata.uid))
    .map(disruptionOf)
    .find(Boolean);
}

/** A loss that nothing will make up for. */
function irreparableLoss(attempt: RunningAttempt, done?: Ending) {
  const { wrapper, record } = attempt;
  const message = falseSuccess(record);
  if (message) return { reason: 'PodsLost', message } as const;
  if (!done) return lossBehind(wrapper, lossOfBarePod(attempt));
  const isAcceptedFailure =
    done.result === 'Failed' && done.reason === 'ItemsCompleted';
  return isAcceptedFailure ? lossBehind(wrapper, record.disruption) : undefined;
}

function endOfWindDown({ wrapper, record, pods }: AttemptState) {
  const spans = itemsAtWork(wrapper, record, pods)
    .flatMap(index => wrapper.items[index] ?? [])
    .map(
      ({ adapter, manifest }) => adapter.windDown?.(manifest) ?? WIND_DOWN_MS,
    );
  return record.doneSince && spans.length
    ? Date.parse(record.doneSince) + Math.max(...spans)
    : Infinity;
}

/** Its jobs have come to their end, and nothing may make them run again. The pods that they leave do not get for ever. */
function stepFinishing(before: RunningAttempt, done: Ending): WrapperStep {
  const { wrapper, pods, eviction, now } = before;
  const hasEnded = !hasItemAtWork(wrapper, before.record.items ?? []);
  if (hasEnded && pods.every(hasPodEnded)) {
    return done.result === 'Succeeded'
      ? finish(before, before.record, done)
      : fail(before, done);
  }
  const doneSince = hasEnded
    ? (before.record.doneSince ?? toMicroTime(now))
    : undefined;
  const attempt = { ...before, record: { ...before.record, doneSince } };
  const limit = Math.min(
    endOfTimeLimit(attempt),
    endOfGap(wrapper),
    endOfWindDown(attempt),
  );
  const mustStop =
    eviction ||
    wrapper.suspended ||
    wrapper.requeueRequested ||
    hasHadNotice(before.record) ||
    limit <= now;
  if (mustStop && isEvictable(wrapper)) {
    return eviction
      ? evict(attempt, attempt.record, eviction, done)
      : startRemoving(attempt, attempt.record, done);
  }
  return reportProgress(attempt, mustStop ? undefined : earliest(limit));
}

/** A hold, a preemption, a move or a roll-out's request. */
function givingWay(attempt: AttemptState) {
  const { wrapper, record, eviction } = attempt;
  if (wrapper.requeueRequested)
    return startRemoving(attempt, record, requested(wrapper));
  if (wrapper.suspended) return startRemoving(attempt, record, SUSPENDED);
  if (eviction && isEvictable(wrapper)) return evict(attempt, record, eviction);
  // Of all orders to stop, only a hub's shows in nothing but its notice.
  return hasHadNotice(record)
    ? startRemoving(attempt, record, PREEMPTED_BY_HUB)
    : undefined;
}

/** Follows a deployed wrapper's items and pods until its attempt ends. */
export function stepRunning(seen: AttemptState): WrapperStep {
  const { wrapper, now } = seen;
  const items = updateItems(seen);
  if (typeof items === 'number') return { do: 'lookUp', index: items };
  const record = withPodsPlaced({
    ...seen,
    record: { ...seen.record, items: withSpentPods(seen, items) },
  });
  const attempt = withTrouble(withPodHealth({ ...seen, record }));

  const done = finishedWork(wrapper, attempt.record);
  const loss = isEvictable(wrapper) && irreparableLoss(attempt, done);
  if (loss) return restart(attempt, loss);
  const lacksPod =
    done?.reason === 'ItemFailed' || done?.reason === 'ItemDeleted';
  if (done) return (lacksPod ? fail : stepFinishing)(attempt, done);

  const ending = endingOf(seen, items);
  if (ending?.result === 'Succeeded')
    return finish(attempt, attempt.record, ending);
  if (ending) return afterFailedItem(attempt, ending);

  const deadlines = deadlinesOf(attempt);
  return (
    givingWay(attempt) ??
    deadlines.find(({ at }) => at <= now)?.act() ??
    reportProgress(attempt, earliest(...deadlines.map(({ at }) => at)))
  );
}
