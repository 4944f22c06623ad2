/**
 * Remembers a function's answer for as long as its argument lives. Cached objects are
 * replaced and never changed, so a loop pays only for those that are new to it.
 */
export function memoizeByObject<Key extends object, Value>(
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const answers = new WeakMap<Key, Value>();
  return key => {
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as Value;
    const value = compute(key);
    answers.set(key, value);
    return value;
  };
}

const MOST_KEYS = 1000;
const LONGEST_KEY = 2000;

/** Has equal inputs share one answer, within a bound on memory. The answer must never change. */
export function sharedAnswers<Value>(): (
  key: string,
  compute: () => Value,
) => Value {
  const answers = new Map<string, Value>();
  return (key, compute) => {
    const known = answers.get(key);
    if (known !== undefined) return known;
    const value = compute();
    if (answers.size >= MOST_KEYS) answers.clear();
    if (key.length <= LONGEST_KEY) answers.set(key, value);
    return value;
  };
}
