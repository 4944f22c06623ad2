// The same update of a cluster that a stream of jobs keeps full, with and without `policy: Wait`.
import { setTimeout as sleep } from 'node:timers/promises';
import { APP_WRAPPERS, PODS } from '@mcad/core';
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

const NODES = setting('NODES', 6);
const JOB_SECONDS = setting('JOB_SECONDS', 8);
const AT_ONCE = setting('UNAVAILABLE', 2);
const GPUS = 2;
const SAMPLE_MS = 50;

const CONTENDERS = [
  { name: 'Without', busyNodes: undefined },
  { name: 'Wait', busyNodes: { policy: 'Wait', maxHeld: AT_ONCE } },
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
    idle += (NODES * GPUS - running.length) * seconds;
    for (const { uid } of running.map(pod => pod.metadata)) {
      if (disturbed.has(uid)) continue;
      worked.set(uid, (worked.get(uid) ?? 0) + seconds);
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

async function update(agent, pods, { name, busyNodes }) {
  const image = `driver:${name.toLowerCase()}`;
  const disturbed = recordDisturbed(pods);
  const meter = meterGpus(pods, disturbed);
  // Until every job that runs has been metered from its start.
  await sleep(JOB_SECONDS * 1500);
  meter.start();
  const started = performance.now();
  await applyWith(agent, image, busyNodes, options);
  await untilCount(pods, NODES, pod => imageOf(pod) === image && isReady(pod));
  const seconds = (performance.now() - started) / 1000;
  return { name, disturbed: disturbed.size, seconds, ...meter.stop() };
}

async function run(cluster, args) {
  await policyIsInForce(cluster);
  const { process: controller } = await startController(cluster, { args });
  const agent = new Agent(cluster, 'driver');
  const pods = await follow(cluster, PODS);
  await agent.apply('driver:1', options);
  await untilCount(pods, NODES, isReady);
  const stop = streamJobs(cluster.client, await follow(cluster, APP_WRAPPERS), {
    depth: NODES * GPUS * 2,
    optionsOf: number => ({
      gpus: 1,
      seconds: Math.ceil(JOB_SECONDS * (0.5 + (number % 5) / 4)),
    }),
  });
  const results = [];
  for (const each of CONTENDERS) results.push(await update(agent, pods, each));
  await stop();
  printTable([
    ['', 'Jobs disturbed', 'Work lost, GPU s', 'Idle, GPU s', 'Time, s'],
    ...results.map(r => [r.name, r.disturbed, r.lost, r.idle, r.seconds]),
  ]);
  target('jobs disturbed with Wait', results[1].disturbed, 0);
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
