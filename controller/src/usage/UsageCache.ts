import {
  ClusterUsage,
  USAGE_ARCHIVED_LABEL,
  USAGE_RECORDS,
  wholeSeconds,
  type UsageRecord,
  type UsageRow,
} from '@mcad/core';
import type { WatchCache } from '@mcad/kube';
import type { QueueCaches } from '../queue/caches/queueCaches';
import type { Runtime } from '../runtime/Component';
import { whenAborted } from '../runtime/signals';

const REFRESH_AFTER_MS = 1000;
/** A replica that stores nothing forgets runs when another has stored them, or else after this. */
const STANDBY_MEMORY_MS = 3_600_000;

/** Recent usage, on every replica: the stored days, and what pods have used since. */
export class UsageCache {
  /** Those of the last 35 days. There are none while their CRD is missing. */
  readonly records: WatchCache<UsageRecord>;
  readonly count: ClusterUsage;
  private readonly listeners = new Set<() => void>();
  private refreshing?: NodeJS.Timeout;
  private readonly startedAt = Date.now();

  constructor(
    private readonly runtime: Runtime,
    private readonly caches: QueueCaches,
  ) {
    this.records = runtime.caches.add<UsageRecord>(USAGE_RECORDS, {
      optional: true,
      labelSelector: `!${USAGE_ARCHIVED_LABEL}`,
    });
    this.count = new ClusterUsage({
      context: () => ({
        forest: caches.quotas.forest(),
        flavors: caches.flavors.catalog(),
        managedNamespaces: caches.managedNamespaces.names(),
      }),
      ownPods: () => (runtime.options.dispatcher ? [] : caches.pods.list()),
      now: Date.now,
      onChange: () => this.tell(),
    });
  }

  /**
   * The rows of the last 35 days, or from the day of `since` on, current to `now`. This reads every
   * such day again, so keep the answer: until the next change, hours grow only by `running`.
   */
  rows(now: number, since = 0): UsageRow[] {
    return this.count.rows(this.records.list(), now, since);
  }

  /** Tells of each pod that starts or ends, and of each record that someone else has stored or deleted. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The caches must be full. */
  async follow(stop: AbortSignal): Promise<void> {
    const { caches, count, records, refreshSoon } = this;
    const isHub = this.runtime.options.dispatcher;
    for (const node of caches.nodes.list())
      count.noteNode(node.metadata.name, node);
    for (const cache of caches.related)
      for (const each of cache.list())
        count.noteRelated(cache.type.kind, each, true);
    for (const each of caches.wrappers.list())
      count.pods.noteWrapper(undefined, each);
    count.start(records.list(), { isHub });
    const subscriptions = [
      records.onChange((_, is) => {
        if (is) count.meter.adopt(is, Date.now());
        if (!is || !count.meter.hasOffered(is)) this.tell();
      }),
      caches.wrappers.onChange((was, is) => count.pods.noteWrapper(was, is)),
      caches.pods.onChange((was, is) => {
        const pod = is ?? was;
        if (pod && !isHub) count.notePod(pod, !!is);
        refreshSoon();
      }),
      caches.nodes.onChange((was, is) => {
        count.noteNode((is ?? was)?.metadata.name ?? '', is);
        refreshSoon();
      }),
      ...caches.related.map(cache =>
        cache.onChange((was, is) => {
          const object = is ?? was;
          if (object && count.noteRelated(cache.type.kind, object, !!is))
            refreshSoon();
        }),
      ),
      caches.quotas.onChange(refreshSoon),
      caches.flavors.onChange(refreshSoon),
      caches.managedNamespaces.onChange(refreshSoon),
    ];
    await whenAborted(stop);
    for (const unsubscribe of subscriptions) unsubscribe();
    clearTimeout(this.refreshing);
  }

  private tell(): void {
    for (const listener of this.listeners) listener();
  }

  private readonly refreshSoon = (): void => {
    this.refreshing ??= setTimeout(() => {
      this.refreshing = undefined;
      this.refresh();
    }, REFRESH_AFTER_MS).unref();
  };

  private refresh(): void {
    const { isLeading, caches, log, options } = this.runtime;
    const isRecording = isLeading() && !options.lookOnly;
    const until = wholeSeconds(Date.now() - STANDBY_MEMORY_MS);
    try {
      this.count.refresh();
      if (!isRecording && caches.connected && until > this.startedAt)
        this.count.meter.settle(until);
    } catch (err) {
      log.error({ err }, 'could not count usage');
    }
  }
}
