// Takes each wrapper through its lifecycle. It is the only writer of a wrapper's status.
import { isApiError } from '@mcad/client';
import {
  digestOfCluster,
  nextWrapperStep,
  podKeyOfWrapper,
  readWrapper,
  typeOfWrapper,
  wrapperKey,
  type AppWrapper,
  type Wrapper,
  type WriteStatus,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { WorkQueue } from '../runtime/WorkQueue';
import type { AdmissionLoop } from './AdmissionLoop';
import type { FirstSightings } from './FirstSightings';
import { ItemRequests } from './ItemRequests';
import type { ItemWatches } from './ItemWatches';
import type { QueueCaches } from './queueCaches';
import type { QueueMetrics } from './QueueMetrics';
import type { ServedKinds } from './ServedKinds';

const COALESCE_MS = 1000;
const POLL_MS = 30_000;
/** One failure is routine. After this many, the wrapper's status says what is in its way. */
const FAILURES_WORTH_TELLING = 2;

export interface WrapperLoopParts {
  caches: QueueCaches;
  admissions: AdmissionLoop;
  firstSightings: FirstSightings;
  kinds: ServedKinds;
  watches: ItemWatches;
  metrics: QueueMetrics;
}

export class WrapperLoop {
  readonly queue: WorkQueue;
  /** Since when each wrapper has had a change that can wait. */
  private readonly unwrittenSince = new Map<string, number>();

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: WrapperLoopParts,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 16, routine: 4 },
      work: (key, failures) => this.takeTurn(key, failures),
      onError: logFailure(runtime.log, 'wrapper'),
    });
  }

  /** Drops all that is kept for a wrapper that is gone. */
  forget(object: AppWrapper): void {
    this.queue.forget(wrapperKey(object));
    this.unwrittenSince.delete(object.metadata.uid);
    this.parts.watches.forget(object.metadata.uid);
    this.parts.firstSightings.forget(object);
  }

  /** Steps until there is nothing to do. Resolves to when to look again. */
  private async takeTurn(key: string, failures: number) {
    const { caches, kinds, watches } = this.parts;
    const first = caches.wrappers.get(key);
    if (!first) return undefined;
    const hasTypes = dealsWithItems(readWrapper(first));
    const items = new ItemRequests(
      { client: this.runtime.client, watches, kinds },
      hasTypes ? await kinds.typesOf(readWrapper(first)) : [],
    );
    for (;;) {
      const object = caches.wrappers.get(key);
      // Whatever changed its spec has also queued another turn.
      if (!object || !hasSameSpec(object, first)) return undefined;
      const wrapper = readWrapper(object);
      if (!hasTypes && dealsWithItems(wrapper)) return Date.now();
      const end = await this.takeStep(wrapper, items, failures);
      if (end) return end.wakeAt;
    }
  }

  /** Resolves to undefined when the turn goes on. */
  private async takeStep(
    wrapper: Wrapper,
    items: ItemRequests,
    failures: number,
  ): Promise<{ wakeAt?: number } | undefined> {
    const step = this.decide(wrapper, items);
    if (items.passingError) {
      const isWorthTelling = failures >= FAILURES_WORTH_TELLING;
      if (step.do === 'write' && isWorthTelling)
        await this.write(wrapper, step);
      throw items.passingError;
    }
    if (step.do === 'rest') {
      this.unwrittenSince.delete(wrapper.uid);
      const pollAt = items.mustPoll ? Date.now() + POLL_MS : undefined;
      return { wakeAt: step.wakeAt ?? pollAt };
    }
    if (step.do !== 'write') {
      await items.perform(wrapper, step);
      return undefined;
    }
    const dueAt = this.dueTime(wrapper, step);
    if (dueAt > Date.now()) return { wakeAt: dueAt };
    if (!(await this.write(wrapper, step))) return {};
    items.afterWrite(wrapper.record.phase, step.status.mcad?.phase);
    return undefined;
  }

  private decide(wrapper: Wrapper, items: ItemRequests) {
    const { caches, admissions, firstSightings } = this.parts;
    return nextWrapperStep({
      wrapper,
      types: items.types,
      sightings: items.sightings(wrapper),
      pods: caches.pods.byIndex('wrapper', podKeyOfWrapper(wrapper)),
      verdict: admissions.verdictOn(wrapper),
      eviction: admissions.evictionOf(wrapper),
      priorityCap: admissions.priorityCapOf(wrapper),
      firstSeen: firstSightings.of(wrapper),
      clusterDigest: () =>
        digestOfCluster(
          { nodes: caches.nodes.list(), pods: caches.pods.list() },
          wrapper,
        ),
      now: Date.now(),
    });
  }

  private dueTime({ uid }: Wrapper, { urgency }: WriteStatus): number {
    if (urgency !== 'coalesce') return 0;
    const since = this.unwrittenSince.get(uid) ?? Date.now();
    this.unwrittenSince.set(uid, since);
    return since + COALESCE_MS;
  }

  /** False when the turn should end: the wrapper has changed or gone. */
  private async write(wrapper: Wrapper, step: WriteStatus): Promise<boolean> {
    const { events } = this.runtime;
    const { caches, admissions } = this.parts;
    const { object } = wrapper;
    try {
      if (!(await caches.wrappers.write(object, step.status))) {
        return false;
      }
    } catch (error) {
      if (isApiError(error, 'Invalid', 'Forbidden')) {
        admissions.withdraw(wrapper);
        events.record(typeOfWrapper(object), object, {
          type: 'Warning',
          reason: 'StatusRefused',
          message: `The API server refuses its status: ${error.message}`,
        });
      }
      throw error;
    }
    this.unwrittenSince.delete(wrapper.uid);
    if (step.event) events.record(typeOfWrapper(object), object, step.event);
    this.report(wrapper, step);
    // Should the server have stored something else, writing again would never end.
    return caches.wrappers.get(wrapperKey(object)) !== object;
  }

  private report(wrapper: Wrapper, { status }: WriteStatus): void {
    const { phase, waiting, ending } = status.mcad ?? {};
    const before = wrapper.record;
    const fields = {
      wrapper: wrapperKey(wrapper.object),
      phase,
      reason: waiting?.reason ?? ending?.reason,
      detail: status.message,
    };
    if (phase === before.phase) {
      this.runtime.log.debug(fields, 'wrote a status');
      return;
    }
    this.runtime.log.info(fields, 'changed phase');
    if (phase === 'Creating') {
      this.parts.metrics.noteAdmission(
        wrapper,
        this.parts.firstSightings.of(wrapper),
      );
    }
    if (phase !== 'Running') this.parts.watches.forget(wrapper.uid);
  }
}

function hasSameSpec({ metadata: a }: AppWrapper, { metadata: b }: AppWrapper) {
  return a.uid === b.uid && a.generation === b.generation;
}

/** The others need no answer from discovery, and must not wait for one. */
function dealsWithItems({ foreign, record, dialect }: Wrapper): boolean {
  return !foreign && record.phase !== 'Finished' && dialect === 'v1beta1';
}
