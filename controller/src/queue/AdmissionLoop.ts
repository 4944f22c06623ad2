// Runs a pass whenever something has changed, and keeps its verdicts. It writes nothing.
import {
  isSameCause,
  planQueue,
  summarizeQueue,
  type AppWrapper,
  type QueuePlan,
  type QueueSnapshot,
  type QueueSummary,
  type Verdict,
  type Wrapper,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue, type Urgency } from '../runtime/WorkQueue';
import type { FirstSightings } from './FirstSightings';
import type { QueueCaches } from './queueCaches';
import type { QueueMetrics } from './QueueMetrics';
import type { ServedKinds } from './ServedKinds';

/** How long a wrapper whose status cannot be written stays out of the way of the others. */
const SIDELINED_MS = 60_000;

export interface AdmissionLoopParts {
  caches: QueueCaches;
  firstSightings: FirstSightings;
  kinds: ServedKinds;
  metrics: QueueMetrics;
  /** This wrapper has a new verdict. */
  wake(wrapper: Wrapper, urgency: Urgency): void;
  afterPass(): void;
}

function isNews(verdict: Verdict, before: Verdict | undefined): boolean {
  return (
    verdict.admit ||
    before?.admit !== false ||
    !isSameCause(verdict.waiting, before.waiting)
  );
}

export class AdmissionLoop {
  readonly queue: WorkQueue;
  /**
   * The very objects that were admitted. Such a promise holds room until the cache has a newer
   * version: ours, which holds the room itself, or another's, which is judged afresh.
   */
  private readonly promised = new WeakSet<AppWrapper>();
  private readonly sidelinedUntil = new Map<string, number>();
  private latest?: { snapshot: QueueSnapshot; plan: QueuePlan };

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: AdmissionLoopParts,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 1, routine: 1 },
      work: async () => this.pass(),
      onError: logFailure(runtime.log, 'loop'),
    });
  }

  /** Asks for a pass. Many requests in a row get one. */
  readonly request = (): void => this.queue.add('admission');

  verdictOn(wrapper: Wrapper): Verdict | undefined {
    if (this.promised.has(wrapper.object)) return { admit: true };
    const verdict = this.latest?.plan.verdicts.get(wrapper);
    return verdict?.admit ? undefined : verdict;
  }

  /** Takes back a promise that cannot be recorded, so that others may have the room. */
  withdraw(wrapper: Wrapper): void {
    if (!this.promised.delete(wrapper.object)) return;
    this.sidelinedUntil.set(wrapper.uid, Date.now() + SIDELINED_MS);
    this.request();
  }

  summary(): QueueSummary | undefined {
    return (
      this.latest && summarizeQueue(this.latest.snapshot, this.latest.plan)
    );
  }

  private observe(): QueueSnapshot {
    const { caches, kinds, firstSightings } = this.parts;
    const { requirePolicy, trustExistingWrappers } = this.runtime.options;
    return {
      wrappers: caches.wrappers.list(),
      nodes: caches.nodes.list(),
      pods: caches.pods.list(),
      resourceQuotas: caches.resourceQuotas.list(),
      policy: {
        inForceSince: caches.policy?.inForceSince(),
        required: requirePolicy,
        trustEarlier: trustExistingWrappers,
      },
      isBeingAdmitted: wrapper => this.promised.has(wrapper.object),
      isServed: kinds.isServed,
      firstSeen: firstSightings.of,
    };
  }

  /** Returns when the next pass is due even if nothing changes. */
  private pass(): number | undefined {
    const now = Date.now();
    for (const [uid, until] of this.sidelinedUntil) {
      if (until <= now) this.sidelinedUntil.delete(uid);
    }
    const endTimer = this.parts.metrics.passDuration.startTimer();
    const snapshot = this.observe();
    const wrappers = snapshot.wrappers.filter(
      ({ metadata }) => !this.sidelinedUntil.has(metadata.uid),
    );
    const plan = planQueue({ ...snapshot, wrappers }, now);
    const before = this.latest?.plan.verdicts;
    this.latest = { snapshot, plan };
    for (const [wrapper, verdict] of plan.verdicts) {
      if (verdict.admit) this.promised.add(wrapper.object);
      if (isNews(verdict, before?.get(wrapper))) {
        this.parts.wake(wrapper, verdict.admit ? 'urgent' : 'routine');
      }
    }
    endTimer();
    this.parts.afterPass();
    const next = [plan.wakeAt ?? Infinity, ...this.sidelinedUntil.values()];
    const wakeAt = next.reduce((a, b) => Math.min(a, b));
    return wakeAt === Infinity ? undefined : wakeAt;
  }
}
