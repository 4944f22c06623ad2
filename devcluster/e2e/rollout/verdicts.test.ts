// Agents that are Ready and do harm are stopped in the first wave, and a good one passes them all.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { NODES } from '@mcad/client';
import { eventually, SIM } from '../../src';
import { freePort, startListening } from '../../src/processes/ports';
import {
  Agent,
  holding,
  imageOf,
  nodesThatRan,
  stopRecording,
} from '../__fixtures__/rollouts';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { wrappedJob } from '../__fixtures__/wrappers';

const mcad = useMcad({
  nodes: gpuNodes(3, 4),
  controller: false,
  values: { replicas: 0, rollouts: { privilegedNamespaces: ['default'] } },
});
afterEach(stopRecording);

const GATED = [
  { replicas: 1, manual: true },
  { replicas: 2, duration: '0s' },
];
const ERRORS = {
  name: 'errors',
  query: 'max(agent_errors{node=~"$updatedNodes"})',
  max: 1,
  interval: '1s',
};

/** The errors that the exporter reports, by node. */
let errors = {};
const exporter = createServer((_, response) => {
  response.setHeader('Content-Type', 'text/plain; version=0.0.4');
  const lines = Object.entries(errors).map(
    ([node, count]) => `agent_errors{node="${node}"} ${count}\n`,
  );
  response.end(lines.join(''));
});
let options;

beforeAll(async () => {
  const { cluster } = mcad;
  await new Promise(resolve => exporter.listen(0, '127.0.0.1', resolve));
  const targets = [`127.0.0.1:${exporter.address().port}`];
  const config = `${cluster.directory}/prometheus.yaml`;
  const scrape = { job_name: 'agents', scrape_interval: '500ms' };
  writeFileSync(
    config,
    JSON.stringify({
      scrape_configs: [{ ...scrape, static_configs: [{ targets }] }],
    }),
  );
  await startListening(async () => {
    const address = `127.0.0.1:${await freePort()}`;
    options = {
      args: ['--leader-elect=false', `--prometheus-url=http://${address}`],
    };
    return cluster.spawn('prometheus', 'prometheus', [
      `--config.file=${config}`,
      `--storage.tsdb.path=${cluster.directory}/prometheus`,
      `--web.listen-address=${address}`,
    ]);
  }, /Server is ready to receive web requests/);
  await mcad.startController(options);
});
afterAll(() => {
  exporter.closeAllConnections();
  exporter.close();
});

/** Installs a good version, and applies another with this canary. */
async function tryOn(agent, canary, annotations = undefined) {
  await agent.install('v1');
  const history = await agent.recordPods();
  await agent.apply('v2', { canary, annotations });
  return history;
}

async function expectRolledBack(agent, history, reason) {
  const { revisions } = await agent.expectStatus({
    state: 'Canary Failed',
    reason,
  });
  await agent.expectImages('v1', 'v1', 'v1');
  expect(nodesThatRan(history, 'v2')).toEqual(['gpu-1']);
  const { evidence } = await agent.expectReplicaSet(
    revisions.at(-1).replicaSet,
    { status: 'canary-failed', desired: 0, evidence: { wave: 1 } },
  );
  return evidence;
}

const awaitsVerdict = (agent, text) =>
  agent.expectStatus(
    holding('Reconciling', {
      reason: 'AwaitingVerdict',
      message: expect.stringContaining(text),
    }),
  );

it('rolls back an agent that makes its node lose its GPUs', async () => {
  const agent = new Agent(mcad, 'driver');
  const verdicts = { resources: { grace: '1s' } };
  const history = await tryOn(
    agent,
    { waves: GATED, verdicts },
    { [SIM.loseGpus]: 'true' },
  );
  const evidence = await expectRolledBack(agent, history, 'ResourcesLost');
  expect(evidence.verdicts).toEqual([
    expect.objectContaining({ name: 'nodeHealth', state: 'Passing' }),
    {
      name: 'resources',
      state: 'Tripped',
      message:
        'Node gpu-1 offers 0 nvidia.com/gpu, and offered 4 before its update',
    },
  ]);
  await eventually(async () => {
    const { status } = await mcad.client.get(NODES, { name: 'gpu-1' });
    expect(status.allocatable['nvidia.com/gpu']).toBe('4');
  });
});

it('rolls back an agent that makes jobs fail', async () => {
  const agent = new Agent(mcad, 'network');
  const history = await tryOn(
    agent,
    { waves: GATED, verdicts: { jobFailures: {} } },
    { [SIM.failJobs]: 'true' },
  );
  const { canary } = await agent.expectStatus(
    holding('Reconciling', { reason: 'AwaitingGate' }),
  );
  await agent.expectReplicaSet(canary.replicaSet, {
    evidence: { since: expect.any(String) },
  });
  for (let n = 0; n < 18; n++) {
    const nodeSelector = { 'kubernetes.io/hostname': `gpu-${(n % 3) + 1}` };
    await mcad.submit(wrappedJob(`job-${n}`, { seconds: 1, nodeSelector }));
  }
  const { jobs } = await expectRolledBack(agent, history, 'JobsFailing');
  expect(jobs).toMatchObject({
    updated: { succeeded: 0 },
    others: { failed: 0 },
  });
  expect(jobs.updated.failed).toBeGreaterThanOrEqual(5);
});

it('holds a wave while a query has no data, and rolls back when it trips', async () => {
  const agent = new Agent(mcad, 'noisy');
  const history = await tryOn(agent, {
    waves: [{ replicas: 1, duration: '0s' }, { replicas: 2 }],
    verdicts: { prometheus: [ERRORS] },
  });
  await awaitsVerdict(agent, 'Query errors gave no data');
  errors = { 'gpu-1': 7, 'gpu-2': 0 };
  const evidence = await expectRolledBack(agent, history, 'QueryFailed');
  expect(evidence.verdicts.at(-1).message).toBe(
    'Query errors gave 7, above the max of 1',
  );
});

it('runs no query for a namespace that is not listed', async () => {
  const agent = new Agent(mcad, 'unlisted', 'kube-public');
  const verdicts = { prometheus: [{ ...ERRORS, query: '0' }] };
  await tryOn(agent, { duration: '0s', verdicts });
  const { canary } = await awaitsVerdict(
    agent,
    'has not listed the namespace kube-public',
  );
  expect(canary.nodes).toEqual(['gpu-1']);
});

it('takes a good agent through an approval, a kill -9 and every verdict', async () => {
  errors = { 'gpu-1': 0, 'gpu-2': 0, 'gpu-3': 9 };
  const agent = new Agent(mcad, 'good');
  await tryOn(agent, {
    waves: GATED,
    verdicts: {
      nodeHealth: {},
      resources: { grace: '0s' },
      jobFailures: {},
      // The last test's samples may be the latest for a moment.
      prometheus: [{ ...ERRORS, consecutive: 100 }],
    },
  });
  await agent.expectStatus(holding('Reconciling', { reason: 'AwaitingGate' }));
  expect((await agent.pods()).map(imageOf).sort()).toEqual(['v1', 'v1', 'v2']);
  await mcad.stopController('SIGKILL');
  await agent.act('advance');
  await mcad.startController(options);
  await agent.completes();
  await agent.expectImages('v2', 'v2', 'v2');
});
