import { controllerOf, toMicroTime, type Manifest } from '../../kube';
import { typeOfWrapper, type RecordedItem, type WrapperRecord } from '../api';
import { isKeptByArray, keeperOf } from '../arrays/keptByArray';
import { taskOf } from '../arrays/tasks';
import {
  adapterFor,
  canShare,
  describeItem,
  digestOfItems,
  isClaim,
  markedForSharing,
  refusesTypos,
  sharedContentOf,
  sharersOf,
  type ItemObject,
} from '../model';
import { isRestoredItem } from '../restore/planReclaim';
import { awaitNodes } from './awaitNodes';
import { outcomeOf } from './completion';
import { fail, retryOrFail } from './failures';
import { podsCutShort, watchedDisruption } from './interruptions';
import { itemManifest, ownerOf } from './itemManifest';
import { isOwnItem, liveItem } from './itemOutcomes';
import { boundedMessage } from './messages';
import { withPodsPlaced } from './progress';
import { infoConflict } from './queued';
import type {
  AttemptState,
  Sighting,
  WrapperObservation,
  WrapperStep,
  WriteStatus,
} from './step';
import { evict, startRemoving, SUSPENDED, write } from './transitions';

/** How long an admitted wrapper keeps its resources while something that should pass is in its way. */
const PATIENCE_MS = 5 * 60_000;
/** No watch tells of a restored ConfigMap's or Secret's going. */
const RESTORE_POLL_MS = 2000;

/** Deleting a wrapper and applying it again races with the collection of its old items. */
function isOnItsWayOut(seen: AttemptState, object: ItemObject): boolean {
  const { kind, group } = typeOfWrapper(seen.wrapper.object);
  const { array } = taskOf(seen.wrapper.object) ?? {};
  return (
    object.metadata.deletionTimestamp !== undefined ||
    [controllerOf(object), ...sharersOf(object)].some(
      owner =>
        owner?.kind === kind &&
        owner.apiVersion.startsWith(`${group}/`) &&
        (owner.name === seen.wrapper.name ||
          (owner.name === array?.name && owner.uid !== array.uid)),
    )
  );
}

const hasItem = (seen: AttemptState, index: number, object: ItemObject) =>
  isOwnItem(seen, object) || isKeptByArray(seen.wrapper, index, object);

const refuse = (seen: AttemptState, message: string) =>
  fail(seen, { reason: 'ItemRefused', message });

const waitedFor = ({ wrapper, now }: AttemptState) =>
  now - Date.parse(wrapper.record.admittedAt ?? '');

/** Where creation has a grace of its own, running out of it costs a retry. */
function afterCreationGrace(seen: AttemptState, message: string) {
  return waitedFor(seen) >= (seen.wrapper.policy.creationGrace ?? Infinity)
    ? retryOrFail(seen, { reason: 'ItemRefused', message })
    : undefined;
}

/** Tries again later, each time after a quarter of the time that has passed. */
function bePatient(seen: AttemptState, obstacle: string): WrapperStep {
  const { record, policy } = seen.wrapper;
  const waited = waitedFor(seen);
  if (!(waited < (policy.creationGrace ?? PATIENCE_MS))) {
    return afterCreationGrace(seen, obstacle) ?? refuse(seen, obstacle);
  }
  return write(
    seen,
    { ...record, obstacle: record.obstacle ?? boundedMessage(obstacle) },
    'coalesce',
    seen.now + Math.max(200, waited / 4),
  );
}

function afterRefusal(
  seen: AttemptState,
  message: string,
  { passing, forbidden, ground, hasTypo }: Extract<Sighting, { is: 'refused' }>,
): WrapperStep {
  const { record, policy } = seen.wrapper;
  if (hasTypo) return fail(seen, { reason: 'InvalidItem', message });
  if (passing) {
    const obstacle = record.obstacle ?? boundedMessage(message);
    return (
      afterCreationGrace(seen, message) ??
      write(seen, { ...record, obstacle }, 'report')
    );
  }
  // Under another queue, a wrapper may not release the resources that it was given.
  const canQueueAgain = !(
    policy.retriesInPlace && seen.settings.admitBy === 'external'
  );
  if (ground === 'OverQuota' && canQueueAgain) {
    return startRemoving(seen, record, {
      result: 'Requeued',
      reason: 'ResourceQuota',
      message,
    });
  }
  const mayPass =
    ground === 'NotReady' ||
    ground === 'NoRight' ||
    (forbidden && policy.creationGrace !== undefined);
  return mayPass ? bePatient(seen, message) : refuse(seen, message);
}

/** What must be settled about one item before any is created; undefined when nothing. */
function clearTheWay(
  seen: AttemptState,
  index: number,
  recorded: RecordedItem,
): WrapperStep | undefined {
  const { kind, name } = recorded;
  const sighting = seen.sightings[index];
  const manifest = seen.wrapper.items[index]?.manifest;
  const cannot = `${describeItem(index, manifest)} cannot be created`;
  if (sighting?.is === 'absent') return undefined;
  if (sighting?.is === 'refused') {
    return afterRefusal(seen, `${cannot}: ${sighting.message}`, sighting);
  }
  if (sighting?.is !== 'present') return { do: 'lookUp', index };
  // No pod can mount a claim that is being deleted.
  const isUseless =
    isClaim(recorded) && sighting.object.metadata.deletionTimestamp;
  if (hasItem(seen, index, sighting.object) && !isUseless) return undefined;
  const taken = `${cannot}: a ${kind} named "${name}" already exists`;
  return isOnItsWayOut(seen, sighting.object)
    ? bePatient(seen, `${taken}, and is still being deleted.`)
    : shareOrRefuse(seen, index, sighting.object, taken);
}

function shareOrRefuse(
  seen: AttemptState,
  index: number,
  object: ItemObject,
  taken: string,
): WrapperStep {
  const item = seen.wrapper.items[index]?.manifest;
  if (item && canShare(item, object)) {
    const { resourceVersion, ownerReferences: others = [] } = object.metadata;
    // An object has at most one controller.
    const owner = keeperOf(seen.wrapper, item) ?? ownerOf(seen.wrapper);
    const own = { ...owner, controller: false };
    const ownerReferences = [...others, own];
    return { do: 'setOwners', index, resourceVersion, ownerReferences };
  }
  // It has arrived since the last look at what was restored.
  if (item && seen.restore && isRestoredItem(seen.wrapper, item, object))
    return bePatient(seen, `${taken}, and has just come back from a backup.`);
  const [other] = item && sharedContentOf(item) ? sharersOf(object) : [];
  return refuse(
    seen,
    other
      ? `${taken} with other content, as part of the wrapper "${other.name}".`
      : `${taken}, and is not this wrapper's.`,
  );
}

/**
 * Creates the next item. Before the first that makes pods, each later one gets a dry run, so
 * that no pod starts for a wrapper that is bound to fail.
 */
function createNext(seen: AttemptState): WrapperStep | undefined {
  const { wrapper, sightings } = seen;
  const absent = wrapper.items.flatMap((item, index) => {
    const sighting = sightings[index];
    return sighting?.is === 'absent' ? { item, index, ...sighting } : [];
  });
  const [next, ...later] = absent;
  if (!next) return undefined;
  const untried = next.item.podSets.length
    ? later.find(({ passedDryRun }) => !passedDryRun)
    : undefined;
  const { item, index } = untried ?? next;
  const name = wrapper.record.items?.[index]?.name ?? '';
  const manifest = itemManifest(wrapper, item, {
    index,
    name,
    ...seen.settings,
  });
  return {
    do: untried ? 'dryRun' : 'create',
    index,
    manifest: markedForSharing(manifest, item.manifest),
    refusesTypos: refusesTypos(wrapper),
  };
}

/** The cluster itself deletes pods, and jobs that have a time to live. */
function mayGoByItself(object: Manifest | ItemObject): boolean {
  const { lifetime, removesItself } = adapterFor(object);
  return lifetime === 'pod' || Boolean(removesItself?.(object));
}

const hasEndedItem = (seen: AttemptState) =>
  seen.wrapper.items.some((item, index) => {
    const object = liveItem(seen, index);
    return object && outcomeOf(item, object);
  });

/** A webhook may add a time to live, and a watch keeps no spec, so both are asked. */
export const mayLoseItem = ({ wrapper, sightings }: WrapperObservation) =>
  wrapper.items.some(({ manifest }) => mayGoByItself(manifest)) ||
  sightings.some(each => each.is === 'present' && mayGoByItself(each.object));

/** An item that went unrecorded would be created again after a crash, a limit runs from this write, and the job's end follows it. */
function urgencyOfConfirming(seen: AttemptState) {
  const cannotWait =
    seen.wrapper.policy.timeLimit < Infinity ||
    mayLoseItem(seen) ||
    hasEndedItem(seen);
  return cannotWait ? 'dispatch' : 'confirm';
}

/** Records that the items exist, and what the cluster has done to their pods meanwhile. */
function confirm(seen: AttemptState, urgency: WriteStatus['urgency']) {
  const { wrapper } = seen;
  const items = (wrapper.record.items ?? []).map((item, index) => ({
    ...item,
    uid: liveItem(seen, index)?.metadata.uid,
  }));
  const record: WrapperRecord = {
    ...wrapper.record,
    phase: 'Running',
    items,
    provenItems: digestOfItems(wrapper),
    obstacle: undefined,
    disruption: watchedDisruption(seen),
    cutShort: podsCutShort(seen),
    startedAt: toMicroTime(seen.now),
  };
  return write(seen, withPodsPlaced({ ...seen, record }), urgency);
}

/** Its work may have ended while its record waited. Only a running wrapper can tell, and not run it again. */
function beforeStopping(seen: AttemptState): WrapperStep | undefined {
  const { wrapper, sightings, pods } = seen;
  if (!pods.some(pod => pod.status?.phase === 'Succeeded')) return undefined;
  for (const index of (wrapper.record.items ?? []).keys()) {
    const sighting = sightings[index] ?? { is: 'unknown' };
    if (sighting.is === 'unknown') return { do: 'lookUp', index };
    if (sighting.is !== 'present' || !hasItem(seen, index, sighting.object))
      return undefined;
  }
  return confirm(seen, 'dispatch');
}

/** Its pods must neither run beside restored ones, nor see a volume that is half filled. */
export function awaitRestore(seen: AttemptState): WrapperStep | undefined {
  const { obstacle } = seen.restore ?? {};
  const record = { ...seen.wrapper.record, obstacle };
  return obstacle
    ? write(seen, record, 'coalesce', seen.now + RESTORE_POLL_MS)
    : undefined;
}

/** Creates the items in order. Either all come to exist, or those that did are removed. */
export function stepCreating(seen: AttemptState): WrapperStep {
  const { wrapper, eviction } = seen;
  const recorded = wrapper.record.items ?? [];
  const stop = wrapper.suspended
    ? startRemoving(seen, wrapper.record, SUSPENDED)
    : eviction && evict(seen, wrapper.record, eviction);
  if (stop) return beforeStopping(seen) ?? stop;
  if (wrapper.problem || recorded.length !== wrapper.items.length) {
    return refuse(
      seen,
      wrapper.problem ?? 'its items changed after it was admitted',
    );
  }
  const conflict = infoConflict(seen);
  if (conflict) return refuse(seen, `${conflict}.`);
  const waiting = awaitRestore(seen) ?? awaitNodes(seen);
  if (waiting) return waiting;
  for (const [index, item] of recorded.entries()) {
    const step = clearTheWay(seen, index, item);
    if (step) return step;
  }
  return createNext(seen) ?? confirm(seen, urgencyOfConfirming(seen));
}
