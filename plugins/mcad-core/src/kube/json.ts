/** Whether a value is a JSON object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether two values would be the same JSON, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((each, i) => sameJson(each, b[i]));
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const key in a) if (!sameJson(a[key], b[key])) return false;
  for (const key in b) if (b[key] !== undefined && !(key in a)) return false;
  return true;
}

/** How many maps and lists may lie inside one another in what a user writes. */
export const NESTING_LIMIT = 64;
export const NESTED_TOO_DEEPLY = `nested more than ${NESTING_LIMIT} levels deep`;

/** Looks no deeper than it must, so it is safe on any value. */
export function isNestedTooDeeply(
  value: unknown,
  levels = NESTING_LIMIT,
): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value))
    return value.some(each => isNestedTooDeeply(each, levels - 1));
  for (const key in value) {
    if (isNestedTooDeeply((value as Record<string, unknown>)[key], levels - 1))
      return true;
  }
  return false;
}
