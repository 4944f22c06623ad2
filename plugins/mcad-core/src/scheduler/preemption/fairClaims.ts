// A team far over its share gives way to one far under. Recent use says who, and present use how much.
import { HOUR } from '../../kube';
import type { Resources } from '../../placement';
import type { QuotaNode } from '../../quota/forest';
import type { LimitUsage } from '../limits/limit';
import { amountsIn, type QuotaRequest } from '../limits/quotaTree';
import { hasFairShare, lookAhead, pastUse } from '../order/fairShare';
import { sizeOf } from '../order/RecentUse';
import type { Snapshot } from '../snapshot/Snapshot';

/** How many times the winner's use, each for its weight, is far over. */
const FAR = 2;
/** So that the CPUs and memory beside equal numbers of GPUs decide nothing. */
const SLACK = 0.99;

/** A node's recent and present use, each for its weight. */
export interface Share {
  past: number;
  present: number;
}

/** For a node on the winner's path: a sibling gives way if it has more than both. */
export type FairClaim = Share & { ours: QuotaNode };

export const sizeInUse = (use: LimitUsage, node: QuotaNode) =>
  sizeOf(
    new Map(node.tree.resources.map(each => [each, use.used(node, each)])),
  );

export const shareOf = (
  snapshot: Snapshot,
  use: LimitUsage,
  node: QuotaNode,
): Share => ({
  past: pastUse(snapshot, node),
  present: sizeInUse(use, node) / node.weight,
});

export const yieldsTo = (theirs: Share, claim: FairClaim) =>
  theirs.past > claim.past && theirs.present > claim.present;

/** The loser keeps as much for its weight as the winner then has. So no eviction can be the ground for its own reverse. */
export const keptBy = ({ weight }: QuotaNode, { present }: FairClaim) =>
  SLACK * present * weight;

/** No larger request has a claim on any other sibling. */
export function claimOf(
  snapshot: Snapshot,
  use: LimitUsage,
  ours: QuotaNode,
  amounts: Resources,
): FairClaim {
  const present = (sizeInUse(use, ours) + sizeOf(amounts)) / ours.weight;
  const ahead = (present * lookAhead(snapshot)) / HOUR;
  return { ours, present, past: FAR * (pastUse(snapshot, ours) + ahead) };
}

export function claimsOf(
  snapshot: Snapshot,
  use: LimitUsage,
  request: QuotaRequest,
): FairClaim[] {
  if (!hasFairShare(snapshot)) return [];
  return request.leaves.flatMap(leaf => {
    const amounts = amountsIn(leaf, request);
    return sizeOf(amounts) > 0
      ? leaf.path
          .slice(0, -1)
          .map(node => claimOf(snapshot, use, node, amounts))
      : [];
  });
}
