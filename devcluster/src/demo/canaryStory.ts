import assert from 'node:assert';
import { listRolloutPods, NODES, PODS, readRolloutHistory } from '@mcad/client';
import {
  ROLLOUT_LABELS,
  ROLLOUT_REPLICA_SETS,
  trueCondition,
  type ExtendedDaemonSetReplicaSet,
} from '@mcad/core';
import type { DemoStage } from './DemoStage';

const AGENT = { namespace: 'default', name: 'agent' };
const SMALL_NODES = ['cpu-1', 'cpu-2', 'cpu-3'];
const EXIT_FAILED = 3;

/** What a CI job would do. */
async function deploy(stage: DemoStage, file: string, expectedCode = 0) {
  await stage.kubectl(`apply -f examples/canary/${file}.yaml`);
  await stage.kubectl(
    'mcad canary status agent --wait --timeout 2m',
    expectedCode,
  );
}

/** A node's pod keeps its name through revisions. */
async function podUids({ cluster }: DemoStage): Promise<string[]> {
  const { items } = await cluster.client.list(PODS, {
    labelSelector: `${ROLLOUT_LABELS.daemonSet}=${AGENT.name}`,
  });
  return items.map(({ metadata }) => metadata.uid);
}

async function runsEverywhere(stage: DemoStage, revision: number) {
  const { client } = stage.cluster;
  const nodes = (await client.list(NODES)).items;
  await stage.until(`revision ${revision} ran on every node`, async () => {
    const { items } = await listRolloutPods(client, AGENT);
    return (
      items.length === nodes.length &&
      items.every(pod => pod.ready && pod.revision === revision)
    );
  });
}

/** The condition outlasts the pause, so a slow machine cannot miss it. */
async function assertWasPaused({ cluster: { client } }: DemoStage) {
  const { items } = await readRolloutHistory(client, AGENT);
  const failed = items.find(({ role }) => role === 'failed');
  assert(failed, 'a revision should have failed');
  const { status } = await client.get<ExtendedDaemonSetReplicaSet>(
    ROLLOUT_REPLICA_SETS,
    { ...AGENT, name: failed.replicaSet },
  );
  assert(
    trueCondition(status?.conditions, 'Canary-Paused'),
    'the canary should have paused',
  );
}

/** A bad update of a node agent gets no further than one node, and its fix reaches all. */
export async function tellCanaryStory(stage: DemoStage): Promise<void> {
  stage.say('Three small nodes join. An agent is to run on every node.');
  await Promise.all(
    SMALL_NODES.map(name =>
      stage.cluster.nodes.add({ name, cpu: 2, memory: '8Gi' }),
    ),
  );
  await deploy(stage, 'agent');
  await runsEverywhere(stage, 1);
  const before = await podUids(stage);

  stage.say('An update crashes. One node tries it, and nobody steps in.');
  await deploy(stage, 'agent-broken', EXIT_FAILED);
  await runsEverywhere(stage, 1);
  await assertWasPaused(stage);
  const replaced = (await podUids(stage)).filter(uid => !before.includes(uid));
  assert.equal(replaced.length, 1, 'one node should have had the bad update');

  stage.say('That node is back on the old version. The others never left it.');
  await stage.kubectl('mcad canary status agent', EXIT_FAILED);
  await stage.kubectl('mcad canary diff agent');

  stage.say('The fix stays healthy on its canary, and goes to every node.');
  await deploy(stage, 'agent-fixed');
  await runsEverywhere(stage, 3);
  await stage.kubectl('mcad canary history agent');
}
