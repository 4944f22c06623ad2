// The real planner, with everything around it played in virtual time: what it decides is recorded
// and carried out at once, and pods end when they are due.
import type { AppWrapper, WrapperRecord } from '../appwrapper/api';
import type { Eviction } from '../appwrapper/lifecycle';
import { avoiding, readWrapper, type Wrapper } from '../appwrapper/model';
import { toMicroTime, type Node, type Pod } from '../kube';
import type { QueueContext } from '../queue/context';
import { insertSorted } from '../queue/insertSorted';
import { QueuePlanner, type QueueDecisions } from '../queue/QueuePlanner';
import { admittedRecord, preemptedRecord, waitingRecord } from './records';
import { bindPods } from './virtualPods';

/** Ageing asks for a pass every few seconds, which over days would be nearly all of the work. */
const AGEING_STEP_MS = 5 * 60_000;
/** Once nothing is due to end, the planner's own deadlines get this many turns to start something. */
const MOST_IDLE_STEPS = 24;

/** Pods that end together, and take their wrapper with them. */
interface Run {
  id: string;
  pods: Pod[];
  endsAt: number;
}

/** Whoever plays a cluster. */
export interface Director {
  /** A wrapper has been admitted. Returns for how long it runs, which may be `Infinity`. */
  start(wrapper: Wrapper, now: number): number;
  end(id: string, now: number): void;
  preempt(wrapper: Wrapper, now: number): void;
}

export class VirtualCluster {
  readonly planner = new QueuePlanner();
  /** Those of the latest pass. */
  decisions?: QueueDecisions;
  private readonly runs = new Map<string, Run>();
  /** The next to end is last. */
  private readonly ending: Run[] = [];
  private idleSteps = 0;

  constructor(
    private readonly context: QueueContext,
    private readonly director: Director,
    public now: number,
  ) {}

  /** How many runs have not ended. */
  get running(): number {
    return this.runs.size;
  }

  addNode(node: Node): void {
    this.planner.noteNode(node.metadata.name, node);
  }

  addPods(pods: readonly Pod[]): void {
    for (const pod of pods) this.planner.notePod(pod.metadata.uid, pod);
  }

  store(object: AppWrapper): void {
    this.planner.noteWrapper(object.metadata.uid, object);
    this.idleSteps = 0;
  }

  /** `id` is the UID of the pods' wrapper, if they have one. */
  addRun(run: Run): void {
    this.addPods(run.pods);
    this.runs.set(run.id, run);
    if (run.endsAt === Infinity) return;
    insertSorted(this.ending, run, (a, b) => b.endsAt - a.endsAt);
  }

  /** Reads what has been added so far, and binds the pods that admitted wrappers still lack. */
  absorb(): void {
    const { state } = this.planner;
    this.planner.plan(this.context, this.now);
    state.room.clear();
    for (const { wrapper, unbound } of state.tenants.starting) {
      const run = this.runs.get(wrapper.uid);
      if (!run) continue;
      const pods = bindPods(state.room, wrapper, unbound, run.pods.length);
      this.addPods(pods);
      run.pods = [...run.pods, ...pods];
    }
  }

  /** One pass, and what follows from it. True when that calls for another at the same time. */
  pass(): boolean {
    const decisions = this.planner.plan(this.context, this.now);
    this.decisions = decisions;
    const { admitted, retold, preemptions } = decisions;
    // kube-scheduler sees pods, and nothing of what the planner holds.
    if (admitted.length) this.planner.state.room.clear();
    for (const wrapper of admitted) this.start(wrapper);
    const recorded = retold.filter(wrapper => this.tell(wrapper));
    const victims = preemptions.flatMap(each =>
      each.isRecorded ? each.victims : [],
    );
    for (const { wrapper, eviction } of victims) this.evict(wrapper, eviction);
    if (admitted.length) this.idleSteps = 0;
    return admitted.length + recorded.length + victims.length > 0;
  }

  /** When something next happens of itself; `Infinity` if nothing will. */
  nextTime(): number {
    const nextEnd = this.ending.at(-1)?.endsAt ?? Infinity;
    const { wakeAt = Infinity, line = [] } = this.decisions ?? {};
    const isIdle = nextEnd === Infinity && this.idleSteps >= MOST_IDLE_STEPS;
    if (line.length === 0 || isIdle) return nextEnd;
    const step = this.planner.state.line.hasAgeing ? AGEING_STEP_MS : 1;
    return Math.min(nextEnd, Math.ceil(wakeAt / step) * step);
  }

  /** Moves the clock, and ends what is due by then. */
  advanceTo(time: number): void {
    this.now = Math.max(this.now, time);
    this.idleSteps += 1;
    for (;;) {
      const run = this.ending.at(-1);
      if (!run || run.endsAt > this.now) return;
      this.remove(run);
      this.planner.noteWrapper(run.id, undefined);
      this.idleSteps = 0;
      this.director.end(run.id, this.now);
    }
  }

  private remove(run: Run): void {
    const index = this.ending.lastIndexOf(run);
    if (index >= 0) this.ending.splice(index, 1);
    this.runs.delete(run.id);
    for (const pod of run.pods)
      this.planner.notePod(pod.metadata.uid, undefined);
  }

  private record({ object, uid }: Wrapper, mcad: WrapperRecord): Wrapper {
    const next = { ...object, status: { ...object.status, mcad } };
    this.planner.noteWrapper(uid, next);
    return readWrapper(next);
  }

  private start(waiter: Wrapper): void {
    const verdict = this.planner.verdictOn(waiter);
    if (!verdict?.admit) return;
    const time = toMicroTime(this.now);
    const wrapper = this.record(waiter, admittedRecord(waiter, verdict, time));
    const podSets = avoiding(wrapper.podSets, verdict.backfill?.avoidNodes);
    this.addRun({
      id: wrapper.uid,
      pods: bindPods(this.planner.state.room, wrapper, podSets),
      endsAt: this.now + this.director.start(wrapper, this.now),
    });
  }

  /** True when a waiter's record has changed. */
  private tell(wrapper: Wrapper): boolean {
    const verdict = this.planner.verdictOn(wrapper);
    const record = verdict && !verdict.admit && waitingRecord(wrapper, verdict);
    if (record) this.record(wrapper, record);
    return Boolean(record);
  }

  private evict(victim: Wrapper, eviction: Eviction): void {
    const run = this.runs.get(victim.uid);
    if (run) this.remove(run);
    this.record(victim, preemptedRecord(victim, eviction, this.now));
    this.director.preempt(victim, this.now);
  }
}
