// Tells the planner of each change, and runs a pass after it. It writes nothing.
import {
  bindingCap,
  QueuePlanner,
  readWrapper,
  sameJson,
  sceneOf,
  summarizeQueue,
  wrapperKeyOfPod,
  type AppWrapper,
  type Eviction,
  type Fleet,
  type Pod,
  type QueueContext,
  type QueueDecisions,
  type QueueSettings,
  type QueueSummary,
  type Verdict,
  type Wrapper,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue } from '../runtime/WorkQueue';
import type { FirstSightings } from './FirstSightings';
import { NodeFeed } from './NodeFeed';
import type { QueueCaches } from './queueCaches';
import type { QueueMetrics } from './QueueMetrics';

/** How long a wrapper whose status cannot be written stays out of the way of the others. */
const SIDELINED_MS = 60_000;

/** While nobody waits, a pass only keeps the summary current. */
const IDLE_PASS_DELAY_MS = 250;
/** After a slow pass, this many times its length is left for writes and watches. */
const REST_AFTER_PASS = 3;
const LONGEST_REST_MS = 100;
/** Each pass places the pods of all who are starting, so in a crowd it admits in batches. */
const CROWD = { starting: 50, restMs: 50, idleDelayMs: 1000 };

export interface AdmissionLoopParts {
  caches: QueueCaches;
  firstSightings: FirstSightings;
  metrics: QueueMetrics;
  isServed: QueueContext['isServed'];
  /** On a hub, its members. */
  fleet?: Fleet;
  /** Gives the planner another reading of a stored wrapper. */
  reinterpret?(object: AppWrapper): AppWrapper;
  afterPass(decisions: QueueDecisions): void;
}

const bearingOnRoom = (pod: Pod | undefined) =>
  pod && [
    pod.spec,
    pod.status?.phase,
    pod.metadata.deletionTimestamp,
    wrapperKeyOfPod(pod),
  ];

export const bearsOnRoom = (was?: Pod, is?: Pod): boolean =>
  !sameJson(bearingOnRoom(was), bearingOnRoom(is));

export class AdmissionLoop {
  readonly queue: WorkQueue;
  readonly settings: QueueSettings;
  private readonly nodes: NodeFeed;
  private planner = new QueuePlanner();
  private latest?: QueueDecisions;
  private idlePass?: NodeJS.Timeout;
  private restsUntil = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: AdmissionLoopParts,
  ) {
    const { admitBy, externalQueue, preemption, dynamicPriority } =
      runtime.options;
    const { reserveAfter, nodeWait } = runtime.options;
    this.settings = {
      admitBy: externalQueue ? 'external' : admitBy,
      preemption,
      dynamicPriority,
      reserveAfter:
        externalQueue || parts.fleet || reserveAfter === Infinity
          ? undefined
          : reserveAfter,
      nodeWait,
    };
    this.nodes = new NodeFeed(
      parts.caches,
      runtime.options.nodeHealthLabel,
      (name, node) => {
        this.planner.noteNode(name, node);
        // After a pass that failed, the next one backs off.
        if (this.latest) this.request();
      },
    );
    this.queue = new WorkQueue({
      workers: { urgent: 1, routine: 1 },
      work: async () => this.pass(),
      onError: logFailure(runtime.log, 'loop'),
    });
  }

  /** Asks for a pass. Many requests in a row get one. */
  readonly request = (): void => this.queue.add('admission');

  /** Reads the caches, and follows them until the function that it returns is called. */
  start(): () => void {
    const { caches } = this.parts;
    const subscriptions = [
      caches.wrappers.onChange((was, is) => {
        this.noteWrapper((is ?? was)?.metadata.uid ?? '', is);
        if (is && readWrapper(is).record.phase === 'Queued') this.request();
        else this.roomChanged();
      }),
      caches.pods.onChange((was, is) => {
        // The planner would otherwise keep a version that the cache has dropped.
        this.planner.notePod((is ?? was)?.metadata.uid ?? '', is);
        if (bearsOnRoom(was, is)) this.roomChanged();
      }),
      this.nodes.start(),
      caches.resourceQuotas.onChange(this.request),
      caches.quotas.onChange(this.request),
      caches.priorityCaps.onChange(this.request),
      caches.policy?.onChange(this.request),
    ];
    this.readWork();
    this.request();
    return () => subscriptions.forEach(unsubscribe => unsubscribe?.());
  }

  verdictOn(wrapper: Wrapper): Verdict | undefined {
    return this.planner.verdictOn(wrapper);
  }

  evictionOf(wrapper: Wrapper): Eviction | undefined {
    return this.planner.evictionOf(wrapper);
  }

  priorityCapOf(wrapper: Wrapper): number | undefined {
    const caps = this.parts.caches.priorityCaps.caps();
    return bindingCap(wrapper, { caps, settings: this.settings });
  }

  /** Takes back a decision that cannot be recorded, so that others may have the room. */
  withdraw(wrapper: Wrapper): void {
    if (this.planner.sideline(wrapper, Date.now() + SIDELINED_MS)) {
      this.request();
    }
  }

  /** As of the latest pass, like those below. */
  summary(): QueueSummary | undefined {
    return this.latest && summarizeQueue(this.planner, this.latest);
  }

  scene() {
    return this.latest && sceneOf(this.planner, this.latest, Date.now());
  }

  waiters() {
    return this.latest ? this.planner.state.line.all() : [];
  }

  reservation() {
    return this.latest?.reservation;
  }

  quotaUse() {
    const { context, tenants } = this.planner.state;
    return this.latest && { forest: context.forest, ledger: tenants.ledger };
  }

  /** Asks for a pass, which can wait while nobody does. */
  roomChanged(): void {
    if (this.latest?.line.length !== 0) {
      this.request();
      return;
    }
    const delay = this.isCrowded() ? CROWD.idleDelayMs : IDLE_PASS_DELAY_MS;
    this.idlePass ??= setTimeout(this.request, delay).unref();
  }

  private isCrowded(): boolean {
    return this.planner.state.tenants.starting.size > CROWD.starting;
  }

  private noteWrapper(uid: string, object: AppWrapper | undefined): void {
    const { firstSightings, reinterpret } = this.parts;
    if (object) firstSightings.note(object);
    this.planner.noteWrapper(uid, object && (reinterpret?.(object) ?? object));
  }

  private readWork(): void {
    const { wrappers, pods } = this.parts.caches;
    for (const each of wrappers.list())
      this.noteWrapper(each.metadata.uid, each);
    for (const pod of pods.list()) this.planner.notePod(pod.metadata.uid, pod);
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
    const { caches, isServed, firstSightings, fleet } = this.parts;
    return {
      settings: this.settings,
      forest: caches.quotas.forest(),
      caps: caches.priorityCaps.caps(),
      resourceQuotas: caches.resourceQuotas.list(),
      policy: this.policy(),
      isServed,
      firstSeen: firstSightings.of,
      fleet,
    };
  }

  /** Returns when the next pass is due even if nothing changes. */
  private pass(): number | undefined {
    if (Date.now() < this.restsUntil) return this.restsUntil;
    clearTimeout(this.idlePass);
    this.idlePass = undefined;
    const endTimer = this.parts.metrics.passDuration.startTimer();
    try {
      this.latest = this.planner.plan(this.context(), Date.now());
    } catch (error) {
      // A pass that was cut short has left the planner's sums half changed.
      this.planner = this.planner.afresh();
      this.latest = undefined;
      this.readWork();
      this.nodes.repeat();
      throw error;
    }
    const rest = Math.max(
      Math.floor(endTimer() * 1000) * REST_AFTER_PASS,
      this.isCrowded() ? CROWD.restMs : 0,
    );
    this.restsUntil = Date.now() + Math.min(rest, LONGEST_REST_MS);
    this.parts.afterPass(this.latest);
    return this.latest.wakeAt;
  }
}
