// A queued object as one more dialect of the wrapper. Only the object is ever stored.
import {
  controllerOf,
  digest,
  memoizeByObject,
  type Manifest,
  type OwnerReference,
} from '../../kube';
import type { AppWrapper } from '../api';
import { formerParentOf } from '../restore/children';
import { withEdits } from './edits';
import { queuedKindOf } from './kinds';
import type { QueuedKind } from './kinds/adapter';
import { HOLD_ANNOTATION, MANAGED_LABEL, STATUS_ANNOTATION } from './names';
import {
  claimedStateOf,
  formerUidOf,
  isManaged,
  savedStateOf,
  storedStateOf,
  undoOfRelease,
} from './storedState';
import { queuedTypeOf, type QueuedObject } from './types';
import { undone } from './undo';

/** What only the controller knows. Others go by what it has written on the object. */
export interface QueuedSurroundings {
  isNamespaceManaged?: boolean;
}

/** The owner whose work it is part of. What a CronJob, a Job or a Pod makes is work of its own. */
function parentOf(object: QueuedObject, kind: QueuedKind) {
  const owner = controllerOf(object);
  if (!owner) return undefined;
  // Only we lift a Pod's gate, and a policy has already judged its owner.
  const isParent =
    object.kind === 'Pod'
      ? !kind.isHeld(object)
      : owner.kind === 'AppWrapper' ||
        (queuedTypeOf(owner) && !['Job', 'Pod'].includes(owner.kind));
  return isParent ? owner : undefined;
}

export type WhyNotQueued =
  | { reason: 'Child'; owner: OwnerReference }
  /** `NotHeld` was never suspended, as when it ran before the label came. */
  | { reason: 'Exempt' | 'NotLabelled' | 'NotHeld' };

/** Undefined for one that is queued. */
export function whyNotQueued(
  object: QueuedObject,
  isNamespaceManaged = false,
): WhyNotQueued | undefined {
  const kind = queuedKindOf(object);
  if (!kind) return { reason: 'Exempt' };
  if (storedStateOf(object)) return undefined;
  const owner = parentOf(object, kind);
  if (owner) return { reason: 'Child', owner };
  if (kind.isExempt?.(object) || formerParentOf(object))
    return { reason: 'Exempt' };
  // One that we hold stays in the queue without its label, or nobody would release it.
  if (!isNamespaceManaged && !isManaged(object) && !claimedStateOf(object))
    return { reason: 'NotLabelled' };
  // One that was saved as it ran comes back released, and is held at once.
  return kind.isHeld(object) || savedStateOf(object)
    ? undefined
    : { reason: 'NotHeld' };
}

/** An object as its author wrote it, were it not held: the item of its wrapper. */
export function writtenManifest(
  object: QueuedObject,
  kind: QueuedKind,
): Manifest {
  const { apiVersion = '', metadata, spec } = object;
  const { name, namespace, labels } = metadata;
  const stored: Manifest = {
    apiVersion,
    kind: kind.type.kind,
    metadata: { name, namespace, labels },
    spec,
  };
  // Its own annotations are those of its wrapper.
  const undo = undoOfRelease(object)?.filter(
    ({ path }) => path[1] !== 'annotations',
  );
  const manifest = withEdits(undone(stored, undo), [
    ...kind.release(object),
    { path: ['metadata', 'labels', MANAGED_LABEL] },
  ]);
  return kind.asWritten?.(manifest) ?? manifest;
}

/** One that ran before it was queued was suspended on purpose, so it comes in on hold. So does one that had finished before its backup. */
function isOnHold(object: QueuedObject, kind: QueuedKind): boolean {
  if (object.metadata.annotations?.[HOLD_ANNOTATION] === 'true') return true;
  if (storedStateOf(object)) return false;
  const saved = savedStateOf(object);
  return !!(saved ? saved.status?.mcad?.finishedAt : kind.thaw?.(object));
}

/** `asWrapper` for the controller, which also knows what is around an object. */
export function asWrapperIn(
  object: QueuedObject,
  surroundings: QueuedSurroundings,
): AppWrapper | undefined {
  const kind = queuedKindOf(object);
  if (!kind || whyNotQueued(object, surroundings.isNamespaceManaged))
    return undefined;
  const stored = storedStateOf(object);
  const template = writtenManifest(object, kind);
  const { [STATUS_ANNOTATION]: _, ...annotations } =
    object.metadata.annotations ?? {};
  return {
    apiVersion: object.apiVersion,
    kind: object.kind,
    // The object's own generation also counts each release, which is no edit.
    metadata: {
      ...object.metadata,
      annotations,
      generation: digest(JSON.stringify(template)),
    },
    spec: {
      suspend: isOnHold(object, kind) || undefined,
      components: [{ template }],
    },
    status: stored?.status,
    queued: {
      objects: [object],
      size: stored?.size,
      formerUid: formerUidOf(object),
    },
  };
}

/** The wrapper that an object stands for. Undefined when it is not queued. */
export const asWrapper = memoizeByObject((object: QueuedObject) =>
  asWrapperIn(object, {}),
);
