import { controllerOf } from '../../kube';
import { typeOfWrapper, type Ending, type RecordedItem } from '../api';
import { describeItem, type ItemObject } from '../model';
import { evict } from './eviction';
import { itemManifest } from './itemManifest';
import type { WrapperObservation, WrapperStep } from './step';
import { boundedMessage, startRemoving, SUSPENDED, write } from './transitions';

/** How long an admitted wrapper keeps its room while something that should pass is in its way. */
const PATIENCE_MS = 5 * 60_000;

// The API server answers these with 403, though no right is missing.
const OVER_QUOTA = /exceeded quota/;
const NAMESPACE_NOT_READY =
  /serviceaccount "default" not found|status unknown for quota/;

/** Whether an object is the wrapper's own. Only the owner's UID proves that. */
export function isOwnItem(seen: WrapperObservation, object: ItemObject) {
  return controllerOf(object)?.uid === seen.wrapper.uid;
}

/** Deleting a wrapper and applying it again races with the collection of its old items. */
function isOnItsWayOut(seen: WrapperObservation, object: ItemObject): boolean {
  const owner = controllerOf(object);
  const { kind, group } = typeOfWrapper(seen.wrapper.object);
  return (
    object.metadata.deletionTimestamp !== undefined ||
    (owner?.kind === kind &&
      owner.apiVersion.startsWith(`${group}/`) &&
      owner.name === seen.wrapper.name)
  );
}

const giveUp = (seen: WrapperObservation, ending: Ending) =>
  startRemoving(seen, seen.wrapper.record, ending);

const fail = (seen: WrapperObservation, message: string) =>
  giveUp(seen, { result: 'Failed', reason: 'ItemRefused', message });

/** Tries again later, each time after a quarter of the time that has passed. */
function bePatient(seen: WrapperObservation, obstacle: string): WrapperStep {
  const { record } = seen.wrapper;
  const waited = seen.now - Date.parse(record.admittedAt ?? '');
  if (!(waited < PATIENCE_MS)) return fail(seen, obstacle);
  return write(
    seen,
    { ...record, obstacle: record.obstacle ?? boundedMessage(obstacle) },
    'coalesce',
    seen.now + Math.max(200, waited / 4),
  );
}

function afterRefusal(
  seen: WrapperObservation,
  message: string,
  passing: boolean,
): WrapperStep {
  if (passing) {
    // However long the API server is away, that is no fault of the wrapper's.
    const { record } = seen.wrapper;
    const obstacle = record.obstacle ?? boundedMessage(message);
    return write(seen, { ...record, obstacle }, 'report');
  }
  if (NAMESPACE_NOT_READY.test(message)) return bePatient(seen, message);
  return OVER_QUOTA.test(message)
    ? giveUp(seen, { result: 'Requeued', reason: 'ResourceQuota', message })
    : fail(seen, message);
}

/** What must be settled about one item before any is created; undefined when nothing. */
function clearTheWay(
  seen: WrapperObservation,
  index: number,
  { kind, name }: RecordedItem,
): WrapperStep | undefined {
  const sighting = seen.sightings[index];
  const manifest = seen.wrapper.items[index]?.manifest;
  const cannot = `${describeItem(index, manifest)} cannot be created`;
  if (sighting?.is === 'absent') return undefined;
  if (sighting?.is === 'refused') {
    return afterRefusal(
      seen,
      `${cannot}: ${sighting.message}`,
      sighting.passing,
    );
  }
  if (sighting?.is !== 'present') return { do: 'lookUp', index };
  if (isOwnItem(seen, sighting.object)) return undefined;
  const taken = `${cannot}: a ${kind} named "${name}" already exists`;
  return isOnItsWayOut(seen, sighting.object)
    ? bePatient(seen, `${taken}, and is still being deleted.`)
    : fail(seen, `${taken}, and is not this wrapper's.`);
}

/**
 * Creates the next item. Before the first that makes pods, each later one gets a dry run, so
 * that no pod starts for a wrapper that is bound to fail.
 */
function createNext(seen: WrapperObservation): WrapperStep | undefined {
  const { wrapper, sightings } = seen;
  const absent = wrapper.items.flatMap((item, index) => {
    const sighting = sightings[index];
    return sighting?.is === 'absent' ? { item, index, ...sighting } : [];
  });
  const [next, ...later] = absent;
  if (!next) return undefined;
  const untried = next.item.podSets.length
    ? later.find(({ rehearsed }) => !rehearsed)
    : undefined;
  const { item, index } = untried ?? next;
  const name = wrapper.record.items?.[index]?.name ?? '';
  const manifest = itemManifest(wrapper, item, { index, name });
  return { do: untried ? 'rehearse' : 'create', index, manifest };
}

/** Creates the items in order. Either all come to exist, or those that did are removed. */
export function stepCreating(seen: WrapperObservation): WrapperStep {
  const { wrapper, sightings } = seen;
  const recorded = wrapper.record.items ?? [];
  if (wrapper.suspended) return giveUp(seen, SUSPENDED);
  if (seen.eviction) return evict(seen, wrapper.record, seen.eviction);
  if (wrapper.problem || recorded.length !== wrapper.items.length) {
    return fail(
      seen,
      wrapper.problem ?? 'its items changed after it was admitted',
    );
  }
  for (const [index, item] of recorded.entries()) {
    const step = clearTheWay(seen, index, item);
    if (step) return step;
  }
  const items = recorded.map((item, index) => {
    const sighting = sightings[index];
    const object = sighting?.is === 'present' ? sighting.object : undefined;
    return { ...item, uid: object?.metadata.uid };
  });
  return (
    createNext(seen) ??
    write(
      seen,
      { ...wrapper.record, phase: 'Running', items, obstacle: undefined },
      'dispatch',
    )
  );
}
