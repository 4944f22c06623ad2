// Whose work may give way to whose.
import type { Preemption } from '../appwrapper/api';
import type { QuotaNode } from './forest';
import type { Charge, Ledger } from './Ledger';

export interface Ground {
  cause: Preemption['cause'];
  /** For a reclaim, the node whose quota comes back. */
  owner?: QuotaNode;
}

type Vote =
  /** The same leaf, or the other borrows but the winner has no claim to that. */
  | { is: 'neutral' }
  | { is: 'reclaim'; owner: QuotaNode }
  /** The other is within its quota. With `firmly`, it could reclaim from the winner. */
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

/** What a winner may take from others, judged by the use before any of them is evicted. */
export class Rights {
  /** For the top of each side of the winner's on which it would not borrow, the node that has room. */
  private readonly owners = new Map<
    QuotaNode | undefined,
    QuotaNode | undefined
  >();

  constructor(
    ledger: Ledger,
    private readonly winner: Charge,
    private readonly priority: number,
  ) {
    for (const { path, tree } of winner.leaves) {
      const asked = tree.resources.filter(each => winner.amounts.get(each));
      const wouldBeOver = (node: QuotaNode) =>
        path.includes(node)
          ? !ledger.hasRoom(node, winner.amounts)
          : asked.some(each => ledger.left(node, each) < 0n);
      const owner = path.find(node => !wouldBeOver(node));
      for (const [index, top] of path.entries()) {
        if (!borrows(path.slice(0, index + 1), wouldBeOver))
          this.owners.set(top, owner);
      }
    }
  }

  /** Equal for two winners with the same leaves, if they have the same rights. */
  get key(): string {
    const { leaves, amounts } = this.winner;
    let key = `${this.priority} `;
    for (const { path, tree } of leaves) {
      for (const node of path) key += this.owners.has(node) ? 'y' : 'n';
      for (const each of tree.resources) key += amounts.get(each) ? 'y' : 'n';
    }
    return key;
  }

  /**
   * Why the winner may evict work with this charge and priority; undefined when it may not.
   * `ledger` is without the victims so far, so that nobody loses more than they had borrowed.
   */
  groundAgainst(
    other: Charge,
    priority: number,
    ledger: Ledger,
  ): Ground | undefined {
    let owner: QuotaNode | undefined;
    let isProtected = false;
    for (const leaf of this.winner.leaves) {
      const theirs = other.leaves.find(({ tree }) => tree === leaf.tree);
      const vote = this.vote(leaf, theirs ?? leaf, other, ledger);
      if (vote.is === 'reclaim') owner ??= vote.owner;
      if (vote.is !== 'protected') continue;
      if (vote.firmly) return undefined;
      isProtected = true;
    }
    if (owner) return { cause: 'Reclaim', owner };
    return !isProtected && priority < this.priority
      ? { cause: 'Priority' }
      : undefined;
  }

  /** Those that it may evict, of some work with the same leaves and the same priority. */
  mayReach<Work extends { charge: Charge }>(
    peers: ReadonlySet<Work>,
    priority: number,
    ledger: Ledger,
  ): Work[] {
    const [first] = peers;
    // Without a lower priority it takes a reclaim, and so a node that is over its quota.
    const isOver = (node: QuotaNode) =>
      node.tree.resources.some(each => ledger.left(node, each) < 0n);
    const mayBorrow = first?.charge.leaves.some(
      leaf =>
        !this.winner.leaves.includes(leaf) &&
        (leaf.children.length > 0 || leaf.path.some(isOver)),
    );
    return priority < this.priority || mayBorrow
      ? [...peers].filter(w => this.groundAgainst(w.charge, priority, ledger))
      : [];
  }

  private vote(
    ours: QuotaNode,
    theirs: QuotaNode,
    { amounts, predates = [] }: Charge,
    ledger: Ledger,
  ): Vote {
    const { resources, problems } = ours.tree;
    const used = resources.filter(resource => amounts.get(resource));
    if (ours === theirs || used.length === 0) return NEUTRAL;
    // Who borrows cannot be told from a tree that has lost nodes or figures.
    if (problems.length > 0) return { is: 'protected', firmly: true };
    const owner = this.owners.get(sideOf(ours, theirs).at(-1));
    const theirSide = sideOf(theirs, ours);
    const borrowed = used.filter(resource =>
      borrows(theirSide, node => ledger.left(node, resource) < 0n),
    );
    if (borrowed.length === 0) return { is: 'protected', firmly: !owner };
    if (predates.includes(ours.tree)) return NEUTRAL;
    return owner && borrowed.some(each => this.winner.amounts.get(each))
      ? { is: 'reclaim', owner }
      : NEUTRAL;
  }
}
