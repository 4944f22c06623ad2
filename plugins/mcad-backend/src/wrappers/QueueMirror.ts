import {
  EVENTS,
  PODS,
  summaryNotices,
  type KubeEvent,
  type WatchCache,
} from '@mcad/client';
import type { PortalNotice } from '@mcad/common';
import {
  APP_WRAPPERS,
  LEGACY_APP_WRAPPERS,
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
  type MemberCluster,
  type Pod,
  type QueueStatus,
  type QueueSummary,
  type QuotaSubtree,
  type viewWrapper,
} from '@mcad/core';
import { Feed } from '../clusters/Feed';
import { Mirror, type MirrorContext } from '../clusters/Mirror';

type Place = NonNullable<Parameters<typeof viewWrapper>[1]>;

const byUid = memoizeByObject(
  ({ queue }: QueueSummary) => new Map(queue.map(each => [each.uid, each])),
);
const placesIn = (summary?: QueueSummary): ReadonlyMap<string, Place> =>
  summary ? byUid(summary) : new Map();

/** A UID can be copied into another namespace, so it counts only together with its own. */
const inNamespace = (namespace?: string, uid?: string) => `${namespace}/${uid}`;

const BY_UID = { indexes: { uid: ({ metadata }: AppWrapper) => metadata.uid } };

/** A cluster's wrappers, with their pods and Events and the controller's summary. */
export class QueueMirror extends Mirror {
  protected readonly main = this.feed<AppWrapper>(APP_WRAPPERS, BY_UID);
  private legacy?: Feed<AppWrapper>;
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
    this.report(this.main.cache);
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
      if (isRestart) this.lookForLegacyGroup();
    });
  }

  start(): void {
    super.start();
    void this.main.cache.whenSynced().then(() => this.lookForLegacyGroup());
  }

  async stop(): Promise<void> {
    await Promise.all([super.stop(), this.legacy?.cache.stop()]);
  }

  /** One for each group that is served. */
  get wrapperCaches(): WatchCache<AppWrapper>[] {
    return [this.main, this.legacy].flatMap(feed => feed?.cache ?? []);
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

  private report(wrappers: WatchCache<AppWrapper>): void {
    const { observer, cluster } = this.context;
    wrappers.onChange((was, wrapper) => {
      this.changed((wrapper ?? was)?.metadata.namespace);
      if (wrapper) observer.saw(cluster, { wrapper });
    });
  }

  /** Most clusters do not serve it, so a refusal ends the watch and is no fault. */
  private lookForLegacyGroup(): void {
    if (this.legacy || this.stopped) return;
    const { client } = this.context;
    const feed = new Feed(client, LEGACY_APP_WRAPPERS, BY_UID, ({ state }) => {
      // A server that has just started may deny the right for a moment.
      const isRefused = state === 'Forbidden' && !feed.cache.synced;
      if (state !== 'NotInstalled' && !isRefused) return;
      if (this.legacy === feed) this.legacy = undefined;
      void feed.cache.stop();
      if (feed.cache.size) this.changed(undefined);
    });
    this.legacy = feed;
    this.report(feed.cache);
    feed.cache.start();
  }

  /** Most warnings in a cluster are about other pods. Those about items are few, so all count. */
  private concernsWork({ involvedObject, metadata }: KubeEvent): boolean {
    const key = inNamespace(metadata.namespace, involvedObject.uid);
    return (
      involvedObject.kind !== PODS.kind ||
      this.pods.cache.byIndex('uid', key).length > 0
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
      const [wrapper] = this.wrapperCaches.flatMap(c => c.byIndex('uid', uid));
      if (wrapper) this.changed(wrapper.metadata.namespace);
    }
  }
}
