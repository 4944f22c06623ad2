/** More than this are quicker taken out all at once. */
const MOST_ONE_BY_ONE = 50;

/** A new list. A few are found by their addresses alone, with no look into the others. */
export function without<Item>(
  list: readonly Item[],
  unwanted: readonly Item[],
): Item[] {
  if (unwanted.length > MOST_ONE_BY_ONE) {
    const set = new Set(unwanted);
    return list.filter(item => !set.has(item));
  }
  const rest = list.slice();
  for (const item of unwanted) {
    const place = rest.indexOf(item);
    if (place >= 0) rest.splice(place, 1);
  }
  return rest;
}
