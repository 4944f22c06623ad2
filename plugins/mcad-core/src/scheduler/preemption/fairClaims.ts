// A team far over its share gives way to one far under. Recent use says who, and present use how much.
import { HOUR } from '../../kube';
import type { QuotaNode } from '../../quota/forest';
import { quotaLeft, type LimitUsage } from '../limits/limit';
import { amountsIn, type QuotaRequest } from '../limits/quotaTree';
import { hasFairShare, lookAhead, pastUse } from '../order/fairShare';
import { sizeOf } from '../order/RecentUse';
import type { Snapshot } from '../snapshot/Snapshot';

/** How many times the winner's use, each for its weight, is far over. */
const FAR = 2;
/** So that the CPUs and memory beside equal numbers of GPUs decide nothing. */
const SLACK = 0.99;

/** A sibling of a node on the winner's path, and how much it keeps in any case. */
export type FairClaim = readonly [from: QuotaNode, keeps: number];

export const sizeInUse = (use: LimitUsage, node: QuotaNode) =>
  sizeOf(
    new Map(node.tree.resources.map(each => [each, use.used(node, each)])),
  );

/** Finds the claims of requests, under one state of the snapshot and with this use. */
export class FairClaims {
  private readonly borrowers = new Map<
    QuotaNode,
    { node: QuotaNode; past: number; present: number }[]
  >();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly use: LimitUsage,
  ) {}

  of(request: QuotaRequest): FairClaim[] {
    if (!hasFairShare(this.snapshot)) return [];
    return request.leaves.flatMap(leaf => {
      const size = sizeOf(amountsIn(leaf, request));
      return size > 0 ? leaf.path.flatMap(node => this.at(node, size)) : [];
    });
  }

  /** The loser keeps as much for its weight as the winner then has. So no eviction can be the ground for its own reverse. */
  private at(ours: QuotaNode, size: number): FairClaim[] {
    const { snapshot, use } = this;
    const others = ours.path[1] ? this.borrowersBelow(ours.path[1]) : [];
    const past = pastUse(snapshot, ours);
    if ((others[0]?.past ?? 0) <= FAR * past) return [];
    const present = (sizeInUse(use, ours) + size) / ours.weight;
    const far = FAR * (past + (present * lookAhead(snapshot)) / HOUR);
    return others
      .filter(other => other.past > far && other.present > present)
      .map(({ node }) => [node, SLACK * present * node.weight]);
  }

  /** The one that has used the most first. */
  private borrowersBelow(parent: QuotaNode) {
    const { snapshot, use, borrowers } = this;
    const isOver = (node: QuotaNode) =>
      node.tree.resources.some(each => quotaLeft(use, node, each) < 0n);
    const found =
      borrowers.get(parent) ??
      parent.children
        .filter(isOver)
        .map(node => ({
          node,
          past: pastUse(snapshot, node),
          present: sizeInUse(use, node) / node.weight,
        }))
        .sort((a, b) => b.past - a.past);
    borrowers.set(parent, found);
    return found;
  }
}
