import { hasPodEnded } from '../../kube';
import type { Ending, RecordedItem, WrapperRecord } from '../api';
import {
  isWatchedItem,
  totalPods,
  valueAt,
  type Item,
  type ItemObject,
  type Wrapper,
} from '../model';
import { completionRule, mayMakePods, outcomeOf } from './completion';
import { evict } from './eviction';
import { reportProgress } from './progress';
import type { Sighting, WrapperObservation, WrapperStep } from './step';
import {
  boundedMessage,
  finish,
  startRemoving,
  SUSPENDED,
} from './transitions';

function afterDeletion(
  item: Item,
  recorded: RecordedItem,
  unwatchedFor: number,
): RecordedItem {
  // Such a job removes itself once it has ended, perhaps while the controller was away.
  const ttl = valueAt(item.manifest, ['spec', 'ttlSecondsAfterFinished']);
  return typeof ttl === 'number' && unwatchedFor > ttl * 1000
    ? {
        ...recorded,
        outcome: 'Succeeded',
        message: 'was removed before its result was seen',
      }
    : { ...recorded, outcome: 'Deleted' };
}

function withOutcome(item: Item, recorded: RecordedItem, object?: ItemObject) {
  const ended =
    object?.metadata.uid === recorded.uid && object && outcomeOf(item, object);
  if (!ended) return undefined;
  const message = ended.message?.slice(0, 200).toWellFormed();
  return { ...recorded, ...ended, message };
}

/** An item's record with what has become of it; undefined when only a look-up can tell. */
function updateItem(
  item: Item,
  recorded: RecordedItem,
  sighting: Sighting,
  sinceAdmission: number,
): RecordedItem | undefined {
  const isSettled = recorded.outcome && !mayMakePods(item, recorded);
  if (isSettled || !isWatchedItem(item)) return recorded;
  const gone = (unwatchedFor: number) =>
    recorded.outcome
      ? { ...recorded, gone: true }
      : afterDeletion(item, recorded, unwatchedFor);
  const ended = (object?: ItemObject) =>
    recorded.outcome ? undefined : withOutcome(item, recorded, object);
  switch (sighting.is) {
    case 'unknown':
      return ended(sighting.last);
    case 'absent':
      return gone(sighting.deletionWatched ? 0 : sinceAdmission);
    case 'present':
      return sighting.object.metadata.uid === recorded.uid
        ? (ended(sighting.object) ?? recorded)
        : gone(0);
    default:
      return recorded;
  }
}

const named = ({ kind, name }: RecordedItem) => `${kind} "${name}"`;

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

/** How the wrapper ends, if its items have decided that. */
function endingOf(
  { wrapper, pods }: WrapperObservation,
  items: RecordedItem[],
): Ending | undefined {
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
function finishedWork(
  wrapper: Wrapper,
  items: RecordedItem[],
): Ending | undefined {
  const { by, deciding } = completionRule(wrapper);
  const isDone = (index: number) =>
    items[index]?.outcome &&
    wrapper.items[index]?.adapter.lifetime !== 'service';
  return by !== 'nothing' && deciding.every(isDone)
    ? completed(deciding.flatMap(index => items[index] ?? []))
    : undefined;
}

function end(
  seen: WrapperObservation,
  record: WrapperRecord,
  ending: Ending,
): WrapperStep {
  const othersWouldGoOn =
    ending.result === 'Failed' &&
    seen.wrapper.items.some((item, i) => mayMakePods(item, record.items?.[i]));
  return othersWouldGoOn
    ? startRemoving(seen, record, ending)
    : finish(seen, record, ending);
}

/** Follows a deployed wrapper's items and pods until it ends or goes back to the queue. */
export function stepRunning(seen: WrapperObservation): WrapperStep {
  const { wrapper, sightings } = seen;
  const sinceAdmission = seen.now - Date.parse(wrapper.record.admittedAt ?? '');
  const items: RecordedItem[] = [];
  for (const [index, recorded] of (wrapper.record.items ?? []).entries()) {
    const item = wrapper.items[index];
    const updated = item
      ? updateItem(
          item,
          recorded,
          sightings[index] ?? { is: 'unknown' },
          sinceAdmission,
        )
      : recorded;
    if (!updated) return { do: 'lookUp', index };
    items.push(updated);
  }
  const record = { ...wrapper.record, items };
  const ending = endingOf(seen, items);
  if (ending) return end(seen, record, ending);
  if (wrapper.suspended) return startRemoving(seen, record, SUSPENDED);
  if (!seen.eviction) return reportProgress(seen, record);
  const done = finishedWork(wrapper, items);
  return done
    ? startRemoving(seen, record, done)
    : evict(seen, record, seen.eviction);
}
