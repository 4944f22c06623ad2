// The controller's request rate while etcd is out of space, and how it comes back.
import { setTimeout as sleep } from 'node:timers/promises';
import { APP_WRAPPERS } from '@mcad/core';
import { configMap, wrapper } from '../e2e/__fixtures__/wrappers';
import {
  follow,
  indexes,
  inParallel,
  metricOf,
  nodesOf,
} from '../e2e/faults/__fixtures__/rig';
import { FaultPlan, FaultProxy, startController } from '../src';
import {
  benchmark,
  printTable,
  setting,
  target,
  withCluster,
} from './harness/benchmark';
import { untilCount } from './harness/untilCount';

const WRAPPERS = setting('WRAPPERS', 1000);
/** These are admitted, and have no item yet, when the other writes begin to fail. */
const CREATING = Math.ceil(WRAPPERS / 5);
const WINDOW_SECONDS = 10;
const WINDOWS = 3;
const PHASES = [
  { name: 'All writes but the Lease fail', spareLeases: true },
  { name: 'The Lease fails too', spareLeases: false },
];

async function run(cluster) {
  const proxy = new FaultProxy();
  await proxy.start(cluster);
  const controller = await startController(cluster, {
    kubeconfig: proxy.kubeconfig,
  });
  const wrappers = await follow(cluster, APP_WRAPPERS);
  const gauge = () => metricOf(controller, 'mcad_api_writes_failing');
  const submit = index =>
    cluster.client.create(
      APP_WRAPPERS,
      undefined,
      wrapper(`w-${index}`, [configMap(`w-${index}`)]),
    );
  proxy.intercept(/^POST .*\/configmaps/, {
    fault: 'noSpace',
    times: Infinity,
  });
  await inParallel(indexes(CREATING), submit);
  await untilCount(
    wrappers,
    CREATING,
    ({ status }) => status?.mcad?.phase === 'Creating',
  );
  const submitting = inParallel(indexes(WRAPPERS).slice(CREATING), submit);
  const rows = [];
  for (const { name, spareLeases } of PHASES) {
    proxy.plan = new FaultPlan({
      seed: 1,
      writes: 1,
      writeFaults: ['noSpace'],
      spareLeases,
    });
    for (const _ of indexes(WINDOWS)) {
      const before = proxy.requests;
      await sleep(WINDOW_SECONDS * 1000);
      rows.push([
        (rows.length + 1) * WINDOW_SECONDS,
        name,
        (proxy.requests - before) / WINDOW_SECONDS,
        await gauge(),
      ]);
    }
  }
  await submitting;
  proxy.clear();
  const [started, before] = [performance.now(), proxy.requests];
  await untilCount(
    wrappers,
    WRAPPERS,
    ({ status }) => status?.state === 'Running',
  );
  const seconds = (performance.now() - started) / 1000;
  const until = Math.round(rows.length * WINDOW_SECONDS + seconds);
  printTable([
    [
      'Until, s',
      `With ${WRAPPERS} wrappers to start, ${CREATING} of them admitted`,
      'Requests a second',
      'mcad_api_writes_failing',
    ],
    ...rows,
    [
      until,
      'Writes succeed, until all run',
      (proxy.requests - before) / seconds,
      await gauge(),
    ],
  ]);
  target(
    'requests a second after the first window',
    Math.max(...rows.slice(1).map(row => row[2])),
    5,
  );
  target(
    'windows in which the gauge was 0',
    rows.filter(row => !row[3]).length,
    0,
  );
  target('the gauge afterwards', await gauge(), 0);
}

benchmark(() => withCluster(nodesOf(1), run));
