// What must not restart a pod, against Kubernetes' own DaemonSet controller, defaults and garbage collector.
import { NATIVE_DAEMON_SETS, PODS } from '@mcad/client';
import { EXTENDED_DAEMON_SETS, ROLLOUT_REPLICA_SETS } from '@mcad/core';
import { eventually, SIM } from '../../src';
import {
  Agent,
  agentNodes,
  API_VERSION,
  holding,
  imageOf,
  isReady,
  MANUAL,
  nodesThatRan,
  setting,
  stopRecording,
} from '../__fixtures__/rollouts';
import { useMcad } from '../__fixtures__/useMcad';

const mcad = useMcad({ nodes: agentNodes(3) });
afterAll(stopRecording);

async function kubectl(line, input?) {
  const options = { input: input && JSON.stringify(input) };
  const { code, stdout, stderr } = await mcad.cluster.kubectl(
    line.split(' '),
    options,
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

/** With much for the API server to fill in, and some of that written out. */
const templateOf = (app, image) => ({
  metadata: { labels: { app }, annotations: { [SIM.readyAfter]: '200ms' } },
  spec: {
    serviceAccountName: 'default',
    initContainers: [{ name: 'prepare', image: 'busybox' }],
    containers: [
      {
        name: 'agent',
        image,
        imagePullPolicy: 'IfNotPresent',
        ports: [{ containerPort: 9400, protocol: 'TCP' }],
        env: [
          {
            name: 'NODE',
            valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } },
          },
        ],
        resources: { requests: { cpu: 0.1, memory: '1024Ki' } },
        readinessProbe: { httpGet: { port: 9400 } },
      },
    ],
    volumes: [
      { name: 'root', hostPath: { path: '/' } },
      { name: 'config', configMap: { name: 'agent' } },
      { name: 'scratch' },
    ],
  },
});

const applyNative = (name, image, spec) =>
  mcad.cluster.apply({
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name, namespace: 'default' },
    spec: {
      selector: { matchLabels: { app: name } },
      template: templateOf(name, image),
      ...spec,
    },
  });

const nativeReaches = (name, status) =>
  eventually(async () =>
    expect(await mcad.find(NATIVE_DAEMON_SETS, name)).toMatchObject({ status }),
  );

const uidsEver = history =>
  [...new Set(history.flat().map(pod => pod.metadata.uid))].sort();

const allHaveController = agent =>
  eventually(async () => {
    const pods = await agent.pods();
    expect(pods.map(pod => pod.metadata.ownerReferences?.[0].kind)).toEqual(
      Array(3).fill(ROLLOUT_REPLICA_SETS.kind),
    );
  });

/** Adopts a running DaemonSet and applies its equivalent. Returns the way to apply another image. */
async function adopt(name, { native, own, flags }) {
  const agent = new Agent(mcad, name);
  await applyNative(name, 'agent:1', native);
  await nativeReaches(name, { numberReady: 3 });
  const history = await agent.recordPods(`app=${name}`);
  const before = uidsEver(history);

  await kubectl(`mcad canary adopt ${name}`);
  await agent.completes({ upToDate: 3 });
  expect((await agent.get()).spec).toMatchObject(own);
  const { rollingUpdate } = own.strategy;
  const strategy = {
    ...own.strategy,
    reconcileFrequency: '100ms',
    rollingUpdate: { slowStartAdditiveIncrease: 3, ...rollingUpdate },
  };
  const apply = image =>
    kubectl(`apply ${flags} -f -`, {
      apiVersion: API_VERSION,
      kind: 'ExtendedDaemonSet',
      metadata: agent.ref,
      spec: { ...own, strategy, template: templateOf(name, image) },
    });
  await apply('agent:1');
  await agent.completes({
    revisions: [expect.objectContaining({ number: 1 })],
  });
  await allHaveController(agent);
  expect(await agent.uids()).toEqual(before);
  expect(uidsEver(history)).toEqual(before);
  return { agent, apply, history, before };
}

const nodesServed = pods =>
  new Set(pods.filter(isReady).map(pod => pod.spec.nodeName)).size;

describe('a DaemonSet is adopted with no restart', () => {
  it.concurrent('and keeps its maxUnavailable', async () => {
    const rollingUpdate = { maxUnavailable: 2 };
    const { agent, apply, history } = await adopt('rolling', {
      native: { updateStrategy: { rollingUpdate } },
      own: { strategy: { rollingUpdate } },
      flags: '--server-side=false',
    });
    await apply('agent:2');
    await agent.expectImages('agent:2', 'agent:2', 'agent:2');
    expect(Math.min(...history.map(nodesServed))).toBeGreaterThanOrEqual(1);
  });

  it.concurrent(
    'and with maxSurge no node is ever without an agent',
    async () => {
      const rollingUpdate = { maxSurge: 1, maxUnavailable: 0 };
      const { agent, apply, history } = await adopt('surging', {
        native: { minReadySeconds: 1, updateStrategy: { rollingUpdate } },
        own: {
          minReadySeconds: 1,
          strategy: { rollingUpdate: { maxSurge: 1 } },
        },
        flags: '--server-side',
      });
      for (const image of ['agent:2', 'agent:3']) {
        await apply(image);
        await agent.expectImages(image, image, image);
      }
      expect(Math.min(...history.map(nodesServed))).toBe(3);
      const live = pods =>
        pods.filter(p => !p.metadata.deletionTimestamp).length;
      expect(Math.max(...history.map(live))).toBe(4);
    },
  );

  it.concurrent(
    'and with OnDelete a pod stays until it is deleted',
    async () => {
      const { agent, apply, before } = await adopt('patient', {
        native: { updateStrategy: { type: 'OnDelete' } },
        own: { strategy: { type: 'OnDelete', canary: {} } },
        flags: '--server-side',
      });
      await apply('agent:2');
      await agent.expectStatus(
        holding('Reconciling', { reason: 'WaitingForDeletion' }),
      );
      await mcad.leaseIsRenewed(1);
      expect(await agent.uids()).toEqual(before);
      const last = (await agent.pods()).find(p => p.spec.nodeName === 'node-3');
      await mcad.client.delete(PODS, last.metadata);
      const pods = await agent.expectImages('agent:1', 'agent:1', 'agent:2');
      expect(pods.find(p => imageOf(p) === 'agent:2').spec.nodeName).toBe(
        'node-3',
      );
    },
  );

  it.concurrent(
    'in the middle of an update, which it knows to be unfinished',
    async () => {
      const agent = new Agent(mcad, 'halfway');
      const onDelete = { updateStrategy: { type: 'OnDelete' } };
      await applyNative('halfway', 'agent:1', onDelete);
      await nativeReaches('halfway', { numberReady: 3 });
      await applyNative('halfway', 'agent:2', onDelete);
      await nativeReaches('halfway', { observedGeneration: 2 });
      await kubectl(
        'delete pod -l app=halfway --field-selector spec.nodeName=node-2',
      );
      await nativeReaches('halfway', {
        numberReady: 3,
        updatedNumberScheduled: 1,
      });
      await kubectl('mcad canary adopt halfway');
      await allHaveController(agent);
      await agent.expectStatus({ ready: 3, upToDate: 1 });
      await agent.expectImages('agent:1', 'agent:1', 'agent:2');
    },
  );
});

describe('the good revision', () => {
  async function afterFailedCanary(name) {
    const agent = new Agent(mcad, name);
    await agent.install('good', { canary: MANUAL });
    await agent.apply('bad', { canary: MANUAL });
    await agent.podWith('bad');
    await agent.act('fail');
    const status = await agent.expectStatus({ state: 'Canary Failed' });
    await agent.expectImages('good', 'good', 'good');
    return { agent, active: status.activeReplicaSet };
  }

  it.concurrent.each(['background', 'foreground'])(
    'keeps its pods when its replica set is deleted in the %s',
    async cascade => {
      const { agent, active } = await afterFailedCanary(cascade);
      const before = await agent.uids();
      const { metadata } = await mcad.find(ROLLOUT_REPLICA_SETS, active);
      await kubectl(`delete ers ${active} --cascade=${cascade}`);
      await eventually(async () => {
        const { activeReplicaSet } = (await agent.get()).status;
        const again = await mcad.find(ROLLOUT_REPLICA_SETS, activeReplicaSet);
        expect(again.metadata.uid).not.toBe(metadata.uid);
        const pods = await agent.pods();
        expect(pods.map(pod => pod.metadata.ownerReferences[0].uid)).toEqual(
          Array(3).fill(again.metadata.uid),
        );
      });
      expect(await agent.uids()).toEqual(before);
      await agent.expectStatus({ state: 'Canary Failed', ready: 3 });
    },
  );

  it.concurrent(
    'comes back from a backup of the ExtendedDaemonSet alone',
    async () => {
      const { agent } = await afterFailedCanary('restored');
      const { apiVersion, kind, metadata, spec } = await agent.get();
      await kubectl('delete eds restored --cascade=foreground');
      await agent.expectImages();
      const history = await agent.recordPods();
      await mcad.client.create(EXTENDED_DAEMON_SETS, 'default', {
        apiVersion,
        kind,
        metadata: { ...agent.ref, annotations: metadata.annotations },
        spec,
      });
      await agent.expectImages('good', 'good', 'good');
      await agent.expectStatus({ state: 'Canary Failed' });
      expect(nodesThatRan(history, 'bad')).toEqual([]);
    },
  );

  it.concurrent(
    'keeps the resources that a failed Setting would replace',
    async () => {
      const agent = new Agent(mcad, 'sized');
      const expectCpus = expected =>
        eventually(async () => {
          const pods = (await agent.pods()).filter(isReady);
          const cpus = pods.map(
            p => p.spec.containers[0].resources.requests?.cpu,
          );
          expect(cpus.sort()).toEqual(expected);
        });
      await mcad.cluster.apply(setting('sized', 'sized', {}, '100m'));
      await agent.install('v1', { canary: MANUAL });
      await mcad.cluster.apply(setting('sized', 'sized', {}, '200m'));
      await expectCpus(['100m', '100m', '200m']);
      expect(await kubectl('mcad canary diff sized')).toMatch(
        /^- +cpu: 100m\n\+ +cpu: 200m$/m,
      );
      await agent.act('fail');
      await expectCpus(['100m', '100m', '100m']);
    },
  );
});

it('passes a node under DiskPressure by, and names it', async () => {
  const agent = new Agent(mcad, 'careful');
  await agent.install('v1', { canary: MANUAL });
  const conditions = [{ type: 'DiskPressure', status: 'True' }];
  await kubectl(
    `patch node node-1 --subresource=status -p ${JSON.stringify({ status: { conditions } })}`,
  );
  const first = (await agent.pods()).find(p => p.spec.nodeName === 'node-1');
  await agent.annotatePod(first, { [SIM.neverReady]: 'true' });
  await agent.expectStatus({ ready: 2, ignoredUnresponsiveNodes: 1 });
  expect(await kubectl('mcad canary status careful')).toMatch(
    /node-1\s+\(DiskPressure\)/,
  );
  await agent.apply('v2', { canary: MANUAL });
  await agent.expectStatus({ canary: { nodes: ['node-2'] } });
});
