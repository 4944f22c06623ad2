// Whether the controller keeps anything of wrappers that have come and gone.
import { setTimeout as sleep } from 'node:timers/promises';
import { PODS } from '@mcad/client';
import { APP_WRAPPERS } from '@mcad/core';
import { configMap, wrappedJob, wrapper } from '../e2e/__fixtures__/wrappers';
import {
  follow,
  indexes,
  inParallel,
  nodesOf,
} from '../e2e/faults/__fixtures__/rig';
import { startController } from '../src';
import {
  benchmark,
  printTable,
  setting,
  target,
  withCluster,
} from './harness/benchmark';
import { untilCount } from './harness/untilCount';

const WRAPPERS = setting('WRAPPERS', 10_000);
const BATCHES = 10;
const BATCH = Math.ceil(WRAPPERS / BATCHES);
/** Until then, code is still being compiled. */
const WARM_BATCHES = 3;

/** Loaded into the controller: on SIGUSR2 it collects its garbage, and prints what is left. */
const PROBE = `let n = 0; process.on('SIGUSR2', () => { gc(); gc(); console.log('memory', ++n, JSON.stringify(process.memoryUsage())); });`;

/** One in five runs a pod, which is what takes the cluster's time. */
const KINDS = [
  name => wrappedJob(name, { seconds: 0 }),
  name => wrappedJob(name),
  name => wrapper(name, [configMap(`Invalid ${name}`)]),
  ...indexes(3).map(() => name => wrapper(name, [configMap(name)])),
  ...indexes(4).map(
    () => (name, index) => wrappedJob(name, { cpu: `${9000 + index}m` }),
  ),
];

const isSettled = ({ status }) =>
  status?.mcad?.waiting ||
  ['Running', 'Completed', 'Failed'].includes(status?.state);

async function run(cluster) {
  const { client } = cluster;
  const NODE_OPTIONS = `--expose-gc --import=data:text/javascript,${encodeURIComponent(PROBE)}`;
  const { process: controller } = await startController(cluster, {
    env: { NODE_OPTIONS },
  });
  const wrappers = await follow(cluster, APP_WRAPPERS);
  const pods = await follow(cluster, PODS, { namespace: 'default' });
  const rows = [];
  for (const batch of indexes(BATCHES)) {
    const manifests = indexes(BATCH)
      .map(index => batch * BATCH + index)
      .map(index => KINDS[index % KINDS.length](`w-${index}`, index));
    await inParallel(manifests, each =>
      client.create(APP_WRAPPERS, undefined, each),
    );
    await untilCount(wrappers, BATCH, isSettled);
    await inParallel(manifests, ({ metadata }) =>
      client.delete(APP_WRAPPERS, metadata),
    );
    await untilCount(wrappers, 0);
    await untilCount(pods, 0);
    await sleep(500);
    controller.kill('SIGUSR2');
    const [, use] = await controller.waitForOutput(
      new RegExp(`^memory ${batch + 1} (.*)\n`, 'm'),
    );
    const { heapUsed, rss } = JSON.parse(use);
    rows.push([(batch + 1) * BATCH, heapUsed / 1e6, rss / 1e6]);
  }
  printTable([
    ['Wrappers come and gone', 'Heap after collection, MB', 'Resident, MB'],
    ...rows,
  ]);
  const [warm, last] = [rows[WARM_BATCHES - 1], rows[BATCHES - 1]];
  target('growth of the heap once warm, MB', last[1] - warm[1], 3);
}

benchmark(() => withCluster(nodesOf(10), run));
