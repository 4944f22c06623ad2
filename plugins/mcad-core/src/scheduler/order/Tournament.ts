// Who is next among many lists of workloads. Each fork keeps its branches sorted, so a turn costs
// one path: down the quota trees to a lane, to a namespace, to a submitter.
import { insertSorted } from '../../kube';
import type { QuotaNode } from '../../quota/forest';
import type { Fellows, QueuedWorkload } from '../cache/members';
import type { QuotaRequest } from '../limits/quotaTree';
import { compareRanks } from './rank';
import type { LastTurns } from './LastTurns';

/** One submitter's workloads in one lane, in the order of their ranks. */
export type Workloads = readonly QueuedWorkload[];

const NONE: readonly unknown[] = [];

class Branch {
  /** Undefined when none is left below it. */
  head: QueuedWorkload | undefined = undefined;
  /** Of its head. The lower goes first, and 0 borrows nothing. */
  cost = 0;
  /** Its use, or its last turn. */
  past = 0;
  /** The next is last. */
  branches = NONE as Branch[];
  /** Most have one branch, and need no index. */
  private named: Map<unknown, Branch> | undefined = undefined;
  workloads = NONE as Workloads;
  at = 0;

  constructor(
    readonly parent: Branch | undefined,
    /** A quota node, the key of its turns, or nothing for a lane. */
    readonly of: QuotaNode | string | undefined,
  ) {}

  get isFork(): boolean {
    return !!this.named;
  }

  child(of: Branch['of']): Branch {
    if (this.branches === NONE) this.branches = [new Branch(this, of)];
    const first = this.branches[0] as Branch;
    if (first.of === of) return first;
    let child = (this.named ??= new Map()).get(of);
    if (!child) {
      this.named.set(of, (child = new Branch(this, of)));
      this.branches.push(child);
    }
    return child;
  }
}

const byRank = (a: Branch, b: Branch) =>
  compareRanks(a.head as QueuedWorkload, b.head as QueuedWorkload);

const teamsNextLast = (b: Branch, a: Branch) =>
  a.cost - b.cost || (a.cost && a.past - b.past) || byRank(a, b);

const turnsNextLast = (b: Branch, a: Branch) =>
  (b.head?.priority ?? 0) - (a.head?.priority ?? 0) ||
  a.past - b.past ||
  byRank(a, b);

/** Where the workloads of one submitter have got to. */
export type Cursor = Readonly<Pick<Branch, 'workloads' | 'at'>> & {
  readonly head: QueuedWorkload;
};

function firstBelow(top: Branch): Cursor {
  let branch = top;
  while (branch.branches.length > 0) branch = branch.branches.at(-1) as Branch;
  return branch as Cursor;
}

const laneAbove = (cursor: Cursor) =>
  (cursor as Branch).parent?.parent as Branch;

export class Tournament {
  private readonly root = new Branch(undefined, undefined);
  private readonly lanes: Branch[] = [];
  private readonly cursors: Branch[] = [];

  constructor(
    lists: readonly Fellows[],
    private readonly turns: LastTurns,
    private readonly useOf: (node: QuotaNode) => number,
    leastCostOf: (least: QuotaRequest) => number,
  ) {
    for (const { workloads, lane: of, namespace, submitter } of lists) {
      if (workloads.length === 0) continue;
      const { least } = of.bounds;
      let team = this.root;
      for (const { path } of least.leaves)
        for (let index = path.length - 2; index >= 0; index--)
          team = team.child(path[index]);
      const lane = team.child(undefined);
      if (lane.branches.length === 0) {
        this.lanes.push(lane);
        lane.cost = leastCostOf(least);
      }
      const cursor = lane.child(namespace).child(submitter);
      cursor.workloads = workloads;
      this.cursors.push(cursor);
    }
    this.sortBelow(this.root);
  }

  first(): Cursor | undefined {
    return this.root.head && firstBelow(this.root);
  }

  /** The first of each lane whose cost passes the test. */
  firstOfLanes(test: (cost: number, head: QueuedWorkload) => boolean) {
    return this.lanes
      .filter(({ cost, head }) => head && test(cost, head))
      .map(firstBelow);
  }

  /** The first of the cursor's lane. */
  firstBeside(cursor: Cursor): Cursor {
    return firstBelow(laneAbove(cursor));
  }

  /** Those whose first workload passes the test. */
  cursorsWhere(test: (head: QueuedWorkload) => unknown): Cursor[] {
    return this.cursors.filter(({ head }) => head && test(head)) as Cursor[];
  }

  costOf(cursor: Cursor): number {
    return laneAbove(cursor).cost;
  }

  setCost(cursor: Cursor, cost: number): void {
    const lane = laneAbove(cursor);
    lane.cost = cost;
    this.sortUp(lane);
  }

  /** The next of its lane costs nothing until it is known better. */
  moveTo(cursor: Cursor, at: number): void {
    (cursor as Branch).at = at;
    laneAbove(cursor).cost = 0;
    this.sortUp(cursor as Branch);
  }

  /** For one that has gone out of turn, which tells on its team and its submitter. */
  review({ fellows }: QueuedWorkload): void {
    const cursor = this.cursors.find(({ head }) => head?.fellows === fellows);
    if (cursor) this.moveTo(cursor as Cursor, cursor.at);
  }

  private read(branch: Branch): void {
    const { of, branches, workloads, at } = branch;
    const next = branches.at(-1);
    branch.head = next ? next.head : workloads[at];
    if (typeof of === 'string') {
      if (branch.parent?.isFork) branch.past = this.turns.lastOf(of);
    } else if (of) {
      branch.cost = next?.cost ?? 0;
      branch.past = branch.cost && this.useOf(of);
    }
  }

  private sortBelow(branch: Branch): void {
    const { branches } = branch;
    for (const child of branches) this.sortBelow(child);
    const isTurns = typeof branches[0]?.of === 'string';
    if (branches.length > 1)
      branches.sort(isTurns ? turnsNextLast : teamsNextLast);
    this.read(branch);
  }

  private sortUp(from: Branch): void {
    let branch = from;
    for (; branch.parent; branch = branch.parent) {
      const { branches } = branch.parent;
      this.read(branch);
      if (branch.head && branches.length === 1) continue;
      if (branches.at(-1) === branch) branches.pop();
      else branches.splice(branches.indexOf(branch), 1);
      const isTurns = typeof branch.of === 'string';
      if (branch.head)
        insertSorted(branches, branch, isTurns ? turnsNextLast : teamsNextLast);
    }
    this.read(branch);
  }
}
