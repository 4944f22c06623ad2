// Compares teams by their recent use for their weights.
import { HOUR } from '../../kube';
import type { QuotaNode } from '../../quota/forest';
import type { QuotaRequest } from '../limits/quotaTree';
import type { Snapshot } from '../snapshot/Snapshot';
import { sizeOf } from './RecentUse';

/**
 * Running work counts as if it had run this much longer: an hour, where the half-life is a week.
 * So each admission tells on the next, and free capacity is not all given to one team.
 */
export const lookAhead = ({ settings }: Snapshot) =>
  (settings.halfLife ?? 0) / 168;

export const hasFairShare = ({ settings }: Snapshot) => !!settings.halfLife;

/** What a node has used by then, for its weight. */
export function pastUse(
  { history, settings, now }: Snapshot,
  { key, weight }: QuotaNode,
  at = now,
): number {
  return history.use.hoursOf(key, at, settings.halfLife ?? 1) / weight;
}

/** The same, with its running work and with `more`. The least goes first. */
export function expectedUse(
  snapshot: Snapshot,
  node: QuotaNode,
  { more = 0, at = snapshot.now } = {},
): number {
  const size = sizeOf(snapshot.allUsed(node)) + more;
  const ahead = (size * lookAhead(snapshot)) / HOUR / node.weight;
  return pastUse(snapshot, node, at) + ahead;
}

/** The siblings at which the paths to two leaves part. */
export function fork(ours: QuotaNode, theirs: QuotaNode) {
  for (let depth = 2; ; depth++) {
    const [a, b] = [ours.path.at(-depth), theirs.path.at(-depth)];
    if (!a || !b) return undefined;
    if (a !== b) return [a, b] as const;
  }
}

/** Two teams are compared in the first tree that tells them apart. */
function firstFork(ours: QuotaRequest, theirs: QuotaRequest) {
  for (const [index, leaf] of ours.leaves.entries()) {
    const sides = fork(leaf, theirs.leaves[index] ?? leaf);
    if (sides) return sides;
  }
  return undefined;
}

/** Below zero when ours goes first. */
export function compareShares(
  snapshot: Snapshot,
  ours: QuotaRequest,
  theirs: QuotaRequest,
): number {
  const sides = firstFork(ours, theirs);
  return sides
    ? expectedUse(snapshot, sides[0]) - expectedUse(snapshot, sides[1])
    : 0;
}

/** Whether it has used more than its sibling even will have. Then a higher priority gives it no right to that one's work. */
export const isWellAhead = (
  snapshot: Snapshot,
  [ours, theirs]: readonly [QuotaNode, QuotaNode],
  more = 0,
) => pastUse(snapshot, ours) > expectedUse(snapshot, theirs, { more });

/** Whether a borrower with a higher priority goes before one of another team. With preemption, it does where it could evict that one anyway. */
export function priorityCounts(
  snapshot: Snapshot,
  higher: QuotaRequest,
  lower: QuotaRequest,
): boolean {
  const sides = firstFork(higher, lower);
  return sides && snapshot.settings.preemption
    ? !isWellAhead(snapshot, sides, sizeOf(lower.amounts))
    : compareShares(snapshot, higher, lower) <= 0;
}

/** Whether a team has had nothing running from then on. */
export function isIdleSince(
  snapshot: Snapshot,
  { leaves }: QuotaRequest,
  time: number,
): boolean {
  return leaves.some(leaf => {
    // The account still has work that ended just before this cycle.
    const { size = 0, since = 0 } =
      snapshot.history.use.accounts.get(leaf.key) ?? {};
    return !snapshot.allUsed(leaf) && size === 0 && since <= time;
  });
}
