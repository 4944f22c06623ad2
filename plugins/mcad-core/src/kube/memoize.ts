/**
 * Remembers a function's answer for as long as its argument lives. Cached objects are
 * replaced and never changed, so a pass pays only for those that are new to it.
 */
export function memoizeByObject<Key extends object, Value>(
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const answers = new WeakMap<Key, Value>();
  return key => {
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key) as Value;
  };
}
