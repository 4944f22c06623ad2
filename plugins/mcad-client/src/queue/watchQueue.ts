import {
  CONTROLLER_LEASE,
  LEASES,
  QUEUE_STATUS_NAME,
  QUEUE_STATUSES,
  type LeaseObject,
  type QueueStatus,
} from '@mcad/core';
import { isApiError, type KubeClient } from '@mcad/kube';
import { setTimeout as sleep } from 'node:timers/promises';
import { LiveSource } from './LiveSource';
import { LiveWrappers } from './LiveWrappers';
import { leaseNotices, type Notice } from './notices';
import { sortRefusal, sortWrapperRefusal, type Refusal } from './refusals';
import {
  reportQueue,
  withNotices,
  type QueueReport,
  type QueueSelection,
} from './reportQueue';

/** How often the caches are looked at. It folds a burst into one report, and lets a Lease lapse. */
const GLANCE_MS = 200;

export function outageNotice(error: Error): Notice {
  const what = isApiError(error, 'Network', 'Timeout')
    ? 'The connection is lost'
    : 'The server refuses the watch';
  return {
    reason: 'Disconnected',
    message: `${what} (${error.message}). This is the last known state; trying again.`,
  };
}

class LiveQueue {
  private readonly wrappers: LiveWrappers;
  private readonly status: LiveSource<QueueStatus>;
  private readonly lease: LiveSource<LeaseObject>;
  private statusRefusal: Refusal = 'NotFound';
  private last = { fingerprint: '', text: '' };

  constructor(
    private readonly client: KubeClient,
    private readonly scope: QueueSelection,
  ) {
    this.wrappers = new LiveWrappers(client, scope);
    this.status = new LiveSource(client, QUEUE_STATUSES, {
      fieldSelector: `metadata.name=${QUEUE_STATUS_NAME}`,
    });
    this.lease = new LiveSource(client, LEASES, {
      namespace: CONTROLLER_LEASE.namespace,
      fieldSelector: `metadata.name=${CONTROLLER_LEASE.name}`,
    });
  }

  /** Waits for the first lists, and fails where a single read would. */
  async open(): Promise<void> {
    const { client } = this;
    const [ofWrappers, ofStatus, ofLease] = await Promise.all([
      this.wrappers.firstAttempt,
      this.status.firstAttempt,
      this.lease.firstAttempt,
    ]);
    if (ofWrappers) await sortWrapperRefusal(client, ofWrappers);
    if (ofStatus) {
      this.statusRefusal = await sortRefusal(client, QUEUE_STATUSES, ofStatus);
    }
    if (isApiError(ofLease, 'Forbidden')) await this.lease.cache.stop();
  }

  async close(): Promise<void> {
    const sources = [this.wrappers, this.status.cache, this.lease.cache];
    await Promise.all(sources.map(source => source.stop()));
  }

  /** The report, if it differs from the last that was given. */
  news(): QueueReport | undefined {
    const { last } = this;
    const fingerprint = this.fingerprint();
    if (fingerprint === last.fingerprint) return undefined;
    const report = this.report();
    this.last = { fingerprint, text: JSON.stringify(report) };
    return this.last.text === last.text ? undefined : report;
  }

  /** While this is the same, so is `report`, which is dear for a long queue. */
  private fingerprint(): string {
    const { wrappers, status } = this;
    return JSON.stringify([
      [
        wrappers.revision,
        wrappers.synced,
        status.revision,
        status.cache.synced,
      ],
      this.notices(),
    ]);
  }

  private report(): QueueReport {
    const { wrappers } = this;
    const { cache: status } = this.status;
    const summary = status.synced
      ? (status.get(QUEUE_STATUS_NAME)?.status ?? 'NotFound')
      : this.statusRefusal;
    const listed = wrappers.synced ? wrappers.list() : undefined;
    return withNotices(
      reportQueue(this.scope, listed, summary),
      this.notices(),
    );
  }

  private notices(): Notice[] {
    const outage = this.wrappers.outage ?? this.status.outage;
    if (outage) return [outageNotice(outage)];
    // A Lease that we cannot follow would seem to lapse.
    const { cache } = this.lease;
    return cache.connected ? leaseNotices(cache.list()[0], Date.now()) : [];
  }
}

/**
 * Gives what `readQueue` would, now and after each change, until `signal` aborts. Once it
 * has begun, a lost connection is a notice in the report and never an error.
 */
export async function* watchQueue(
  client: KubeClient,
  scope: QueueSelection,
  signal: AbortSignal,
): AsyncGenerator<QueueReport, void> {
  const live = new LiveQueue(client, scope);
  const aborted = Promise.withResolvers<void>();
  const onAbort = () => aborted.resolve();
  signal.addEventListener('abort', onAbort);
  try {
    await Promise.race([live.open(), aborted.promise]);
    while (!signal.aborted) {
      const report = live.news();
      if (report) yield report;
      await sleep(GLANCE_MS, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    signal.removeEventListener('abort', onAbort);
    await live.close();
  }
}
