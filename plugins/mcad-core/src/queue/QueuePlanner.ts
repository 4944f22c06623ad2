import type { AppWrapper, Waiting } from '../appwrapper/api';
import type { Eviction, Verdict } from '../appwrapper/lifecycle';
import { isSameCause } from '../appwrapper/lifecycle/queued';
import type { Wrapper } from '../appwrapper/model';
import type { Node, Pod } from '../kube';
import { namesOfLeaves } from '../quota/leaves';
import { capOf } from '../quota/priorityCaps';
import type { QueueContext } from './context';
import { compareRanks } from './order';
import { Pass } from './Pass';
import type { Reservation } from './reservation/types';
import type { Waiter } from './state/Line';
import { Changes, QueueState } from './state/QueueState';

/** What one pass has decided. */
export interface QueueDecisions {
  admitted: Wrapper[];
  /** Those that wait for another cause than they last heard of. */
  retold: Wrapper[];
  /** The victims go only once the winner's status says `Preempting`, so that a crash loses neither. */
  preemptions: {
    winner: Wrapper;
    isRecorded: boolean;
    victims: { wrapper: Wrapper; eviction: Eviction }[];
  }[];
  /** Those in line, in order. */
  line: readonly Waiter[];
  /** The room that is held for one of them. */
  reservation?: Reservation;
  /** When the answers may change although the cluster has not. */
  wakeAt?: number;
}

/**
 * Decides which wrappers start, which give way, and why each of the others waits. Tell it of
 * each change; a pass then reads only those. It has no clock, and writes nothing.
 */
export class QueuePlanner {
  readonly state = new QueueState();
  private changes = new Changes();

  /** Without `current`, the object with that UID is gone. */
  noteWrapper(uid: string, current: AppWrapper | undefined): void {
    this.changes.wrappers.set(uid, current);
  }

  notePod(uid: string, current: Pod | undefined): void {
    this.changes.pods.set(uid, current);
  }

  noteNode(name: string, current: Node | undefined): void {
    this.changes.nodes.set(name, current);
  }

  plan(context: QueueContext, now: number): QueueDecisions {
    const { state } = this;
    context.fleet?.handOver(this.changes, state, now);
    state.update(this.changes, context, now);
    this.changes = new Changes();
    const pass = new Pass(state, now);
    const retold: Waiter[] = [];
    // Kin hear the same words, so their causes need comparing only once.
    const restates = new Map<Waiting, Waiting | undefined>();
    const line = pass.run((waiter, waiting) => {
      const before = waiter.waiting;
      if (waiting === before) return;
      waiter.waiting = waiting;
      if (before && restates.get(waiting) === before) return;
      if (isSameCause(waiting, before)) restates.set(waiting, before);
      else retold.push(waiter);
    });
    for (const waiter of pass.admitted) this.promise(waiter);
    const wakeAt = [...state.sidelined.values()].reduce(
      (a, b) => Math.min(a, b),
      pass.wakeAt,
    );
    return {
      admitted: pass.admitted.map(({ wrapper }) => wrapper),
      retold: retold.sort(compareRanks).map(({ wrapper }) => wrapper),
      preemptions: pass.preemptions.map(each => this.order(each)),
      line,
      reservation: pass.reservation,
      wakeAt: wakeAt === Infinity ? undefined : wakeAt,
    };
  }

  /** A planner that knows nothing but the admissions whose writes may be under way. */
  afresh(): QueuePlanner {
    const planner = new QueuePlanner();
    for (const [uid, promise] of this.state.promises) {
      planner.state.promises.set(uid, promise);
    }
    return planner;
  }

  /** Undefined for a version that no pass has judged. */
  verdictOn({ uid, object }: Wrapper): Verdict | undefined {
    const promise = this.state.promises.get(uid);
    if (promise?.object === object) {
      const { quota, ageing, backfill } = promise;
      return { admit: true, quota, ageing, backfill };
    }
    const waiter = this.state.line?.get(uid);
    const waiting: Waiting | undefined = waiter?.waiting;
    return waiting && waiter?.wrapper.object === object
      ? { admit: false, waiting }
      : undefined;
  }

  evictionOf({ uid }: Wrapper): Eviction | undefined {
    return this.state.evictions.get(uid);
  }

  /** Takes back what was decided for a wrapper whose status cannot be written. */
  sideline({ uid }: Wrapper, until: number): boolean {
    const { promises, evictions, sidelined, line } = this.state;
    const hadClaim = line?.get(uid)?.waiting?.reason === 'Preempting';
    const taken = [promises.delete(uid), evictions.delete(uid), hadClaim];
    if (!taken.includes(true)) return false;
    sidelined.set(uid, until);
    this.state.touch(uid);
    return true;
  }

  private promise(waiter: Waiter): void {
    const { wrapper, kin, priority, ownPriority, backfill } = waiter;
    this.state.promises.set(wrapper.uid, {
      object: wrapper.object,
      quota: namesOfLeaves(kin?.charge.leaves ?? []),
      ageing: Math.floor(Math.max(0, priority - ownPriority)) || undefined,
      backfill,
    });
    this.state.touch(wrapper.uid);
  }

  private order({ winner, victims }: Pass['preemptions'][number]) {
    for (const { holder, eviction } of winner.hasClaim ? victims : []) {
      this.state.evictions.set(holder.uid, eviction);
    }
    return {
      winner: winner.wrapper,
      isRecorded: winner.hasClaim,
      victims: victims.map(({ holder, eviction }) => ({
        wrapper: holder.wrapper,
        eviction,
      })),
    };
  }
}

/** The cap of a wrapper's namespace, where that lowers its priority or could lower its ageing. */
export function bindingCap(
  { namespace, priority, prioritySlope }: Wrapper,
  { caps, settings }: Pick<QueueContext, 'caps' | 'settings'>,
): number | undefined {
  const cap = capOf(caps, namespace);
  const mayRise = settings.dynamicPriority && prioritySlope > 0;
  return cap < priority || (mayRise && cap < Infinity) ? cap : undefined;
}
