// What is charged to each node of the quota trees.
import { addResources, type Resources } from '../placement';
import type { QuotaNode, QuotaTree } from './forest';

/** One wrapper's demand, and its leaf in each tree. */
export interface Charge {
  leaves: readonly QuotaNode[];
  amounts: Resources;
  /** The trees that had no leaf for it, or have lost that. What it borrows there is not reclaimed. */
  predates?: readonly QuotaTree[];
  /** Shared by charges with the same leaves, and the same amounts of what their trees limit. */
  likeness?: object;
}

const NOTHING: Resources = new Map();

export class Ledger {
  private readonly accounts = new Map<QuotaNode, Resources>();

  /** With a `base`, it starts from that ledger's figures and leaves them alone. */
  constructor(private readonly base?: Ledger) {}

  /** One with the same figures, which later changes to this one do not reach. */
  copy(): Ledger {
    const copy = new Ledger(this.base);
    for (const [node, used] of this.accounts) copy.accounts.set(node, used);
    return copy;
  }

  /** Of everything below the node. A change gives a new map. */
  used(node: QuotaNode): Resources {
    return this.accounts.get(node) ?? this.base?.used(node) ?? NOTHING;
  }

  /** With -1, takes the charge back. */
  add({ leaves, amounts }: Charge, sign: 1 | -1): void {
    for (const { path } of leaves) {
      for (const node of path) {
        const used = new Map(this.used(node));
        this.accounts.set(node, addResources(used, amounts, sign));
      }
    }
  }

  /** Below zero where it uses more than its quota. */
  left(node: QuotaNode, resource: string): bigint {
    const used = this.used(node).get(resource) ?? 0n;
    return (node.quota.get(resource) ?? 0n) - used;
  }

  /** Only what is asked for counts: being over in GPUs holds up no job that needs none. */
  hasRoom(node: QuotaNode, amounts: Resources): boolean {
    return node.tree.resources.every(resource => {
      const amount = amounts.get(resource);
      return !amount || amount <= this.left(node, resource);
    });
  }

  /** The hard nodes that a charge would take past their quota, from the leaves up. */
  limitsExceeded({ leaves, amounts }: Charge): readonly QuotaNode[] {
    const exceeded: QuotaNode[] = [];
    for (const { path } of leaves) {
      for (const node of path) {
        if (node.hard && !this.hasRoom(node, amounts)) exceeded.push(node);
      }
    }
    return exceeded;
  }

  /**
   * Ranks how far from its leaf a charge has to go for room, in the worst tree. 0 borrows nothing.
   * The highest node that it takes past its quota counts first, and then how many it does.
   */
  borrowing({ leaves, amounts }: Charge): number {
    let worst = 0;
    for (const { path } of leaves) {
      let lacking = 0;
      for (const [index, node] of path.entries()) {
        if (node === node.tree.root || this.hasRoom(node, amounts)) continue;
        lacking += 1;
        worst = Math.max(worst, index + 1 + lacking / path.length);
      }
    }
    return worst;
  }
}
