// The queued wrappers in order, each with what a pass needs to know of it.
import type { Backfill, Waiting } from '../../appwrapper/api';
import { timeLeft } from '../../appwrapper/lifecycle';
import { totalRequests, type Wrapper } from '../../appwrapper/model';
import { memoizeByObject } from '../../kube';
import { keyOfAmounts, raiseResources } from '../../placement';
import { laneOf, leavesFor } from '../../quota/leaves';
import type { Charge } from '../../quota/Ledger';
import { capOf } from '../../quota/priorityCaps';
import type { QueueContext } from '../context';
import { gateOf } from '../gates';
import { insertSorted } from '../insertSorted';
import { agedPriority, compareRanks, type Rank } from '../order';
import { without } from '../without';

/** Wrappers that need the same room under the same quotas. What holds for one holds for all. */
export interface Kin {
  example: Wrapper;
  /** Shared by the kins that need the same room, whatever their quotas. */
  shape: object;
  charge: Charge;
  lane: string;
  /** What the pass with this number has found out. */
  pass: number;
  /** None of them with this priority or less can start. */
  refusedUpTo?: number;
  waiting?: Waiting;
  /** The reservation that they come after. Marks are quicker than sets over a long line. */
  boundBy?: object;
  /** The one beside which they found no room, so that only a time limit gets one of them in. */
  keptBackBy?: object;
}

export interface Waiter extends Rank {
  wrapper: Wrapper;
  /** Under its cap, and without ageing. It is what the wrapper preempts with. */
  ownPriority: number;
  /** Since when it has been in the queue. */
  queuedAt: number;
  /** Of its time limit. It is a small whole number, which a pass over a long line reads quickly. */
  secondsLeft: number;
  /** Undefined when it is `barred`. */
  kin?: Kin;
  /** Why it is not in line at all. */
  barred?: Waiting;
  isServed: boolean;
  ages: boolean;
  mayBePaused: boolean;
  /** Its status says that others are being evicted for it. */
  hasClaim: boolean;
  /** The latest verdict on it. */
  waiting?: Waiting;
  /** During a pass: a reason of its own, in place of its kin's, or `admitted`. */
  outcome?: Waiting | 'admitted';
  /** During a pass that admits it: the terms on which it got past a reservation. */
  backfill?: Backfill;
  isGone: boolean;
}

/** More newcomers than this are quicker sorted in than put in one by one. */
const MOST_INSERTED = 50;

/** A ResourceQuota also reads limits and scopes. */
const quotaShapeOf = memoizeByObject(({ podSets, inferred }: Wrapper) =>
  JSON.stringify(
    [...podSets, ...inferred].map(set => [
      set.count,
      keyOfAmounts(set.requests),
      keyOfAmounts(set.limits),
      set.priorityClassName,
      set.hasDeadline,
    ]),
  ),
);

const declaresDemand = ({ items }: Wrapper) =>
  items.some(item => item.podSets !== item.inferred);

export class Line {
  /** Those with a claim or a pause, so that a pass need not ask every waiter. */
  readonly unusual = new Set<Waiter>();
  private waiters: Waiter[] = [];
  private readonly byUid = new Map<string, Waiter>();
  private readonly unserved = new Set<Waiter>();
  private readonly ageing = new Set<Waiter>();
  private readonly kins = new Map<string, Kin>();
  private readonly likenesses = new Map<string, object>();
  private newcomers: Waiter[] = [];
  private readonly leavers: Waiter[] = [];
  private earliest?: number = Infinity;

  /** `limited` are the namespaces that have a ResourceQuota. */
  constructor(
    private readonly context: () => QueueContext,
    private readonly limited: ReadonlySet<string>,
  ) {}

  get hasAgeing(): boolean {
    return this.ageing.size > 0;
  }

  /** Since when the one that has waited longest has been in the queue. */
  get earliestQueuedAt(): number {
    return (this.earliest ??= this.all().reduce(
      (time, { queuedAt }) => Math.min(time, queuedAt),
      Infinity,
    ));
  }

  get(uid: string): Waiter | undefined {
    return this.byUid.get(uid);
  }

  /** In no order, and with those that are barred. */
  all(): Waiter[] {
    return [...this.byUid.values()];
  }

  /** The same in the order in which they lie in memory, which is far quicker to walk. */
  asAdded(): Iterable<Waiter> {
    return this.byUid.values();
  }

  add(wrapper: Wrapper): void {
    const { caps, firstSeen, settings } = this.context();
    const { record, namespace } = wrapper;
    const priority = Math.min(wrapper.priority, capOf(caps, namespace));
    const place = this.placeOf(wrapper);
    const waiter: Waiter = {
      // What a pass reads of every waiter stands together, which spares cache misses.
      kin: 'reason' in place ? undefined : place,
      outcome: undefined,
      waiting: undefined,
      isServed: this.isServed(wrapper),
      mayBePaused: !!(record.setback ?? record.retryAt),
      hasClaim: settings.preemption && record.waiting?.reason === 'Preempting',
      ownPriority: priority,
      secondsLeft: Math.min(timeLeft(wrapper) / 1000, 2 ** 30) | 0,
      wrapper,
      priority,
      createdAt: wrapper.createdAt,
      firstSeen: firstSeen(wrapper),
      uid: wrapper.uid,
      queuedAt: record.queuedAt
        ? Date.parse(record.queuedAt)
        : wrapper.createdAt,
      barred: 'reason' in place ? place : undefined,
      ages: settings.dynamicPriority && wrapper.prioritySlope !== 0,
      backfill: undefined,
      isGone: false,
    };
    this.byUid.set(wrapper.uid, waiter);
    this.newcomers.push(waiter);
    if (waiter.queuedAt < (this.earliest ?? -Infinity))
      this.earliest = waiter.queuedAt;
    if (!waiter.isServed) this.unserved.add(waiter);
    if (waiter.ages) this.ageing.add(waiter);
    if (waiter.hasClaim || waiter.mayBePaused) this.unusual.add(waiter);
  }

  remove(uid: string): void {
    const waiter = this.byUid.get(uid);
    if (!waiter) return;
    waiter.isGone = true;
    if (waiter.queuedAt === this.earliest) this.earliest = undefined;
    this.leavers.push(waiter);
    this.byUid.delete(uid);
    this.unserved.delete(waiter);
    this.ageing.delete(waiter);
    this.unusual.delete(waiter);
  }

  inOrder(now: number): readonly Waiter[] {
    const { caps } = this.context();
    for (const waiter of this.unserved) {
      waiter.isServed = this.isServed(waiter.wrapper);
      if (waiter.isServed) this.unserved.delete(waiter);
    }
    for (const waiter of this.ageing) {
      const { wrapper } = waiter;
      waiter.priority = agedPriority(
        wrapper,
        capOf(caps, wrapper.namespace),
        now,
      );
    }
    const isFew = this.newcomers.length < MOST_INSERTED && !this.hasAgeing;
    const newcomers = this.newcomers.filter(({ isGone }) => !isGone);
    if (this.leavers.length > 0)
      this.waiters = without(this.waiters, this.leavers.splice(0));
    if (isFew) {
      for (const each of newcomers)
        insertSorted(this.waiters, each, compareRanks);
    } else {
      this.waiters = this.waiters.concat(newcomers).sort(compareRanks);
    }
    this.newcomers = [];
    return this.waiters;
  }

  /** Forgets the kins that have no member left. */
  sweep(): void {
    const inUse = new Set(this.all().map(({ kin }) => kin));
    for (const [key, kin] of this.kins) {
      if (!inUse.has(kin)) this.kins.delete(key);
    }
    const shared = new Set(
      [...inUse].flatMap(kin => [kin?.shape, kin?.charge.likeness]),
    );
    for (const [key, likeness] of this.likenesses) {
      if (!shared.has(likeness)) this.likenesses.delete(key);
    }
  }

  private isServed({ items }: Wrapper): boolean {
    return items.every(item => this.context().isServed(item.manifest));
  }

  /** An object is a far quicker key than a long text. */
  private likeness(key: string): object {
    const likeness = this.likenesses.get(key) ?? {};
    this.likenesses.set(key, likeness);
    return likeness;
  }

  private placeOf(wrapper: Wrapper): Kin | Waiting {
    const { forest, policy, settings, fleet } = this.context();
    const { namespace, object, podSets, inferred, shape } = wrapper;
    const leaves =
      gateOf(wrapper, policy) ??
      (settings.admitBy === 'external'
        ? []
        : leavesFor(forest, { namespace, labels: object.metadata.labels }));
    if (!Array.isArray(leaves)) return leaves;
    const lane = laneOf(leaves);
    const scope =
      fleet?.kinshipOf(wrapper) ?? (this.limited.has(namespace) && namespace);
    const details =
      scope || declaresDemand(wrapper) ? quotaShapeOf(wrapper) : '';
    const key = [shape, lane, scope, details].join('|');
    let kin = this.kins.get(key);
    if (!kin) {
      const declared = new Map(totalRequests(podSets));
      const amounts = raiseResources(declared, totalRequests(inferred));
      const limited = leaves.flatMap(({ tree }) => tree.resources);
      const likeness = this.likeness(
        [lane, ...limited.map(each => amounts.get(each))].join('|'),
      );
      kin = {
        example: wrapper,
        shape: this.likeness(shape),
        charge: { leaves, amounts, likeness },
        lane,
        pass: 0,
        refusedUpTo: undefined,
        waiting: undefined,
        boundBy: undefined,
        keptBackBy: undefined,
      };
      this.kins.set(key, kin);
    }
    return kin;
  }
}
