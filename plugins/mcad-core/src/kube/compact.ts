// For what is kept of each of very many objects. Neither changes a value.
import { sharedAnswers } from './memoize';

/** A list that has grown has spare capacity for 16 entries or more. Its copy has none. */
export const trimmed = <T>(list: readonly T[]): T[] => list.slice();

/** `JSON.parse` already shares those up to this length. */
const SHORT_TEXT = 10;
const texts = sharedAnswers<string>();

/** Has parsed JSON use the strings that other values have, in place. */
export function shareStrings(value: unknown): void {
  if (typeof value !== 'object' || value === null) return;
  const fields = value as Record<string, unknown>;
  for (const key of Object.keys(fields)) {
    const field = fields[key];
    if (typeof field !== 'string') shareStrings(field);
    else if (field.length > SHORT_TEXT) fields[key] = texts(field, () => field);
  }
}
