// A status, as the patches that store it and that hold or release its objects to match.
import { sameJson, type ResourceList } from '../../kube';
import { toResourceList } from '../../placement';
import type { AppWrapperStatus } from '../api';
import { withSizes } from '../elastic/presentSize';
import { recordedSizeEdits } from '../elastic/resizePatches';
import { itemManifest } from '../lifecycle/itemManifest';
import type { LifecycleSettings } from '../lifecycle/step';
import {
  adapterFor,
  totalRequests,
  valueAt,
  type ItemObject,
  type Wrapper,
} from '../model';
import { mergePatch, withEdits, type FieldEdit } from './edits';
import { queuedKindOf } from './kinds';
import type { QueuedKind } from './kinds/adapter';
import { HOLD_ANNOTATION, MANAGED_LABEL, STATUS_ANNOTATION } from './names';
import {
  formerUidOf,
  storedStateOf,
  storedText,
  undoOfRelease,
} from './storedState';
import type { QueuedObject } from './types';
import { undone, undoOf, type Undo } from './undo';

/** A merge patch of the very version that was judged. */
export interface QueuedWrite {
  object: QueuedObject;
  patch: object;
  subresource?: 'status';
}

/** How it has ended by its own account. */
export const ownOutcome = (object: QueuedObject) =>
  adapterFor(object).outcome?.(object as ItemObject);

export const sizeOf = (wrapper: Wrapper): ResourceList =>
  toResourceList(totalRequests(withSizes(wrapper).inferred));

const isAdmitted = (phase?: string) =>
  phase === 'Creating' || phase === 'Running';

/** A later release may have written a phase that this one does not know. */
const HELD_IN: unknown[] = ['Queued', 'Creating', 'Removing', 'Finished'];

/** What must happen to an object for its wrapper to be in this phase. */
function changeFor(object: QueuedObject, phase: string | undefined) {
  const kind = queuedKindOf(object);
  if (!kind || ownOutcome(object) || object.metadata.deletionTimestamp)
    return undefined;
  const isHeld = kind.isHeld(object);
  if (phase === 'Running') return isHeld ? 'release' : undefined;
  if (!isHeld) return kind.hold && HELD_IN.includes(phase) ? 'hold' : undefined;
  // At rest, its author is to find it as it was written. Its template is frozen while it has pods.
  const isAtRest =
    (phase === 'Queued' || phase === 'Finished') && !kind.isStopping?.(object);
  return isAtRest && undoOfRelease(object) ? 'restore' : undefined;
}

/** Whether someone else has released it. */
export const hasEscaped = ({ object, record }: Wrapper) =>
  !!object.queued?.objects.some(
    each => changeFor(each, record.phase) === 'hold',
  );

/** The `undo` of its release keeps the size that its author wrote. */
const atRecordedSize = (wrapper: Wrapper, object: QueuedObject) =>
  wrapper.record.phase === 'Running' && !ownOutcome(object)
    ? withEdits(object, recordedSizeEdits(wrapper))
    : object;

/** Whether an object is other than its stored status says, so that a write is due though the status stays. */
export function isOutOfStep(wrapper: Wrapper): boolean {
  const { queued, status, metadata } = wrapper.object;
  if (!queued || !status?.mcad || metadata.deletionTimestamp) return false;
  const { phase } = status.mcad;
  return (
    (isAdmitted(phase) && !sameJson(queued.size, sizeOf(wrapper))) ||
    queued.objects.some(
      object =>
        changeFor(object, phase) !== undefined ||
        atRecordedSize(wrapper, object) !== object,
    )
  );
}

interface WriteInputs {
  /** With the record that is being written. */
  wrapper: Wrapper;
  status: AppWrapperStatus;
  settings: LifecycleSettings;
}

function steering(
  { wrapper, settings }: WriteInputs,
  { kind, object, index }: ObjectAt,
): FieldEdit[] {
  const item = wrapper.items[index];
  const written = wrapper.object.spec.components?.[index]?.template;
  if (!item || !written) return [];
  const { name } = object.metadata;
  const steered = itemManifest(wrapper, item, { ...settings, index, name });
  const { templatePaths } = item;
  return kind.steer(
    { written, steered, templatePaths, wrapper, settings },
    object,
  );
}

interface ObjectAt {
  kind: QueuedKind;
  object: QueuedObject;
  index: number;
}

/** Its written size comes back as it stops, so that no later undo overwrites an edit of that. */
function held(
  { wrapper }: WriteInputs,
  { kind, object }: ObjectAt,
  undo?: readonly Undo[],
) {
  const sizes = recordedSizeEdits(wrapper);
  const isSize = ({ path }: FieldEdit) =>
    sizes.some(each => sameJson(each.path, path));
  const edits = [...(kind.hold ?? []), ...(undo?.filter(isSize) ?? [])];
  return {
    edited: withEdits(object, edits),
    undo: undo?.filter(each => !isSize(each)),
  };
}

/** The object with its spec as the phase wants it, and what takes our part of that off again. */
function changed(inputs: WriteInputs, at: ObjectAt) {
  const { kind, object } = at;
  const undo = undoOfRelease(object);
  const change = changeFor(object, inputs.status.mcad?.phase);
  if (!change) return { edited: atRecordedSize(inputs.wrapper, object), undo };
  if (change === 'hold') return held(inputs, at, undo);
  const restored = undone(object, undo);
  if (change === 'restore') return { edited: restored, undo: undefined };
  const edits = [
    ...steering(inputs, { ...at, object: restored }),
    ...recordedSizeEdits(inputs.wrapper),
  ];
  return {
    edited: withEdits(restored, [...edits, ...kind.release(object)]),
    undo: undoOf(restored, edits),
  };
}

/** Any of a group's Pods may be deleted, so once it is admitted, each gets a copy of every new phase. */
function stateToStore({ wrapper, status }: WriteInputs, at: ObjectAt) {
  const { phase, items } = status.mcad ?? {};
  const size = isAdmitted(phase) ? sizeOf(wrapper) : undefined;
  if (!wrapper.object.queued?.group) return { status, size };
  const { holder, revision, ...group } = wrapper.object.queued.group;
  const latest = { status, size, group: { ...group, revision: revision + 1 } };
  if (at.index === holder) return latest;
  const stored = storedStateOf(at.object);
  if (!items) return {};
  return stored?.status?.mcad?.phase === phase ? stored : latest;
}

function writeOf(inputs: WriteInputs, at: ObjectAt): QueuedWrite[] {
  const { kind, object } = at;
  const { uid, resourceVersion } = object.metadata;
  const { edited, undo } = changed(inputs, at);
  const isTemplateChanged =
    kind.isHeld(object) && !sameJson(object.spec, edited.spec);
  const thaw = isTemplateChanged && kind.thaw?.(object);
  if (thaw) {
    const patch = { metadata: { resourceVersion }, status: thaw };
    return [{ object, patch, subresource: 'status' }];
  }
  const formerUid = formerUidOf(object);
  const text = storedText({
    uid,
    formerUid,
    ...stateToStore(inputs, at),
    undo,
  });
  const annotation = (key: string, value: string) => ({
    path: ['metadata', 'annotations', key],
    value,
  });
  const comesOnHold = inputs.wrapper.suspended && !storedStateOf(object);
  const patch = mergePatch(
    object,
    withEdits(edited, [
      { path: ['metadata', 'labels', MANAGED_LABEL], value: 'true' },
      annotation(STATUS_ANNOTATION, text),
      ...(comesOnHold ? [annotation(HOLD_ANNOTATION, 'true')] : []),
    ]),
  );
  if (Object.keys(patch).length === 0) return [];
  const metadata = {
    ...(valueAt(patch, ['metadata']) as object),
    resourceVersion,
  };
  return [{ object, patch: { ...patch, metadata } }];
}

/**
 * One patch for each object that must change, to be made in order. One of a subresource only
 * clears the way, and the status is to be decided again after it.
 */
export function queuedWrites(
  judged: Wrapper,
  status: AppWrapperStatus,
  settings: LifecycleSettings,
): QueuedWrite[] {
  const wrapper = { ...judged, record: status.mcad ?? judged.record };
  const { objects = [], group } = judged.object.queued ?? {};
  // The holder's write decides, and the others only follow it.
  const order = new Set([group?.holder ?? 0, ...objects.keys()]);
  return [...order].flatMap(index => {
    const object = objects[index];
    const kind = object?.metadata.resourceVersion && queuedKindOf(object);
    return kind
      ? writeOf({ wrapper, status, settings }, { kind, object, index })
      : [];
  });
}
