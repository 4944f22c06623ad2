// What the fault tests and the benchmarks share.
import { isApiError, WatchCache } from '@mcad/client';
import { eventually, policyIsInForce, startDevCluster } from '../../../src';

export const RECORDED = { durable: true, history: true };

export async function startInstalledCluster(nodes, storage, directory?) {
  const manifests = ['controller/deploy/install.yaml'];
  const cluster = await startDevCluster({
    manifests,
    nodes,
    storage,
    directory,
  });
  await policyIsInForce(cluster);
  return cluster;
}

export const nodesOf = (count, spec = {}) =>
  Array.from({ length: count }, (_, i) => ({ name: `node-${i + 1}`, ...spec }));

export const indexes = count => [...Array(count).keys()];

/** Works through the items with a few at a time. */
export async function inParallel(items, work, width = 16) {
  const waiting = items.values();
  const worker = async () => {
    for (const item of waiting) await work(item);
  };
  await Promise.all(indexes(width).map(worker));
}

/** Repeats a write through an outage. One that had got through after all counts as done. */
export const persistently = write =>
  eventually(() =>
    write().catch(error => {
      if (!isApiError(error, 'AlreadyExists', 'NotFound')) throw error;
      if (/could not find the requested resource/.test(error.message))
        throw error;
    }),
  );

export async function follow(cluster, type, options = {}) {
  const cache = new WatchCache(cluster.client, type, options);
  cache.start();
  await cache.whenSynced();
  return cache;
}

/** One sample of a controller's metrics, by its name and labels. */
export async function metricOf({ metricsUrl }, name) {
  const lines = (await (await fetch(metricsUrl)).text()).split('\n');
  return Number(
    lines.find(line => line.startsWith(`${name} `))?.slice(name.length),
  );
}
