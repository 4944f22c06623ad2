// The queue and the roll-outs together. A cluster may have either without the other.
import {
  EXTENDED_DAEMON_SETS,
  keyOf,
  viewRollout,
  type ExtendedDaemonSet,
  type RolloutView,
} from '@mcad/core';
import { isApiError, type KubeClient, type Selection } from '@mcad/kube';
import { LiveSource } from '../queue/LiveSource';
import { QueueError } from '../queue/QueueError';
import { readQueue } from '../queue/readQueue';
import { sortRefusal } from '../queue/refusals';
import type { QueueReport, QueueSelection } from '../queue/reportQueue';
import { watchQueue } from '../queue/watchQueue';
import { readDaemonSets } from './findRollout';
import { watchReport, type LiveReport } from './watchReport';
import { outageNotice } from './watchRollout';

/** What one person may see of both halves of mcad. */
export interface Overview extends Omit<QueueReport, 'queue'> {
  /** Undefined when the queue is not installed. */
  queue?: QueueReport['queue'];
  /** Without images and pods. Undefined when they are not installed, or may not be listed. */
  rollouts?: RolloutView[];
}

/** A half, or why it is not there. */
type OrMissing<T> = T | Error;

const isNotInstalled = (error: unknown): error is QueueError =>
  error instanceof QueueError && error.reason === 'NotInstalled';

function asMissing(error: unknown): Error {
  if (isNotInstalled(error) || isApiError(error, 'Forbidden')) return error;
  throw error;
}

function viewAll(daemonSets: ExtendedDaemonSet[], now: number) {
  return daemonSets
    .toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
    .map(each => viewRollout(each, now));
}

function combine(
  scope: QueueSelection,
  queue: OrMissing<QueueReport>,
  daemonSets: OrMissing<ExtendedDaemonSet[]>,
  now: number,
): Overview {
  const { namespace } = scope;
  const report = queue instanceof Error ? { namespace, notices: [] } : queue;
  if (daemonSets instanceof Error) {
    if (!(queue instanceof Error)) return report;
    throw isNotInstalled(daemonSets) ? queue : daemonSets;
  }
  return { ...report, rollouts: viewAll(daemonSets, now) };
}

/**
 * Reads both halves once, and leaves out one that is not installed or not readable.
 *
 * @throws when there is nothing to show of either.
 */
export async function readOverview(
  client: KubeClient,
  scope: QueueSelection = {},
): Promise<Overview> {
  const [queue, daemonSets] = await Promise.all([
    readQueue(client, scope).catch(asMissing),
    readDaemonSets(client, scope).catch(asMissing),
  ]);
  return combine(scope, queue, daemonSets, Date.now());
}

class LiveOverview implements LiveReport<Overview> {
  private readonly stopper = new AbortController();
  private readonly daemonSets: LiveSource<ExtendedDaemonSet>;
  private readonly reports: AsyncGenerator<QueueReport, void>;
  private queue: OrMissing<QueueReport> = new Error(
    'the queue is not read yet',
  );
  private refusal = new Error('the roll-outs are not read yet');
  private following?: Promise<void>;
  private failure?: unknown;

  constructor(
    private readonly client: KubeClient,
    private readonly scope: QueueSelection,
  ) {
    this.daemonSets = new LiveSource(client, EXTENDED_DAEMON_SETS, scope);
    this.reports = watchQueue(client, scope, this.stopper.signal);
  }

  async open() {
    const first = await this.reports
      .next()
      .then(({ value }) => value, asMissing);
    if (first) this.queue = first;
    this.following = this.followQueue().catch(error => {
      this.failure = error;
    });
    const error = await this.daemonSets.firstAttempt;
    if (!error) return;
    const refusal = await sortRefusal(this.client, EXTENDED_DAEMON_SETS, error);
    this.refusal =
      refusal === 'NotInstalled'
        ? new QueueError(refusal, error.message)
        : error;
    if (refusal === 'Forbidden') await this.daemonSets.cache.stop();
  }

  async inputs() {
    if (this.failure) throw this.failure;
    const { revision, cache, outage } = this.daemonSets;
    return [this.queue, revision, cache.synced, outage?.message];
  }

  report(now: number) {
    const { cache, outage } = this.daemonSets;
    const daemonSets = cache.synced ? cache.list() : this.refusal;
    const overview = combine(this.scope, this.queue, daemonSets, now);
    const { notices } = overview;
    const isKnown = notices.some(({ reason }) => reason === 'Disconnected');
    return outage && !isKnown
      ? { ...overview, notices: [outageNotice(outage), ...notices] }
      : overview;
  }

  async close() {
    this.stopper.abort();
    await Promise.all([this.following, this.daemonSets.cache.stop()]);
  }

  private async followQueue() {
    for await (const report of this.reports) this.queue = report;
  }
}

/** Gives what `readOverview` would, now and after each change, until `signal` aborts. */
export async function* watchOverview(
  client: KubeClient,
  scope: QueueSelection,
  signal: AbortSignal,
): AsyncGenerator<Overview, void> {
  yield* watchReport(new LiveOverview(client, scope), signal);
}

/** Gives the roll-outs without images and pods, now and after each change, until `signal` aborts. */
export function watchRollouts(
  client: KubeClient,
  selection: Selection,
  signal: AbortSignal,
): AsyncGenerator<RolloutView[], void> {
  const source = new LiveSource<ExtendedDaemonSet>(
    client,
    EXTENDED_DAEMON_SETS,
    selection,
  );
  return watchReport(
    {
      async open() {
        const error = await source.firstAttempt;
        if (!error) return;
        // A read has the better words for a cluster without roll-outs.
        await readDaemonSets(client, selection);
        throw error;
      },
      inputs: async () => [source.revision],
      report: now => viewAll(source.cache.list(), now),
      close: () => source.cache.stop(),
    },
    signal,
  );
}
