// How long an update of every node takes, beside a native DaemonSet with the same budget.
import { setTimeout as sleep } from 'node:timers/promises';
import { EXTENDED_DAEMON_SETS, namespacedType, PODS } from '@mcad/core';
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

async function run(cluster) {
  const { process: controller } = await startController(cluster);
  const pods = await follow(cluster, PODS);
  let versions = 0;
  const rollOut = async ({ type, manifest }) => {
    const image = `agent:${++versions}`;
    const body = manifest(image);
    await sleep(CALM_MS);
    const started = performance.now();
    await cluster.client.patch(type, body.metadata, body, {
      strategy: 'apply',
    });
    await untilCount(
      pods,
      NODES,
      pod => imageOf(pod) === image && isReady(pod),
    );
    return (performance.now() - started) / 1000;
  };
  for (const contender of CONTENDERS) await rollOut(contender);
  const samples = { DaemonSet: [], mcad: [] };
  for (const contender of interleaved(CONTENDERS, ROUNDS)) {
    const seconds = await rollOut(contender);
    samples[contender.name].push(seconds);
    console.log(`${contender.name} ${rounded(seconds)} s`);
  }
  const [native, ours] = Object.values(samples).map(median);
  const title = `${NODES} nodes, maxUnavailable ${maxUnavailable}`;
  printTable([
    ['', 'DaemonSet, s', 'mcad, s', 'Ratio'],
    [title, native, ours, ours / native],
  ]);
  plot('rollout', [{ title: `An update of ${title}`, unit: 's', samples }]);
  target('times the DaemonSet', ours / native, 1.1);
  controller.kill();
  await controller.exited;
}

benchmark(() => withCluster(nodesOf(NODES), run));
