// Wrappers in, verdicts out. It has no clock, and writes nothing.
import type { AppWrapper, Waiting } from '../appwrapper/api';
import type { Eviction, Verdict } from '../appwrapper/lifecycle';
import { costsOthers } from '../appwrapper/lifecycle/failedStart';
import { recordDevices, type Wrapper } from '../appwrapper/model';
import type { KubeObject, Pod } from '../kube';
import type { Resources } from '../placement';
import type { TreeUse } from './summarizeQuota';
import {
  asAdmitted,
  compareRanks,
  hasVictims,
  idleCapacity,
  isLasting,
  Totals,
  type AdmittedWorkload,
  type BatchLimits,
  type CycleResult,
  type PendingReason,
  type QueuedWorkload,
} from '../scheduler';
import { waitingOf } from '../views/waiting';
import type { QueueContext } from '../workloads/context';
import { excludedMembers } from '../workloads/members/exclusions';
import type { NodeWithAgents } from '../workloads/nodeCapacity';
import { admissionRecord } from '../workloads/records';
import { orderPreemption, type PreemptionOrder } from './orderPreemption';
import { admittedSizes } from './Resizes';
import { SchedulerFeed } from './SchedulerFeed';
import type { StartCheck, StartFault } from './StartChecks';
import { isNews, steadyReason } from './steadyReason';
import { askForChecks } from './askForChecks';

/** What one cycle has decided. */
export interface QueueDecisions {
  admitted: Wrapper[];
  /** Those that wait for another cause than they last heard of. */
  retold: Wrapper[];
  /** The victims go only once the winner's status says `Preempting` or `Defragmenting`, so that a crash loses neither. */
  preemptions: PreemptionOrder[];
  /** The elastic ones that grow, or cannot for another cause than before. */
  resized: Wrapper[];
  /** Those under notice that have something new to act on. */
  noticed: Wrapper[];
  /** Each is to be made, and answered with `noteCheck`. */
  checks: StartCheck[];
  /** Those that go on waiting, by rank. */
  pending: readonly QueuedWorkload[];
  /** The first of them, in the order in which their turns would come. */
  line: CycleResult['line'];
  turns: CycleResult['turns'];
  reservations: (CycleResult['reservations'][number] & { idle: Resources })[];
  /** When the answers may change although the cluster has not. */
  wakeAt?: number;
}

/** No renewal would start it, so it hears of the nodes instead. */
const outlastsBudget = (own?: Waiting, reason?: PendingReason) =>
  own?.reason === 'BudgetSpent' &&
  !!reason?.obstacles.length &&
  reason.obstacles.every(isLasting);

/** Decides which wrappers start, which give way, and why each of the others waits. Tell it of each change. */
export class Queue {
  readonly feed = new SchedulerFeed();
  private latest?: CycleResult;
  /** The word for each one's reason, for as long as its cause lasts. */
  private readonly words = new WeakMap<QueuedWorkload, string>();
  /** The UIDs of those whose preemption or reservation awaits a check. */
  private unchecked = new Set<string>();
  private now = 0;

  /** Without `current`, the object with that UID is gone. True when the change calls for a cycle. */
  noteWrapper(uid: string, current: AppWrapper | undefined): boolean {
    return this.feed.noteWrapper(uid, current);
  }

  notePod(uid: string, current: Pod | undefined): boolean {
    return this.feed.ownCluster.notePod(uid, current);
  }

  noteNode(name: string, current: NodeWithAgents | undefined): void {
    this.feed.ownCluster.noteNode(name, current);
  }

  /** A LimitRange, a claim or the like. True when it has changed. */
  noteRelated(kind: string, object: KubeObject, isPresent: boolean): boolean {
    return this.feed.ownCluster.noteRelated(kind, object, isPresent);
  }

  /** Without `fault`, the check has passed. True when that calls for a cycle. */
  noteCheck(check: StartCheck, fault: StartFault | undefined, now: number) {
    const isAwaited = this.feed.checks.note(check, fault, now);
    if (isAwaited) this.feed.stale.add(check.wrapper.uid);
    return isAwaited;
  }

  /** With `limits`, it may leave some for the next cycle, which is then due at once. */
  schedule(
    context: QueueContext,
    now: number,
    limits?: BatchLimits,
  ): QueueDecisions {
    try {
      return this.runCycle(context, now, limits);
    } catch (error) {
      // A cycle that was cut short may have left the scheduler's sums half changed.
      this.feed.startAfresh();
      this.latest = undefined;
      throw error;
    }
  }

  /** Undefined for a version that no cycle has judged. */
  verdictOn(wrapper: Wrapper): Verdict | undefined {
    const { uid } = wrapper;
    const { wrappers, assumed, stale } = this.feed;
    if (wrappers.get(uid)?.object !== wrapper.object) return undefined;
    const admission = assumed.get(uid);
    const devices = () => recordDevices(wrapper, this.feed.claiming(wrapper));
    if (admission) return { ...admission, admit: true, devices: devices() };
    const waiting = stale.has(uid) ? undefined : this.whyWaiting(uid);
    const problem = this.feed.unusual.get(uid)?.fault?.problem;
    const runtimes = this.feed.ownCluster.related.runtimesOf(wrapper);
    return (
      waiting && {
        admit: false,
        waiting,
        problem,
        devices: devices(),
        runtimes,
      }
    );
  }

  /** With the figures of the latest cycle. `current` has what is in its way now, which its status may be spared. */
  whyWaiting(uid: string, current = false): Waiting | undefined {
    const workload = this.feed.scheduler.queue.byId.get(uid);
    const found = workload?.reason && this.latest?.reasonFor(workload);
    const reason =
      found && !current ? steadyReason(found, this.toldTo(uid)) : found;
    const { wrappers, unusual, context } = this.feed;
    const { waiting: told, fault } = unusual.get(uid) ?? {};
    const own = outlastsBudget(told, reason) ? undefined : told;
    const wrapper = wrappers.get(uid);
    if (own || !reason || !wrapper || this.unchecked.has(uid)) return own;
    const { members } = context;
    const ordinary = waitingOf(
      reason,
      members && excludedMembers(members, wrapper, this.now),
    );
    return fault && !costsOthers(ordinary)
      ? { ...fault.waiting, reservation: ordinary.reservation }
      : ordinary;
  }

  /** The UID of the wrapper whose reservation is in the way of this one. */
  keptBackBy(uid: string): string | undefined {
    const workload = this.feed.scheduler.queue.byId.get(uid);
    return workload && this.latest?.keptBackBy(workload);
  }

  /** How many queued wrappers wait for each reason. */
  countByReason(): Map<string, number> {
    const blocked = [...this.feed.unusual.values()].filter(
      each => !each.workload,
    );
    const words = blocked.map(
      ({ waiting }) => waiting?.reason as string | undefined,
    );
    for (const workload of this.latest?.pending ?? []) {
      const word =
        this.words.get(workload) ?? this.whyWaiting(workload.id)?.reason;
      if (word) this.words.set(workload, word);
      words.push(word);
    }
    const groups = Map.groupBy(
      words.flatMap(word => word ?? []),
      word => word,
    );
    return new Map([...groups].map(([word, all]) => [word, all.length]));
  }

  /** How many admitted wrappers have pods with no node yet. */
  get starting(): number {
    return this.feed.scheduler.snapshot.starting.size;
  }

  /** All that takes quota, with the admissions of the latest cycle. What is set aside for a preemptor is not used yet. */
  charged(): AdmittedWorkload[] {
    const admissions = [...(this.latest?.admissions ?? [])].map(
      ([workload, admission]) => ({
        ...asAdmitted(workload, admission, this.now),
        isPreemptible: true,
      }),
    );
    return [
      ...this.feed.scheduler.admittedWorkloads().values(),
      admissions,
    ].flat();
  }

  quotaUse(): TreeUse {
    const used = new Totals<string>();
    for (const { limit, amounts } of this.charged().flatMap(
      each => each.charges,
    ))
      used.add(limit.key, amounts, 1);
    return ({ key }) => used.get(key) ?? new Map();
  }

  /** What a forecast starts from. */
  sceneSource() {
    const { feed, latest } = this;
    return {
      scheduler: feed.scheduler,
      wrappers: feed.wrappers,
      reader: feed,
      latest,
    };
  }

  evictionOf({ uid }: Wrapper): Eviction | undefined {
    return this.feed.evictions.get(uid);
  }

  /** For an elastic one. */
  sizingOf({ uid, object }: Wrapper) {
    const { wrappers, resizes } = this.feed;
    const isJudged = wrappers.get(uid)?.object === object;
    const resize = isJudged ? resizes.orders.get(uid) : undefined;
    return { resize, whyNotLarger: resizes.limits.get(uid) };
  }

  /** Takes back what was decided for a wrapper whose status cannot be written. */
  sideline({ uid }: Wrapper, until: number): boolean {
    const { assumed, evictions, sidelined, scheduler, stale } = this.feed;
    const isPreempting = hasVictims(scheduler.queue.byId.get(uid)?.reason);
    const taken = [assumed.delete(uid), evictions.delete(uid), isPreempting];
    taken.push(this.feed.resizes.orders.delete(uid));
    if (!taken.includes(true)) return false;
    sidelined.set(uid, until);
    stale.add(uid);
    return true;
  }

  private runCycle(
    context: QueueContext,
    now: number,
    limits?: BatchLimits,
  ): QueueDecisions {
    const { feed } = this;
    this.now = now;
    const blocked = feed.update(context, now);
    const result = (this.latest = feed.scheduler.run(now, limits));
    const { pending, reservations, admissions } = result;
    const { unchecked, checkAt } = askForChecks(feed, result, now);
    this.unchecked = unchecked;
    const retold = result
      .explain()
      .filter(({ workload, before }) => {
        this.words.delete(workload);
        return isNews(workload.reason, before, this.toldTo(workload.id));
      })
      .map(({ workload }) => workload)
      .sort(compareRanks)
      .map(({ id }) => id)
      .concat(blocked);
    for (const [workload, { assignment, destination }] of admissions) {
      feed.assumed.set(workload.id, {
        ...admissionRecord(workload, assignment, destination),
        elastic: admittedSizes(this.wrapperOf(workload.id), destination),
      });
      feed.stale.add(workload.id);
    }
    const resized = feed.resizes.noteGrowths(
      result.growths,
      feed.wrappers,
      now,
    );
    for (const { uid } of resized) feed.stale.add(uid);
    const noticed = feed.notices.review(result);
    const wakeAt = [...feed.unusual.values()]
      .map(({ reviewAt = Infinity }) => reviewAt)
      .concat([...feed.sidelined.values()], checkAt)
      .reduce((a, b) => Math.min(a, b), result.wakeAt);
    return {
      admitted: [...admissions.keys()].map(({ id }) => this.wrapperOf(id)),
      retold: retold.map(id => this.wrapperOf(id)),
      preemptions: result.preemptions
        .filter(({ winner }) => !this.unchecked.has(winner.id))
        .map(each => orderPreemption(feed, each, now)),
      resized,
      noticed,
      checks: feed.checks.takeAsked(),
      pending,
      line: result.line,
      turns: result.turns,
      reservations: reservations.map(each => ({
        ...each,
        idle: idleCapacity(each),
      })),
      wakeAt: wakeAt === Infinity ? undefined : wakeAt,
    };
  }

  private toldTo(uid: string): Waiting | undefined {
    return this.feed.wrappers.get(uid)?.record.waiting;
  }

  private wrapperOf(uid: string): Wrapper {
    return this.feed.wrappers.get(uid) as Wrapper;
  }
}
