// The queue's loops for one term as leader, and which change wakes which of them.
import {
  readWrapper,
  sameJson,
  wrapperKey,
  wrapperKeyOfPod,
  type AppWrapper,
  type Pod,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { nodeChanged } from '../runtime/nodeChanged';
import { pause, whenAborted } from '../runtime/signals';
import { AdmissionLoop } from './AdmissionLoop';
import { FirstSightings } from './FirstSightings';
import { ItemWatches } from './ItemWatches';
import type { QueueCaches } from './queueCaches';
import type { QueueMetrics } from './QueueMetrics';
import { QueueStatusWriter } from './QueueStatusWriter';
import { ServedKinds } from './ServedKinds';
import { WrapperLoop } from './WrapperLoop';

/** One API group that does not answer must not keep the others' wrappers waiting. */
const DISCOVERY_PATIENCE_MS = 3000;

const bearingOnRoom = (pod: Pod | undefined) =>
  pod && [
    pod.spec,
    pod.status?.phase,
    pod.metadata.deletionTimestamp,
    wrapperKeyOfPod(pod),
  ];

export class QueueTerm {
  private readonly firstSightings: FirstSightings;
  private readonly kinds: ServedKinds;
  private readonly watches: ItemWatches;
  private readonly admissions: AdmissionLoop;
  private readonly wrappers: WrapperLoop;
  private readonly summary: QueueStatusWriter;

  constructor(
    private readonly runtime: Runtime,
    private readonly caches: QueueCaches,
    metrics: QueueMetrics,
  ) {
    this.firstSightings = new FirstSightings(caches.wrappers.list());
    this.kinds = new ServedKinds(runtime.discovery, () =>
      this.admissions.request(),
    );
    this.watches = new ItemWatches(runtime.caches, {
      follows: (key, uid) => {
        const { metadata, status } = caches.wrappers.get(key) ?? {};
        const phase = status?.mcad?.phase ?? '';
        return metadata?.uid === uid && ['Creating', 'Running'].includes(phase);
      },
      wake: key => this.wrappers.queue.add(key, 'urgent'),
    });
    const { firstSightings, kinds, watches } = this;
    const shared = { caches, firstSightings, kinds, metrics };
    this.admissions = new AdmissionLoop(runtime, {
      ...shared,
      wake: ({ object }, urgency) =>
        this.wrappers.queue.add(wrapperKey(object), urgency),
      afterPass: () => this.summary.request(),
    });
    const { admissions } = this;
    this.wrappers = new WrapperLoop(runtime, {
      ...shared,
      admissions,
      watches,
    });
    this.summary = new QueueStatusWriter(runtime, caches.queueStatus, () =>
      admissions.summary(),
    );
  }

  async run(term: AbortSignal): Promise<void> {
    const { caches, admissions, runtime } = this;
    await this.learnQueuedKinds(term);
    const queues = [admissions.queue, this.wrappers.queue, this.summary.queue];
    // Nothing is decided from caches that may be out of date.
    const followConnection = () => {
      for (const queue of queues) queue.setPaused(!runtime.caches.connected);
    };
    const subscriptions = [
      runtime.caches.onConnectionChange(followConnection),
      caches.wrappers.onChange((was, is) => this.onWrapper(was, is)),
      caches.pods.onChange((was, is) => this.onPod(was, is)),
      caches.nodes.onChange((was, is) => {
        if (nodeChanged(was, is)) admissions.request();
      }),
      caches.resourceQuotas.onChange(admissions.request),
      caches.policy?.onChange(admissions.request),
      caches.queueStatus.onChange(this.summary.request),
    ];
    followConnection();
    for (const object of caches.wrappers.list())
      this.onWrapper(undefined, object);
    admissions.request();

    await whenAborted(term);
    for (const unsubscribe of subscriptions) unsubscribe?.();
    await Promise.all(queues.map(queue => queue.stop()));
    await this.watches.stop();
  }

  /** Otherwise the first pass would favour the wrappers whose kinds were learned first. */
  private async learnQueuedKinds(term: AbortSignal): Promise<void> {
    const queued = this.caches.wrappers
      .list()
      .map(readWrapper)
      .filter(({ record }) => record.phase === 'Queued');
    this.admissions.queue.setPaused(true);
    await Promise.race([
      Promise.allSettled(queued.map(wrapper => this.kinds.typesOf(wrapper))),
      pause(DISCOVERY_PATIENCE_MS, term),
    ]);
  }

  private onWrapper(previous?: AppWrapper, current?: AppWrapper): void {
    this.admissions.request();
    if (!current) {
      if (previous) this.wrappers.forget(previous);
      return;
    }
    this.firstSightings.note(current);
    const { record, items } = readWrapper(current);
    const isOnItsWay =
      record.phase === 'Creating' ||
      record.phase === 'Removing' ||
      (record.phase === 'Queued' &&
        !items.every(({ manifest }) => this.kinds.isServed(manifest)));
    this.wrappers.queue.add(
      wrapperKey(current),
      isOnItsWay ? 'urgent' : 'routine',
    );
  }

  private onPod(previous?: Pod, current?: Pod): void {
    if (!sameJson(bearingOnRoom(previous), bearingOnRoom(current))) {
      this.admissions.request();
    }
    for (const pod of [previous, current]) {
      const podKey = pod && wrapperKeyOfPod(pod);
      const owners = podKey ? this.caches.wrappers.ownersOf(podKey) : [];
      for (const owner of owners) this.wrappers.queue.add(wrapperKey(owner));
    }
  }
}
