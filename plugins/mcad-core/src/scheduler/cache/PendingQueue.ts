import { insertSorted } from '../../kube';
import { compareRanks } from '../order/rank';
import { turnKeys } from '../order/LastTurns';
import type { EquivalenceClass, PendingWorkload } from '../workload';
import { Interner } from './equivalence';
import {
  Lane,
  noMembers,
  setApart,
  type ClassMembers,
  type Fellows,
  type QueuedWorkload,
} from './members';

/** More changes than this are quicker sorted in than made one by one. */
const MOST_ONE_BY_ONE = 50;
const LARGEST_PRIORITY = 2 ** 31 - 1;

function agedPriority(
  { equivalenceClass: { ageing }, createdAt, priority }: PendingWorkload,
  now: number,
) {
  if (!ageing) return priority;
  const aged =
    ageing.from + (ageing.slope * Math.max(0, now - createdAt)) / 1000;
  return Math.max(
    -LARGEST_PRIORITY - 1,
    Math.min(aged, ageing.cap, LARGEST_PRIORITY),
  );
}

/** The pending workloads, kept in the order of their ranks. */
export class PendingQueue {
  readonly byId = new Map<string, QueuedWorkload>();
  readonly byClass = new Map<EquivalenceClass, ClassMembers>();
  readonly byShape = new Map<object, ClassMembers>();
  readonly byLane = new Map<string, Lane>();
  readonly byFellows = new Map<string, Fellows>();
  readonly nominated = new Set<QueuedWorkload>();
  readonly paused = new Set<QueuedWorkload>();
  readonly ageing = new Set<QueuedWorkload>();
  /** Those that had privileges when the reasons were last given. */
  readonly explainedApart: ClassMembers[] = [];
  private sorted: QueuedWorkload[] = [];
  private added = new Set<QueuedWorkload>();
  private readonly removed = new Set<QueuedWorkload>();
  private classes = new Interner();
  private earliest?: number;

  /** Before this, capacity may be reserved for none of them. */
  get firstReserveAt(): number {
    return (this.earliest ??= this.sorted.reduce(
      (time, each) => Math.min(time, each.reserveAt),
      Infinity,
    ));
  }

  /** Without `workload`, removes it. */
  set(id: string, workload?: PendingWorkload): void {
    const previous = this.byId.get(id);
    if (previous) {
      for (const each of [this.nominated, this.paused, this.ageing])
        each.delete(previous);
      // Even one that was never sorted in, or its groups would stay behind empty.
      this.removed.add(previous);
      this.byId.delete(id);
    }
    if (workload) this.add(workload);
  }

  /** Those that have come or changed since `inOrder` was last called. */
  get news(): ReadonlySet<QueuedWorkload> {
    return this.added;
  }

  /** The list is its own, and holds until the next call. */
  inOrder(now: number): readonly QueuedWorkload[] {
    const { added, removed, ageing } = this;
    for (const each of ageing) each.priority = agedPriority(each, now);
    if (ageing.size > 0 || added.size + removed.size > MOST_ONE_BY_ONE)
      this.sortAll();
    else this.sortIn();
    for (const [key, { classes }] of this.byLane)
      if (classes.size === 0) this.byLane.delete(key);
    if (added.size > 0) this.added = new Set();
    removed.clear();
    return this.sorted;
  }

  private add(workload: PendingWorkload): void {
    // The classes of workloads that have gone would pile up.
    if (this.classes.size > 8 * this.byId.size + 1000)
      this.classes = new Interner();
    const equivalenceClass = this.classes.classOf(workload.equivalenceClass);
    const peers =
      this.byClass.get(equivalenceClass) ?? this.open(equivalenceClass);
    const fellows = this.fellowsOf(workload);
    const {
      id,
      namespace,
      submitter,
      priority,
      createdAt,
      firstSeen,
      isPaused,
      reserveAt,
      end,
      hasLatePods,
      lastPreemptedBy,
    } = workload;
    // Spelt out, so that all have one layout: a cycle reads `peers` of every one.
    const queued: QueuedWorkload = {
      peers,
      shape: peers.shape ?? peers,
      fellows,
      equivalenceClass,
      id,
      namespace,
      submitter,
      priority,
      createdAt,
      firstSeen,
      isPaused,
      reserveAt,
      end,
      hasLatePods,
      lastPreemptedBy,
      reason: undefined,
    };
    setApart(queued);
    this.byId.set(id, queued);
    this.added.add(queued);
    if (equivalenceClass.isNominated) this.nominated.add(queued);
    if (isPaused) this.paused.add(queued);
    if (equivalenceClass.ageing) this.ageing.add(queued);
  }

  private fellowsOf(workload: PendingWorkload): Fellows {
    const { lane: key } = workload.equivalenceClass.quota;
    const keys = turnKeys(key, workload);
    const lane = this.byLane.get(key) ?? new Lane();
    const known = this.byFellows.get(keys.submitter);
    const fellows =
      known?.lane === lane ? known : { ...keys, lane, workloads: [] };
    this.byLane.set(key, lane);
    this.byFellows.set(keys.submitter, fellows);
    return fellows;
  }

  private open(workloads: EquivalenceClass): ClassMembers {
    const key = this.classes.shapeOf(workloads);
    const shape = this.byShape.get(key) ?? noMembers(key, workloads);
    const peers =
      key === workloads ? shape : noMembers(workloads, workloads, shape);
    this.byShape.set(key, shape);
    this.byClass.set(workloads, peers);
    return peers;
  }

  private sortAll(): void {
    this.sorted = [...this.sorted, ...this.added]
      .filter(each => !this.removed.has(each))
      .sort(compareRanks);
    this.earliest = undefined;
    for (const groups of [this.byClass, this.byShape, this.byFellows])
      for (const group of groups.values()) group.workloads = [];
    for (const each of this.sorted) {
      each.peers.workloads.push(each);
      if (each.shape !== each.peers) each.shape.workloads.push(each);
      each.fellows.workloads.push(each);
    }
    for (const [key, { workloads }] of this.byFellows)
      if (workloads.length === 0) this.byFellows.delete(key);
    // Classes that ask the same are kept together, since a cycle mostly waits for memory.
    const alike = Map.groupBy(this.byClass, ([key]) => key.destinations);
    this.byClass.clear();
    this.byShape.clear();
    for (const { classes } of this.byLane.values()) classes.clear();
    for (const [key, peers] of [...alike.values()].flat()) {
      const { shape = peers } = peers;
      peers.first = peers.workloads[0];
      shape.first = shape.workloads[0];
      if (!peers.first) continue;
      this.byClass.set(key, peers);
      this.byShape.set(shape.key, shape);
      peers.first.fellows.lane.review(peers);
    }
  }

  private listsOf({ peers, shape, fellows }: QueuedWorkload) {
    const groups = new Set([peers, shape, fellows]);
    return [this.sorted, ...[...groups].map(each => each.workloads)];
  }

  private sortIn(): void {
    for (const each of this.added) {
      for (const list of this.listsOf(each))
        insertSorted(list, each, compareRanks);
      if (each.reserveAt < (this.earliest ?? -Infinity))
        this.earliest = each.reserveAt;
    }
    for (const each of this.removed) {
      for (const list of this.listsOf(each)) list.splice(list.indexOf(each), 1);
      if (each.reserveAt === this.earliest && each.reserveAt < Infinity)
        this.earliest = undefined;
    }
    for (const { peers, shape, fellows, equivalenceClass } of [
      ...this.added,
      ...this.removed,
    ]) {
      peers.first = peers.workloads[0];
      shape.first = shape.workloads[0];
      fellows.lane.review(peers);
      if (!peers.first) this.byClass.delete(equivalenceClass);
      if (!shape.first) this.byShape.delete(shape.key);
      if (!fellows.workloads[0]) this.byFellows.delete(fellows.submitter);
    }
  }
}
