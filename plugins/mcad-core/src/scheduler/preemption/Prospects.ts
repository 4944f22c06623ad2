// The running work that a team's rights could reach. A walk up its quota tree finds that with no look at the rest.
import type { QuotaNode, QuotaTree } from '../../quota/forest';
import { hasQuota, type LimitUsage } from '../limits/limit';
import { isOverBudget } from '../limits/overBudget';
import { amountsIn, isOverQuota, type QuotaRequest } from '../limits/quotaTree';
import { expectedUse, hasFairShare, pastUse } from '../order/fairShare';
import type { Preemptible, RunningGroup } from '../snapshot/Preemptible';
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload } from '../workload';
import {
  claimOf,
  shareOf,
  yieldsTo,
  type FairClaim,
  type Share,
} from './fairClaims';
import { groundAgainst, type PreemptionRights } from './rights';

/** A node that is over its quota, with all the work below it. */
interface Borrower {
  node: QuotaNode;
  groups: readonly RunningGroup[];
  /** The priority of the least important. */
  lowest: number;
  /** One that has used more than this takes nothing from it by priority. */
  use: number;
  share?: Share;
}

type Reach = Pick<PreemptionRights, 'priority' | 'leaves'> & {
  /** The nodes whose siblings must give back what they have borrowed. */
  reclaimsFor: readonly QuotaNode[];
  claimFor(ours: QuotaNode): FairClaim | undefined;
};

/** Returns true to end the walk. */
type Visit = (group: RunningGroup) => boolean | void;

const always = () => true;

const lowerThan =
  (priority: number, visit: Visit): Visit =>
  group =>
    group.priority < priority && visit(group);

/** Its leaf has gained children since, for which all that it has is borrowed. */
const isInner = ({ quota }: RunningGroup) =>
  quota.leaves.some(({ children }) => children.length > 0);

const isSheltered = (group: RunningGroup, tree: QuotaTree) =>
  !isOverBudget(group.priority) &&
  !isInner(group) &&
  group.quota.leaves.some(leaf => leaf.tree === tree) &&
  tree.resources.some(each => group.quota.amounts.has(each));

/** It holds for one state of the snapshot, with this use. `groundAgainst` has the last word on each workload. */
export class Prospects {
  private readonly running: Preemptible;
  private readonly all: RunningGroup[];
  private readonly borrowers = new Map<QuotaNode, Borrower[]>();
  private readonly unsheltered = new Map<QuotaTree, RunningGroup[]>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly use: LimitUsage,
  ) {
    this.running = snapshot.preemptible;
    this.all = [...this.running.groups.values()];
  }

  /** All that these rights reach. */
  inReachOf(rights: PreemptionRights): AdmittedWorkload[] {
    const { owners, claims = [], priority, leaves } = rights;
    const found = new Set<RunningGroup>();
    const reclaimsFor = owners.map(([top]) => top);
    const claimFor = (node: QuotaNode) =>
      claims.find(({ ours }) => ours === node);
    const reach = { priority, leaves, reclaimsFor, claimFor };
    const note = (group: RunningGroup) => void found.add(group);
    this.someExposed(reach, note);
    this.someOther(reach, note);
    const inReach: AdmittedWorkload[] = [];
    for (const group of found) {
      let hasGround: boolean | undefined;
      for (const each of group.members) {
        // Only a ground by fair share reads the size of the victim.
        if (hasGround === undefined || group.priority === priority)
          hasGround = !!groundAgainst(this.use, rights, each);
        if (hasGround) inReach.push(each);
      }
    }
    return inReach;
  }

  /** The work that is below this priority and that no quota protects. Any team of these trees might reach it. */
  exposedTo(priority: number, trees: readonly QuotaTree[]): AdmittedWorkload[] {
    const isExposed = (group: RunningGroup) =>
      trees.length === 0 ||
      trees.some(tree => !isSheltered(group, tree)) ||
      group.quota.leaves.some(({ path }) =>
        path.some(node => isOverQuota(this.use, node)),
      );
    return this.all
      .filter(group => group.priority < priority && isExposed(group))
      .flatMap(({ members }) => [...members]);
  }

  /**
   * The most that a workload of this lane reaches, if it asks for no less and has no higher priority:
   * only work that `exposedTo` lists, or `more`, which is what its own team has a right to.
   */
  extentFor(least: QuotaRequest, priority: number) {
    const [{ snapshot, use }, { leaves }] = [this, least];
    const reclaimsFor = leaves.flatMap(leaf => {
      const amounts = amountsIn(leaf, least);
      const at = leaf.path.findIndex(node => hasQuota(use, node, amounts));
      return at < 0 ? [] : leaf.path.slice(at);
    });
    const claimFor = (node: QuotaNode) =>
      hasFairShare(snapshot)
        ? claimOf(snapshot, use, node, amountsIn(node, least))
        : undefined;
    const reach = { priority, leaves, reclaimsFor, claimFor };
    if (this.someOther(reach, always)) return 'more';
    return this.someExposed(reach, always) ? 'exposed' : 'nothing';
  }

  /** Whether any sibling would give way to it. */
  isWorthMaking(claim: FairClaim): boolean {
    return this.borrowersBeside(claim.ours).some(each =>
      this.yields(each, claim),
    );
  }

  /** By its priority, among the work that `exposedTo` lists. */
  private someExposed({ priority, leaves }: Reach, visit: Visit): boolean {
    const isLower = lowerThan(priority, visit);
    if (leaves.length === 0) return this.all.some(isLower);
    const isBeside = (ours: QuotaNode) => {
      let past: number | undefined;
      for (const { node, groups, lowest, use } of this.borrowersBeside(ours)) {
        if (lowest >= priority) break;
        if (node === ours && ours.children.length > 0) continue;
        past ??= pastUse(this.snapshot, ours);
        if ((node === ours || past <= use) && groups.some(isLower)) return true;
      }
      return false;
    };
    return leaves.some(
      ({ tree, path }) =>
        this.unshelteredIn(tree).some(isLower) || path.some(isBeside),
    );
  }

  /** What only its own team has a right to: that team's work, what others have borrowed from it, and its fair share. */
  private someOther(reach: Reach, visit: Visit): boolean {
    const { priority, leaves, reclaimsFor } = reach;
    const isOwn = (leaf: QuotaNode) =>
      (!leaf.path[1] || !isOverQuota(this.use, leaf)) &&
      this.running.below(leaf).some(lowerThan(priority, visit));
    const hasLent = (ours: QuotaNode) =>
      this.borrowersBeside(ours).some(
        ({ node, groups }) => node !== ours && groups.some(visit),
      ) ||
      this.unshelteredIn(ours.tree).some(each => isInner(each) && visit(each));
    const isShort = (ours: QuotaNode) => this.someOverShare(ours, reach, visit);
    return (
      leaves.some(isOwn) ||
      reclaimsFor.some(hasLent) ||
      leaves.some(({ path }) => path.some(isShort))
    );
  }

  /** A share is a ground only among equal priorities. */
  private someOverShare(ours: QuotaNode, reach: Reach, visit: Visit): boolean {
    const { priority } = reach;
    const isEqual: Visit = each => each.priority === priority && visit(each);
    let claim: FairClaim | undefined;
    for (const other of this.borrowersBeside(ours)) {
      if (other.lowest > priority) break;
      claim ??= reach.claimFor(ours);
      if (!claim) break;
      if (this.yields(other, claim) && other.groups.some(isEqual)) return true;
    }
    return false;
  }

  private yields(borrower: Borrower, claim: FairClaim): boolean {
    borrower.share ??= shareOf(this.snapshot, this.use, borrower.node);
    return yieldsTo(borrower.share, claim);
  }

  /** With itself, if it borrows. The one with the least important work is first. */
  private borrowersBeside({ path: [, parent] }: QuotaNode): Borrower[] {
    if (!parent) return [];
    let found = this.borrowers.get(parent);
    if (!found) {
      found = parent.children.flatMap(node => this.asBorrower(node) ?? []);
      this.borrowers.set(
        parent,
        found.sort((a, b) => a.lowest - b.lowest),
      );
    }
    return found;
  }

  private asBorrower(node: QuotaNode): Borrower | undefined {
    const { snapshot } = this;
    const groups = this.running.below(node);
    if (groups.length === 0 || !isOverQuota(this.use, node)) return undefined;
    let [lowest, sharesCount] = [Infinity, hasFairShare(snapshot)];
    for (const { priority, quota } of groups) {
      lowest = Math.min(lowest, priority);
      if (quota.predates?.length) sharesCount = false;
    }
    const use = sharesCount ? expectedUse(snapshot, node) : Infinity;
    return { node, groups, lowest, use };
  }

  private unshelteredIn(tree: QuotaTree): RunningGroup[] {
    const found =
      this.unsheltered.get(tree) ??
      this.all.filter(each => !isSheltered(each, tree));
    this.unsheltered.set(tree, found);
    return found;
  }
}
