// The stand-ins for operators and kubelets, on one cluster without mcad.
import { JOBS, PODS } from '@mcad/client';
import {
  eventually,
  JOB_SETS,
  LEADER_WORKER_SETS,
  PYTORCH_JOBS,
  RAY_CLUSTERS,
  RAY_JOBS,
  SIM,
  startDevCluster,
} from '../../src';
import { withCondition } from '../__fixtures__/conditions';
import {
  jobSet,
  leaderWorkerSet,
  pyTorchJob,
  rayCluster,
  rayJob,
} from '../__fixtures__/workloads';
import { barePod, job } from '../__fixtures__/wrappers';

let cluster;

beforeAll(async () => {
  const spare = name => ({
    name,
    taints: [{ key: name, effect: 'NoSchedule' }],
  });
  cluster = await startDevCluster({
    operators: true,
    logs: true,
    nodes: [{ name: 'node' }, ...['drained', 'removed', 'dead'].map(spare)],
  });
});
afterAll(() => cluster?.stop());

const ref = name => ({ namespace: 'default', name });
const create = (type, manifest) =>
  cluster.client.create(type, 'default', manifest);
const patch = (type, name, body) => cluster.client.patch(type, ref(name), body);
const annotate = (pod, annotations) =>
  patch(PODS, pod, { metadata: { annotations } });
const uidOf = async pod =>
  (await cluster.client.get(PODS, ref(pod))).metadata.uid;

const expectStatus = (type, name, fields) =>
  eventually(async () => {
    const object = await cluster.client.get(type, ref(name));
    expect(object.status).toMatchObject(fields);
    return object;
  });

/** Waits until just so many pods have names that start with `prefix`, and all of them run. */
const expectRunning = (prefix, count) =>
  eventually(async () => {
    const { items } = await cluster.client.list(PODS);
    const pods = items.filter(({ metadata }) =>
      metadata.name.startsWith(`${prefix}-`),
    );
    expect(pods.map(({ status }) => status.phase)).toEqual(
      Array(count).fill('Running'),
    );
    return pods;
  });

const expectReplaced = (pod, uid) =>
  eventually(async () => expect(await uidOf(pod)).not.toBe(uid));

describe('a RayCluster', () => {
  it.concurrent(
    'gets pods with its templates’ metadata, which go with it',
    async () => {
      const manifest = rayCluster('old', { version: 'v1alpha1', workers: 2 });
      const metadata = { labels: { team: 'a' }, annotations: { note: 'b' } };
      manifest.spec.headGroupSpec.template.metadata = metadata;
      await cluster.apply(manifest);

      const owner = await expectStatus(RAY_CLUSTERS, 'old', {
        state: 'ready',
        ...withCondition(
          'RayClusterProvisioned',
          'AllPodRunningAndReadyFirstTime',
        ),
      });
      for (const pod of await expectRunning('old', 3)) {
        expect(pod.metadata).toMatchObject({
          ...metadata,
          ownerReferences: [{ uid: owner.metadata.uid }],
        });
      }
      await cluster.client.delete(RAY_CLUSTERS, ref('old'));
      await expectRunning('old', 0);
    },
  );

  it.concurrent(
    'follows its replicas within their bounds, and replaces a failed pod',
    async () => {
      const { spec } = await create(RAY_CLUSTERS, rayCluster('scaled'));
      const scale = group =>
        patch(RAY_CLUSTERS, 'scaled', {
          spec: {
            workerGroupSpecs: [{ ...spec.workerGroupSpecs[0], ...group }],
          },
        });
      await scale({ replicas: 9, maxReplicas: 3 });
      await expectRunning('scaled', 4);
      await scale({ replicas: 0, minReplicas: 1 });
      const [{ metadata }] = await expectRunning('scaled', 2);

      await annotate(metadata.name, { [SIM.fail]: 'true' });
      await eventually(async () =>
        expect(await cluster.client.find(PODS, metadata)).toBeUndefined(),
      );
      await expectRunning('scaled', 2);
      await patch(RAY_CLUSTERS, 'scaled', { spec: { suspend: true } });
      await expectStatus(RAY_CLUSTERS, 'scaled', { state: 'suspended' });
    },
  );
});

describe('a RayJob', () => {
  it.concurrent(
    'runs its entrypoint on a cluster that it then shuts down',
    async () => {
      await create(RAY_JOBS, rayJob('tidy', { entrypoint: 'sleep 0.1' }));
      const { status } = await expectStatus(RAY_JOBS, 'tidy', {
        jobDeploymentStatus: 'Complete',
        jobStatus: 'SUCCEEDED',
      });
      await expectRunning(`${status.rayClusterName}-head`, 0);
    },
  );

  it.concurrent(
    'fails with its entrypoint, and by default leaves its cluster',
    async () => {
      await create(
        RAY_JOBS,
        rayJob('messy', { entrypoint: 'exit 1', shutdown: false }),
      );
      const { status } = await expectStatus(RAY_JOBS, 'messy', {
        jobDeploymentStatus: 'Failed',
        reason: 'AppFailed',
      });
      await expectRunning(`${status.rayClusterName}-head`, 1);
    },
  );
});

describe('a PyTorchJob', () => {
  it.concurrent(
    'succeeds with its master, and by default leaves its workers',
    async () => {
      await create(
        PYTORCH_JOBS,
        pyTorchJob('torch', {
          seconds: 0.1,
          workers: 2,
          worker: { seconds: undefined },
        }),
      );
      await expectStatus(
        PYTORCH_JOBS,
        'torch',
        withCondition('Succeeded', 'PyTorchJobSucceeded'),
      );
      await expectRunning('torch-worker', 2);
    },
  );

  it.concurrent(
    'with ExitCode replaces a pod that a signal ended, and fails on an error',
    async () => {
      await create(
        PYTORCH_JOBS,
        pyTorchJob('coded', {
          restartPolicy: 'ExitCode',
          runPolicy: { cleanPodPolicy: 'All' },
        }),
      );
      const [, { metadata }] = await expectRunning('coded', 2);
      await annotate(metadata.name, { [SIM.fail]: '137' });
      await expectReplaced(metadata.name, metadata.uid);

      await annotate(metadata.name, { [SIM.fail]: '1' });
      await expectStatus(
        PYTORCH_JOBS,
        'coded',
        withCondition('Failed', 'PyTorchJobFailed'),
      );
      await expectRunning('coded', 0);
    },
  );

  it.concurrent(
    'follows its replicas, and fails at its backoff limit',
    async () => {
      await create(
        PYTORCH_JOBS,
        pyTorchJob('elastic', {
          workers: 3,
          restartPolicy: 'OnFailure',
          runPolicy: { backoffLimit: 1 },
        }),
      );
      await expectRunning('elastic', 4);
      await patch(PYTORCH_JOBS, 'elastic', {
        spec: { pytorchReplicaSpecs: { Worker: { replicas: 1 } } },
      });
      await expectRunning('elastic', 2);
      await expectStatus(
        PYTORCH_JOBS,
        'elastic',
        withCondition('Running', 'PyTorchJobRunning'),
      );

      await annotate('elastic-worker-0', { [SIM.fail]: 'true' });
      await expectStatus(
        PYTORCH_JOBS,
        'elastic',
        withCondition('Failed', 'PyTorchJobFailed'),
      );
    },
  );
});

describe('a JobSet', () => {
  it.concurrent(
    'makes Jobs, which it resumes with itself, and completes with them',
    async () => {
      const manifest = jobSet('set', { jobs: 2, pods: 2, seconds: 0.1 });
      await create(JOB_SETS, {
        ...manifest,
        spec: { ...manifest.spec, suspend: true },
      });
      await expectStatus(
        JOBS,
        'set-workers-1',
        withCondition('Suspended', 'JobSuspended'),
      );
      await patch(JOB_SETS, 'set', { spec: { suspend: false } });

      await expectStatus(
        JOB_SETS,
        'set',
        withCondition('Completed', 'AllJobsCompleted'),
      );
      await expectStatus(JOBS, 'set-workers-1', { succeeded: 2 });
    },
  );

  it.concurrent('restarts as often as it may, and then fails', async () => {
    await create(
      JOB_SETS,
      jobSet('doomed', {
        failurePolicy: { maxRestarts: 1 },
        annotations: { [SIM.fail]: 'true' },
      }),
    );
    await expectStatus(JOB_SETS, 'doomed', {
      restarts: 1,
      ...withCondition('Failed', 'ReachedMaxRestarts'),
    });
  });
});

it.concurrent(
  'a LeaderWorkerSet recreates the group that lost a pod, and follows its replicas',
  async () => {
    await create(LEADER_WORKER_SETS, leaderWorkerSet('lws', { groups: 2 }));
    await expectStatus(
      LEADER_WORKER_SETS,
      'lws',
      withCondition('Available', 'AllGroupsReady'),
    );
    const [first, second] = [await uidOf('lws-0'), await uidOf('lws-1')];

    await annotate('lws-1-1', { [SIM.crashLoop]: '1' });
    await expectReplaced('lws-1', second);
    await expectRunning('lws', 4);
    expect(await uidOf('lws-0')).toBe(first);
    await patch(LEADER_WORKER_SETS, 'lws', { spec: { replicas: 1 } });
    await expectRunning('lws', 2);
  },
);

describe('logs', () => {
  const logs = (...args) => cluster.kubectl(['logs', ...args]);
  function talker(name, script, options) {
    const pod = barePod(name, options);
    pod.spec.containers[0].command = ['sh', '-c', script];
    return create(PODS, pod);
  }

  it.concurrent(
    'are followed to the container’s end, and can be read after it',
    async () => {
      await talker(
        'talker',
        `echo one; sleep 2; echo "it's two" >&2; exit 3; echo never`,
      );
      await expectStatus(PODS, 'talker', {
        phase: expect.stringMatching(/Running|Failed/),
      });

      expect(await logs('-f', 'talker')).toMatchObject({
        code: 0,
        stdout: "one\nit's two\n",
      });
      expect((await logs('--tail=1', '--timestamps', 'talker')).stdout).toMatch(
        /^\d{4}-\S+Z it's two\n$/,
      );
    },
  );

  it.concurrent('are refused as a kubelet refuses them', async () => {
    await talker('mute', 'echo one', {
      annotations: { [SIM.waiting]: 'ContainerCreating' },
    });
    await expectStatus(PODS, 'mute', { startTime: expect.any(String) });

    expect((await logs('mute')).stderr).toContain(
      'is waiting to start: ContainerCreating',
    );
    expect((await logs('--previous', 'mute')).stderr).toContain(
      'previous terminated container',
    );
  });
});

describe('a pod', () => {
  const on = node => ({
    nodeSelector: { 'kubernetes.io/hostname': node },
    tolerations: [{ key: node, operator: 'Exists' }],
  });

  /** The pod of a Job, held by a finalizer so that its last state can be read. */
  async function heldPod(node) {
    const manifest = job(node, on(node));
    manifest.spec.template.metadata.finalizers = ['example.test/hold'];
    await create(JOBS, manifest);
    return (await expectRunning(node, 1))[0].metadata.name;
  }

  it.concurrent(
    'that is evicted fails as disrupted, with the code of SIGTERM',
    async () => {
      const pod = await heldPod('drained');
      const eviction = {
        apiVersion: 'policy/v1',
        kind: 'Eviction',
        metadata: { name: pod },
      };
      await cluster.client.request({
        method: 'POST',
        path: `/api/v1/namespaces/default/pods/${pod}/eviction`,
        body: eviction,
      });
      await expectStatus(PODS, pod, {
        phase: 'Failed',
        containerStatuses: [{ state: { terminated: { exitCode: 143 } } }],
        ...withCondition('DisruptionTarget', 'EvictionByEvictionAPI'),
      });
    },
  );

  it.concurrent('on a removed node fails as disrupted', async () => {
    const pod = await heldPod('removed');
    await cluster.nodes.remove('removed');
    await expectStatus(PODS, pod, {
      phase: 'Failed',
      ...withCondition('DisruptionTarget', 'DeletionByPodGC'),
    });
  });

  it.concurrent(
    'on a dead node is evicted when its toleration ends, and stays until the node is back',
    async () => {
      const pod = barePod('stranded', on('dead'));
      pod.spec.tolerations.push({
        key: 'node.kubernetes.io/not-ready',
        operator: 'Exists',
        effect: 'NoExecute',
        tolerationSeconds: 0,
      });
      await create(PODS, pod);
      await expectStatus(PODS, 'stranded', { phase: 'Running' });

      await cluster.nodes.setReady('dead', false);
      await expectStatus(PODS, 'stranded', {
        phase: 'Running',
        ...withCondition('DisruptionTarget', 'DeletionByTaintManager'),
      });
      await cluster.nodes.setReady('dead', true);
      await eventually(async () =>
        expect(
          await cluster.client.find(PODS, ref('stranded')),
        ).toBeUndefined(),
      );
    },
  );
});
