import type { Ending } from '../api';
import { mayMakePods } from './completion';
import { isOwnItem } from './creating';
import type { WrapperObservation, WrapperStep } from './step';
import { finish, requeue, SUSPENDED, write } from './transitions';

/** Items without pods are not watched, so their going is polled for. */
const SHORTEST_POLL_MS = 500;
const LONGEST_POLL_MS = 30_000;

/** After a failure at work, what has ended stays for its logs, and only the rest must go. */
const keepsEvidence = ({ reason }: Ending) =>
  ['ItemFailed', 'ItemDeleted', 'PodsFinished', 'ItemsCompleted'].includes(
    reason,
  );

/** The indexes of the items that must go, last made first. */
function itemsToRemove(seen: WrapperObservation, ending: Ending): number[] {
  const { items, record } = seen.wrapper;
  return (record.items ?? [])
    .flatMap((recorded, index) => {
      const item = items[index];
      const stays =
        keepsEvidence(ending) && !(item && mayMakePods(item, recorded));
      return stays ? [] : [index];
    })
    .reverse();
}

/** A step towards an item's removal, or when to look again, or undefined once it is gone. */
function remove(
  seen: WrapperObservation,
  index: number,
): WrapperStep | { lookAgainIn: number } | undefined {
  const sighting = seen.sightings[index];
  switch (sighting?.is) {
    case 'absent':
      return undefined;
    case 'refused':
      return sighting.passing
        ? { do: 'rest' }
        : { lookAgainIn: LONGEST_POLL_MS };
    case 'leaving':
      return { lookAgainIn: SHORTEST_POLL_MS };
    case 'present': {
      const { uid, deletionTimestamp } = sighting.object.metadata;
      if (!isOwnItem(seen, sighting.object)) return undefined;
      if (!deletionTimestamp) return { do: 'delete', index, uid };
      const overdue = seen.now - Date.parse(deletionTimestamp);
      return { lookAgainIn: Math.max(SHORTEST_POLL_MS, overdue / 2) };
    }
    default:
      return { do: 'lookUp', index };
  }
}

/** Deletes what the wrapper owns, and nothing else. Then it fails, or queues again. */
export function stepRemoving(seen: WrapperObservation): WrapperStep {
  const { record } = seen.wrapper;
  const ending = record.ending ?? SUSPENDED;
  const delays: number[] = [];
  for (const index of itemsToRemove(seen, ending)) {
    const next = remove(seen, index);
    if (next && 'do' in next) return next;
    if (next) delays.push(next.lookAgainIn);
  }
  if (ending.result !== 'Requeued') {
    const items = keepsEvidence(ending) ? record.items : undefined;
    return finish(seen, { ...record, items }, ending);
  }
  // The next attempt must not start among the leftovers of this one.
  if (delays.length === 0 && seen.pods.length === 0) {
    return requeue(seen, ending);
  }
  const wakeAt = delays.length
    ? seen.now + Math.min(LONGEST_POLL_MS, ...delays)
    : undefined;
  return write(seen, record, 'coalesce', wakeAt);
}
