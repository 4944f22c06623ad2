import { isRecord } from './json';
import type { KubeObject } from './objects';
import { toTimestamp } from './time';

/**
 * Annotation that mcad sets on whatever the portal steers: who last acted on it. Whoever may
 * patch the object may write it, so it is a note and no proof.
 */
export const LAST_ACTION_ANNOTATION = 'mcad.dev/last-action';

export interface LastAction {
  action: string;
  author: string;
  time: string;
}

/** The annotations of a merge patch. With no author, it clears the note of an earlier action. */
export function actionRecord(
  action: string,
  author: string | undefined,
  now: number,
): Record<string, string | null> {
  const note = { action, author, time: toTimestamp(now) };
  return { [LAST_ACTION_ANNOTATION]: author ? JSON.stringify(note) : null };
}

export function lastActionOn({ metadata }: KubeObject): LastAction | undefined {
  try {
    const note = JSON.parse(
      metadata.annotations?.[LAST_ACTION_ANNOTATION] ?? '0',
    );
    if (!isRecord(note)) return undefined;
    const { action, author, time } = note;
    const isWhole =
      typeof action === 'string' &&
      typeof author === 'string' &&
      typeof time === 'string';
    return isWhole ? { action, author, time } : undefined;
  } catch {
    return undefined;
  }
}
