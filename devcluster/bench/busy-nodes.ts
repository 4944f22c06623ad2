// The same update of a cluster that a stream of jobs keeps full, with and without `policy: Wait`.
// Each job takes 1 to 8 whole nodes.
import { setTimeout as sleep } from 'node:timers/promises';
import { PODS } from '@mcad/client';
import { APP_WRAPPERS, ROLLOUT_LABELS, WRAPPER_UID_LABEL } from '@mcad/core';
import {
  applyWith,
  isRunningJob,
  recordDisturbed,
  streamJobs,
} from '../e2e/__fixtures__/busyNodes';
import { renderChart } from '../e2e/__fixtures__/renderChart';
import { Agent, imageOf, isReady } from '../e2e/__fixtures__/rollouts';
import { follow, nodesOf } from '../e2e/faults/__fixtures__/rig';
import { policyIsInForce, startController, startDevCluster } from '../src';
import { benchmark, printTable, setting, target } from './harness/benchmark';
import { untilCount } from './harness/untilCount';

const NODES = setting('NODES', 16);
const JOB_SECONDS = setting('JOB_SECONDS', 8);
const AT_ONCE = setting('UNAVAILABLE', 2);
const REQUEUE_UPDATES = setting('UPDATES', 3);
const GPUS = 2;
const SIZES = [8, 1, 4, 2, 7, 3, 6, 5].filter(size => size <= NODES);
const SAMPLE_MS = 50;

const CONTENDERS = [
  { name: 'Without', busyNodes: undefined },
  { name: 'Wait', busyNodes: { policy: 'Wait', maxHeld: AT_ONCE } },
  ...Array.from({ length: REQUEUE_UPDATES }, (_, index) => ({
    name: `Requeue-${index + 1}`,
    busyNodes: {
      policy: 'Wait',
      maxHeld: AT_ONCE,
      maxWait: '1s',
      afterMaxWait: 'Requeue',
    },
  })),
];
const options = { rollingUpdate: { maxUnavailable: AT_ONCE } };

/** Adds up the GPU seconds that stand idle, and those that each job has had before it is disturbed. */
function meterGpus(pods, disturbed) {
  const worked = new Map();
  let idle = 0;
  let last = performance.now();
  const timer = setInterval(() => {
    const seconds = (performance.now() - last) / 1000;
    last = performance.now();
    const running = pods.list().filter(isRunningJob);
    idle += (NODES - running.length) * GPUS * seconds;
    for (const { uid } of running.map(pod => pod.metadata)) {
      if (disturbed.has(uid)) continue;
      worked.set(uid, (worked.get(uid) ?? 0) + GPUS * seconds);
    }
  }, SAMPLE_MS);
  return {
    start: () => {
      idle = 0;
    },
    stop: () => {
      clearInterval(timer);
      const lost = [...disturbed.keys()].map(uid => worked.get(uid) ?? 0);
      return { idle, lost: lost.reduce((sum, each) => sum + each, 0) };
    },
  };
}

const jobOf = pod => pod.metadata.labels?.[WRAPPER_UID_LABEL];

/** How often each job is requeued, and how many of its pods then start beside another image than this. */
function recordRequeues({ pods, wrappers }, disturbed, image) {
  const seen = { times: new Map(), onOldNodes: 0 };
  const isSentBack = wrapper =>
    wrapper?.status?.mcad?.ending?.reason === 'Requested';
  wrappers.onChange((was, is) => {
    if (!isSentBack(is) || isSentBack(was)) return;
    const { uid } = is.metadata;
    seen.times.set(uid, (seen.times.get(uid) ?? 0) + 1);
    for (const pod of pods.list()) {
      if (jobOf(pod) === uid) disturbed.set(pod.metadata.uid, pod);
    }
  });
  pods.onChange((was, is) => {
    if (!is?.spec.nodeName || was?.spec.nodeName || !seen.times.has(jobOf(is)))
      return;
    const agent = pods
      .list()
      .find(
        pod =>
          pod.metadata.labels?.[ROLLOUT_LABELS.daemonSet] &&
          pod.spec.nodeName === is.spec.nodeName,
      );
    if (!agent || imageOf(agent) !== image) seen.onOldNodes += 1;
  });
  return seen;
}

async function update(agent, { pods, wrappers }, { name, busyNodes }) {
  const image = `driver:${name.toLowerCase()}`;
  const disturbed = recordDisturbed(pods);
  const requeues = recordRequeues({ pods, wrappers }, disturbed, image);
  const meter = meterGpus(pods, disturbed);
  // Until every job that runs has been metered from its start.
  await sleep(JOB_SECONDS * 1500);
  meter.start();
  const started = performance.now();
  await applyWith(agent, image, busyNodes, options);
  await untilCount(pods, NODES, pod => imageOf(pod) === image && isReady(pod));
  const seconds = (performance.now() - started) / 1000;
  const jobs = new Set([...disturbed.values()].map(jobOf));
  const result = {
    name,
    seconds,
    disturbed: jobs.size,
    twice: [...requeues.times.values()].filter(times => times > 1).length,
    sizes: [...requeues.times.keys()].map(
      uid => [...disturbed.values()].filter(pod => jobOf(pod) === uid).length,
    ),
    ...meter.stop(),
  };
  return { ...result, onOldNodes: requeues.onOldNodes };
}

async function run(cluster, args) {
  await policyIsInForce(cluster);
  const { process: controller } = await startController(cluster, { args });
  const agent = new Agent(cluster, 'driver');
  const pods = await follow(cluster, PODS);
  await agent.apply('driver:1', options);
  await untilCount(pods, NODES, isReady);
  const wrappers = await follow(cluster, APP_WRAPPERS);
  const stop = streamJobs(cluster.client, wrappers, {
    depth: NODES,
    optionsOf: number => ({
      pods: SIZES[number % SIZES.length],
      gpus: GPUS,
      seconds: Math.ceil(JOB_SECONDS * (0.5 + (number % 5) / 4)),
    }),
  });
  const results = [];
  for (const each of CONTENDERS)
    results.push(await update(agent, { pods, wrappers }, each));
  await stop();
  printTable([
    [
      '',
      'Jobs disturbed',
      'Requeued twice',
      'Work lost, GPU s',
      'Idle, GPU s',
      'Time, s',
    ],
    ...results.map(r => [
      r.name,
      r.disturbed,
      r.twice,
      r.lost,
      r.idle,
      r.seconds,
    ]),
  ]);
  target('jobs disturbed with Wait', results[1].disturbed, 0);
  const sizes = results.flatMap(each => each.sizes).sort((a, b) => a - b);
  if (!sizes.length)
    throw new Error('No job was requeued: raise BENCH_JOB_SECONDS');
  console.log(`The nodes of each requeued job: ${sizes.join(', ')}`);
  const total = field => results.reduce((sum, each) => sum + each[field], 0);
  target('jobs requeued twice by one update', total('twice'), 0);
  target(
    'pods of requeued jobs that started on an old node',
    total('onOldNodes'),
    0,
  );
  controller.kill();
  await controller.exited;
}

benchmark(async () => {
  const rollouts = { privilegedNamespaces: ['default'] };
  const { objects, args } = renderChart({ replicas: 0, rollouts });
  const nodes = nodesOf(NODES, { gpus: GPUS });
  const cluster = await startDevCluster({ nodes, manifests: [objects] });
  await run(cluster, args).finally(() => cluster.stop());
});
