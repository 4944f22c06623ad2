// The queue's loops while this replica leads, and which change wakes which of them.
import type { WatchCache } from '@mcad/kube';
import {
  readWrapper,
  wrapperKeyOfPod,
  type AppWrapper,
  type Pod,
  type QueueDecisions,
  type QueueStatus,
  controllerOf,
} from '@mcad/core';
import { Hub } from '../clusters/Hub';
import type { HubCaches } from '../clusters/hubCaches';
import type { LogKeeper } from '../evidence/LogKeeper';
import type { Runtime } from '../runtime/Component';
import type { Rounds } from '../runtime/Rounds';
import { pause, whenAborted } from '../runtime/signals';
import type { UsageCache } from '../usage/UsageCache';
import { AdmissionLoop } from './admission/AdmissionLoop';
import { ArrayLoop } from './wrappers/ArrayLoop';
import { bookingStatusRounds } from './status/bookingStatusRounds';
import { Estimator } from './admission/Estimator';
import { ExpiryLoop } from './wrappers/ExpiryLoop';
import { FirstSightings } from './admission/FirstSightings';
import { ItemWatches } from './wrappers/ItemWatches';
import { NoticeLoop } from './wrappers/NoticeLoop';
import type { QueueCaches } from './caches/queueCaches';
import type { QueueMetrics } from './metrics/QueueMetrics';
import { QueueStatusWriter } from './status/QueueStatusWriter';
import { quotaStatusRounds } from './status/quotaStatusRounds';
import { ServedKinds } from './caches/ServedKinds';
import { StartCheckLoop } from './admission/StartCheckLoop';
import { wrapperKey } from './wrapperKey';
import { WrapperLoop } from './wrappers/WrapperLoop';

/** One API group that does not answer must not keep the others' wrappers waiting. */
const DISCOVERY_PATIENCE_MS = 3000;

export class QueueLoops {
  private readonly firstSightings: FirstSightings;
  /** Only with `--dispatcher`. */
  readonly hub?: Hub;
  private readonly kinds: ServedKinds;
  private readonly watches: ItemWatches;
  private readonly admissions: AdmissionLoop;
  private readonly wrappers: WrapperLoop;
  private readonly arrays: ArrayLoop;
  private readonly notices: NoticeLoop;
  private readonly checks: StartCheckLoop;
  private readonly estimator: Estimator;
  private readonly summary: QueueStatusWriter;
  private readonly bookingStatuses: Rounds;
  private readonly quotaStatuses: Rounds;

  constructor(
    private readonly runtime: Runtime,
    private readonly caches: QueueCaches & {
      usage: UsageCache;
      queueStatus: WatchCache<QueueStatus>;
      hub?: HubCaches;
    },
    private readonly metrics: QueueMetrics,
    logs: LogKeeper,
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
    this.hub =
      caches.hub &&
      new Hub(runtime, {
        caches: caches.hub,
        wrappers: caches.wrappers,
        admissions: () => this.admissions,
        statuses: () => this.wrappers,
      });
    const { firstSightings, kinds, watches, hub } = this;
    const shared = { caches, firstSightings, kinds, metrics };
    this.admissions = new AdmissionLoop(runtime, {
      ...shared,
      // On a hub, each member answers for its own kinds.
      isServed: hub ? () => true : kinds.isServed,
      members: hub?.contents,
      checksStarts: true,
      afterRecount: () => this.publish(),
      afterCycle: decisions => this.actOn(decisions),
    });
    const { admissions } = this;
    this.arrays = new ArrayLoop(runtime, {
      wrappers: caches.wrappers,
      admissions,
      statuses: () => this.wrappers,
    });
    this.wrappers = new WrapperLoop(runtime, {
      ...shared,
      arrays: this.arrays,
      admissions,
      logs,
      claims: caches.claims,
      watches,
      hub,
    });
    this.notices = new NoticeLoop(runtime, caches);
    this.checks = new StartCheckLoop(runtime, {
      settingsOf: wrapper => this.wrappers.observe(wrapper).settings,
      clientOfMember: name => hub?.clientOf(name),
      onOutcome: (check, fault) => admissions.noteCheck(check, fault),
    });
    this.estimator = new Estimator({
      log: runtime.log,
      scene: () => admissions.scene(),
      sceneVersion: () => admissions.sceneVersion(),
      onForecast: () => this.summary.request(),
    });
    this.summary = new QueueStatusWriter(runtime, caches.queueStatus, () =>
      this.estimator.addTo(admissions.summary()),
    );
    this.bookingStatuses = bookingStatusRounds(
      runtime,
      caches.bookings,
      admissions,
    );
    this.quotaStatuses = quotaStatusRounds(
      runtime,
      caches.quotas,
      admissions,
      caches.priorityCaps.namespaces,
    );
  }

  async run(leadership: AbortSignal): Promise<void> {
    const { caches, admissions, runtime } = this;
    admissions.queue.setPaused(true);
    await (this.hub
      ? this.hub.start(leadership)
      : this.learnQueuedKinds(leadership));
    const expiries = new ExpiryLoop(runtime, caches.wrappers);
    const queues = [
      admissions.queue,
      this.wrappers.queue,
      this.arrays.queue,
      this.notices.queue,
      this.checks.queue,
      expiries.queue,
      this.summary.queue,
      this.quotaStatuses.queue,
      this.bookingStatuses.queue,
      ...(this.hub ? [this.hub] : []),
    ];
    // Nothing is decided from caches that may be out of date.
    const followConnection = () => {
      for (const queue of queues) queue.setPaused(!runtime.caches.connected);
    };
    const subscriptions = [
      runtime.caches.onConnectionChange(followConnection),
      caches.wrappers.onChange((was, is) => this.onWrapper(was, is)),
      caches.pods.onChange((was, is) => this.onPod(was, is)),
      caches.provisioningRequests?.onChange((_, is) => {
        const { apiVersion, kind, name } = (is && controllerOf(is)) ?? {};
        const metadata = name && { name, namespace: is?.metadata.namespace };
        if (metadata)
          this.wrappers.queue.add(wrapperKey({ apiVersion, kind, metadata }));
      }),
      caches.claims.onChange(key => this.wrappers.queue.add(key)),
      caches.failedMounts?.onChange(pod => this.onPod(undefined, pod)),
      caches.priorityCaps.onChange(() => this.wakeAll()),
      admissions.start(),
      this.arrays.start(),
      expiries.start(),
      this.metrics.follow(admissions),
      caches.queueStatus.onChange(this.summary.request),
    ];
    followConnection();
    this.wakeAll();

    await Promise.all([
      whenAborted(leadership),
      this.estimator.run(leadership),
    ]);
    for (const unsubscribe of subscriptions) unsubscribe?.();
    await Promise.all(queues.map(queue => queue.stop()));
    await this.watches.stop();
  }

  /** Otherwise the first cycle would favour the wrappers whose kinds were learned first. */
  private async learnQueuedKinds(leadership: AbortSignal): Promise<void> {
    const queued = this.caches.wrappers
      .list()
      .map(readWrapper)
      .filter(({ record }) => record.phase === 'Queued');
    await Promise.race([
      Promise.allSettled(queued.map(wrapper => this.kinds.typesOf(wrapper))),
      pause(DISCOVERY_PATIENCE_MS, leadership),
    ]);
  }

  private actOn({
    admitted,
    retold,
    resized,
    noticed,
    preemptions,
    checks,
    pending,
  }: QueueDecisions): void {
    for (const check of checks) this.checks.add(check);
    const first = preemptions.flatMap(({ winner, isRecorded, victims }) =>
      isRecorded ? victims.map(({ wrapper }) => wrapper) : [winner],
    );
    for (const { object } of [...admitted, ...first, ...noticed]) {
      this.wrappers.queue.add(wrapperKey(object), 'urgent');
    }
    for (const { object } of [...retold, ...resized])
      this.wrappers.queue.add(wrapperKey(object));
    this.estimator.noteCycle(admitted.length, pending.length);
    this.publish();
  }

  private publish(): void {
    this.summary.request();
    this.quotaStatuses.request();
    this.bookingStatuses.request();
    this.hub?.afterCycle();
  }

  private wakeAll(): void {
    for (const object of this.caches.wrappers.list()) {
      this.onWrapper(undefined, object);
    }
  }

  private onWrapper(previous?: AppWrapper, current?: AppWrapper): void {
    if (!current) {
      if (previous) this.wrappers.forget(previous);
      return;
    }
    this.notices.note(current);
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
    for (const pod of [previous, current]) {
      const podKey = pod && wrapperKeyOfPod(pod);
      if (!podKey) continue;
      for (const owner of this.caches.wrappers.ownersOf(podKey)) {
        this.wrappers.notePod(owner, pod);
        this.notices.note(owner);
      }
    }
  }
}
