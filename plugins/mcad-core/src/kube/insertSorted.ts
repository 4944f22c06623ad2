/** Puts an element at its place in a list that is in order. */
export function insertSorted<T>(
  sorted: T[],
  element: T,
  compare: (a: T, b: T) => number,
): void {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (compare(sorted[middle] as T, element) < 0) low = middle + 1;
    else high = middle;
  }
  sorted.splice(low, 0, element);
}
