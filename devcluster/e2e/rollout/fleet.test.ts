import { NATIVE_DAEMON_SETS, PODS, POD_TEMPLATES } from '@mcad/client';
import {
  EXTENDED_DAEMON_SETS,
  ROLLOUT_ANNOTATIONS,
  ROLLOUT_LABELS,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
} from '@mcad/core';
import { controllerReference } from '@mcad/core/testing';
import { eventually, FaultProxy } from '../../src';
import {
  Agent,
  agentNodes,
  agentTemplate,
  fewestReady,
  holding,
  isReady,
  setting,
  stopRecording,
} from '../__fixtures__/rollouts';
import { useMcad } from '../__fixtures__/useMcad';

const ALONE = { args: ['--leader-elect=false'] };
const NODES = agentNodes(3);
const mcad = useMcad({ nodes: NODES, controller: ALONE });
afterEach(stopRecording);

/** Waits until each node's pod is ready, and `read` gives this of it. */
const expectByNode = (agent, read, expected) =>
  eventually(async () => {
    const pods = await agent.pods();
    expect(pods.every(isReady)).toBe(true);
    expect(
      Object.fromEntries(pods.map(pod => [pod.spec.nodeName, read(pod)])),
    ).toEqual(expected);
  });

const expectNodes = (agent, ...names) =>
  expectByNode(
    agent,
    () => true,
    Object.fromEntries(names.map(name => [name, true])),
  );

it('serves nodes that join, change their labels or taints, and leave', async () => {
  const { nodes } = mcad.cluster;
  const agent = new Agent(mcad, 'roaming');
  await agent.install('v1', { spec: { nodeSelector: { pool: 'a' } } });

  await nodes.update('node-1', { labels: { pool: 'a' } });
  await nodes.add({ name: 'new', labels: { pool: 'a' } });
  await expectNodes(agent, 'node-1', 'new');
  await nodes.update('new', {
    taints: [{ key: 'drained', effect: 'NoExecute' }],
  });
  await agent.completes({ desired: 1 });
  await nodes.update('new', { taints: [] });
  await nodes.update('node-1', { labels: { pool: null } });
  await expectNodes(agent, 'new');
  await nodes.remove('new');
  await agent.completes({ desired: 0 });
  await expectNodes(agent);
});

it('takes resources from Settings and node annotations, and reports a conflict', async () => {
  const agent = new Agent(mcad, 'sized');
  const expectCpus = (...cpus) =>
    expectByNode(
      agent,
      pod => pod.spec.containers[0].resources.requests?.cpu ?? 'none',
      Object.fromEntries(NODES.map(({ name }, i) => [name, cpus[i]])),
    );
  const expectSetting = (name, fields) =>
    eventually(async () =>
      expect((await mcad.find(ROLLOUT_SETTINGS, name)).status).toMatchObject(
        fields,
      ),
    );
  await agent.install('v1');
  const history = await agent.recordPods();
  await mcad.cluster.nodes.update('node-1', { labels: { size: 'big' } });

  await mcad.client.create(
    ROLLOUT_SETTINGS,
    undefined,
    setting('a', 'sized', { size: 'big' }, '200m'),
  );
  await mcad.cluster.nodes.update('node-2', {
    annotations: {
      'resources.extendeddaemonset.datadoghq.com/default.sized.agent':
        '{"requests":{"cpu":"300m"}}',
    },
  });
  await expectSetting('a', { status: 'valid' });
  await expectCpus('200m', '300m', 'none');

  await mcad.client.create(
    ROLLOUT_SETTINGS,
    undefined,
    setting('b', 'sized', { size: 'big' }, '400m'),
  );
  await expectSetting('a', {
    status: 'error',
    error: expect.stringMatching(/conflict.*: b$/),
  });
  await expectCpus('400m', '300m', 'none');
  await mcad.client.delete(ROLLOUT_SETTINGS, { ...agent.ref, name: 'b' });
  await expectSetting('a', { status: 'valid' });
  await expectCpus('200m', '300m', 'none');
  expect(fewestReady(history)).toBe(2);
});

it("adopts what DataDog's controller left, and restarts no pod", async () => {
  await mcad.stopController();
  const agent = new Agent(mcad, 'inherited');
  const parent = await agent.apply('v1', { canary: { duration: '10m0s' } });
  const hash = '0123456789abcdef0123456789abcdef';
  const annotations = { 'extendeddaemonset.datadoghq.com/templatehash': hash };
  const labels = { [ROLLOUT_LABELS.daemonSet]: agent.name };
  const metadataUnder = (type, owner) => ({
    generateName: `${owner.metadata.name}-`,
    labels,
    annotations,
    ownerReferences: [controllerReference(type, owner)],
  });
  const spec = { containers: [{ name: 'agent', image: 'v1', resources: {} }] };
  const metadata = {
    ...parent.spec.template.metadata,
    creationTimestamp: null,
  };
  const replicaSet = await mcad.client.create(ROLLOUT_REPLICA_SETS, 'default', {
    metadata: metadataUnder(EXTENDED_DAEMON_SETS, parent),
    spec: { template: { metadata, spec }, templateGeneration: hash },
  });
  for (const { name: nodeName } of NODES) {
    await mcad.client.create(PODS, 'default', {
      metadata: metadataUnder(ROLLOUT_REPLICA_SETS, replicaSet),
      spec: { ...spec, nodeName },
    });
  }
  const activeReplicaSet = replicaSet.metadata.name;
  const counts = { desired: 3, current: 3, ready: 3, available: 3 };
  await mcad.client.replaceStatus(ROLLOUT_REPLICA_SETS, replicaSet, {
    ...counts,
    status: 'active',
  });
  await mcad.client.replaceStatus(EXTENDED_DAEMON_SETS, parent, {
    ...counts,
    state: 'Running',
    activeReplicaSet,
  });
  await agent.expectImages('v1', 'v1', 'v1');
  const uids = await agent.uids();

  await mcad.startController(ALONE);

  await agent.completes({ activeReplicaSet, upToDate: 3 });
  await agent.expectReplicaSet(activeReplicaSet, holding('Active'));
  await agent.expectImages('v1', 'v1', 'v1');
  expect(await agent.uids()).toEqual(uids);
});

it('replaces the pods of a native DaemonSet within the budget', async () => {
  const { nodes } = mcad.cluster;
  const labels = { moving: 'true' };
  const { spec } = agentTemplate('native', {
    spec: { tolerations: [{ key: 'moving' }] },
  });
  const ref = { namespace: 'default', name: 'native' };
  await mcad.client.create(NATIVE_DAEMON_SETS, undefined, {
    metadata: ref,
    spec: {
      selector: { matchLabels: labels },
      updateStrategy: { type: 'OnDelete' },
      template: { metadata: { labels }, spec },
    },
  });
  const expectNative = fields =>
    eventually(async () =>
      expect(
        (await mcad.client.get(NATIVE_DAEMON_SETS, ref)).status,
      ).toMatchObject(fields),
    );
  await expectNative({ numberReady: 3 });
  // The original's recipe: the DaemonSet keeps its pods, but may start no more.
  const taint = taints =>
    Promise.all(NODES.map(({ name }) => nodes.update(name, { taints })));
  await taint([{ key: 'moving', effect: 'NoSchedule' }]);
  await mcad.client.patch(NATIVE_DAEMON_SETS, ref, {
    spec: { template: { spec: { tolerations: null } } },
  });
  await expectNative({ desiredNumberScheduled: 0 });
  const agent = new Agent(mcad, 'heir');
  const history = await agent.recordPods('moving');
  const manifest = agent.manifest('v1', {
    spec: { tolerations: spec.tolerations },
    metadata: { annotations: { [ROLLOUT_ANNOTATIONS.oldDaemonSet]: 'native' } },
  });
  manifest.spec.template.metadata.labels = { moving: 'done' };

  await mcad.client.create(EXTENDED_DAEMON_SETS, undefined, manifest);

  await agent.expectImages('v1', 'v1', 'v1');
  await eventually(() =>
    expect(history.at(-1).filter(isReady)).toHaveLength(3),
  );
  expect(fewestReady(history)).toBe(2);
  expect(Math.max(...history.map(pods => pods.length))).toBe(3);
  await taint([]);
  await mcad.client.delete(NATIVE_DAEMON_SETS, ref);
});

it('leaves its pods to a namesake after an orphaning delete, and otherwise to garbage collection', async () => {
  const agent = new Agent(mcad, 'reborn');
  await agent.install('v1');
  const uids = await agent.uids();

  await mcad.client.delete(EXTENDED_DAEMON_SETS, agent.ref, {
    propagation: 'Orphan',
  });
  await eventually(async () =>
    expect(await mcad.find(EXTENDED_DAEMON_SETS, 'reborn')).toBeUndefined(),
  );
  const { activeReplicaSet } = await agent.install('v1');
  await eventually(async () => {
    const { metadata } = await mcad.find(
      ROLLOUT_REPLICA_SETS,
      activeReplicaSet,
    );
    expect(metadata.ownerReferences).toHaveLength(1);
  });
  expect(await agent.uids()).toEqual(uids);

  await mcad.client.delete(EXTENDED_DAEMON_SETS, agent.ref);
  await expectNodes(agent);
});

it('names a stranger that holds the name of its pod, and leaves it alone', async () => {
  const agent = new Agent(mcad, 'blocked');
  await agent.install('v1');
  const [{ metadata }] = await agent.pods();

  await mcad.client.patch(PODS, metadata, {
    metadata: { labels: null, ownerReferences: null },
  });

  await agent.expectStatus(
    holding('Stalled', {
      reason: 'PodRefused',
      message: expect.stringContaining(metadata.name),
    }),
  );
  await mcad.client.delete(PODS, metadata, { uid: metadata.uid });
  await agent.completes({ ready: 3 });
});

it('repeats no write whose answer was lost', async () => {
  const proxy = new FaultProxy();
  await proxy.start(mcad.cluster);
  await mcad.cluster.createNamespace('lossy');
  await mcad.stopController();
  const rules = [
    'POST .*/pods$',
    'DELETE .*/pods/',
    'POST .*replicasets$',
    'POST .*/podtemplates$',
    'PATCH .*replicasets/.*/status',
  ].map(request =>
    proxy.intercept(new RegExp(`^(?=.*/lossy/)${request}`), {
      times: 1,
      loseAnswer: true,
    }),
  );
  await mcad.startController({ ...ALONE, kubeconfig: proxy.kubeconfig });
  const agent = new Agent(mcad, 'agent', 'lossy');
  try {
    await agent.install('v1');
    await agent.install('v2');
  } finally {
    await mcad.stopController();
    proxy.stop();
  }

  const writes = (await mcad.writes()).filter(
    ({ namespace, uri }) => namespace === 'lossy' && !uri.includes('dryRun'),
  );
  const count = (verb, { plural }) =>
    writes.filter(
      // A delete is refused with a conflict if the kubelet has just written the pod.
      each =>
        each.verb === verb &&
        each.resource === plural &&
        (verb === 'create' || each.code !== 409),
    ).length;
  expect(rules.map(({ hits }) => hits)).toEqual([1, 1, 1, 1, 1]);
  expect(count('create', PODS)).toBe(6);
  expect(count('delete', PODS)).toBe(3);
  expect(count('create', ROLLOUT_REPLICA_SETS)).toBe(2);
  expect(count('create', POD_TEMPLATES)).toBe(1);
});

it('writes only its Lease at rest, also after a restart', async () => {
  const withLease = { args: ['--leader-elect-lease-duration=6s'] };
  await mcad.stopController();
  await mcad.startController(withLease);
  await new Agent(mcad, 'resting').install('v1');
  const expectRest = async since => {
    await mcad.leaseIsRenewed(2);
    const writes = await mcad.writes(since);
    expect(writes.filter(({ group }) => group !== 'mcad.dev')).toEqual([]);
  };
  await eventually(() => expectRest(Date.now()));

  await mcad.stopController();
  const since = Date.now();
  await mcad.startController(withLease);
  await expectRest(since);
});
