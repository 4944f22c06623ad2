// Tells the queue of each change, and runs a scheduling cycle after those that bear on it. It writes nothing.
import {
  bindingCap,
  fairSharesOf,
  podPriorityOf,
  Queue,
  readWrapper,
  recalledHistory,
  sceneOf,
  SHORT_CYCLE,
  stateOf,
  statusOfBooking,
  summarizeBookings,
  summarizeFlavorsOf,
  summarizeQueue,
  type AppWrapper,
  type Booking,
  type Members,
  type QueueContext,
  type QueueDecisions,
  type QueueSummary,
  type StartCheck,
  type StartFault,
  type Wrapper,
  type WrapperObservation,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import { logFailure } from '../../runtime/logFailure';
import { WorkQueue } from '../../runtime/WorkQueue';
import type { UsageCache } from '../../usage/UsageCache';
import { BudgetMeter } from './BudgetMeter';
import type { ForestUse } from '../metrics/cycleGauges';
import { DispatchWindow } from './DispatchWindow';
import type { FirstSightings } from './FirstSightings';
import { NodeFeed } from './NodeFeed';
import type { QueueCaches } from '../caches/queueCaches';
import type { QueueMetrics } from '../metrics/QueueMetrics';

/** How long a wrapper whose status cannot be written stays out of the way of the others. */
const SIDELINED_MS = 60_000;

/** While nobody waits, a cycle only keeps the summary current. */
const IDLE_CYCLE_DELAY_MS = 250;
/** After a slow cycle, this many times its length is left for writes and watches. */
const REST_AFTER_CYCLE = 3;
const LONGEST_REST_MS = 100;
const WINDOW_POLL_MS = 10;
/** Each cycle places the pods of all who are starting, so in a crowd it admits in batches. */
const CROWD = { starting: 50, restMs: 50, idleDelayMs: 1000 };

export interface AdmissionLoopParts {
  caches: QueueCaches & { usage: UsageCache };
  firstSightings: FirstSightings;
  metrics: QueueMetrics;
  isServed: QueueContext['isServed'];
  /** On a hub, its members. */
  members?: Members;
  /** Gives the queue another reading of a stored wrapper. */
  reinterpret?(object: AppWrapper): AppWrapper;
  /** In place of those of a short cycle. */
  limits?: Partial<typeof SHORT_CYCLE>;
  /** Someone makes the checks that its cycles ask for. */
  checksStarts?: boolean;
  afterCycle(decisions: QueueDecisions): void;
  /** What is published may be out of date, though no cycle is needed. */
  afterRecount?(): void;
}

export class AdmissionLoop {
  readonly queue: WorkQueue;
  readonly settings: QueueContext['settings'];
  readonly budgets: BudgetMeter;
  private readonly nodes: NodeFeed;
  private readonly jobs = new Queue();
  private readonly window = new DispatchWindow(uid =>
    this.jobs.feed.assumed.has(uid),
  );
  private latest?: QueueDecisions;
  private idleCycle?: NodeJS.Timeout;
  private restsUntil = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: AdmissionLoopParts,
  ) {
    const { admitBy, externalQueue, preemption, dynamicPriority } =
      runtime.options;
    const { reserveAfter, nodeWait, fairShareHalfLife } = runtime.options;
    this.settings = {
      admitBy: externalQueue ? 'external' : admitBy,
      preemption,
      dynamicPriority,
      reserveAfter:
        externalQueue || reserveAfter === Infinity ? undefined : reserveAfter,
      halfLife: fairShareHalfLife < Infinity ? fairShareHalfLife : undefined,
      nodeWait,
      guaranteedRunTime: runtime.options.guaranteedRunTime || undefined,
      maxCheckpointGrace: runtime.options.maxCheckpointGrace,
    };
    this.budgets = new BudgetMeter(parts.caches.usage);
    this.nodes = new NodeFeed(
      parts.caches,
      runtime.options.nodeHealthLabel,
      (name, node) => {
        this.jobs.noteNode(name, node);
        // After a cycle that failed, the next one backs off.
        if (this.latest) this.request();
      },
    );
    this.queue = new WorkQueue({
      workers: { urgent: 1, routine: 1 },
      work: async () => this.cycle(),
      onError: logFailure(runtime.log, 'loop'),
    });
  }

  /** Asks for a cycle. Many requests in a row get one. */
  readonly request = (): void => this.queue.add('admission');

  /** Reads the caches, and follows them until the function that it returns is called. */
  start(): () => void {
    const { caches } = this.parts;
    const subscriptions = [
      caches.wrappers.onChange((was, is) => {
        const isNews = this.noteWrapper((is ?? was)?.metadata.uid ?? '', is);
        if (isNews && is && readWrapper(is).record.phase === 'Queued')
          this.request();
        else if (isNews) this.capacityChanged();
        else if (was && is && stateOf(was) !== stateOf(is))
          this.parts.afterRecount?.();
      }),
      caches.pods.onChange((was, is) => {
        if (this.jobs.notePod((is ?? was)?.metadata.uid ?? '', is))
          this.capacityChanged();
      }),
      ...caches.related.map(cache =>
        cache.onChange((was, is) => {
          const object = is ?? was;
          if (object && this.jobs.noteRelated(cache.type.kind, object, !!is))
            this.capacityChanged();
        }),
      ),
      this.nodes.start(),
      caches.resourceQuotas.onChange(this.request),
      caches.quotas.onChange(() => {
        if (caches.quotas.forest() !== this.jobs.feed.context.forest)
          this.request();
        else this.parts.afterRecount?.();
      }),
      caches.usage.onChange(() => this.budgets.noteChange() && this.request()),
      caches.flavors.onChange(this.request),
      caches.bookings.onChange(this.request),
      caches.priorityCaps.onChange(this.request),
      caches.managedNamespaces.onChange(this.request),
      caches.policy?.onChange(this.request),
    ];
    this.readWork();
    this.request();
    return () => subscriptions.forEach(unsubscribe => unsubscribe?.());
  }

  verdictOn(wrapper: Wrapper): WrapperObservation['verdict'] {
    return this.jobs.verdictOn(wrapper);
  }

  /** With the flavors that only the nodes' devices name. */
  catalog(): QueueContext['flavors'] {
    const { feed } = this.jobs;
    return (this.latest ? feed.context : feed.withDevices(this.context()))
      .flavors;
  }

  evictionOf(wrapper: Wrapper): WrapperObservation['eviction'] {
    return this.jobs.evictionOf(wrapper);
  }

  sizingOf(
    wrapper: Wrapper,
  ): Pick<WrapperObservation, 'resize' | 'whyNotLarger'> {
    return this.jobs.sizingOf(wrapper);
  }

  /** What the queue knows of a wrapper that its status is to say. */
  factsOf(wrapper: Wrapper) {
    const caps = this.parts.caches.priorityCaps.caps();
    return {
      priorityCap: bindingCap(wrapper, { caps, settings: this.settings }),
      podPriority: podPriorityOf(wrapper, caps.classes),
      awaitsCycle: this.jobs.feed.notices.awaitsCycle,
      afterMet: this.jobs.feed.prerequisites.chains.metOf(wrapper),
    };
  }

  blockOfArray(array: Wrapper) {
    const { prerequisites } = this.jobs.feed;
    return prerequisites.blockOfArray(array, this.policy(), Date.now());
  }

  noteCheck(check: StartCheck, fault?: StartFault): void {
    if (this.jobs.noteCheck(check, fault, Date.now())) this.request();
  }

  /** Takes back a decision that cannot be recorded, so that others may have the capacity. */
  withdraw(wrapper: Wrapper): void {
    if (this.jobs.sideline(wrapper, Date.now() + SIDELINED_MS)) {
      this.request();
    }
  }

  /** As of the latest cycle, like those below. */
  summary(): QueueSummary | undefined {
    return this.latest && summarizeQueue(this.jobs, this.latest);
  }

  scene() {
    return this.latest && sceneOf(this.jobs.sceneSource(), Date.now());
  }

  /** It stays the same for as long as the scene does. */
  sceneVersion(): number {
    return this.jobs.feed.version;
  }

  flavors(): QueueSummary['flavors'] {
    return this.latest && summarizeFlavorsOf(this.jobs);
  }

  bookings(): QueueSummary['bookings'] {
    return this.latest && summarizeBookings(this.jobs.feed);
  }

  statusOfBooking(object: Booking): Booking['status'] {
    return this.latest && statusOfBooking(this.jobs.feed, object);
  }

  countByReason() {
    return this.jobs.countByReason();
  }

  reservations(): QueueDecisions['reservations'] {
    return this.latest?.reservations ?? [];
  }

  quotaUse(): ForestUse | undefined {
    const { forest, budgets } = this.jobs.feed.context;
    return this.latest && { forest, budgets, useOf: this.jobs.quotaUse() };
  }

  fairShares() {
    return this.latest ? fairSharesOf(this.jobs, Date.now()) : [];
  }

  /** Asks for a cycle, which can wait while nobody does. */
  capacityChanged(): void {
    if (this.latest?.pending.length !== 0) {
      this.request();
      return;
    }
    const delay = this.isCrowded() ? CROWD.idleDelayMs : IDLE_CYCLE_DELAY_MS;
    this.idleCycle ??= setTimeout(this.request, delay).unref();
  }

  private isCrowded(): boolean {
    return this.jobs.starting > CROWD.starting;
  }

  private noteWrapper(uid: string, object: AppWrapper | undefined): boolean {
    const { firstSightings, reinterpret } = this.parts;
    if (object) firstSightings.note(object);
    return this.jobs.noteWrapper(
      uid,
      object && (reinterpret?.(object) ?? object),
    );
  }

  private readWork(): void {
    const { wrappers, pods, related } = this.parts.caches;
    for (const cache of related)
      for (const each of cache.list())
        this.jobs.noteRelated(cache.type.kind, each, true);
    for (const each of wrappers.list())
      this.noteWrapper(each.metadata.uid, each);
    for (const pod of pods.list()) this.jobs.notePod(pod.metadata.uid, pod);
  }

  policy(): QueueContext['policy'] {
    const { policy } = this.parts.caches;
    return {
      inForceSince: policy?.inForceSince(),
      required: policy !== undefined,
      trustEarlier: this.runtime.options.trustExistingWrappers,
    };
  }

  private context(): QueueContext {
    const { caches, isServed, firstSightings, members } = this.parts;
    return {
      settings: this.settings,
      forest: caches.quotas.forest(),
      budgets: this.budgets.measure(caches.quotas.forest(), Date.now()),
      caps: caches.priorityCaps.caps(),
      managedNamespaces: caches.managedNamespaces.names(),
      flavors: caches.flavors.catalog(),
      bookings: caches.bookings.list(),
      resourceQuotas: caches.resourceQuotas.list(),
      policy: this.policy(),
      servesDevices: caches.servesDevices(),
      isServed,
      firstSeen: firstSightings.of,
      checksStarts: this.parts.checksStarts,
      members,
      recall: ({ turns }, now) =>
        recalledHistory(turns, () => caches.usage.rows(now), {
          ...{ forest: caches.quotas.forest(), now },
          halfLife: this.settings.halfLife,
        }),
    };
  }

  /** Returns when the next cycle is due even if nothing changes. */
  private cycle(): number | undefined {
    if (Date.now() < this.restsUntil) return this.restsUntil;
    const admissions = this.window.allowance(Date.now());
    const limits = { ...SHORT_CYCLE, admissions, ...this.parts.limits };
    if (limits.admissions === 0) return Date.now() + WINDOW_POLL_MS;
    clearTimeout(this.idleCycle);
    this.idleCycle = undefined;
    const endTimer = this.parts.metrics.cycleDuration.startTimer();
    try {
      this.latest = this.jobs.schedule(this.context(), Date.now(), limits);
    } catch (error) {
      this.latest = undefined;
      throw error;
    }
    this.window.note(this.latest.admitted, Date.now());
    const rest = Math.max(
      Math.floor(endTimer() * 1000) * REST_AFTER_CYCLE,
      this.isCrowded() ? CROWD.restMs : 0,
    );
    this.restsUntil = Date.now() + Math.min(rest, LONGEST_REST_MS);
    this.parts.afterCycle(this.latest);
    const wakeAt = Math.min(this.latest.wakeAt ?? Infinity, this.budgets.dueAt);
    return wakeAt < Infinity ? wakeAt : undefined;
  }
}
