import {
  JOBS,
  KubeClient,
  LEASES,
  loadConnection,
  NODES,
  PODS,
} from '@mcad/client';
import {
  namespacedType,
  trueCondition,
  type Node,
  type Pod,
  type ResourceType,
} from '@mcad/core';
import { controllerReference } from '@mcad/core/testing';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, SIM, startDevCluster, type DevCluster } from '../../src';
import { container, deployment, job, pod, type PodOptions } from './manifests';

const WIDGETS = namespacedType('test.mcad.dev/v1', 'Widget', 'widgets');
const DEPLOYMENTS = namespacedType('apps/v1', 'Deployment', 'deployments');
const SIMULATOR = 'mcad:node-simulator';

let cluster: DevCluster;

beforeAll(async () => {
  cluster = await startDevCluster({
    manifests: [join(__dirname, 'widgets.yaml')],
    nodes: [{ name: 'cpu' }, { name: 'gpu', gpus: 2, labels: { zone: 'a' } }],
  });
});
afterAll(() => cluster.stop());

const ref = (name: string) => ({ namespace: 'default', name });
const getPod = (name: string) => cluster.client.get<Pod>(PODS, ref(name));
const getNode = (name: string) => cluster.client.get<Node>(NODES, { name });
const taintsOf = async (name: string) =>
  (await getNode(name)).spec?.taints?.map(({ key }) => key) ?? [];
const createPod = (name: string, options?: PodOptions) =>
  cluster.client.create(PODS, 'default', pod(name, options));
const annotate = (name: string, annotations: Record<string, string | null>) =>
  cluster.client.patch(PODS, ref(name), { metadata: { annotations } });

const expectStatus = (type: ResourceType, name: string, status: object) =>
  eventually(async () =>
    expect(await cluster.client.get(type, ref(name))).toMatchObject({ status }),
  );
const hasCondition = (type: string, status = 'True') => ({
  conditions: expect.arrayContaining([
    expect.objectContaining({ type, status }),
  ]),
});
const expectReady = (name: string) =>
  expectStatus(PODS, name, hasCondition('Ready'));
const expectWaiting = (name: string, reason: string) =>
  expectStatus(PODS, name, {
    containerStatuses: [{ state: { waiting: { reason } } }],
  });
const expectGone = (name: string) =>
  eventually(async () =>
    expect(await cluster.client.find(PODS, ref(name))).toBeUndefined(),
  );

/** Returns once the simulator has handled everything that happened before the call. */
async function simulatorCatchesUp(name: string) {
  await createPod(name, { nodeName: 'cpu' });
  await expectReady(name);
}

describe('a new cluster', () => {
  it('has schedulable nodes with sizes and labels, and no addresses', async () => {
    const node = await getNode('gpu');
    expect(node.spec?.taints).toBeUndefined();
    expect(node.metadata.labels).toMatchObject({
      'kubernetes.io/hostname': 'gpu',
      'kubernetes.io/os': 'linux',
      'kubernetes.io/arch': 'amd64',
      zone: 'a',
    });
    expect(node.status).toMatchObject({
      allocatable: { cpu: '8', 'nvidia.com/gpu': '2' },
      ...hasCondition('Ready'),
    });
    expect(node.status).not.toHaveProperty('addresses');
  });

  it('collects what a custom resource owned', async () => {
    const { client } = cluster;
    const owner = await client.create(WIDGETS, 'default', {
      metadata: { name: 'owner' },
    });
    const ownerReferences = [controllerReference(WIDGETS, owner)];
    await client.create(PODS, 'default', {
      ...pod('owned'),
      metadata: { name: 'owned', ownerReferences },
    });
    await client.delete(WIDGETS, ref('owner'));
    await expectGone('owned');
  });

  it('says why a manifest is refused', async () => {
    await expect(cluster.apply([pod('Capital')])).rejects.toThrow(/RFC 1123/);
    await expect(cluster.apply({ ...pod('typo'), spek: {} })).rejects.toThrow(
      /spek: field not declared/,
    );
  });
});

describe('workloads', () => {
  it('completes a Job that needs its GPUs twice over', async () => {
    const options = { script: 'sleep 0.2', requests: { 'nvidia.com/gpu': 2 } };
    await cluster.apply([
      job('train', options, { completions: 2, parallelism: 2 }),
    ]);
    await expectStatus(JOBS, 'train', {
      succeeded: 2,
      ...hasCondition('Complete'),
    });
  });

  it('fails a Job by its exit code or by annotation', async () => {
    await cluster.apply([
      job('exits', { script: 'sleep 0.1; exit 3' }),
      job('marked', { annotations: { [SIM.fail]: '42' } }),
    ]);
    await expectStatus(JOBS, 'exits', hasCondition('Failed'));
    await expectStatus(JOBS, 'marked', hasCondition('Failed'));
    const { stdout } = await cluster.kubectl([
      'get',
      'pods',
      '--selector=app in (exits,marked)',
      '--output=jsonpath={..terminated.exitCode}',
    ]);
    expect(stdout).toBe('3 42');
  });

  it('rolls a Deployment out and removes it', async () => {
    await cluster.apply(deployment('web', 3));
    await expectStatus(DEPLOYMENTS, 'web', { availableReplicas: 3 });
    await cluster.kubectl(['set', 'image', 'deployment/web', 'main=busybox:2']);
    expect(
      await cluster.kubectl(['rollout', 'status', 'deployment/web']),
    ).toMatchObject({ code: 0 });
    await cluster.client.delete(DEPLOYMENTS, ref('web'));
    await eventually(async () => {
      const left = await cluster.client.list(PODS, {
        labelSelector: 'app=web',
      });
      expect(left.items).toEqual([]);
    });
  });

  it('runs init containers and sidecars', async () => {
    await createPod('staged', {
      script: 'sleep 0.1',
      restartPolicy: 'Never',
      initContainers: [
        { ...container('proxy'), restartPolicy: 'Always' },
        container('fetch', 'sleep 0.1'),
      ],
    });
    const ended = { state: { terminated: {} } };
    await expectStatus(PODS, 'staged', {
      phase: 'Succeeded',
      startTime: expect.any(String),
      initContainerStatuses: [ended, ended],
    });
  });

  it('rejects a pod that is bound to a node that is too full', async () => {
    await createPod('huge', { nodeName: 'cpu', requests: { cpu: 9 } });
    await expectStatus(PODS, 'huge', { phase: 'Failed', reason: 'OutOfcpu' });
  });

  it('spends three writes on the life of a pod', async () => {
    await createPod('frugal', { nodeName: 'cpu' });
    await expectReady('frugal');
    await annotate('frugal', { unrelated: 'change' });
    await simulatorCatchesUp('after-frugal');
    await cluster.client.delete(PODS, ref('frugal'));
    await expectGone('frugal');
    await eventually(async () => {
      const writes = (await cluster.audit({ user: SIMULATOR }))
        .filter(({ name }) => name === 'frugal')
        .map(({ verb }) => verb);
      expect(writes).toEqual(['patch', 'patch', 'delete']);
    });
  });
});

describe('annotations', () => {
  it('crash-loop a live pod, and heal it', async () => {
    await createPod('crashy');
    await expectReady('crashy');
    await annotate('crashy', {
      [SIM.crashLoop]: 'true',
      [SIM.restartPeriod]: '100ms',
    });
    await eventually(async () => {
      const [status] = (await getPod('crashy')).status!.containerStatuses!;
      expect(status.restartCount).toBeGreaterThan(2);
      expect(status).toMatchObject({
        state: { waiting: { reason: 'CrashLoopBackOff' } },
        lastState: {
          terminated: { reason: 'Error', finishedAt: expect.any(String) },
        },
      });
    });
    await annotate('crashy', { [SIM.crashLoop]: null });
    await expectReady('crashy');
  });

  it('restart a pod a number of times', async () => {
    await createPod('twice', {
      annotations: { [SIM.crashLoop]: '2', [SIM.restartPeriod]: '50ms' },
    });
    await expectStatus(PODS, 'twice', {
      containerStatuses: [{ ready: true, restartCount: 2 }],
    });
  });

  it('keep a running pod from becoming Ready', async () => {
    await createPod('unready', { annotations: { [SIM.neverReady]: 'true' } });
    await expectStatus(PODS, 'unready', {
      phase: 'Running',
      ...hasCondition('Ready', 'False'),
    });
  });

  it.each([
    [SIM.imagePullError, 'true', 'ImagePullBackOff'],
    [SIM.waiting, 'CreateContainerConfigError', 'CreateContainerConfigError'],
    [SIM.startAfter, '1h', 'ContainerCreating'],
  ])('%s: %s holds a pod until it is removed', async (key, value, reason) => {
    const name = reason.toLowerCase();
    await createPod(name, {
      annotations: { [key]: value, [SIM.restartPeriod]: '50ms' },
    });
    await expectWaiting(name, reason);
    await annotate(name, { [key]: null });
    await expectReady(name);
  });

  it('hang pods in Terminating, until released or force-deleted', async () => {
    const annotations = { [SIM.hangTerminating]: 'true' };
    for (const name of ['released', 'forced']) {
      await createPod(name, { annotations });
      await expectReady(name);
      await cluster.client.delete(PODS, ref(name));
    }
    await simulatorCatchesUp('after-hang');
    expect((await getPod('released')).status?.phase).toBe('Running');
    await annotate('released', { [SIM.hangTerminating]: null });
    await cluster.client.delete(PODS, ref('forced'), { gracePeriodSeconds: 0 });
    await expectGone('released');
    await expectGone('forced');
  });
});

describe('nodes', () => {
  it('do nothing for their pods while they are not ready', async () => {
    await cluster.nodes.add({ name: 'flaky' });
    await cluster.nodes.setReady('flaky', false);
    const { status } = await getNode('flaky');
    expect(trueCondition(status?.conditions, 'Ready')).toBeUndefined();
    expect(await taintsOf('flaky')).toContain('node.kubernetes.io/not-ready');

    await createPod('stranded', { nodeName: 'flaky' });
    await simulatorCatchesUp('after-stranded');
    expect((await getPod('stranded')).status?.startTime).toBeUndefined();

    await cluster.nodes.setReady('flaky', true);
    expect(await taintsOf('flaky')).toEqual([]);
    await expectReady('stranded');
  });

  it('are cordoned, tainted, relabelled and removed with their pods', async () => {
    const { nodes } = cluster;
    await nodes.add({ name: 'spare', labels: { old: 'yes' } });
    await nodes.cordon('spare', true);
    await nodes.update('spare', {
      labels: { old: null, pool: 'spare' },
      taints: [{ key: 'reserved', effect: 'NoSchedule' }],
    });
    expect((await getNode('spare')).metadata.labels).not.toHaveProperty('old');
    await createPod('picky', { nodeSelector: { pool: 'spare' } });
    await expectStatus(PODS, 'picky', hasCondition('PodScheduled', 'False'));

    await nodes.cordon('spare', false);
    expect(await taintsOf('spare')).toEqual(['reserved']);
    await nodes.update('spare', { taints: [] });
    await expectReady('picky');

    await nodes.remove('spare');
    expect(await cluster.client.find(PODS, ref('picky'))).toBeUndefined();
  });
});

describe('users', () => {
  it('have the rights of their groups, and are in the audit log', async () => {
    await cluster.createNamespace('team');
    await cluster.kubectl([
      ...['create', 'rolebinding', 'editors', '--namespace=team'],
      ...['--clusterrole=edit', '--group=ml, research'],
    ]);
    const kubeconfig = await cluster.kubeconfigFor({
      user: 'ada@example.com',
      groups: ['staff', 'ml, research'],
      namespace: 'team',
    });
    const ada = new KubeClient(await loadConnection({ kubeconfig }), {
      userAgent: 'test',
    });
    try {
      await eventually(() => ada.list(PODS, { namespace: 'team' }));
      const since = Date.now();
      await ada.create(PODS, 'team', pod('hers'));
      await expect(ada.list(NODES)).rejects.toThrow(/forbidden/);
      const events = await cluster.audit({ user: 'ada@example.com', since });
      expect(events.slice(-2)).toMatchObject([
        { verb: 'create', namespace: 'team', name: 'hers', code: 201 },
        { verb: 'list', resource: 'nodes', code: 403 },
      ]);
      expect(await cluster.audit({ since: Date.now() + 60_000 })).toEqual([]);
    } finally {
      await ada.close();
    }
    const listed = await cluster.kubectl(['get', 'pods', '-o', 'name'], {
      kubeconfig,
    });
    expect(listed.stdout).toBe('pod/hers\n');
  });

  it('can be a service account, with no more than its rights', async () => {
    const kubeconfig = await cluster.kubeconfigForServiceAccount(
      'default',
      'default',
    );
    expect(await cluster.kubectl(['get', 'pods'], { kubeconfig })).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('system:serviceaccount:default:default'),
    });
    expect(existsSync(join(cluster.directory, 'kubectl-cache'))).toBe(true);
  });

  it("do not find the cluster's own reads and Leases in the audit log", async () => {
    const noise = (await cluster.audit()).filter(
      ({ user, verb, resource }) =>
        /^(system:(kube-|apiserver)|mcad:)/.test(user) &&
        (resource === 'leases' || ['get', 'list', 'watch'].includes(verb)),
    );
    expect(noise).toEqual([]);
  });
});

describe('an extra process', () => {
  it('reaches the cluster, and reports its end', async () => {
    const watcher = cluster.spawn('watcher', 'kubectl', ['get', 'nodes', '-w']);
    await watcher.waitForOutput(/gpu +Ready/);
    watcher.kill('SIGKILL');
    expect(await watcher.exited).toEqual({ code: null, signal: 'SIGKILL' });
  });
});

describe('the API server', () => {
  it('comes back on its port, and everything carries on', async () => {
    await cluster.stopApiServer();
    await expect(getNode('cpu')).rejects.toMatchObject({ kind: 'Network' });
    expect(await cluster.audit()).not.toEqual([]);

    await cluster.startApiServer();
    const restarted = Date.now();
    await cluster.apply(job('afterwards', { script: 'sleep 0.1' }));
    await expectStatus(JOBS, 'afterwards', hasCondition('Complete'));
    await eventually(async () => {
      const { items } = await cluster.client.list<{
        spec: { renewTime: string };
      }>(LEASES, { namespace: 'kube-node-lease' });
      const renewals = items.map(({ spec }) => Date.parse(spec.renewTime));
      expect(Math.max(...renewals)).toBeGreaterThan(restarted);
    });
  });
});
