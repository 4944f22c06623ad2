// How long an update of every node takes, beside a native DaemonSet with the same budget.
import { setTimeout as sleep } from 'node:timers/promises';
import { PODS } from '@mcad/client';
import { EXTENDED_DAEMON_SETS, namespacedType } from '@mcad/core';
import {
  agentTemplate,
  extendedDaemonSet,
  imageOf,
  isReady,
} from '../e2e/__fixtures__/rollouts';
import { follow, nodesOf } from '../e2e/faults/__fixtures__/rig';
import { SIM, startController } from '../src';
import {
  benchmark,
  interleaved,
  median,
  printTable,
  rounded,
  setting,
  target,
  withCluster,
} from './harness/benchmark';
import { plot } from './harness/plot';
import { untilCount } from './harness/untilCount';

const NODES = setting('NODES', 300);
const ROUNDS = setting('ROUNDS', 3);
const maxUnavailable = setting('UNAVAILABLE', Math.ceil(NODES / 10));
const CALM_MS = 2000;
/** By default pods are ready at once, which leaves only the controllers' own time. */
const annotations = { [SIM.readyAfter]: `${setting('READY_MS', 0)}ms` };

const CONTENDERS = [
  {
    name: 'DaemonSet',
    type: namespacedType('apps/v1', 'DaemonSet', 'daemonsets'),
    manifest: image => ({
      apiVersion: 'apps/v1',
      kind: 'DaemonSet',
      metadata: { name: 'agent', namespace: 'kube-system' },
      spec: {
        selector: { matchLabels: { app: 'agent' } },
        template: agentTemplate(image, { annotations }),
        updateStrategy: { rollingUpdate: { maxUnavailable } },
      },
    }),
  },
  {
    name: 'mcad',
    type: EXTENDED_DAEMON_SETS,
    manifest: image =>
      extendedDaemonSet('agent', image, {
        annotations,
        rollingUpdate: { maxUnavailable },
      }),
  },
];

const STEPS = ['Old pod ends', 'Node is empty', 'New pod starts'];

/** Notes when each step of each pod is first seen. The result gives the mean milliseconds of STEPS. */
function timeSteps(pods) {
  const times = {
    leaving: new Map(),
    gone: new Map(),
    made: new Map(),
    ready: new Map(),
  };
  const note = (step, { metadata }) => {
    if (!step.has(metadata.uid)) step.set(metadata.uid, performance.now());
  };
  const unsubscribe = pods.onChange((was, is) => {
    if (!is || is.metadata.deletionTimestamp) note(times.leaving, is ?? was);
    else if (isReady(is)) note(times.ready, is);
    if (!is) note(times.gone, was);
    if (!was) note(times.made, is);
  });
  return () => {
    unsubscribe();
    const means = Object.values(times).map(
      step => [...step.values()].reduce((sum, at) => sum + at, 0) / step.size,
    );
    return STEPS.map((_, index) => means[index + 1] - means[index]);
  };
}

async function run(cluster) {
  const { process: controller } = await startController(cluster);
  const pods = await follow(cluster, PODS);
  let versions = 0;
  const rollOut = async ({ type, manifest }) => {
    const image = `agent:${++versions}`;
    const body = manifest(image);
    await sleep(CALM_MS);
    const stepsTaken = timeSteps(pods);
    const started = performance.now();
    await cluster.client.patch(type, body.metadata, body, {
      strategy: 'apply',
    });
    await untilCount(
      pods,
      NODES,
      pod => imageOf(pod) === image && isReady(pod),
    );
    const ms = performance.now() - started;
    const steps = stepsTaken();
    // What is left of a node's share of the time, in which its part of the budget lay idle.
    const idle = steps.reduce(
      (left, step) => left - step,
      (ms * maxUnavailable) / NODES,
    );
    return { seconds: ms / 1000, steps: [...steps, idle] };
  };
  for (const contender of CONTENDERS) await rollOut(contender);
  const samples = { DaemonSet: [], mcad: [] };
  const stepRows = [['Per node, ms', ...STEPS, 'Budget is idle']];
  for (const contender of interleaved(CONTENDERS, ROUNDS)) {
    const { seconds, steps } = await rollOut(contender);
    stepRows.push([contender.name, ...steps]);
    samples[contender.name].push(seconds);
    console.log(`${contender.name} ${rounded(seconds)} s`);
  }
  const [native, ours] = Object.values(samples).map(median);
  const title = `${NODES} nodes, maxUnavailable ${maxUnavailable}`;
  printTable([
    ['', 'DaemonSet, s', 'mcad, s', 'Ratio'],
    [title, native, ours, ours / native],
  ]);
  printTable(stepRows);
  plot('rollout', [{ title: `An update of ${title}`, unit: 's', samples }]);
  target('times the DaemonSet', ours / native, 1.1);
  controller.kill();
  await controller.exited;
}

benchmark(() => withCluster(nodesOf(NODES), run));
