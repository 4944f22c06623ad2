// Nodes, quota and admitted workloads. Every "what if" is a checkpoint, some changes and a roll-back.
import type { Resources } from '../../placement';
import type { PodsOnNode } from '../assignment';
import type { Reservation } from '../backfill/reservation';
import { Calendar } from '../bookings/Calendar';
import {
  Totals,
  type Charge,
  type Limit,
  type LimitUsage,
} from '../limits/limit';
import { History } from '../order/History';
import type { AdmittedWorkload, SchedulerSettings } from '../workload';
import { Answers, type Question } from './Answers';
import { Cluster, OWN_CLUSTER } from './Cluster';
import type { NodeCapacity, NodeInfo } from './nodeInfo';
import { Preemptible } from './Preemptible';

/** Where a workload's pods that have no node yet are taken to be. */
export interface AssumedPods {
  pods: readonly PodsOnNode[];
  /** `late` pods may come after those of later admissions, and `nominated` ones once others have left. */
  timing: 'prompt' | 'late' | 'nominated';
}

export interface Checkpoint {
  changes: number;
  answers?: Answers<Snapshot>;
}

export class Snapshot implements LimitUsage {
  now = 0;
  readonly clusters = new Map<string, Cluster>();
  readonly admitted = new Set<AdmittedWorkload>();
  /** Those with pods that have no node yet. */
  readonly starting = new Set<AdmittedWorkload>();
  /** Those that are on their way out, or were until they got stuck. */
  readonly leaving = new Set<AdmittedWorkload>();
  readonly growing = new Set<AdmittedWorkload>();
  readonly movable = new Set<AdmittedWorkload>();
  /** Those that stand for a place. */
  readonly moving = new Set<AdmittedWorkload>();
  readonly preemptible = new Preemptible();
  readonly assumed = new Map<AdmittedWorkload, AssumedPods>();
  /** Each goes before those after it. */
  reservations: readonly Reservation[] = [];
  /** As of the latest cycle. */
  calendar = new Calendar();
  private readonly quotaUse = new Totals<string>();
  readonly #undo: (() => void)[] = [];
  #answers?: Answers<Snapshot>;
  #answersOfWork?: Answers<Snapshot>;
  #weighed = 0;

  constructor(
    readonly settings: SchedulerSettings,
    readonly history = new History(),
  ) {}

  /** The same until anything changes, and again once that is rolled back. To keep it keeps no answer alive. */
  get state(): symbol {
    return this.answers.token;
  }

  private get answers(): Answers<Snapshot> {
    return (this.#answers ??= new Answers<Snapshot>(this));
  }

  /** How many workloads and nodes all questions so far have weighed, which tells what a search has cost. */
  get weighed(): number {
    return this.#weighed;
  }

  noteWeighed(count: number): void {
    this.#weighed += count;
  }

  /** Remembers the answer until anything changes. */
  ask<Subject extends object, Answer>(
    question: Question<Snapshot, Subject, Answer>,
    subject: Subject,
    cluster = OWN_CLUSTER,
  ): Answer {
    return this.answers.about(cluster).get(question, subject);
  }

  /** For a question about the list of admitted workloads alone. Its answer outlasts all other changes. */
  askOfWork<Answer>(question: (snapshot: Snapshot) => Answer): Answer {
    return (this.#answersOfWork ??= new Answers<Snapshot>(this)).get(
      question,
      this,
    );
  }

  /** The workloads that have pods on these nodes, or are assumed to. */
  residentsOf(cluster: string, nodes: Iterable<NodeInfo>) {
    const names = new Set([...nodes].map(({ name }) => name));
    const { residents } = this.cluster(cluster);
    const found = new Set(
      [...names].flatMap(name => residents.get(name) ?? []),
    );
    for (const [workload, { pods }] of this.assumed) {
      if (
        workload.cluster === cluster &&
        pods.some(({ node }) => names.has(node))
      )
        found.add(workload);
    }
    return found;
  }

  used({ key }: Limit, resource: string): bigint {
    return this.quotaUse.get(key)?.get(resource) ?? 0n;
  }

  /** Undefined where nothing is. */
  allUsed({ key }: Limit): Resources | undefined {
    return this.quotaUse.get(key);
  }

  cluster(name: string): Cluster {
    return this.clusters.get(name) ?? new Cluster(name);
  }

  /** Those that have a node, and those that are assumed. */
  podsOf(workload: AdmittedWorkload): readonly PodsOnNode[] {
    const assumed = this.assumed.get(workload);
    return assumed ? [...workload.pods, ...assumed.pods] : workload.pods;
  }

  checkpoint(): Checkpoint {
    return { changes: this.#undo.length, answers: this.#answers };
  }

  rollBack({ changes, answers }: Checkpoint): void {
    while (this.#undo.length > changes) this.#undo.pop()?.();
    this.#answers = answers;
  }

  whatIf<Answer>(play: () => Answer): Answer {
    const checkpoint = this.checkpoint();
    try {
      return play();
    } finally {
      this.rollBack(checkpoint);
    }
  }

  /** Makes the changes so far final, and sets the time of the next questions. */
  commit(now: number): void {
    this.now = now;
    this.#undo.length = 0;
    this.#answers = undefined;
  }

  /** It is final at once. */
  setNode(cluster: string, name: string, capacity?: NodeCapacity): void {
    this.#answers = undefined;
    this.open(cluster).setNode(name, capacity);
  }

  /** With -1, removes it. */
  add(workload: AdmittedWorkload, sign: 1 | -1 = 1): void {
    this.change(direction => this.file(workload, direction * sign > 0));
    this.occupy(workload, sign);
  }

  /** With -1, frees its nodes and quota, and leaves it on the lists. */
  occupy(workload: AdmittedWorkload, sign: 1 | -1): void {
    const { nodes } = this.open(workload.cluster);
    const pods = this.podsOf(workload);
    this.change(direction => {
      const times = direction * sign > 0 ? 1 : -1;
      nodes.occupy(pods, times);
      for (const { limit, amounts } of workload.charges)
        this.quotaUse.add(limit.key, amounts, times);
    });
  }

  /** Takes quota for no workload. */
  charge(charges: readonly Charge[]): void {
    this.change(direction => {
      for (const { limit, amounts } of charges)
        this.quotaUse.add(limit.key, amounts, direction);
    });
  }

  /** Replaces what was assumed of its pods. */
  assume(workload: AdmittedWorkload, next: AssumedPods | undefined): void {
    const { nodes } = this.open(workload.cluster);
    const previous = this.assumed.get(workload);
    this.change(direction => {
      const [from, to] = direction > 0 ? [previous, next] : [next, previous];
      nodes.occupy(from?.pods ?? [], -1);
      nodes.occupy(to?.pods ?? [], 1);
      if (to) this.assumed.set(workload, to);
      else this.assumed.delete(workload);
    });
  }

  /** It keeps its nodes and quota, and counts as leaving. */
  evict(victim: AdmittedWorkload, evictedFor: string): void {
    const assumed = this.assumed.get(victim);
    const leavingUntil = Infinity;
    const evicted = {
      ...victim,
      isPreemptible: false,
      leavingUntil,
      evictedFor,
    };
    this.assume(victim, undefined);
    this.add(victim, -1);
    this.add(evicted);
    this.assume(evicted, assumed);
  }

  /** It is final at once. */
  book(calendar: Calendar): void {
    this.calendar = calendar;
    this.#answers = undefined;
  }

  reserve(next: readonly Reservation[]): void {
    const previous = this.reservations;
    this.change(direction => {
      this.reservations = direction > 0 ? next : previous;
    });
  }

  private change(apply: (direction: 1 | -1) => void): void {
    apply(1);
    this.#undo.push(() => apply(-1));
    this.#answers = undefined;
  }

  private open(name: string): Cluster {
    const cluster = this.cluster(name);
    this.clusters.set(name, cluster);
    return cluster;
  }

  private file(workload: AdmittedWorkload, isPresent: boolean): void {
    this.#answersOfWork = undefined;
    this.open(workload.cluster).fileResident(workload, isPresent);
    const lists = [this.admitted];
    if (workload.unbound) lists.push(this.starting);
    if (workload.growth) lists.push(this.growing);
    if (workload.movable && workload.isPreemptible) lists.push(this.movable);
    if (workload.place) lists.push(this.moving);
    if (workload.leavingUntil !== undefined) lists.push(this.leaving);
    if (workload.isPreemptible) this.preemptible.file(workload, isPresent);
    for (const list of lists) {
      if (isPresent) list.add(workload);
      else list.delete(workload);
    }
  }
}
