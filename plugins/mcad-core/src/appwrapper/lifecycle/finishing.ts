// A wrapper whose jobs have come to their end. Nothing may make them run again.
import { hasPodEnded, toMicroTime } from '../../kube';
import type { Ending, WrapperRecord } from '../api';
import { earliest, endOfTimeLimit } from './clocks';
import { itemsAtWork } from './completion';
import { hasItemAtWork } from './endings';
import { evict } from './eviction';
import { fail } from './failures';
import { endOfGap } from './occupancy';
import { reportProgress } from './progress';
import { isEvictable } from './standing';
import type { WrapperObservation, WrapperStep } from './step';
import { finish, startRemoving } from './transitions';

/** Workers that outlive their master may be saving their part of the result, or may hang. */
const WIND_DOWN_MS = 3_600_000;

function endOfWindDown(
  { wrapper, pods }: WrapperObservation,
  record: WrapperRecord,
) {
  const spans = itemsAtWork(wrapper, record, pods)
    .flatMap(index => wrapper.items[index] ?? [])
    .map(
      ({ adapter, manifest }) => adapter.windDown?.(manifest) ?? WIND_DOWN_MS,
    );
  return record.doneSince && spans.length
    ? Date.parse(record.doneSince) + Math.max(...spans)
    : Infinity;
}

/** Ends it once its last pod has. Those that its jobs have left running do not get for ever. */
export function stepFinishing(
  seen: WrapperObservation,
  before: WrapperRecord,
  done: Ending,
): WrapperStep {
  const { wrapper, pods, eviction, now } = seen;
  const hasEnded = !hasItemAtWork(wrapper, before.items ?? []);
  const lacksPod = ['ItemFailed', 'ItemDeleted'].includes(done.reason);
  if (lacksPod || (hasEnded && pods.every(hasPodEnded))) {
    return (done.result === 'Succeeded' ? finish : fail)(seen, before, done);
  }
  const doneSince = hasEnded
    ? (before.doneSince ?? toMicroTime(now))
    : undefined;
  const record = { ...before, doneSince };
  const limit = Math.min(
    endOfTimeLimit(seen, record),
    endOfGap(wrapper),
    endOfWindDown(seen, record),
  );
  const mustStop =
    eviction || wrapper.suspended || wrapper.requeueRequested || limit <= now;
  if (mustStop && isEvictable(wrapper)) {
    return eviction
      ? evict(seen, record, eviction, done)
      : startRemoving(seen, record, done);
  }
  return reportProgress(seen, record, mustStop ? undefined : earliest(limit));
}
