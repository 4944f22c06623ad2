// Whose work may give way to whose.
import type { QuotaNode } from '../../quota/forest';
import { hasQuota, quotaLeft, type LimitUsage } from '../limits/limit';
import { isOverBudget } from '../limits/overBudget';
import { amountsIn, type QuotaRequest } from '../limits/quotaTree';
import { fork, hasFairShare, isWellAhead } from '../order/fairShare';
import { sizeOf } from '../order/RecentUse';
import { priorityAgainst } from '../order/upgrade';
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload } from '../workload';
import {
  keptBy,
  shareOf,
  sizeInUse,
  yieldsTo,
  type FairClaim,
} from './fairClaims';

/** What gives a workload the right to evict another. For a reclaim, `owner` is the node whose quota comes back. */
export type PreemptionGround =
  | { cause: 'Priority' | 'Budget' | 'FairShare'; owner?: undefined }
  | { cause: 'Reclaim'; owner: QuotaNode };

/** What a winner may take from others, judged by the use before any of them is evicted. */
export interface PreemptionRights {
  priority: number;
  ofPods?: number;
  leaves: readonly QuotaNode[];
  resources: readonly string[];
  /** The top of each side of its trees on which it would not borrow, with the node that has its quota. */
  owners: readonly [top: QuotaNode, owner: QuotaNode][];
  claims?: readonly FairClaim[];
  /** For the teams' recent use. */
  snapshot?: Snapshot;
}

type Vote =
  /** The same leaf, or the other borrows but the winner has no claim to that. */
  | { is: 'neutral' }
  | { is: 'reclaim'; owner: QuotaNode }
  /** Both borrow, and the other is far over its share. */
  | { is: 'fairShare' }
  /** The other is within its quota, or well behind in use. With `firmly`, it could reclaim from the winner. */
  | { is: 'protected'; firmly: boolean };

const NEUTRAL: Vote = { is: 'neutral' };

/** The part of a leaf's path that another leaf does not share. */
const sideOf = (leaf: QuotaNode, other: QuotaNode) =>
  leaf.path.filter(node => !other.path.includes(node));

/**
 * Whether a side borrows, from its leaf up. Below a node that is over, the children that are
 * over answer for it; where they are promised more than it has and none is over, all do.
 */
function borrows(side: QuotaNode[], isOver: (node: QuotaNode) => boolean) {
  const within = side.findLastIndex(node => !isOver(node));
  if (within < 0) return true;
  const above = side[within + 1];
  return above !== undefined && !above.children.some(isOver);
}

export function ownersOf(use: LimitUsage, request: QuotaRequest) {
  return request.leaves.flatMap(leaf => {
    const { path } = leaf;
    const amounts = amountsIn(leaf, request);
    const wouldBeOver = (node: QuotaNode) =>
      path.includes(node)
        ? !hasQuota(use, node, amounts)
        : [...amounts.keys()].some(each => quotaLeft(use, node, each) < 0n);
    const owner = path.find(node => !wouldBeOver(node));
    return path
      .slice(0, -1)
      .filter((_, index) => !borrows(path.slice(0, index + 1), wouldBeOver))
      .flatMap(top => (owner ? [[top, owner] as [QuotaNode, QuotaNode]] : []));
  });
}

/** Between two that both borrow. What is taken must be borrowed as a whole, or its team could reclaim. */
function voteByShare(
  use: LimitUsage,
  { claims = [], resources, snapshot }: PreemptionRights,
  [ours, theirs]: [QuotaNode, QuotaNode],
  request: QuotaRequest,
): Vote {
  const sides = fork(ours, theirs);
  if (!sides || !snapshot || !hasFairShare(snapshot)) return NEUTRAL;
  if (isWellAhead(snapshot, sides)) return { is: 'protected', firmly: false };
  const [ourTop, top] = sides;
  const claim = claims.find(each => each.ours === ourTop);
  if (!claim || !yieldsTo(shareOf(snapshot, use, top), claim)) return NEUTRAL;
  const amounts = amountsIn(theirs, request);
  const isSpare = ([resource, amount]: [string, bigint]) =>
    resources.includes(resource) &&
    borrows(
      sideOf(theirs, ours),
      node => quotaLeft(use, node, resource) + amount <= 0n,
    );
  return [...amounts].some(isSpare) &&
    sizeInUse(use, top) - sizeOf(amounts) >= keptBy(top, claim)
    ? { is: 'fairShare' }
    : NEUTRAL;
}

function vote(
  use: LimitUsage,
  rights: PreemptionRights,
  ours: QuotaNode,
  request: QuotaRequest,
): Vote {
  const { leaves, amounts, predates = [] } = request;
  const { tree } = ours;
  const theirs = leaves.find(leaf => leaf.tree === tree) ?? ours;
  const used = tree.resources.filter(resource => amounts.has(resource));
  if (ours === theirs || used.length === 0) return NEUTRAL;
  // Who borrows cannot be told from a tree that has lost nodes or figures.
  if (tree.problems.length > 0) return { is: 'protected', firmly: true };
  const ourTop = sideOf(ours, theirs).at(-1);
  const [, owner] = rights.owners.find(([top]) => top === ourTop) ?? [];
  const theirSide = sideOf(theirs, ours);
  const borrowed = used.filter(resource =>
    borrows(theirSide, node => quotaLeft(use, node, resource) < 0n),
  );
  if (borrowed.length === 0) return { is: 'protected', firmly: !owner };
  if (predates.includes(tree.name)) return NEUTRAL;
  if (!owner) return voteByShare(use, rights, [ours, theirs], request);
  return borrowed.some(each => rights.resources.includes(each))
    ? { is: 'reclaim', owner }
    : NEUTRAL;
}

/**
 * Why the winner may evict this workload; undefined when it may not. `use` is without the
 * victims so far, so that nobody loses more than they had borrowed.
 */
export function groundAgainst(
  use: LimitUsage,
  rights: PreemptionRights,
  victim: AdmittedWorkload,
): PreemptionGround | undefined {
  const { quota, priority, predatesUpgrade } = victim;
  if (isOverBudget(priority)) return { cause: 'Budget' };
  let owner: QuotaNode | undefined;
  let [isProtected, isOverShare] = [false, false];
  for (const leaf of rights.leaves) {
    const said = vote(use, rights, leaf, quota);
    if (said.is === 'reclaim') owner ??= said.owner;
    if (said.is === 'fairShare') isOverShare = true;
    if (said.is !== 'protected') continue;
    if (said.firmly) return undefined;
    isProtected = true;
  }
  if (owner) return { cause: 'Reclaim', owner };
  if (isProtected) return undefined;
  if (priority < priorityAgainst(rights, victim)) return { cause: 'Priority' };
  // One of a higher priority may have evicted this team, and the two would take turns at it.
  return isOverShare && !predatesUpgrade && priority === rights.priority
    ? { cause: 'FairShare' }
    : undefined;
}
