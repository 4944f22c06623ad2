// How fast pods are made: the slow start, and the back-off on a node whose pods keep ending.
import { toTimestamp, trueCondition } from '../../kube';
import type { RevisionStatus, RolloutCondition } from '../api/statusSchemas';
import { resolveCount, type RolloutStrategy } from '../strategy';

/** The active revision's pace, which grows in steps from when it became `Active`. */
export function slowStartPace(
  { slowStart, maxCreations }: RolloutStrategy,
  conditions: RolloutCondition[],
  nodes: number,
  now: number,
) {
  const active = trueCondition(conditions, 'Active');
  const origin = Date.parse(active?.lastTransitionTime ?? '') || now;
  const steps = 1 + Math.floor(Math.max(0, now - origin) / slowStart.interval);
  const limit = steps * resolveCount(slowStart.increase, nodes);
  if (limit >= maxCreations) return { limit: maxCreations };
  const growsAt = origin + steps * slowStart.interval;
  return { limit, growsAt: active && growsAt };
}

/** What is used of the period that is running, or a new period. */
export function currentPeriod(
  stored: RevisionStatus['allowance'],
  length: number,
  now: number,
): NonNullable<RevisionStatus['allowance']> {
  // One that starts far ahead was written by a leader with a wrong clock.
  const isRunning = stored && Math.abs(now - Date.parse(stored.since)) < length;
  const since = new Date(now).toISOString();
  return isRunning ? stored : { since, created: 0, deleted: 0 };
}

type Backoffs = RevisionStatus['backoffs'];

const FIRST_WAIT = 10_000;
const LONGEST_WAIT = 15 * 60_000;
/** Keeps the status small. On any further nodes, the creation allowance is the only brake. */
const MOST_NODES = 200;

/** When each node's next ended pod may be replaced. */
export function backoffEnds(backoffs: Backoffs = []): Map<string, number> {
  return new Map(backoffs.map(each => [each.node, Date.parse(each.until)]));
}

/** The back-offs after an ended pod was replaced on each of these nodes, whose kubelet may end the next too. */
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
