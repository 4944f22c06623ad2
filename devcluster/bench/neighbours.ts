// What bad wrappers, and a namespace that floods the queue, do to the wrappers of another.
import { APP_WRAPPERS } from '@mcad/core';
import { configMap, wrappedJob, wrapper } from '../e2e/__fixtures__/wrappers';
import {
  HUGE,
  MALFORMED,
  UNFIT,
} from '../e2e/faults/__fixtures__/hostileWrappers';
import {
  follow,
  indexes,
  inParallel,
  nodesOf,
} from '../e2e/faults/__fixtures__/rig';
import { startController } from '../src';
import {
  benchmark,
  median,
  printTable,
  setting,
  target,
  withCluster,
} from './harness/benchmark';
import { peakMegabytes } from './harness/processUse';
import { Submitter } from './harness/Submitter';
import { untilCount } from './harness/untilCount';

const FLOOD = setting('WRAPPERS', 3000);
const STALL_MS = 3000;

/** Half can start at once, and half have to be told why not. */
const flooder = index =>
  index % 2
    ? wrappedJob(`w-${index}`, { gpus: 1, priority: 9 })
    : wrapper(`w-${index}`, [configMap(`w-${index}`)], { priority: 9 });

const isSettled = ({ status }) =>
  status?.mcad?.waiting || ['Running', 'Failed'].includes(status?.state);

async function run(cluster) {
  const { process: controller } = await startController(cluster);
  const submitter = await Submitter.start(cluster);
  let largestStatus = 0;
  /** Times ordinary wrappers until the controller has dealt with all of these. */
  const beside = async (namespace, manifests) => {
    await cluster.createNamespace(namespace);
    const wrappers = await follow(cluster, APP_WRAPPERS, { namespace });
    const submit = ({ metadata, ...rest }) =>
      cluster.client.create(APP_WRAPPERS, undefined, {
        ...rest,
        metadata: { ...metadata, namespace },
      });
    const progress = { isOver: false };
    const nuisance = inParallel(manifests, submit)
      .then(() => untilCount(wrappers, manifests.length, isSettled))
      .finally(() => (progress.isOver = true));
    const times = [];
    const time = async () => {
      while (!progress.isOver || times.length < 20)
        times.push(...(await submitter.oneAtATime(1)));
    };
    await Promise.all([nuisance, time()]);
    largestStatus = Math.max(
      largestStatus,
      ...wrappers.list().map(({ status }) => JSON.stringify(status).length),
    );
    await wrappers.stop();
    return [times.length, median(times), Math.max(...times)];
  };
  await submitter.atOnce(50);
  const hostile = [...MALFORMED, ...UNFIT, HUGE];
  const rows = [
    ['Nothing', ...(await beside('nothing', []))],
    [
      `${hostile.length} malformed or huge wrappers`,
      ...(await beside('hostile', hostile)),
    ],
    [
      `A flood of ${FLOOD} of higher priority`,
      ...(await beside('flood', indexes(FLOOD).map(flooder))),
    ],
  ];
  printTable([
    ['Beside', 'Wrappers timed', 'Median, ms', 'Slowest, ms'],
    ...rows,
  ]);
  console.log(`Peak memory: ${Math.round(peakMegabytes(controller.pid))} MB`);
  target('the slowest, ms', Math.max(...rows.map(row => row[3])), STALL_MS);
  target('the largest status, KiB', largestStatus / 1024, 32);
}

benchmark(() => withCluster(nodesOf(20), run));
