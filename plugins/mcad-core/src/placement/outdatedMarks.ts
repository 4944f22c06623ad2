// A roll-out that requeues a job labels the nodes that it has yet to update, and gives the job the
// same key and value as an annotation. The job then keeps off the nodes that bear its marks.
import type { Affinity } from '../kube';
import { alsoRequiring } from './eligibility';

/**
 * Label that mcad sets on a node: an update has yet to reach it. The rest of the key stands for
 * the roll-out, and the value for its update. A requeued wrapper gets the same as an annotation,
 * and avoids those nodes.
 */
export const OUTDATED_PREFIX = 'outdated.mcad.dev/';

/** What is no label could not go into an affinity. */
const PART = /^[0-9a-z]{1,32}$/;

/** The marks among a node's labels or a wrapper's annotations. */
export function outdatedMarks(
  entries: Record<string, string> = {},
): [string, string][] {
  return Object.entries(entries).filter(
    ([key, value]) =>
      key.startsWith(OUTDATED_PREFIX) &&
      PART.test(key.slice(OUTDATED_PREFIX.length)) &&
      PART.test(value),
  );
}

/** An affinity that also bars the nodes with any of these marks. */
export function withoutOutdatedNodes(
  affinity: Affinity | undefined,
  marks: [string, string][],
) {
  const matchExpressions = marks.map(([key, value]) => ({
    key,
    operator: 'NotIn',
    values: [value],
  }));
  return alsoRequiring(affinity, { matchExpressions });
}
