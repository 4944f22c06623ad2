// The nodes of the quota trees as limits, and what it means to borrow.
import type { Resources } from '../../placement';
import type { QuotaNode } from '../../quota/forest';
import { hasQuota, quotaLeft, type Charge, type LimitUsage } from './limit';

/** A workload's leaf in each tree, and what it asks of the resources that those limit. */
export interface QuotaRequest {
  leaves: readonly QuotaNode[];
  /** Equal for equal leaves. */
  lane: string;
  amounts: Resources;
  /** The trees that had no leaf for it, or have lost that. What it borrows there is not reclaimed. */
  predates?: readonly string[];
}

export const NO_QUOTA: QuotaRequest = {
  leaves: [],
  lane: '',
  amounts: new Map(),
};

const pick = (amounts: Resources, resources: readonly string[]): Resources =>
  new Map(
    [...amounts].filter(([each, n]) => n > 0n && resources.includes(each)),
  );

/** `demand` is asked for only where there is a tree. */
export function quotaRequest(
  leaves: readonly QuotaNode[],
  demand: () => Resources,
): QuotaRequest {
  if (leaves.length === 0) return NO_QUOTA;
  const limited = leaves.flatMap(({ tree }) => tree.resources);
  const lane = leaves.map(({ key }) => key).join('\n');
  return { leaves, lane, amounts: pick(demand(), limited) };
}

/** The smaller of each amount, for the leaves of the first. */
export function lesserRequest(request: QuotaRequest, other: QuotaRequest) {
  let isLess = request.leaves[0] !== other.leaves[0];
  for (const [resource, amount] of other.amounts)
    isLess ||= (request.amounts.get(resource) ?? 0n) < amount;
  if (!isLess) return other;
  const amounts = new Map<string, bigint>();
  for (const [resource, amount] of request.amounts) {
    const theirs = other.amounts.get(resource);
    if (theirs) amounts.set(resource, amount < theirs ? amount : theirs);
  }
  return { ...request, amounts };
}

/** What a request asks of one leaf's tree. */
export function amountsIn({ tree }: QuotaNode, request: QuotaRequest) {
  const { leaves, amounts } = request;
  return leaves.length === 1 ? amounts : pick(amounts, tree.resources);
}

export const isOverQuota = (use: LimitUsage, node: QuotaNode) =>
  node.tree.resources.some(each => quotaLeft(use, node, each) < 0n);

/** From the leaves up. */
export function treeCharges(request: QuotaRequest): Charge[] {
  return request.leaves.flatMap(leaf => {
    const amounts = amountsIn(leaf, request);
    return leaf.path.map(limit => ({ limit, amounts }));
  });
}

/** More than the depth of any node. */
const FROM_THE_ROOT = 100;

/**
 * Ranks how far a request has to go for quota, in the worst tree. 0 borrows nothing. How near the
 * root its lender is counts first, so that a branch's depth costs nothing, and then whether its leaf borrows.
 */
export function borrowing(use: LimitUsage, request: QuotaRequest): number {
  let worst = 0;
  for (const leaf of request.leaves) {
    const amounts = amountsIn(leaf, request);
    const lacks = (node: QuotaNode) =>
      node !== node.tree.root && !hasQuota(use, node, amounts);
    const highest = leaf.path.findLast(lacks);
    if (!highest) continue;
    const ofLeaf = highest === leaf || lacks(leaf) ? 0.5 : 0;
    worst = Math.max(worst, FROM_THE_ROOT - highest.path.length + ofLeaf);
  }
  return worst;
}
