// What a wrapper says of its end is true, with the real controllers and the operators' stand-ins.
import { JOBS, PODS, VOLUME_CLAIMS } from '@mcad/client';
import {
  APP_WRAPPERS,
  QUEUED_TYPES,
  viewWrapper,
  WRAPPER_UID_LABEL,
} from '@mcad/core';
import {
  eventually,
  JOB_SETS,
  PYTORCH_JOBS,
  RAY_CLUSTERS,
  RAY_JOBS,
  SIM,
} from '../../src';
import { fromBackup } from '../__fixtures__/backup';
import { claim } from '../__fixtures__/claims';
import {
  evictPod,
  expectGone,
  failsWith,
  withSettings,
} from '../__fixtures__/lifecycle';
import { useMcad } from '../__fixtures__/useMcad';
import {
  jobSet,
  pyTorchJob,
  rayCluster,
  rayJob,
  statefulSet,
} from '../__fixtures__/workloads';
import {
  barePod,
  deployment,
  job,
  podTemplate,
  v1beta2Wrapper,
  wrappedJob,
  wrapper,
} from '../__fixtures__/wrappers';

const mcad = useMcad({
  nodes: [{ name: 'node', cpu: 64 }],
  operators: true,
  concurrent: true,
});

const ref = name => ({ namespace: 'default', name });
const STOPS_CLEANLY = { annotations: { [SIM.stopsCleanly]: 'true' } };
const readyAfter = time => ({ annotations: { [SIM.readyAfter]: time } });
const inStages = (name, first, second, dependsOn) => {
  const set = jobSet(name);
  set.spec.replicatedJobs = [
    { name: 'first', template: { spec: job(name, first).spec } },
    { name: 'second', template: { spec: job(name, second).spec }, dependsOn },
  ];
  return set;
};

describe('a false success', () => {
  it.concurrent(
    'is not made of a JobSet that started in order and then failed',
    async () => {
      const generictemplate = inStages(
        'ordered',
        {},
        { annotations: { [SIM.fail]: '1', [SIM.failAfter]: '2s' } },
      );
      generictemplate.spec.startupPolicy = { startupPolicyOrder: 'InOrder' };

      await mcad.submit(
        wrapper('ordered', [
          { generictemplate, completionstatus: 'Completed' },
        ]),
      );

      await mcad.reaches('ordered', {
        state: 'Failed',
        mcad: { ending: { reason: 'ItemFailed' } },
      });
    },
  );

  it.concurrent('is not made of a RayJob that was stopped', async () => {
    await mcad.submit(wrapper('stopped', [rayJob('stopped')]));
    await mcad.runs('stopped', 3);
    const status = {
      jobDeploymentStatus: 'Complete',
      jobStatus: 'STOPPED',
      endTime: new Date().toISOString(),
    };

    await mcad.client.patch(
      RAY_JOBS,
      ref('stopped'),
      { status },
      { subresource: 'status' },
    );

    await mcad.reaches('stopped', {
      state: 'Failed',
      message: expect.stringContaining('ended as STOPPED'),
    });
  });

  it.concurrent.each([
    ['bare', barePod('bare', STOPS_CLEANLY)],
    [
      'patient',
      job('patient', {
        ...STOPS_CLEANLY,
        jobSpec: { podReplacementPolicy: 'Failed' },
      }),
    ],
  ])(
    'is not made of an evicted pod that exits with 0: %s',
    async (name, item) => {
      const submitted = await mcad.submit(wrapper(name, [item]));
      await mcad.runs(name);

      await evictPod(mcad, (await mcad.podsOf(submitted))[0]);

      await mcad.reaches(name, {
        running: 1,
        mcad: { attempts: 2, earlierAttempts: [{ reason: 'PodsLost' }] },
      });
    },
  );

  it.concurrent(
    'is not made of an evicted pod that a Job counts among its completions',
    async () => {
      const jobSpec = { completions: 2, podReplacementPolicy: 'Failed' };
      const item = job('counted', { ...STOPS_CLEANLY, seconds: 8, jobSpec });
      const submitted = await mcad.submit(wrapper('counted', [item]));
      await mcad.runs('counted');

      await evictPod(mcad, (await mcad.podsOf(submitted))[0]);

      await mcad.reaches('counted', {
        mcad: { attempts: 2, earlierAttempts: [{ reason: 'PodsLost' }] },
      });
    },
  );
});

describe('work that has succeeded', () => {
  it.concurrent(
    'gives its capacity back though its RayJob asked for no shutdown, and keeps its log',
    async () => {
      const submitted = await mcad.submit(
        wrapper('ray', [
          rayJob('ray', { shutdown: false, entrypoint: 'sleep 1' }),
        ]),
      );

      await mcad.reaches('ray', { state: 'Completed' });
      await eventually(async () =>
        expect(await mcad.podsOf(submitted)).toMatchObject([
          {
            spec: { containers: [{ name: 'ray-job-submitter' }] },
            status: { phase: 'Succeeded' },
          },
        ]),
      );
    },
  );

  it.concurrent(
    'does not run again when a worker fails after its master',
    async () => {
      const item = pyTorchJob('torch', {
        seconds: 0,
        workers: 2,
        worker: { seconds: undefined },
      });
      const fail = name =>
        mcad.client.patch(PODS, ref(name), { metadata: failsWith(1) });
      await mcad.submit(
        withSettings(v1beta2Wrapper('torch', [item]), {
          failureGracePeriodDuration: '0s',
        }),
      );
      await mcad.reaches('torch', {
        running: 2,
        mcad: { items: [{ outcome: 'Succeeded' }] },
      });

      await fail('torch-worker-0');
      await mcad.reaches('torch', { phase: 'Running', failed: 1 });
      await fail('torch-worker-1');

      await mcad.reaches('torch', {
        phase: 'Succeeded',
        mcad: { attempts: 1 },
      });
      expect(await mcad.find(PYTORCH_JOBS, 'torch')).toBeDefined();
    },
  );

  it.concurrent.each([
    ['with', 'whole'],
    ['without', 'bare-backup'],
  ])(
    'does not run again when it is restored %s its status',
    async (how, name) => {
      await mcad.submit(wrappedJob(name, { seconds: 0 }));
      const { status, metadata, ...rest } = await eventually(async () => {
        const object = await mcad.get(name);
        expect(object.metadata.annotations).toHaveProperty([
          'mcad.dev/completed',
        ]);
        return object;
      });
      await mcad.delete(name);
      await expectGone(mcad, JOBS, name);
      const since = Date.now();

      const restored = await mcad.submit({
        ...rest,
        metadata: { ...ref(name), annotations: metadata.annotations },
      });
      await mcad.leaseIsRenewed(1);
      if (how === 'with')
        await mcad.client.replaceStatus(APP_WRAPPERS, restored, status);

      await mcad.reaches(name, { state: 'Completed' });
      expect(
        (await mcad.writes(since)).filter(
          write => write.name === name && write.resource === 'jobs',
        ),
      ).toEqual([]);
    },
  );
});

describe('a wrapper that is restored as it runs', () => {
  it.concurrent(
    'keeps its claim, and replaces its Job and its pod',
    async () => {
      const original = await mcad.submit(
        wrapper('saved', [claim('saved'), job('saved')]),
      );
      await mcad.runs('saved', 1);
      const [pod] = await mcad.podsOf(original);
      await mcad.cluster.createNamespace('back');
      const restore = (type, object) =>
        mcad.client.create(type, 'back', fromBackup(object, 'r', 'back'));

      const data = await restore(
        VOLUME_CLAIMS,
        await mcad.find(VOLUME_CLAIMS, 'saved'),
      );
      await restore(PODS, { ...pod, apiVersion: 'v1', kind: 'Pod' });
      await restore(JOBS, await mcad.find(JOBS, 'saved'));
      const { metadata } = await restore(APP_WRAPPERS, await mcad.get('saved'));

      await mcad.runs('back/saved', 1);
      await eventually(async () => {
        const { items } = await mcad.client.list(PODS, { namespace: 'back' });
        expect(
          items.map(each => each.metadata.labels[WRAPPER_UID_LABEL]),
        ).toEqual([metadata.uid]);
      });
      expect(await mcad.client.get(VOLUME_CLAIMS, data.metadata)).toMatchObject(
        {
          metadata: {
            uid: data.metadata.uid,
            ownerReferences: [{ uid: metadata.uid }],
          },
        },
      );
    },
  );

  it.concurrent.each([
    ['Job', job('alone')],
    ['JobSet', jobSet('together')],
  ])('replaces the pod of a %s that has no wrapper', async (kind, manifest) => {
    const { client, cluster } = mcad;
    const [type, name] = [QUEUED_TYPES[kind], manifest.metadata.name];
    const namespace = `${name}-back`;
    const metadata = { name, labels: { 'mcad.dev/managed': 'true' } };
    const spec = { ...manifest.spec, suspend: true };
    const runs = (where, uid) =>
      eventually(async () => {
        const { items } = await client.list(PODS, {
          namespace: where.namespace,
        });
        const pods = items.filter(each => each.metadata.name.startsWith(name));
        expect(pods).toMatchObject([
          {
            metadata: { labels: { [WRAPPER_UID_LABEL]: uid } },
            status: { phase: 'Running' },
          },
        ]);
        return pods[0];
      });
    const restore = (of, object) =>
      client.create(of, namespace, fromBackup(object, 'r', namespace));
    const original = await client.create(type, 'default', {
      ...manifest,
      metadata,
      spec,
    });
    const pod = await runs(ref(name), original.metadata.uid);
    await cluster.createNamespace(namespace);

    await restore(PODS, { ...pod, apiVersion: 'v1', kind: 'Pod' });
    if (kind === 'JobSet') {
      const [owner] = pod.metadata.ownerReferences;
      await restore(JOBS, await mcad.find(JOBS, owner.name));
    }
    const restored = await restore(type, await mcad.find(type, name));

    expect(restored.spec.suspend).toBe(false);
    await runs(restored.metadata, restored.metadata.uid);
  });

  it.concurrent('cannot be feigned by a submitter', async () => {
    const { cluster } = mcad;
    await cluster.kubectl(
      'create role feign --verb=create --resource=appwrappers,jobs'.split(' '),
    );
    await cluster.kubectl(
      'create rolebinding feign --role=feign --user=ana'.split(' '),
    );
    const kubeconfig = await cluster.kubeconfigFor({ user: 'ana' });
    const input = JSON.stringify(fromBackup(wrappedJob('feigned'), 'r'));

    await eventually(async () => {
      const args = ['create', '--dry-run=server', '-f', '-'];
      const { stderr } = await cluster.kubectl(args, { input, kubeconfig });
      expect(stderr).toContain(
        'only a restore from a backup may set the label',
      );
    });
  });
});

describe('v1beta2 waits for pods that start in stages', () => {
  const slow = readyAfter('6s');
  const withSubmitter = rayJob('submits', slow);
  withSubmitter.spec.submitterPodTemplate = podTemplate();
  const hasty = (name, item) =>
    withSettings(v1beta2Wrapper(name, [item]), {
      admissionGracePeriodDuration: '5s',
    });

  it.concurrent.each([
    ['submits', withSubmitter, { running: 3 }],
    [
      'depends',
      inStages('depends', { seconds: 6 }, {}, [
        { name: 'first', status: 'Complete' },
      ]),
      { running: 1, Succeeded: 1 },
    ],
    [
      'one-by-one',
      statefulSet('one-by-one', { pods: 2, ...slow }),
      { running: 2 },
    ],
  ])('%s', async (name, item, pods) => {
    await mcad.submit(hasty(name, item));

    await mcad.reaches(name, {
      ...pods,
      mcad: { attempts: 1, phase: 'Running' },
    });
  });

  it.concurrent('and lets a Ray autoscaler scale down', async () => {
    const item = rayCluster('scaled', { workers: 2 });
    item.spec.enableInTreeAutoscaling = true;
    await mcad.submit(v1beta2Wrapper('scaled', [item]));
    await mcad.reaches('scaled', { running: 3 });

    await mcad.client.patch(
      RAY_CLUSTERS,
      ref('scaled'),
      [{ op: 'replace', path: '/spec/workerGroupSpecs/0/replicas', value: 0 }],
      { strategy: 'json' },
    );

    expect(
      (await mcad.reaches('scaled', { running: 1 })).mcad.shortSince,
    ).toBeUndefined();
  });
});

describe('the labels by which a wrapper is charged', () => {
  const dropped = { metadata: { labels: { [WRAPPER_UID_LABEL]: null } } };
  const refused = (type, name, body) =>
    expect(mcad.client.patch(type, ref(name), body)).rejects.toThrow(
      'belongs to an AppWrapper',
    );

  it.concurrent(
    'stay on a pod and its Job, whose other labels can change',
    async () => {
      const submitted = await mcad.submit(wrappedJob('charged'));
      await mcad.runs('charged');
      const [{ metadata }] = await mcad.podsOf(submitted);

      await refused(PODS, metadata.name, dropped);
      await refused(PODS, metadata.name, {
        metadata: { labels: { 'mcad.dev/pod-set': '9-9' } },
      });
      await refused(PODS, metadata.name, {
        metadata: { annotations: { 'mcad.dev/quota': 'teams=other' } },
      });
      await refused(JOBS, 'charged', dropped);
      await mcad.client.patch(PODS, metadata, {
        metadata: { labels: { mine: 'yes' } },
      });
    },
  );

  it.concurrent('stay on every pod template, a new one too', async () => {
    const items = [
      deployment('templates'),
      rayCluster('templates'),
      pyTorchJob('templates'),
      jobSet('templates'),
    ];
    await mcad.submit(wrapper('templates', items));
    await mcad.runs('templates', 6);
    const type = {
      group: 'apps',
      version: 'v1',
      kind: 'Deployment',
      plural: 'deployments',
      namespaced: true,
    };

    await refused(type, 'templates', { spec: { template: dropped } });
    await refused(PYTORCH_JOBS, 'templates', {
      spec: { pytorchReplicaSpecs: { Worker: { template: dropped } } },
    });
    await refused(RAY_CLUSTERS, 'templates', {
      spec: { workerGroupSpecs: items[1].spec.workerGroupSpecs },
    });
    // JobSet itself lets its templates change only with a suspension.
    const { replicatedJobs } = (await mcad.find(JOB_SETS, 'templates')).spec;
    replicatedJobs[0].template.spec.template.metadata.labels = {};
    await refused(JOB_SETS, 'templates', {
      spec: { replicatedJobs, suspend: true },
    });
    await mcad.client.patch(type, ref('templates'), { spec: { replicas: 2 } });
  });
});

it('says that the outcome is unknown of a Job that failed and was removed while the controller was away', async () => {
  const submitted = await mcad.submit(
    wrappedJob('fleeting', { jobSpec: { ttlSecondsAfterFinished: 0 } }),
  );
  await mcad.runs('fleeting');
  await mcad.stopController();
  const [{ metadata }] = await mcad.podsOf(submitted);
  await mcad.client.patch(PODS, metadata, { metadata: failsWith(1) });
  await expectGone(mcad, JOBS, 'fleeting');

  await mcad.startController();

  await mcad.reaches('fleeting', {
    state: 'Failed',
    mcad: { phase: 'Finished', attempts: 1 },
  });
  expect(viewWrapper(await mcad.get('fleeting')).stage).toBe('Outcome unknown');
});
