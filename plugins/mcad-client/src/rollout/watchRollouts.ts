import {
  EXTENDED_DAEMON_SETS,
  keyOf,
  viewRollout,
  type ExtendedDaemonSet,
  type RolloutView,
} from '@mcad/core';
import type { KubeClient, Selection } from '@mcad/kube';
import { LiveSource } from '../queue/LiveSource';
import { readDaemonSets } from './findRollout';
import { glance } from './glance';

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
  return glance(
    {
      async open() {
        const error = await source.firstAttempt;
        if (!error) return;
        // A read has the better words for a cluster without roll-outs.
        await readDaemonSets(client, selection);
        throw error;
      },
      inputs: async () => [source.revision],
      report: now =>
        source.cache
          .list()
          .toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
          .map(each => viewRollout(each, now)),
      close: () => source.cache.stop(),
    },
    signal,
  );
}
