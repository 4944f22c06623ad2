import {
  EVENTS,
  PODS,
  summaryNotices,
  USUAL_SOURCE,
  WRAPPER_SOURCES,
  SourceCache,
  type KubeEvent,
  type WatchCache,
  type WrapperSource,
} from '@mcad/client';
import type { PortalNotice } from '@mcad/common';
import {
  APP_WRAPPERS,
  MEMBER_CLUSTERS,
  memoizeByObject,
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  QUOTA_SUBTREES,
  readWrapper,
  sameJson,
  slimMetadata,
  slimPod,
  WRAPPER_UID_LABEL,
  type AppWrapper,
  type KubeObject,
  type MemberCluster,
  type Pod,
  type QueueStatus,
  type QueueSummary,
  type QuotaSubtree,
  type viewWrapper,
} from '@mcad/core';
import { Feed } from '../clusters/Feed';
import { Mirror, type MirrorContext } from '../clusters/Mirror';
import { factsOf } from './factsOf';

type Place = NonNullable<Parameters<typeof viewWrapper>[1]>;

const byUid = memoizeByObject(
  ({ queue }: QueueSummary) => new Map(queue.map(each => [each.uid, each])),
);
const placesIn = (summary?: QueueSummary): ReadonlyMap<string, Place> =>
  summary ? byUid(summary) : new Map();

/** A UID can be copied into another namespace, so it counts only together with its own. */
const inNamespace = (namespace?: string, uid?: string) => `${namespace}/${uid}`;

/** For an operator that is installed, or a right that is given, while the portal runs. */
const LOOK_EVERY_MS = 60_000;

/** A task that has finished is in no list, but has a page. */
const EVERYTHING = { finishedTasks: true };

/** A cluster's wrappers, with their pods and Events and the controller's summary. */
export class QueueMirror extends Mirror {
  protected readonly main = this.feed(
    USUAL_SOURCE.type,
    SourceCache.options(USUAL_SOURCE, EVERYTHING),
  );
  private readonly sources = new Map<WrapperSource, SourceCache>();
  private nextLook?: NodeJS.Timeout;
  /** Only for a hub. */
  members?: WatchCache<MemberCluster>;
  private subtreeCache?: WatchCache<QuotaSubtree>;
  private readonly status = this.feed<QueueStatus>(QUEUE_STATUSES, {
    fieldSelector: `metadata.name=${QUEUE_STATUS_NAME}`,
  });

  private readonly pods = this.feed<Pod>(PODS, {
    labelSelector: WRAPPER_UID_LABEL,
    transform: slimPod,
    indexes: {
      wrapper: ({ metadata }) =>
        inNamespace(metadata.namespace, metadata.labels?.[WRAPPER_UID_LABEL]),
      uid: ({ metadata }) => inNamespace(metadata.namespace, metadata.uid),
    },
  });
  private readonly events = [
    `involvedObject.kind=${APP_WRAPPERS.kind}`,
    `involvedObject.kind!=${APP_WRAPPERS.kind},type=Warning`,
    // Those that say why a queued object waits.
    `involvedObject.kind!=${APP_WRAPPERS.kind},type!=Warning,source=mcad-controller`,
  ].map(fieldSelector =>
    this.feed<KubeEvent>(EVENTS, {
      fieldSelector,
      transform: event => ({
        ...event,
        metadata: slimMetadata(event.metadata),
      }),
      indexes: {
        about: ({ metadata, involvedObject }) =>
          inNamespace(metadata.namespace, involvedObject.uid),
      },
    }),
  );
  protected readonly details = [
    this.status,
    this.lease,
    this.pods,
    ...this.events,
  ];

  constructor(context: MirrorContext) {
    super(context, 'wrappers');
    this.add(USUAL_SOURCE, this.main);
    this.pods.cache.onChange((was, is) =>
      this.changed((is ?? was)?.metadata.namespace),
    );
    for (const { cache } of this.events) {
      cache.onChange((_, event) => {
        if (event && this.concernsWork(event))
          this.changed(event.metadata.namespace);
      });
    }
    this.status.cache.onChange((was, is) =>
      this.summaryChanged(was?.status, is?.status),
    );
    this.onNewLeader(isRestart => {
      this.changed(undefined, 'clusters');
      // Turning the legacy group on restarts the controller.
      if (isRestart) this.lookForSources();
    });
  }

  start(): void {
    super.start();
    void this.main.cache.whenSynced().then(() => this.lookForSources());
  }

  async stop(): Promise<void> {
    clearTimeout(this.nextLook);
    const stops = this.wrapperCaches.map(({ stored }) => stored.stop());
    await Promise.all([super.stop(), ...stops]);
  }

  /** One for each type that is served. */
  get wrapperCaches(): SourceCache[] {
    return [...this.sources.values()];
  }

  /** They tell which leaves are a team's. */
  get subtrees(): QuotaSubtree[] {
    return this.subtreeCache?.list() ?? [];
  }

  get summary(): QueueSummary | undefined {
    return this.status.cache.get(QUEUE_STATUS_NAME)?.status;
  }

  /** Whether the controller is down or dispatches nothing, and which details are missing. */
  get notices(): PortalNotice[] {
    const { cluster } = this.context;
    const ofSummary = this.status.cache.connected
      ? summaryNotices(this.summary ?? 'NotFound')
      : [];
    return [
      ...this.controllerOutage,
      ...ofSummary.map(notice => ({ cluster, ...notice })),
      ...this.gaps,
    ];
  }

  /** The entries of the first in the queue, by UID. */
  get places(): ReadonlyMap<string, Place> {
    return placesIn(this.summary);
  }

  podsOf({ metadata }: AppWrapper): Pod[] {
    return this.pods.cache.byIndex(
      'wrapper',
      inNamespace(metadata.namespace, metadata.uid),
    );
  }

  /** The wrappers and their pods in the namespaces that a caller may see. */
  workIn(maySee: (namespace?: string) => boolean) {
    const isSeen = ({ metadata }: Pod | AppWrapper) =>
      maySee(metadata.namespace);
    return {
      pods: this.pods.cache.list().filter(isSeen),
      wrappers: this.wrapperCaches
        .flatMap(cache => cache.list())
        .filter(isSeen)
        .map(each => readWrapper(each)),
    };
  }

  /** A wrapper's own Events, and the warnings about its items and pods. */
  eventsOf(wrapper: AppWrapper): KubeEvent[] {
    const { metadata, status } = wrapper;
    const parts = [
      metadata,
      ...(status?.mcad?.items ?? []),
      ...this.podsOf(wrapper).map(pod => pod.metadata),
    ];
    return [...new Set(parts.flatMap(({ uid }) => uid ?? []))].flatMap(uid =>
      this.events.flatMap(({ cache }) =>
        cache.byIndex('about', inNamespace(metadata.namespace, uid)),
      ),
    );
  }

  private storedWith(uid = ''): KubeObject[] {
    return this.wrapperCaches.flatMap(({ stored }) =>
      stored.byIndex('uid', uid),
    );
  }

  private add(source: WrapperSource, { cache }: Feed<KubeObject>): void {
    const { observer, cluster } = this.context;
    const wrappers = new SourceCache(source, cache);
    this.sources.set(source, wrappers);
    wrappers.onChange(({ metadata }, wrapper) => {
      this.changed(metadata.namespace);
      if (!wrapper) return;
      observer.saw(cluster, { wrapper });
      factsOf(wrapper);
    });
  }

  /** A cluster serves only some, so a refusal ends a watch until the next look, and is no fault. */
  private lookForSources(): void {
    clearTimeout(this.nextLook);
    if (this.stopped) return;
    for (const source of WRAPPER_SOURCES) {
      if (!this.sources.has(source)) this.watch(source);
    }
    this.nextLook = setTimeout(
      () => this.lookForSources(),
      LOOK_EVERY_MS,
    ).unref();
  }

  private watch(source: WrapperSource): void {
    const options = SourceCache.options(source, EVERYTHING);
    const feed = new Feed(
      this.context.client,
      source.type,
      options,
      ({ state }) => {
        // A server that has just started may deny the right for a moment.
        const isRefused = state === 'Forbidden' && !feed.cache.synced;
        if (state !== 'NotInstalled' && !isRefused) return;
        if (this.sources.get(source)?.stored === feed.cache)
          this.sources.delete(source);
        void feed.cache.stop();
        if (feed.cache.size) this.changed(undefined);
      },
    );
    this.add(source, feed);
    feed.cache.start();
  }

  /** Most warnings in a cluster are about other pods. Those about items are few, so all count. */
  private concernsWork({ involvedObject, metadata }: KubeEvent): boolean {
    const key = inNamespace(metadata.namespace, involvedObject.uid);
    return (
      involvedObject.kind !== PODS.kind ||
      this.pods.cache.byIndex('uid', key).length > 0 ||
      this.storedWith(involvedObject.uid).length > 0
    );
  }

  /** Only those whose own position has moved, or who wait under a quota that has, hear of another namespace's work. */
  private summaryChanged(was?: QueueSummary, is?: QueueSummary) {
    if (is?.members) this.members ??= this.follow(MEMBER_CLUSTERS);
    if (is?.quotas) this.subtreeCache ??= this.follow(QUOTA_SUBTREES);
    this.changed(undefined, 'clusters');
    const [before, after] = [placesIn(was), placesIn(is)];
    const hasQuotaMoved = !sameJson(was?.quotas, is?.quotas);
    for (const uid of new Set([...before.keys(), ...after.keys()])) {
      if (!hasQuotaMoved && sameJson(before.get(uid), after.get(uid))) continue;
      const [wrapper] = this.storedWith(uid);
      if (wrapper) this.changed(wrapper.metadata.namespace);
    }
  }
}
