import { JOBS, NODES } from '@mcad/client';
import { eventually } from '../../src';
import {
  conditions,
  eventsOf,
  expectGone,
  failsWith,
  NEVER_STARTS,
  ownNodes,
  v1beta2Job,
  withSettings,
} from '../__fixtures__/lifecycle';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import {
  jobSet,
  pyTorchJob,
  rayCluster,
  rayJob,
  service,
  statefulSet,
} from '../__fixtures__/workloads';
import {
  barePod,
  configMap,
  deployment,
  job,
  podTemplate,
  v1beta2Wrapper,
} from '../__fixtures__/wrappers';

const mcad = useMcad({
  nodes: gpuNodes(2, 4),
  concurrent: true,
  operators: true,
});
const HEALTH = 'autopilot.ibm.com/gpuhealth';
const TEMPLATE = 'template.spec.template';

const isReady = (name, fields = {}) =>
  mcad.reaches(name, {
    phase: 'Running',
    ...conditions({
      QuotaReserved: 'True',
      ResourcesDeployed: 'True',
      PodsReady: 'True/SufficientPodsReady',
      Unhealthy: 'False',
    }),
    ...fields,
  });
const fails = (name, cause) =>
  mcad.reaches(name, {
    phase: 'Failed',
    ...conditions({
      Unhealthy: `True/${cause}`,
      QuotaReserved: 'False',
      ResourcesDeployed: 'False',
    }),
  });

const withOwnSubmitter = item => ({
  ...item,
  spec: { ...item.spec, submitterPodTemplate: podTemplate() },
});

it.concurrent.each([
  ['pods', [barePod('pods-0'), barePod('pods-1')], 2],
  ['deployment', [deployment('deployment', { pods: 2 })], 2],
  ['statefulset', [statefulSet('statefulset', { pods: 2 })], 2],
  ['mix', [job('mix'), barePod('mix'), service('mix')], 2],
  ['pytorchjob', [pyTorchJob('pytorchjob', { workers: 2 })], 3],
  ['jobset', [jobSet('jobset', { jobs: 2 })], 2],
  ['raycluster', [rayCluster('raycluster')], 2],
  ['rayjob', [withOwnSubmitter(rayJob('rayjob'))], 3],
])('a wrapper of %s gets its pods ready', async (name, items, pods) => {
  const object = await mcad.submit(v1beta2Wrapper(name, items));

  const { componentStatus } = await isReady(name, { running: pods });

  const replicas = componentStatus.flatMap(({ podSets }) =>
    podSets.map(set => set.replicas),
  );
  expect(replicas.reduce((a, b) => a + b)).toBe(pods);
  for (const { metadata } of await mcad.podsOf(object)) {
    expect(metadata.labels['workload.codeflare.dev/appwrapper']).toBe(name);
  }
});

it.concurrent(
  'a Job succeeds, gives its quota up, and goes after its time to live',
  async () => {
    const generated = {
      ...job('', { seconds: 0 }),
      metadata: { generateName: 'brief-' },
    };
    await mcad.submit(
      withSettings(v1beta2Wrapper('brief', [generated]), {
        successTTLDuration: '4s',
      }),
    );

    const {
      componentStatus: [component],
      mcad: record,
    } = await mcad.reaches('brief', {
      phase: 'Succeeded',
      ...conditions({ QuotaReserved: 'False', ResourcesDeployed: 'True' }),
    });

    expect(component).toMatchObject({
      apiVersion: 'batch/v1',
      kind: 'Job',
      name: expect.stringMatching(/^brief-\w{5}$/),
      podSets: [{ path: TEMPLATE, replicas: 1 }],
      ...conditions({ ResourcesDeployed: 'True/ComponentCreatedSuccessfully' }),
    });
    await mcad.reaches('brief', {
      phase: 'Succeeded',
      mcad: { finishedAt: record.finishedAt },
      ...conditions({
        ResourcesDeployed: 'False',
        DeletingResources: 'False/DeletionComplete',
      }),
    });
    expect(await mcad.find(JOBS, component.name)).toBeUndefined();
  },
);

it.concurrent(
  'a failed Job is reset in the capacity that it has, up to its limit',
  async () => {
    const pod = { gpus: 1, ...(await ownNodes(mcad, 'reset', 1, { gpus: 1 })) };
    await mcad.submit(
      v1beta2Job(
        'flaky',
        { ...pod, ...failsWith(1) },
        { retryLimit: 2, retryPausePeriodDuration: '1h' },
      ),
    );
    await mcad.reaches('flaky', {
      phase: 'Resetting',
      resettingCount: 1,
      ...conditions({
        QuotaReserved: 'True',
        ResourcesDeployed: 'False',
        Unhealthy: 'True/FailedComponent',
      }),
    });

    await mcad.submit(v1beta2Job('rival', pod));
    await mcad.reaches('rival', {
      phase: 'Suspended',
      ...conditions({ QuotaReserved: 'False/InsufficientResources' }),
    });

    await mcad.patch('flaky', { spec: { suspend: true } });
    await isReady('rival');
    await mcad.reaches('flaky', { phase: 'Suspended', resettingCount: 1 });
  },
);

it.concurrent.each([
  ['failing', failsWith(1), { retryLimit: 2 }, 'FailedComponent', 2],
  [
    'stuck-init',
    NEVER_STARTS,
    { retryLimit: 1, warmupGracePeriodDuration: '2s' },
    'InsufficientPodsReady',
    1,
  ],
  ['no-retries', failsWith(1), { retryLimit: 0 }, 'FailedComponent', 0],
  [
    'terminal-code',
    failsWith(42),
    { terminalExitCodes: '3, 42' },
    'FailedComponent',
    0,
  ],
  [
    'other-code',
    failsWith(42),
    { retryableExitCodes: '1' },
    'FailedComponent',
    0,
  ],
  [
    'failed-pod',
    { ...failsWith(1), jobSpec: { backoffLimit: 9 } },
    { retryLimit: 0, failureGracePeriodDuration: '1s' },
    'FoundFailedPods',
    0,
  ],
  ['too-long', {}, { 'mcad.dev/time-limit': '2s' }, 'TimeLimitExceeded', 0],
])(
  '%s ends Failed with its cause, and leaves nothing',
  async (name, pod, settings, ...expected) => {
    const [cause, resets] = expected;
    const object = await mcad.submit(
      v1beta2Job(name, pod, { retryPausePeriodDuration: '0', ...settings }),
    );

    expect(await fails(name, cause)).toMatchObject({
      resettingCount: resets,
      mcad: { attempts: resets + 1 },
    });

    expect(await mcad.find(JOBS, name)).toBeUndefined();
    expect(await mcad.podsOf(object)).toEqual([]);
  },
);

it.concurrent(
  'a hold for debugging keeps a failed Job and its quota for that long',
  async () => {
    await mcad.submit(
      v1beta2Job('debugged', failsWith(1), {
        retryLimit: 0,
        deletionOnFailureGracePeriodDuration: '1h',
      }),
    );
    await mcad.reaches('debugged', {
      phase: 'Failed',
      ...conditions({
        QuotaReserved: 'True',
        DeletingResources: 'False/DeletionPaused',
      }),
    });
    expect(await mcad.find(JOBS, 'debugged')).toBeDefined();

    const { annotations } = v1beta2Job(
      '',
      {},
      { deletionOnFailureGracePeriodDuration: '2s' },
    ).metadata;
    await mcad.patch('debugged', { metadata: { annotations } });

    await fails('debugged', 'FailedComponent');
    await expectGone(mcad, JOBS, 'debugged');
  },
);

it.concurrent(
  'a component that is deleted fails the wrapper, with no retry',
  async () => {
    await mcad.submit(
      v1beta2Wrapper('robbed', [job('robbed'), service('robbed')]),
    );
    await isReady('robbed');

    await mcad.cluster.kubectl(['delete', 'service', 'robbed']);

    expect(await fails('robbed', 'MissingComponent')).toMatchObject({
      resettingCount: 0,
      message: 'Service "robbed" was deleted before it had finished.',
    });
  },
);

it.concurrent(
  'a GPU job leaves a node that is labelled for evacuation, and uses no retry',
  async () => {
    const pod = {
      gpus: 1,
      ...(await ownNodes(mcad, 'ailing', 2, { gpus: 1 })),
    };
    const object = await mcad.submit(
      v1beta2Job('moved', pod, {
        retryLimit: 0,
        retryPausePeriodDuration: '0',
      }),
    );
    await isReady('moved');
    const [{ spec }] = await mcad.podsOf(object);

    await mcad.client.patch(
      NODES,
      { name: spec.nodeName },
      { metadata: { labels: { [HEALTH]: 'EVICT' } } },
    );

    await isReady('moved', { resettingCount: 0, mcad: { attempts: 2 } });
    expect((await mcad.podsOf(object))[0].spec.nodeName).not.toBe(
      spec.nodeName,
    );
    expect(
      (await eventsOf(mcad, 'moved', 'NodeUnhealthy'))[0].message,
    ).toContain(spec.nodeName);
    // The fit knows that the free GPU is barred.
    await mcad.submit(v1beta2Job('barred', pod));
    await mcad.reaches('barred', {
      phase: 'Suspended',
      mcad: { waiting: { reason: 'InsufficientResources' } },
    });
  },
);

it.concurrent(
  'wrappers wait for capacity by the priority in their annotation, and children are not charged again',
  async () => {
    const pool = await ownNodes(mcad, 'line', 1, { cpu: 2 });
    const half = { cpu: '500m', ...pool };
    await mcad.submit(v1beta2Job('first', { pods: 2, ...half }));
    await mcad.submit(v1beta2Wrapper('second', [pyTorchJob('second', half)]));
    await Promise.all(['first', 'second'].map(name => isReady(name)));
    for (const [name, priority] of [
      ['low', 'high'],
      ['urgent', 5],
    ]) {
      await mcad.submit(
        v1beta2Job(
          name,
          { pods: 2, ...half },
          { 'mcad.dev/priority': priority },
        ),
      );
      await mcad.reaches(name, {
        phase: 'Suspended',
        mcad: { waiting: { reason: 'InsufficientResources' } },
      });
    }

    await mcad.delete('first');

    await isReady('urgent', { systempriority: 5 });
    await mcad.reaches('low', {
      phase: 'Suspended',
      mcad: { warnings: [expect.stringContaining('so its priority is 0')] },
    });
  },
);

const declaring = (...podSets) => [{ template: job('declared'), podSets }];
const plain = (...templates) => templates.map(template => ({ template }));

it.concurrent.each([
  ['no-pod-set', plain(configMap('alone')), 'has 0 pod sets'],
  [
    'nine-pod-sets',
    plain(...Array.from({ length: 9 }, (_, i) => barePod(`p${i}`))),
    'has 9 pod sets',
  ],
  [
    'missing-path',
    declaring({ path: 'template.spec.nothing' }),
    'does not lead to a pod template',
  ],
  [
    'non-pod-path',
    declaring({ path: 'template.spec' }),
    'does not lead to a pod template',
  ],
  [
    'malformed-path',
    declaring({ path: 'spec..[x' }),
    'must be "template", followed by',
  ],
  [
    'wrong-count',
    declaring({ path: TEMPLATE, replicas: 2 }),
    'but the manifest makes 1',
  ],
  [
    'elsewhere',
    plain({ ...job(''), metadata: { name: 'far', namespace: 'kube-system' } }),
    `stay in the wrapper's namespace`,
  ],
])(
  '%s ends Failed before anything is made',
  async (name, components, cause) => {
    await mcad.submit({ ...v1beta2Wrapper(name, []), spec: { components } });

    const status = await fails(name, 'CreateFailed');

    expect(status.message).toContain(cause);
    expect(status.mcad.attempts).toBeUndefined();
  },
);

it.concurrent(
  'a nested wrapper, and edits to what is frozen, are refused',
  async () => {
    await expect(
      mcad.submit(v1beta2Wrapper('outer', [v1beta2Job('inner')])),
    ).rejects.toThrow('a wrapper cannot hold');
    await mcad.submit(v1beta2Job('frozen'));
    await isReady('frozen');
    const template = job('frozen');

    for (const components of [
      plain(job('frozen', { pods: 2 })),
      plain(template, barePod('more')),
      [{ template, podSets: [{ path: TEMPLATE }] }],
    ]) {
      await expect(
        mcad.patch('frozen', { spec: { components } }),
      ).rejects.toThrow('the items cannot change');
    }
    await expect(
      mcad.patch('frozen', { spec: { managedBy: 'example.test/other' } }),
    ).rejects.toThrow('managedBy cannot change');
  },
);

it.concurrent(
  'fifty wrappers all get ready, and the metrics count them',
  async () => {
    const names = Array.from({ length: 50 }, (_, i) => `many-${i}`);

    await Promise.all(
      names.map(name =>
        mcad.submit(v1beta2Wrapper(name, [barePod(name, { cpu: '5m' })])),
      ),
    );

    for (const name of names) await isReady(name);
    await eventually(async () => {
      const metrics = await (await fetch(mcad.controller.metricsUrl)).text();
      const [, running] =
        /^mcad_appwrappers_count\{state="Running"\} (\d+)$/m.exec(metrics);
      expect(Number(running)).toBeGreaterThanOrEqual(50);
    });
  },
);
