import { spawnSync } from 'node:child_process';
import { NAMESPACES, RESOURCE_QUOTAS, POD_TEMPLATES } from '@mcad/client';
import { ROLLOUT_LABELS } from '@mcad/core';
import { eventually, SIM } from '../../src';
import {
  Agent,
  agentNodes,
  agentTemplate,
  fewestReady,
  holding,
  MANUAL,
  nodesThatRan,
  stopRecording,
} from '../__fixtures__/rollouts';
import { useMcad } from '../__fixtures__/useMcad';

// With no Lease to wait out, a new process takes over at once.
const ALONE = { args: ['--leader-elect=false'] };
const mcad = useMcad({ nodes: agentNodes(3), controller: ALONE });
afterEach(stopRecording);

const BRIEF = { replicas: 1, duration: '1s', noRestartsDuration: '0s' };
const NEVER_READY = { [SIM.neverReady]: 'true' };
const crashes = times => ({
  [SIM.crashLoop]: String(times),
  [SIM.restartPeriod]: '50ms',
});

async function killAndRestart(meanwhile = async () => {}) {
  await mcad.stopController('SIGKILL');
  await meanwhile();
  await mcad.startController(ALONE);
}

/** A whole canary of another agent: proof that the controller had the time to promote one. */
async function anotherCanaryPasses(name) {
  const witness = new Agent(mcad, name);
  await witness.install('v1', { canary: BRIEF });
  await witness.install('v2', { canary: BRIEF });
}

const scrape = async path =>
  (await fetch(new URL(path, mcad.controller.metricsUrl))).text();

it('takes a fix while a bad canary is active, and the bad version never leaves its node', async () => {
  const agent = new Agent(mcad, 'fixed');
  await agent.install('v1', { canary: BRIEF });
  const history = await agent.recordPods();

  await agent.apply('bad', { canary: BRIEF, annotations: NEVER_READY });
  const { canary } = await agent.expectStatus({ state: 'Canary', upToDate: 1 });
  await eventually(() => expect(nodesThatRan(history, 'bad')).toHaveLength(1));
  await agent.apply('v2', { canary: BRIEF });
  await agent.expectStatus({});

  const wait = ['wait', 'eds/fixed', '--for=condition=Ready', '--timeout=60s'];
  expect(await mcad.cluster.kubectl(wait)).toMatchObject({ code: 0 });
  const pods = await agent.expectImages('v2', 'v2', 'v2');
  expect(nodesThatRan(history, 'bad')).toEqual(canary.nodes);
  expect(fewestReady(history)).toBe(2);
  await eventually(async () => {
    const labels = (await agent.pods()).map(
      pod => pod.metadata.labels[ROLLOUT_LABELS.canary],
    );
    expect(labels).toEqual(pods.map(() => undefined));
    const { template } = await mcad.find(POD_TEMPLATES, 'fixed');
    expect(template.spec.containers[0].image).toBe('v2');
  });
  await agent.expectEvents(
    'RolloutStarted',
    'CanaryStarted',
    'CanaryPromoted',
    'RolloutComplete',
  );
});

it('pauses and then fails a crash-looping canary, and kill -9 loses neither verdict', async () => {
  const agent = new Agent(mcad, 'crashing');
  const limits = {
    autoPause: { maxRestarts: 1 },
    autoFail: { maxRestarts: 3 },
  };
  const options = {
    canary: { ...MANUAL, ...limits },
    metadata: { labels: { ownedBy: 'ops' } },
  };
  // Two restarts pause it, and it stays so until the test asks for more.
  const bad = {
    ...options,
    annotations: { ...crashes(2), [SIM.failReason]: 'OOMKilled' },
  };
  await agent.install('v1', options);
  const applied = await agent.apply('bad', bad);

  const paused = holding('Canary-Paused', { reason: 'OOMKilled' });
  const { canary } = await agent.expectStatus({
    state: 'Canary Paused',
    ...paused,
  });
  await agent.expectReplicaSet(canary.replicaSet, paused);
  await agent.expectEvents('CanaryPaused');
  for (const path of ['/metrics', '/ksmetrics']) {
    const metrics = await scrape(path);
    expect(metrics).toContain(
      `eds_status_canary_paused{replicaset="${canary.replicaSet}",paused_reason="OOMKilled",namespace="default",name="crashing"} 1`,
    );
    expect(metrics).toContain('eds_controller_leader{leader="true"} 1');
    expect(metrics).toMatch(/^ers_status_current\{status="canary",.*\} 1$/m);
  }
  expect(await scrape('/ksmetrics')).toContain('eds_labels{ownedBy="ops",');
  const input = await scrape('/metrics');
  expect(
    spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' }),
  ).toMatchObject({ status: 0, stderr: '' });

  await killAndRestart(() =>
    agent.patch({ spec: { revisionHistoryLimit: 5 } }),
  );
  await agent.expectStatus({
    state: 'Canary Paused',
    canary: { nodes: canary.nodes },
  });
  await agent.annotatePod(await agent.podWith('bad'), crashes(true));
  await agent.expectStatus({
    state: 'Canary Failed',
    reason: 'OOMKilled',
    ...holding('Canary-Failed', {
      message: expect.stringContaining('OOMKilled'),
    }),
  });
  await agent.expectReplicaSet(
    canary.replicaSet,
    holding('Canary-Failed', { reason: 'OOMKilled' }),
  );
  await agent.expectImages('v1', 'v1', 'v1');
  await agent.expectEvents('CanaryFailed');

  const uids = await agent.uids();
  await killAndRestart();
  const before = await agent.get();
  const again = await agent.apply('bad', bad);
  // By the end of this, the new process has judged the failed roll-out too.
  await new Agent(mcad, 'after-failure').install('v1');
  expect(again.spec.template).toEqual(applied.spec.template);
  expect(again.metadata.generation).toBe(before.metadata.generation);
  await agent.expectStatus({
    state: 'Canary Failed',
    ready: 3,
    ...holding('Stalled'),
  });
  expect(await agent.uids()).toEqual(uids);
});

it('promotes no canary that is not Ready or not scheduled, until it is', async () => {
  const unready = new Agent(mcad, 'unready');
  const unscheduled = new Agent(mcad, 'unscheduled');
  const agents = [unready, unscheduled];
  await Promise.all(agents.map(each => each.install('v1', { canary: BRIEF })));
  await unready.apply('v2', { canary: BRIEF, annotations: NEVER_READY });
  await unscheduled.apply('v2', {
    canary: BRIEF,
    spec: { schedulerName: 'absent' },
  });
  const [pod] = await Promise.all(agents.map(each => each.podWith('v2')));

  await anotherCanaryPasses('witness');

  for (const agent of agents) {
    const { canary } = await agent.expectStatus({
      state: 'Canary',
      ready: 2,
      ...holding('Reconciling', { reason: 'CanaryStarting' }),
    });
    expect(canary.healthySince).toBeUndefined();
  }
  await unready.annotatePod(pod, { [SIM.neverReady]: null });
  await unready.expectStatus({ state: 'Running' });
});

it("keeps a canary's clock and a rolling update's budget through kill -9", async () => {
  const agent = new Agent(mcad, 'killed');
  const canary = { replicas: 1, duration: '1h' };
  await agent.install('v1', { canary });
  const history = await agent.recordPods();
  // Each new pod holds the update until the test lets it become Ready.
  await agent.apply('v2', { canary, annotations: NEVER_READY });
  const releaseOnePod = async () => {
    const pod = await eventually(async () => {
      const held = (await agent.pods()).filter(
        each => each.metadata.annotations[SIM.neverReady],
      );
      expect(held).toHaveLength(1);
      return held[0];
    });
    await agent.annotatePod(pod, { [SIM.neverReady]: null });
  };
  await releaseOnePod();
  const running = await agent.expectStatus({
    canary: { healthySince: expect.any(String) },
  });

  await killAndRestart(() =>
    agent.patch({ spec: { revisionHistoryLimit: 5 } }),
  );
  expect((await agent.expectStatus({})).canary).toEqual(running.canary);

  await agent.act('promote');
  await agent.expectStatus({ state: 'Running', upToDate: 2, ready: 2 });
  await killAndRestart(releaseOnePod);
  await releaseOnePod();
  await agent.completes({ upToDate: 3 });
  await agent.expectImages('v2', 'v2', 'v2');
  expect(fewestReady(history)).toBe(2);
  expect(
    new Set(history.flat().map(pod => pod.metadata.uid)).size,
  ).toBeLessThanOrEqual(6);
});

describe('a parent that is undefaulted or invalid', () => {
  it('works with no strategy, and again once its defaults are stripped', async () => {
    const agent = new Agent(mcad, 'bare');
    const spec = {
      template: agentTemplate('v1', {
        spec: { nodeSelector: { 'kubernetes.io/hostname': 'node-1' } },
      }),
    };
    await mcad.cluster.apply({ ...agent.manifest('v1'), spec });
    await agent.completes({ ready: 1 });

    await agent.patch(
      [{ op: 'replace', path: '/spec/strategy', value: { canary: {} } }],
      { strategy: 'json' },
    );
    await agent.patch({ spec: { template: agentTemplate('v2') } });
    await agent.expectStatus({
      state: 'Canary',
      ...holding('Reconciling', { reason: 'CanaryRunning' }),
    });
  });

  it('is refused by the CRD, or else names the field and touches no pod', async () => {
    const agent = new Agent(mcad, 'invalid');
    const { activeReplicaSet } = await agent.install('v1');
    const uids = await agent.uids();
    await expect(
      agent.apply('v2', { canary: { ...MANUAL, duration: '1m' } }),
    ).rejects.toThrow('spec.strategy.canary.duration');

    await agent.apply('v2', {
      canary: { nodeSelector: { matchLabels: { 'a b': 'c' } } },
    });
    const error = holding('ReconcileError', {
      reason: 'InvalidSpec',
      message: expect.stringContaining('canary.nodeSelector'),
    });
    await agent.expectReplicaSet(activeReplicaSet, error);
    await agent.expectStatus(error);
    expect(await agent.uids()).toEqual(uids);
    await agent.install('v2');
  });

  it('touches no pod for a template that only the API server refuses', async () => {
    const agent = new Agent(mcad, 'typo');
    await agent.install('v1');
    const uids = await agent.uids();
    const faults = {
      'env.value': { env: [{ name: 'PORT', value: 8125 }] },
      'volumeMounts[0].name': {
        volumeMounts: [{ name: 'no', mountPath: '/x' }],
      },
    };

    for (const [field, fault] of Object.entries(faults)) {
      const containers = [{ name: 'agent', image: 'v2', ...fault }];
      await agent.apply('v2', { canary: MANUAL, spec: { containers } });
      const error = holding('ReconcileError', {
        reason: 'TemplateRefused',
        message: expect.stringContaining(field),
      });
      const { canary } = await agent.expectStatus(error);
      await agent.expectReplicaSet(canary.replicaSet, error);
      expect(await agent.uids()).toEqual(uids);
    }
    await agent.install('v2');
  });

  it("hears of the other loop's ReconcileError, with no pod or spec to wake it", async () => {
    await mcad.cluster.createNamespace('strict');
    const enforce = level =>
      mcad.client.patch(
        NAMESPACES,
        { name: 'strict' },
        {
          metadata: { labels: { 'pod-security.kubernetes.io/enforce': level } },
        },
      );
    await enforce('restricted');
    const run = [
      'run',
      'probe',
      '--image=v1',
      '--namespace=strict',
      '--dry-run=server',
    ];
    await eventually(async () =>
      expect((await mcad.cluster.kubectl(run)).stderr).toContain('PodSecurity'),
    );
    const agent = new Agent(mcad, 'refused', 'strict');
    await agent.apply('v1');

    const error = holding('ReconcileError', {
      reason: 'TemplateRefused',
      message: expect.stringContaining('PodSecurity'),
    });
    const { activeReplicaSet } = await agent.expectStatus(error);
    await agent.expectReplicaSet(activeReplicaSet, error);
    await enforce(null);
    await agent.completes({ ready: 3 });
  });
});

it('rolls out where a ResourceQuota allows no more pods than it has', async () => {
  await mcad.cluster.createNamespace('exact');
  const agent = new Agent(mcad, 'exact', 'exact');
  await agent.install('v1');
  const quota = await mcad.client.create(RESOURCE_QUOTAS, 'exact', {
    metadata: { name: 'pods' },
    spec: { hard: { pods: '3' } },
  });
  await eventually(async () => {
    const { status } = await mcad.client.get(RESOURCE_QUOTAS, quota.metadata);
    expect(status.used).toEqual({ pods: '3' });
  });

  await agent.install('v2');

  const pods = await agent.pods();
  const images = pods.map(pod => pod.spec.containers[0].image);
  expect(images).toEqual(Array(3).fill(expect.stringContaining('v2')));

  // The full quota does not hide that the next pods would be refused.
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await mcad.client.patch(
    NAMESPACES,
    { name: 'exact' },
    { metadata: { labels } },
  );
  const run = 'run probe --image=v1 --namespace=exact --dry-run=server';
  await eventually(async () =>
    expect((await mcad.cluster.kubectl(run.split(' '))).stderr).toContain(
      'PodSecurity',
    ),
  );
  await agent.apply('v3');
  await agent.expectStatus(
    holding('ReconcileError', { reason: 'TemplateRefused' }),
  );
  const uids = list => list.map(({ metadata }) => metadata.uid).sort();
  expect(uids(await agent.pods())).toEqual(uids(pods));
});

it('writes nothing of a parent but its status and the good revision', async () => {
  const agent = new Agent(mcad, 'audited');
  await agent.install('v1', { canary: MANUAL });
  await agent.apply('v2', { canary: MANUAL });
  await agent.expectStatus({ state: 'Canary' });
  const { stdout } = await mcad.cluster.kubectl(
    'get eds audited -o json --show-managed-fields'.split(' '),
  );
  const written = JSON.parse(stdout)
    .metadata.managedFields.filter(
      ({ operation, subresource }) => operation === 'Update' && !subresource,
    )
    .map(({ fieldsV1 }) => fieldsV1);

  const annotations = { '.': {}, 'f:mcad.dev/good-revision': {} };
  expect(written).toEqual([{ 'f:metadata': { 'f:annotations': annotations } }]);
});
