import type { KubeClient } from '@mcad/kube';
import { readLease, readSummary, summaryIn } from './controllerState';
import { readSources } from './listWrappers';
import { leaseNotices } from './notices';
import { isLong, readAbridged } from './readAbridged';
import { readClosedNodes } from './readClosedNodes';
import {
  reportQueue,
  type QueueReport,
  type QueueSelection,
} from './reportQueue';

/**
 * Reads the queue once. What the caller may not see is left out, with a notice.
 *
 * @throws QueueError when mcad is not installed.
 */
export async function readQueue(
  client: KubeClient,
  scope: QueueSelection = {},
): Promise<QueueReport> {
  const reading = readSummary(client);
  const readListed = async () => {
    const summary = scope.abridged ? summaryIn(await reading) : undefined;
    return isLong(summary)
      ? readAbridged(client, scope, summary)
      : readSources(client, scope);
  };
  const [listed, summary, lease, closedNodes] = await Promise.all([
    readListed(),
    reading,
    readLease(client),
    reading.then(read => readClosedNodes(client, summaryIn(read), scope)),
  ]);
  return {
    ...reportQueue(scope, listed, summary, leaseNotices(lease, Date.now())),
    closedNodes,
  };
}
