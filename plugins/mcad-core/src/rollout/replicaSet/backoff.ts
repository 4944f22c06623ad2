// A kubelet that rejects or evicts a pod will do the same to the next, so each waits longer.
import { toTimestamp } from '../../kube';
import type { RevisionStatus } from '../api/statusSchemas';

type Backoffs = RevisionStatus['backoffs'];

const FIRST_WAIT = 10_000;
const LONGEST_WAIT = 15 * 60_000;
/** Keeps the status small. On any further nodes, the creation allowance is the only brake. */
const MOST_NODES = 200;

/** When each node's next ended pod may be replaced. */
export function backoffEnds(backoffs: Backoffs = []): Map<string, number> {
  return new Map(backoffs.map(each => [each.node, Date.parse(each.until)]));
}

/** The back-offs after an ended pod was replaced on each of these nodes. */
export function extendBackoffs(
  stored: Backoffs,
  nodes: string[],
  now: number,
): Backoffs {
  if (nodes.length === 0) return stored;
  const recent = new Map(
    stored
      ?.filter(({ until }) => now < Date.parse(until) + LONGEST_WAIT)
      .map(each => [each.node, each]),
  );
  for (const node of nodes) {
    const failures = (recent.get(node)?.failures ?? 0) + 1;
    const wait = Math.min(FIRST_WAIT * 2 ** (failures - 1), LONGEST_WAIT);
    recent.set(node, { node, failures, until: toTimestamp(now + wait) });
  }
  return [...recent.values()].slice(0, MOST_NODES);
}
