// What the controller keeps in a queued object's annotation.
import { z } from 'zod';
import { memoizeByObject, type KubeObject } from '../../kube';
import { RESTORE_LABEL } from '../api/names';
import { wrapperStatusSchema } from '../api/statusSchema';
import { queuedKindOf } from './kinds';
import { MANAGED_LABEL, STATUS_ANNOTATION } from './names';
import type { QueuedObject } from './types';
import type { Undo } from './undo';

const storedStateSchema = z.object({
  uid: z.string(),
  /** Its pods came back from a backup with this one. */
  formerUid: z.string().optional(),
  status: wrapperStatusSchema.optional(),
  /** Takes the labels and the steering off again. */
  undo: z
    .array(
      z.object({
        path: z.array(z.union([z.string(), z.int()])).min(2),
        value: z.unknown().optional(),
        set: z.unknown().optional(),
      }),
    )
    .optional(),
  size: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  /** Of the copies that a group's Pods hold, the one with the highest revision counts. */
  group: z
    .object({ name: z.string(), uid: z.string(), revision: z.int() })
    .optional(),
});

export type StoredState = z.infer<typeof storedStateSchema>;

/** `kubectl describe` cuts each line of an annotation at 138 characters, and Events expire. So the reason to wait comes first, in short lines. */
export function storedText(
  state: Omit<StoredState, 'undo'> & { undo?: readonly Undo[] },
): string {
  const { reason, message } = state.status?.mcad?.waiting ?? {};
  const text = JSON.stringify({ ...state, waiting: undefined });
  if (!reason) return text;
  const lines =
    `${reason}: ${message}`.match(/\S.{0,99}(?=\s|$)|\S{1,100}/gu) ?? [];
  const quoted = lines.map(line => JSON.stringify(line));
  return `{"waiting":[\n${quoted.join(',\n')}\n],${text.slice(1)}`;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether a namespace or an object has the label. */
export const isManaged = ({ metadata }: KubeObject) =>
  metadata.labels?.[MANAGED_LABEL] === 'true';

/** Undefined also for one that is malformed, or was copied from another object. */
export const claimedStateOf = memoizeByObject(({ metadata }: QueuedObject) => {
  const text = metadata.annotations?.[STATUS_ANNOTATION];
  // It is only checked, so that the fields of a later release stay.
  const state = (text && parseJson(text)) as StoredState;
  const isOwn =
    state?.uid === metadata.uid && storedStateSchema.safeParse(state).success;
  return isOwn ? state : undefined;
});

/** No policy guards the annotation of an object that lacks the label, so anyone may have written it. */
export const storedStateOf = (object: QueuedObject) =>
  isManaged(object) ? claimedStateOf(object) : undefined;

/**
 * A restore drops an object's own status, and keeps what we wrote under its former UID. A policy
 * lets only a restore bring that annotation together with its label. A Pod cannot take its steering back.
 */
export function savedStateOf(object: QueuedObject): StoredState | undefined {
  const { annotations, labels, uid } = object.metadata;
  const text = labels?.[RESTORE_LABEL] && annotations?.[STATUS_ANNOTATION];
  if (!text || !isManaged(object) || !queuedKindOf(object)?.hold)
    return undefined;
  const saved = storedStateSchema.safeParse(parseJson(text)).data;
  return saved?.uid === uid ? undefined : saved;
}

/** What takes the steering of its last release off again, also if that was before a backup. */
export const undoOfRelease = (object: QueuedObject) =>
  (storedStateOf(object) ?? savedStateOf(object))?.undo;

export const formerUidOf = (object: QueuedObject) =>
  storedStateOf(object)?.formerUid ?? savedStateOf(object)?.uid;
