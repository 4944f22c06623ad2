// Takes each wrapper through its lifecycle. It is the only writer of a wrapper's status:
// a hub's loops decide for the wrappers that are on its members, and write through it.
import {
  APP_WRAPPERS,
  completionAnnotations,
  digestOfCluster,
  dropHubFinalizer,
  earliest,
  nextWrapperStep,
  podKeyOfWrapper,
  readWrapper,
  recordingCheck,
  recordingTrace,
  typeOfWrapper,
  type AppWrapper,
  type Pod,
  type Wrapper,
  type WrapperObservation,
  type WrapperStep,
  type WriteStatus,
} from '@mcad/core';
import { isApiError } from '@mcad/kube';
import { WrapperEvidence } from '../../evidence/WrapperEvidence';
import type { Runtime } from '../../runtime/Component';
import { logFailure } from '../../runtime/logFailure';
import { WorkQueue } from '../../runtime/WorkQueue';
import { forcePods } from './forcePods';
import { ItemRequests } from './ItemRequests';
import { LateCreates } from './LateCreates';
import { logWrite } from './logWrite';
import { PodLosses } from './PodLosses';
import { Provisioner } from './Provisioner';
import { resizeItems } from './resizeItems';
import { RestoredObjects } from './RestoredObjects';
import { StatusPacing } from './StatusPacing';
import { wrapperKey } from '../wrapperKey';
import type { WrapperLoopParts } from './WrapperLoopParts';

const AFTER_FINALIZERS_MS = 1000;
const ANY_NAMESPACED_TYPE = APP_WRAPPERS;
/** One failure is routine. After this many, the wrapper's status says what is in its way. */
const FAILURES_WORTH_TELLING = 2;

export class WrapperLoop {
  readonly queue: WorkQueue;
  private readonly losses: PodLosses;
  private readonly evidence: WrapperEvidence;
  private readonly provisioner: Provisioner;
  private readonly restored: RestoredObjects;
  private readonly pacing = new StatusPacing(key => this.queue.add(key));
  private readonly lateCreates = new LateCreates();
  /** What was created for a version whose confirmation has given way to other dispatches. */
  private readonly unconfirmed = new WeakMap<AppWrapper, ItemRequests>();

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: WrapperLoopParts,
  ) {
    this.queue = new WorkQueue({
      workers: { urgent: 16, routine: 4 },
      work: async (key, failures) => {
        const wakeAt = await this.takeTurn(key, failures);
        await this.markCompleted(key);
        await this.provisioner.clear(parts.caches.wrappers.get(key));
        return wakeAt;
      },
      onError: logFailure(runtime.log, 'wrapper'),
      brake: runtime.client.brake,
    });
    this.provisioner = new Provisioner(runtime.client, parts.caches);
    this.restored = new RestoredObjects(runtime, parts, this.queue);
    this.losses = new PodLosses(
      parts.caches,
      runtime.options.nodeHealthLabel ?? '',
      key => this.queue.add(key),
    );
    this.evidence = new WrapperEvidence(parts.caches, parts.logs, key =>
      this.queue.add(key, 'urgent'),
    );
    parts.watches.endOnStop(this.losses.subscribe());
    parts.watches.endOnStop(this.evidence.subscribe());
  }

  /** Drops all that is kept for a wrapper that is gone. */
  forget(object: AppWrapper): void {
    const key = wrapperKey(object);
    this.queue.forget(key);
    this.losses.forget(key, this.losses.of(key));
    this.pacing.forget(object);
    this.restored.forget(object);
    this.lateCreates.forget(object.metadata.uid);
    this.parts.watches.forget(object.metadata.uid);
    this.parts.firstSightings.forget(object);
  }

  /** A confirmation that has given way waits on for pods that are pending, so those need no turn. */
  notePod(owner: AppWrapper, pod: Pod): void {
    if (pod.status?.phase !== 'Pending' || !this.unconfirmed.has(owner))
      this.queue.add(wrapperKey(owner));
  }

  /** Steps until there is nothing to do. Resolves to when to look again. */
  private async takeTurn(key: string, failures: number) {
    const { caches } = this.parts;
    const first = caches.wrappers.get(key);
    if (!first || this.handsOver(first)) return undefined;
    await this.restored.reclaim(readWrapper(first));
    const hasTypes = dealsWithItems(readWrapper(first));
    const items = await this.requestsFor(first, hasTypes);
    for (;;) {
      const object = caches.wrappers.get(key);
      // Whatever changed its spec has also queued another turn.
      if (!object || !hasSameSpec(object, first)) return undefined;
      if (this.handsOver(object)) return undefined;
      const wrapper = readWrapper(object);
      if (!hasTypes && dealsWithItems(wrapper)) return Date.now();
      const end = await this.takeStep(wrapper, items, failures);
      if (end) return end.wakeAt;
    }
  }

  /** Work that was sent to another cluster is never looked for here, with or without `--dispatcher`. */
  private handsOver(object: AppWrapper): boolean {
    if (this.parts.arrays.takes(object)) return true;
    this.parts.hub?.wake(object);
    return object.status?.mcad?.placement !== undefined;
  }

  /** Where this is a hub, its members judge a queued wrapper's kinds. */
  private hubFor({ record }: Wrapper) {
    return record.phase === 'Queued' ? this.parts.hub : undefined;
  }

  private async typesOf(wrapper: Wrapper) {
    return this.hubFor(wrapper)
      ? wrapper.items.map(() => ANY_NAMESPACED_TYPE)
      : this.parts.kinds.typesOf(wrapper);
  }

  private decide(seen: WrapperObservation): WrapperStep {
    const { wrapper } = seen;
    const step = dropHubFinalizer(wrapper) ?? nextWrapperStep(seen);
    const placed = this.hubFor(wrapper)?.place(wrapper, step) ?? step;
    return this.withCheck(wrapper, placed);
  }

  withCheck<Step extends { do: string }>(wrapper: Wrapper, step: Step) {
    const policy = this.parts.admissions.policy();
    const { caches } = this.parts;
    const tracePolicy = wrapper.object.queued
      ? caches.queuedTracePolicy
      : caches.tracePolicy;
    // An admin who does without the policies trusts whoever writes wrappers.
    const since = tracePolicy ? (tracePolicy.inForceSince() ?? Infinity) : 0;
    const now = Date.now();
    const checked = recordingCheck(wrapper, step, policy, now);
    return recordingTrace(wrapper, checked, since, now);
  }

  private async requestsFor(object: AppWrapper, hasTypes: boolean) {
    const kept = this.unconfirmed.get(object);
    this.unconfirmed.delete(object);
    if (kept) return kept;
    const { kinds, watches } = this.parts;
    const { lateCreates, runtime } = this;
    return new ItemRequests(
      { client: runtime.client, watches, kinds, lateCreates },
      hasTypes ? await this.typesOf(readWrapper(object)) : [],
    );
  }

  /** Resolves to undefined when the turn goes on. */
  private async takeStep(
    wrapper: Wrapper,
    items: ItemRequests,
    failures: number,
  ): Promise<{ wakeAt?: number } | undefined> {
    const key = wrapperKey(wrapper.object);
    const seen = this.observe(wrapper, items);
    const step = this.decide(seen);
    if (items.passingError) {
      const isWorthTelling = failures >= FAILURES_WORTH_TELLING;
      if (step.do === 'write' && isWorthTelling)
        await this.write(wrapper, step);
      throw items.passingError;
    }
    const settlesAt =
      this.evidence.holdsBack(seen, step) ??
      this.lateCreates.holdsBack(wrapper, step, seen.now);
    if (settlesAt) return { wakeAt: settlesAt };
    if (step.do === 'rest') {
      this.pacing.forget(wrapper.object);
      this.losses.forget(key, seen.lostPods);
      return { wakeAt: earliest(step.wakeAt, items.pollTime(seen)) };
    }
    if (step.do !== 'write') return this.perform(wrapper, items, step);
    const end = await this.commit(wrapper, step);
    if (end?.wakeAt && step.urgency === 'confirm') {
      items.wasKept = true;
      this.unconfirmed.set(wrapper.object, items);
    }
    if (end) return end;
    this.losses.forget(key, seen.lostPods);
    items.afterWrite(wrapper.record.phase, step.status.mcad?.phase);
    return undefined;
  }

  private async perform(
    wrapper: Wrapper,
    items: ItemRequests,
    step: Exclude<WrapperStep, { do: 'write' | 'rest' }>,
  ): Promise<{ wakeAt?: number } | undefined> {
    const { client, events } = this.runtime;
    const { caches } = this.parts;
    const { object } = wrapper;
    if (step.do === 'setFinalizers')
      return this.setFinalizers(object, step.finalizers);
    if (step.do === 'provision') return this.provisioner.create(wrapper, step);
    if (step.do === 'resize')
      return this.commit(
        wrapper,
        await resizeItems(client, wrapper, items.types, step),
      );
    if (step.do === 'forcePods') {
      await forcePods(client, caches.pods, step.pods);
      events.record(typeOfWrapper(object), object, step.event);
    } else {
      await items.perform(wrapper, step);
    }
    return undefined;
  }

  async setFinalizers(object: AppWrapper, finalizers: string[]) {
    await this.parts.caches.wrappers.patchMetadata(object, { finalizers });
    // If that has let it go, only the watch will say so.
    return { wakeAt: Date.now() + AFTER_FINALIZERS_MS };
  }

  /** A backup keeps a wrapper's metadata even where it drops the status. */
  private async markCompleted(key: string): Promise<void> {
    const { wrappers } = this.parts.caches;
    const object = wrappers.get(key);
    const annotations = object && completionAnnotations(readWrapper(object));
    if (annotations) await wrappers.patchMetadata(object, { annotations });
  }

  /** Writes a status when it is due. Resolves to undefined when the turn goes on. */
  async commit(
    wrapper: Wrapper,
    step: WriteStatus,
  ): Promise<{ wakeAt?: number } | undefined> {
    const dueAt = this.pacing.dueTime(wrapper, step, Date.now());
    if (dueAt > Date.now()) return { wakeAt: dueAt };
    return (await this.write(wrapper, step)) ? undefined : {};
  }

  /** The wrapper has nothing left to write. */
  rest({ object }: Wrapper): void {
    this.pacing.forget(object);
  }

  private readonly settings = (): WrapperObservation['settings'] => {
    const { admissions } = this.parts;
    const { nodeWait, nodeHealthLabel = '' } = this.runtime.options;
    const { admitBy, maxCheckpointGrace } = admissions.settings;
    return {
      admitBy,
      maxCheckpointGrace,
      nodeWait,
      nodeHealthLabel,
      flavors: admissions.catalog(),
    };
  };

  observe(wrapper: Wrapper, items?: ItemRequests): WrapperObservation {
    const { caches, admissions, firstSightings } = this.parts;
    return {
      settings: this.settings(),
      wrapper,
      types: items?.types ?? [],
      sightings: items?.sightings(wrapper) ?? [],
      pods: caches.pods.byIndex('wrapper', podKeyOfWrapper(wrapper)),
      claims: this.parts.claims.of(wrapper),
      nodeOf: name => caches.nodes.get(name),
      lostPods: this.losses.of(wrapperKey(wrapper.object)),
      failures: this.evidence.failuresOf(wrapper),
      failedMountsOf: pod => caches.failedMounts?.of(pod) ?? [],
      provisioning: this.provisioner.observe(wrapper),
      verdict: admissions.verdictOn(wrapper),
      eviction: admissions.evictionOf(wrapper),
      ...admissions.sizingOf(wrapper),
      ...admissions.factsOf(wrapper),
      restore: this.restored.of(wrapper),
      firstSeen: firstSightings.of(wrapper),
      clusterDigest: () =>
        digestOfCluster(
          { nodes: caches.nodes.list(), pods: caches.pods.list() },
          wrapper,
        ),
      now: Date.now(),
    };
  }

  /** False when the turn should end: the wrapper has changed or gone. */
  private async write(wrapper: Wrapper, step: WriteStatus): Promise<boolean> {
    const { events } = this.runtime;
    const { caches, admissions } = this.parts;
    const { object } = wrapper;
    try {
      const send = () =>
        caches.wrappers.write(object, step.status, this.settings);
      if (!(await this.pacing.track(step, send))) return false;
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
    this.pacing.forget(wrapper.object);
    if (step.event) events.record(typeOfWrapper(object), object, step.event);
    this.report(wrapper, step);
    // Should the server have stored something else, writing again would never end.
    return caches.wrappers.get(wrapperKey(object)) !== object;
  }

  private report(wrapper: Wrapper, step: WriteStatus): void {
    const { metrics, firstSightings, watches } = this.parts;
    const [before, after] = [wrapper.record.phase, step.status.mcad?.phase];
    logWrite(this.runtime.log, wrapper, step);
    if (before === 'Queued' && (after === 'Creating' || after === 'Running'))
      metrics.noteAdmission(wrapper, firstSightings.of(wrapper));
    if (after !== before && after !== 'Running') watches.forget(wrapper.uid);
  }
}

function hasSameSpec({ metadata: a }: AppWrapper, { metadata: b }: AppWrapper) {
  return a.uid === b.uid && a.generation === b.generation;
}

/** The others need no answer from discovery, and must not wait for one. */
function dealsWithItems({ foreign, record }: Wrapper): boolean {
  return !foreign && record.phase !== 'Finished';
}
