// Stores the leader's count of usage: soon after it changes, and now and then while pods run.
import {
  isExpiredUsage,
  isNewerThan,
  isOldUsage,
  USAGE_ARCHIVED_LABEL,
  USAGE_RECORDS,
  wholeSeconds,
  type Members,
  type UsageRecord,
} from '@mcad/core';
import { isApiError } from '@mcad/kube';
import type { Runtime } from '../runtime/Component';
import { logFailure } from '../runtime/logFailure';
import { rightsTo } from '../runtime/preflight';
import { whenAborted } from '../runtime/signals';
import { WorkQueue } from '../runtime/WorkQueue';
import type { UsageCache } from './UsageCache';
import type { UsageMetrics } from './UsageMetrics';

export const USAGE_RIGHTS = rightsTo(
  ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'],
  USAGE_RECORDS,
);

/** The pods of a job start and end within moments of each other. */
const AFTER_CHANGE_MS = 2000;
const BETWEEN_WRITES_MS = 10_000;
/** Readers add what running pods have used since, for a little longer than this. */
const WHILE_STEADY_MS = 15 * 60_000;
/** For so long, a kubelet's late report still corrects the totals. */
const SETTLE_AFTER_MS = 60_000;

const KEY = 'usage';

export class UsageRecorder {
  private readonly queue: WorkQueue;
  private readonly leadsSince = Date.now();
  /** The first and the latest change that are not stored. */
  private changes? = { first: this.leadsSince, latest: this.leadsSince };
  private storedAt = 0;
  /** The day of the latest record that it has written, and of the one after which it last tidied up. */
  private readonly days: { written?: string; tidied?: string } = {};
  private awaitsMembers: boolean;

  constructor(
    private readonly runtime: Runtime,
    private readonly usage: UsageCache,
    private readonly metrics: UsageMetrics,
  ) {
    this.awaitsMembers = runtime.options.dispatcher;
    this.queue = new WorkQueue({
      workers: { urgent: 0, routine: 1 },
      work: () => this.work(),
      onError: logFailure(runtime.log, 'loop'),
    });
  }

  async run(leadership: AbortSignal, members?: Members): Promise<void> {
    const { runtime, usage, queue } = this;
    const { pods } = usage.count;
    if (members) members.follower = pods;
    const followConnection = () => queue.setPaused(!runtime.caches.connected);
    const subscriptions = [
      runtime.caches.onConnectionChange(followConnection),
      usage.onChange(this.noteChange),
      this.metrics.follow(),
    ];
    followConnection();
    queue.add(KEY);
    await whenAborted(leadership);
    for (const unsubscribe of subscriptions) unsubscribe();
    await queue.stop();
    // The next controller would not know of the pods that have gone.
    if (runtime.isLeading() && runtime.caches.connected)
      await this.store().catch(({ message }) =>
        runtime.log.warn({ error: message }, 'could not store usage'),
      );
    for (const member of members?.all() ?? []) pods.unfollow(member);
  }

  private readonly noteChange = (): void => {
    const now = Date.now();
    if (!this.changes) this.queue.add(KEY);
    this.changes = { first: this.changes?.first ?? now, latest: now };
  };

  private dueAt(): number {
    return this.changes
      ? Math.max(
          this.changes.first + AFTER_CHANGE_MS,
          this.storedAt + BETWEEN_WRITES_MS,
        )
      : this.storedAt + WHILE_STEADY_MS;
  }

  private async work(): Promise<number> {
    const { count } = this.usage;
    count.refresh(this.runtime.options.dispatcher);
    const until = wholeSeconds(Date.now() - SETTLE_AFTER_MS);
    // A hub first needs time to see its members' pods.
    if (until > this.leadsSince) {
      if (this.awaitsMembers) this.assumeVanished();
      this.metrics.catchUp();
      count.meter.settle(until);
    }
    if (this.dueAt() <= Date.now()) await this.store();
    if (this.days.written !== this.days.tidied) await this.tidyUp();
    return Math.min(this.dueAt(), Date.now() + SETTLE_AFTER_MS);
  }

  /** A hub's standby does not see the members, so it has missed the pods that went since the last write. */
  private assumeVanished(): void {
    this.awaitsMembers = false;
    this.usage.count.meter.assumeVanished(wholeSeconds(this.leadsSince));
    this.noteChange();
  }

  private async store(): Promise<void> {
    const { records, count } = this.usage;
    const until = count.knownUntil();
    if (records.served) {
      for (const record of count.meter.records(until)) await this.write(record);
      count.meter.noteStored();
    }
    this.storedAt = Date.now();
    const { latest = 0 } = this.changes ?? {};
    // What has happened since is not in these records yet.
    const isBehind = latest >= until || !records.served;
    this.changes = isBehind ? { first: latest, latest } : undefined;
  }

  /** It fails if another has written since. By the next try, the meter goes on from that. */
  private async write(record: UsageRecord): Promise<void> {
    const { client } = this.runtime;
    const { records } = this.usage;
    const { name } = record.metadata;
    const stored = records.get(name);
    if (stored && !isNewerThan(record, stored)) return;
    const written = stored
      ? await client.replace(USAGE_RECORDS, { ...stored, spec: record.spec })
      : await client.create<UsageRecord>(USAGE_RECORDS, undefined, record);
    records.noteWrite(written);
    this.days.written = name;
  }

  /** Archives and deletes old days. Only after a leader's first write of a day, so that an idle cluster has none. */
  private async tidyUp(): Promise<void> {
    const { client } = this.runtime;
    const now = Date.now();
    const { items } = await client.list(USAGE_RECORDS, { metadataOnly: true });
    const labels = { [USAGE_ARCHIVED_LABEL]: 'true' };
    for (const record of items) {
      const { metadata } = record;
      try {
        if (isExpiredUsage(record, now))
          await client.delete(USAGE_RECORDS, metadata, { uid: metadata.uid });
        else if (
          isOldUsage(record, now) &&
          !metadata.labels?.[USAGE_ARCHIVED_LABEL]
        )
          await client.patch(USAGE_RECORDS, metadata, { metadata: { labels } });
      } catch (error) {
        if (!isApiError(error, 'NotFound')) throw error;
      }
    }
    this.days.tidied = this.days.written;
  }
}
