// The real scheduler, with everything around it played in virtual time: what it decides is
// carried out at once, and workloads end when they are due.
import { PREEMPTIONS_KEPT } from '../appwrapper/lifecycle/transitions';
import { readWrapper, type Wrapper } from '../appwrapper/model';
import { checkpointGraceOf } from '../appwrapper/notice/signals';
import { insertSorted, toMicroTime } from '../kube';
import {
  asAdmitted,
  claimTo,
  hasVictims,
  Scheduler,
  type Admission,
  type AdmittedWorkload,
  type BatchLimits,
  type CycleResult,
  type NodeBooking,
  type History,
  type PendingWorkload,
  type Victim,
} from '../scheduler';
import { oftenPreemptedBy } from '../workloads/admittedWorkloads';
import { schedulerSettings, type QueueContext } from '../workloads/context';
import { startingTime } from '../workloads/ends';
import { movableOf } from '../workloads/moves';
import type { QueuedWrapper } from '../workloads/queuedWrapper';

/** Ageing asks for a cycle every few seconds, which over days would be nearly all of the work. */
const AGEING_STEP_MS = 5 * 60_000;
/** Once nothing is due to end, the scheduler's own deadlines get this many turns to start something. */
const MOST_IDLE_STEPS = 24;

/** What the place of a job that is being moved is set under. */
export const placeKey = (id: string) => `${id} place`;

/** Whoever plays a cluster. */
export interface Director {
  /** A wrapper has been admitted. Returns for how long it runs, which may be `Infinity`. */
  start(wrapper: Wrapper, now: number, pods: AdmittedWorkload['pods']): number;
  /** Of a workload, or of a booking. */
  end(id: string, now: number): void;
  preempt(wrapper: Wrapper, now: number): void;
}

/** How wrappers become workloads. */
export interface WorkloadReader {
  context: QueueContext;
  queued(wrapper: Wrapper): QueuedWrapper | undefined;
}

export class VirtualCluster {
  readonly scheduler: Scheduler;
  /** By UID, of those that wait or run. */
  readonly wrappers = new Map<string, Wrapper>();
  latest?: CycleResult;
  /** What is to happen, the next last. */
  private readonly agenda: { time: number; id: string; happen(): void }[] = [];
  private idleSteps = 0;

  constructor(
    readonly reader: WorkloadReader,
    private readonly director: Director,
    public now: number,
    history?: History,
  ) {
    const { settings, members } = reader.context;
    this.scheduler = new Scheduler(
      schedulerSettings(settings, members?.policy),
      history,
    );
  }

  /** One that is paused is tried from `resumesAt` on. */
  submit(
    wrapper: Wrapper,
    workload: PendingWorkload | undefined,
    resumesAt = Infinity,
  ): void {
    const { uid } = wrapper;
    this.wrappers.set(uid, wrapper);
    this.scheduler.setPending(uid, workload);
    this.idleSteps = 0;
    if (workload?.isPaused)
      this.plan(resumesAt, uid, () =>
        this.submit(wrapper, { ...workload, isPaused: false }),
      );
  }

  /** `id` is the UID of the workload's wrapper, if it stands for one. */
  run(id: string, workload: AdmittedWorkload, endsAt: number): void {
    this.scheduler.setAdmitted(id, [workload]);
    this.plan(endsAt, id, () => {
      this.scheduler.setAdmitted(id, []);
      this.wrappers.delete(id);
      this.director.end(id, this.now);
    });
  }

  /** The play goes on until the last of their ends, however long nothing else happens. */
  book(bookings: readonly NodeBooking[]): void {
    this.scheduler.setBookings(bookings);
    for (const { id, end } of bookings)
      this.plan(end, id, () => this.director.end(id, this.now));
  }

  /** One cycle, and what follows from it. True when that calls for another at the same time. */
  cycle(limits?: BatchLimits): boolean {
    const { scheduler } = this;
    const result = (this.latest = scheduler.run(this.now, limits));
    const { admissions, preemptions, isCutShort } = result;
    const isNominated = new Map(
      preemptions.map(({ winner }) => [winner, true]),
    );
    for (const each of isCutShort ? [] : scheduler.queue.nominated) {
      const isOver =
        !admissions.has(each) && !hasVictims(result.reasonFor(each));
      if (isOver) isNominated.set(each, false);
    }
    const haveMoved = this.endMoves(result);
    for (const [workload, admission] of admissions)
      this.start(workload, admission);
    for (const [workload, is] of isNominated) {
      const equivalenceClass = {
        ...workload.equivalenceClass,
        isNominated: is,
      };
      scheduler.setPending(workload.id, { ...workload, equivalenceClass });
    }
    for (const { winner, victims } of preemptions)
      for (const victim of victims) this.evict(victim, winner.id);
    // What has just started may be preempted, or may have moved a reservation.
    const mayChange =
      scheduler.snapshot.settings.preemption ||
      scheduler.snapshot.movable.size + scheduler.snapshot.moving.size > 0 ||
      result.reservations.length > 0;
    return (
      isCutShort ||
      haveMoved ||
      isNominated.size > 0 ||
      (admissions.size > 0 && mayChange)
    );
  }

  /** When something next happens of itself; `Infinity` if nothing will. */
  nextTime(): number {
    const { byId, ageing } = this.scheduler.queue;
    const next = this.agenda.at(-1)?.time ?? Infinity;
    const isIdle = next === Infinity && this.idleSteps >= MOST_IDLE_STEPS;
    if (byId.size === 0 || isIdle) return next;
    const step = ageing.size > 0 ? AGEING_STEP_MS : 1;
    return Math.min(
      next,
      Math.ceil((this.latest?.wakeAt ?? Infinity) / step) * step,
    );
  }

  /** Moves the clock, and lets happen what is due by then. */
  advanceTo(time: number): void {
    this.now = Math.max(this.now, time);
    this.idleSteps += 1;
    while ((this.agenda.at(-1)?.time ?? Infinity) <= this.now) {
      this.idleSteps = 0;
      this.agenda.pop()?.happen();
    }
    // A play with nothing more to come must not end while a search is owed.
    if (this.agenda.length === 0) this.scheduler.endPauses();
  }

  /** Gives up the places of those that have started, or wait for another reason. True if there were any. */
  private endMoves({ reasonFor }: CycleResult): boolean {
    const { byId } = this.scheduler.queue;
    const over = [...this.scheduler.snapshot.moving].filter(({ id }) => {
      const workload = byId.get(id);
      return !workload || reasonFor(workload).state !== 'Moving';
    });
    for (const { id } of over) this.scheduler.setAdmitted(placeKey(id), []);
    return over.length > 0;
  }

  private plan(time: number, id: string, happen: () => void): void {
    if (time < Infinity)
      insertSorted(
        this.agenda,
        { time, id, happen },
        (a, b) => b.time - a.time,
      );
  }

  /** Its pods are bound at once, where its assignment puts them. */
  private start(workload: PendingWorkload, admission: Admission): void {
    const { id, end } = workload;
    const { now } = this;
    const wrapper = this.wrappers.get(id) as Wrapper;
    const { settings } = this.reader.context;
    const time = end.time - startingTime(settings);
    const admitted: AdmittedWorkload = {
      ...asAdmitted({ ...workload, end: { ...end, time } }, admission, now),
      pods: admission.assignment.nodes.flat(),
      unbound: undefined,
      isPreemptible: true,
      movable: movableOf(wrapper, workload, admission.assignment),
      guaranteedUntil: now + (settings.guaranteedRunTime ?? 0),
      oftenPreemptedBy: oftenPreemptedBy(wrapper),
    };
    this.scheduler.setPending(id, undefined);
    this.run(
      id,
      admitted,
      now + this.director.start(wrapper, now, admitted.pods),
    );
    this.idleSteps = 0;
  }

  /** One that asks for notice uses all of it, and may end by itself meanwhile. */
  private evict(victim: Victim, evictedFor: string): void {
    const { workload, ground } = victim;
    const { id } = workload;
    const { maxCheckpointGrace = 0 } = this.reader.context.settings;
    const wrapper = this.wrappers.get(id) as Wrapper;
    const grace = checkpointGraceOf(wrapper, maxCheckpointGrace);
    if (grace === 0) return this.requeue(victim, evictedFor);
    const noticeUntil = this.now + grace;
    const leaving = { evictedFor, noticeUntil, leavingUntil: Infinity };
    this.scheduler.setAdmitted(id, [
      { ...workload, ...leaving, isPreemptible: false },
    ]);
    if (ground.cause === 'Move')
      this.scheduler.setAdmitted(placeKey(id), [claimTo(id, ground.to)]);
    return this.plan(noticeUntil, `${id} notice`, () => {
      this.scheduler.setAdmitted(placeKey(id), []);
      if (!this.wrappers.has(id)) return;
      if (this.scheduler.queue.byId.has(evictedFor))
        this.requeue(victim, evictedFor);
      else this.scheduler.setAdmitted(id, [workload]);
    });
  }

  /** It queues again, with what is left of its time limit. */
  private requeue({ workload, ground }: Victim, by: string): void {
    const { id, admittedAt, priority } = workload;
    const victim = this.wrappers.get(id) as Wrapper;
    const due = this.agenda.findIndex(each => each.id === id);
    if (due >= 0) this.agenda.splice(due, 1);
    this.scheduler.setAdmitted(id, []);
    if (ground.cause === 'Move')
      this.scheduler.setAdmitted(placeKey(id), [claimTo(id, ground.to)]);
    const time = toMicroTime(this.now);
    const mcad = {
      phase: 'Queued' as const,
      queuedAt: time,
      ranSeconds:
        (victim.record.ranSeconds ?? 0) + (this.now - admittedAt) / 1000,
      preemptions: [
        ...(victim.record.preemptions ?? []),
        { cause: ground.cause, by, priority, message: '', time },
      ].slice(-PREEMPTIONS_KEPT),
    };
    const requeued = readWrapper({
      ...victim.object,
      status: { ...victim.object.status, mcad },
    });
    const queued = this.reader.queued(requeued);
    this.submit(requeued, queued?.workload, queued?.renewsAt);
    this.director.preempt(victim, this.now);
  }
}
