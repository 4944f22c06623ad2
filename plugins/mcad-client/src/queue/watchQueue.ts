import { QUEUE_STATUSES, type ClosedNodes } from '@mcad/core';
import {
  isApiError,
  LEASES,
  type KubeClient,
  type LeaseObject,
} from '@mcad/kube';
import { watchReport, type LiveReport } from '../rollout/watchReport';
import {
  liveQueueStatus,
  ownAmong,
  OWN_LEASES,
  readSummary,
  summaryIn,
  type SummaryRead,
} from './controllerState';
import { LiveSource } from './LiveSource';
import { LiveWrappers } from './LiveWrappers';
import { leaseNotices, type Notice } from './notices';
import { isLong } from './readAbridged';
import { readClosedNodes } from './readClosedNodes';
import { readQueue } from './readQueue';
import { sortRefusal, sortWrapperRefusal } from './refusals';
import {
  reportQueue,
  type QueueReport,
  type QueueSelection,
} from './reportQueue';

export function outageNotice(error: Error): Notice {
  const what = isApiError(error, 'Network', 'Timeout')
    ? 'The connection is lost'
    : 'The server refuses the watch';
  return {
    reason: 'Disconnected',
    message: `${what} (${error.message}). This is the last known state; trying again.`,
  };
}

const REREAD_MS = 5000;

/** A watch would have to begin with the whole queue. */
function rereading(
  client: KubeClient,
  scope: QueueSelection,
): LiveReport<QueueReport> {
  let last: QueueReport;
  let outage: Error | undefined;
  let dueAt = 0;
  const read = async () => {
    last = await readQueue(client, scope).finally(
      () => (dueAt = Date.now() + REREAD_MS),
    );
    outage = undefined;
  };
  return {
    open: read,
    async inputs() {
      if (Date.now() >= dueAt) await read().catch(error => (outage = error));
      return [last, outage];
    },
    timeless: true,
    report: () =>
      outage
        ? { ...last, notices: [outageNotice(outage), ...last.notices] }
        : last,
    close: async () => {},
  };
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
  if (scope.abridged && isLong(summaryIn(await readSummary(client)))) {
    yield* watchReport(rereading(client, scope), signal);
    return;
  }
  const wrappers = new LiveWrappers(client, scope);
  const status = liveQueueStatus(client);
  const lease = new LiveSource<LeaseObject>(client, LEASES, OWN_LEASES);
  let statusRefusal: SummaryRead = 'NotFound';
  const notices = (): Notice[] => {
    const outage = wrappers.outage ?? status.outage;
    if (outage) return [outageNotice(outage)];
    // A Lease that we cannot follow would seem to lapse.
    const { cache } = lease;
    const namespace = status.cache.list()[0]?.status?.leaseNamespace;
    return cache.connected
      ? leaseNotices(ownAmong(cache.list(), namespace), Date.now())
      : [];
  };
  let closed: { counts?: string; names?: ClosedNodes } = {};
  // A watch of all nodes would cost more than the rest of the screen.
  const closedNodes = async () => {
    const summary = status.cache.list()[0]?.status;
    const counts = JSON.stringify(summary?.nodes);
    if (counts === closed.counts) return closed.names;
    const names = await readClosedNodes(client, summary, scope).catch(
      () => undefined,
    );
    closed = { counts, names };
    return names;
  };
  yield* watchReport(
    {
      async open() {
        const [ofWrappers, ofStatus, ofLease] = await Promise.all(
          [wrappers, status, lease].map(source => source.firstAttempt),
        );
        if (ofWrappers) await sortWrapperRefusal(client, ofWrappers);
        if (ofStatus)
          statusRefusal = await sortRefusal(client, QUEUE_STATUSES, ofStatus);
        if (isApiError(ofLease, 'Forbidden')) await lease.cache.stop();
      },
      inputs: async () => [
        await closedNodes(),
        wrappers.revision,
        wrappers.synced,
        status.revision,
        status.cache.synced,
        JSON.stringify(notices()),
      ],
      timeless: true,
      report() {
        const summary = status.cache.synced
          ? (status.cache.list()[0]?.status ?? 'NotFound')
          : statusRefusal;
        const listed = { found: wrappers.list(), refusal: !wrappers.synced };
        const report = reportQueue(scope, listed, summary, notices());
        return { ...report, closedNodes: closed.names };
      },
      close: () =>
        Promise.all(
          [wrappers, status.cache, lease.cache].map(each => each.stop()),
        ),
    },
    signal,
  );
}
