type Key = string | number | boolean;

function compareKeys(a: Key[], b: Key[]): number {
  for (const [index, left] of a.entries()) {
    const right = b[index] ?? left;
    if (left !== right) return left < right ? -1 : 1;
  }
  return 0;
}

/** Sorts by each key in turn: lowest first, false before true, and the same in every locale. */
export function orderBy<T>(
  items: readonly T[],
  keysOf: (item: T) => Key[],
): T[] {
  if (items.length < 2) return [...items];
  return items
    .map(item => ({ item, keys: keysOf(item) }))
    .sort((a, b) => compareKeys(a.keys, b.keys))
    .map(({ item }) => item);
}

/** The items under each key, in their order. Those without a key are left out. */
export function groupBy<T>(
  items: Iterable<T>,
  keyOf: (item: T) => string | undefined,
): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A status leaves an empty list out. */
export function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length ? items : undefined;
}
