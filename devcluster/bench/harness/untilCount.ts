import assert from 'node:assert';
import { eventually } from '../../src';

/** Waits until a cache holds exactly this many objects that pass the test. */
export function untilCount(
  cache,
  count: number,
  test = _ => true,
  timeoutMs = 180_000,
) {
  return eventually(
    () => assert.equal(cache.list().filter(test).length, count),
    { timeoutMs },
  );
}
