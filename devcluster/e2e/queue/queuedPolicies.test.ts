// What the API server does with objects that are queued with no wrapper. Until the last tests no
// controller runs, and the test writes with its account.
import { KubeClient, loadConnection } from '@mcad/client';
import { queuedTypeOf } from '@mcad/core';
import { controllerKubeconfig, eventually } from '../../src';
import { roleBinding } from '../__fixtures__/roleBinding';
import {
  INSTALL_YAML,
  MUTATING_POLICY_YAML,
  useMcad,
} from '../__fixtures__/useMcad';
import {
  jobSet,
  mpiJob,
  pyTorchJob,
  rayCluster,
  rayJob,
  trainJob,
} from '../__fixtures__/workloads';
import { barePod, deployment, job } from '../__fixtures__/wrappers';
import { CHART, helm } from '../shipping/__fixtures__/helm';
import { teamsTree } from '../shipping/__fixtures__/quotas';

const MANAGED = 'mcad.dev/managed';
const STATUS = 'mcad.dev/status';
const RESTORED = { 'velero.io/restore-name': 'r' };
const GATE = { name: 'mcad.dev/admission' };

const mcad = useMcad({
  controller: false,
  concurrent: true,
  operators: true,
  mutatingPolicies: true,
});

const suspend = value => ({ suspend: value });
const inRunPolicy = value => ({ runPolicy: suspend(value) });
const gate = value => ({ schedulingGates: value ? [GATE] : [] });

/** How to build one of a size, and the spec that holds or releases it. */
const KINDS = [
  ['Job', (name, pods) => job(name, { pods }), suspend],
  ['JobSet', (name, jobs) => jobSet(name, { jobs }), suspend],
  ['RayJob', (name, workers) => rayJob(name, { workers }), suspend],
  ['RayCluster', (name, workers) => rayCluster(name, { workers }), suspend],
  ['PyTorchJob', (name, workers) => pyTorchJob(name, { workers }), inRunPolicy],
  ['MPIJob', (name, workers) => mpiJob(name, { workers }), inRunPolicy],
  ['TrainJob', (name, nodes) => trainJob(name, { nodes }), suspend],
  ['Pod', name => barePod(name), gate],
];
const LINES = new Map([
  [suspend, /add "suspend: true" under spec$/],
  [inRunPolicy, /add "suspend: true" under spec.runPolicy$/],
  [gate, /add "schedulingGates: \[{name: mcad.dev\/admission}]" under spec$/],
]);

const withSpec = (object, spec) => ({
  ...object,
  spec: { ...object.spec, ...spec },
});
const withMetadata = (object, metadata) => ({
  ...object,
  metadata: { ...object.metadata, ...metadata },
});
const annotations = values => ({ metadata: { annotations: values } });
const labels = values => ({ metadata: { labels: values } });
const ownedBy = (apiVersion, kind) => ({
  ownerReferences: [
    { apiVersion, kind, name: 'x', uid: 'x', controller: true },
  ],
});
const kubectl = (words, options = undefined) =>
  mcad.cluster.kubectl(words.split(' '), options);

async function signIn(kubeconfig) {
  const connection = await loadConnection({ kubeconfig, env: {} });
  const client = new KubeClient(connection, { userAgent: 'test' });
  return {
    create: (object, namespace = 'lab', options = undefined) =>
      client.create(
        queuedTypeOf(object),
        namespace,
        withMetadata(object, { namespace }),
        options,
      ),
    patch: (object, body, options = undefined) =>
      client.patch(queuedTypeOf(object), object.metadata, body, options),
    delete: object => client.delete(queuedTypeOf(object), object.metadata),
    apply: object =>
      kubectl('apply -n lab -f -', {
        kubeconfig,
        input: JSON.stringify(object),
      }),
  };
}

let ana;
let admin;
let controller;
let earlier;

const read = object =>
  mcad.client.get(queuedTypeOf(object), {
    namespace: 'lab',
    ...object.metadata,
  });

/** Writes a record, as the controller does. */
const record = (object, fields, spec = {}) =>
  controller.patch(object, {
    metadata: {
      labels: { [MANAGED]: 'true' },
      annotations: {
        [STATUS]: JSON.stringify({
          uid: object.metadata.uid,
          status: { mcad: fields },
        }),
      },
    },
    spec,
  });
const admit = (object, spec) => record(object, { phase: 'Running' }, spec);

const expectRefusal = (request, words) =>
  expect(request).rejects.toThrow(words);
const tryJob = () => ana.create(job('probe'), 'lab', { dryRun: true });

beforeAll(async () => {
  const { cluster } = mcad;
  await cluster.createNamespace('lab');
  const groups = [
    'jobset.x-k8s.io',
    'ray.io',
    'kubeflow.org',
    'trainer.kubeflow.org',
  ];
  const kinds = KINDS.map(([kind]) => `${kind.toLowerCase()}s`);
  await cluster.apply([
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: 'jobs' },
      rules: [
        {
          apiGroups: ['', 'batch', ...groups],
          resources: [...kinds, 'pods/resize'],
          verbs: ['*'],
        },
      ],
    },
    ...['lab', 'default'].map(each => roleBinding('ana', 'jobs', each)),
  ]);
  ana = await signIn(await cluster.kubeconfigFor({ user: 'ana' }));
  admin = await signIn(cluster.kubeconfig);
  controller = await signIn(await controllerKubeconfig(cluster));
  earlier = await eventually(() => ana.create(job('earlier')));
  await kubectl(`label namespace lab ${MANAGED}=true`);
  await eventually(async () =>
    expect((await tryJob()).spec.suspend).toBe(true),
  );
});

/** `enter` gives the manifest that a user has to write. */
function itGuardsEachKind(mode, enter) {
  describe.each(KINDS)('a %s', (kind, build, hold) => {
    const manifest = name => enter(build(`${mode}-${name}`, 1), hold);

    it('cannot be released or leave the queue by an edit', async () => {
      const object = await ana.create(manifest('waits'));
      const release = { spec: hold(false) };
      await expectRefusal(ana.patch(object, release), 'only mcad releases it');
      await expectRefusal(
        ana.patch(object, annotations({ [STATUS]: '{}' })),
        STATUS,
      );

      await record(object, { phase: 'Queued' });

      await expectRefusal(ana.patch(object, release), 'only mcad releases it');
      await expectRefusal(
        admin.patch(object, release),
        'only mcad releases it',
      );
      await expectRefusal(
        ana.patch(object, annotations({ [STATUS]: null })),
        STATUS,
      );
      await expectRefusal(
        ana.patch(object, labels({ [MANAGED]: null })),
        MANAGED,
      );
      await ana.patch(object, { metadata: { finalizers: ['a.test/b'] } });
      await ana.delete(object);
      await ana.patch(object, { metadata: { finalizers: null } });
    });

    it('cannot grow or run for longer once it is admitted', async () => {
      const limit = time => annotations({ 'mcad.dev/time-limit': time });
      const object = await ana.create(manifest('runs'));
      await ana.patch(object, limit('2h'));

      await admit(object, hold(false));

      await expectRefusal(ana.patch(object, limit('3h')), 'cannot be raised');
      if (kind !== 'Pod') {
        const { spec } = build('larger', 2);
        delete spec.completions;
        await expectRefusal(
          ana.patch(object, { spec }),
          /cannot change|immutable/,
        );
      }
      await ana.patch(object, limit('1h'));
      await ana.patch(object, labels({ team: 'vision' }));
    });
  });
}

async function doctor(name) {
  const { stdout } = await kubectl('mcad doctor -n late -o json');
  return JSON.parse(stdout).checks.find(check => check.name === name);
}

describe('with the mutating policy', () => {
  it('the chart finds that the cluster serves it, and doctor that it is in force', async () => {
    expect(
      await helm(
        mcad.cluster,
        'template',
        CHART,
        '--dry-run=server',
        '--take-ownership',
      ),
    ).toContain(
      'apiVersion: admissionregistration.k8s.io/v1beta1\nkind: MutatingAdmissionPolicy\n',
    );
    expect((await doctor('Plain jobs')).message).toContain(
      'suspends a new Job',
    );
  });

  it("lets a job's pod run only if a restore has brought it back", async () => {
    const pod = withMetadata(barePod('back'), {
      labels: { ...RESTORED, 'mcad.dev/appwrapper-uid': 'former' },
    });
    const gatesOf = async user =>
      (await user.create(pod, 'lab', { dryRun: true })).spec.schedulingGates;

    expect([await gatesOf(admin), await gatesOf(ana)]).toEqual([
      undefined,
      [GATE],
    ]);
  });

  it.each(KINDS)('a new %s is held', async (_, build, hold) => {
    expect(await ana.create(build('new', 1))).toMatchObject({
      metadata: {
        labels: { [MANAGED]: 'true' },
        annotations: { 'mcad.dev/submitter': 'ana' },
      },
      spec: hold(true),
    });
  });

  itGuardsEachKind('with', object => object);

  it('the label on an object is enough, and a RayJob is made to free its cluster', async () => {
    const bare = withSpec(rayJob('own'), {
      shutdownAfterJobFinishes: undefined,
    });
    const own = withMetadata(bare, { labels: { [MANAGED]: 'true' } });

    expect((await ana.create(own, 'default')).spec).toMatchObject({
      suspend: true,
      shutdownAfterJobFinishes: true,
    });
  });

  it('a Pod whose owner nobody vouches for is held, and keeps its own gates', async () => {
    const schedulingGates = [{ name: 'a.test/own' }];
    const pod = withMetadata(
      barePod('executor', { schedulingGates }),
      ownedBy('apps/v1', 'ReplicaSet'),
    );

    const { spec } = await ana.create(pod, 'lab', { dryRun: true });

    expect(spec.schedulingGates).toEqual([...schedulingGates, GATE]);
  });

  it('applying a manifest again neither starts nor stops it', async () => {
    const eager = withSpec(job('eager'), suspend(false));
    const held = withSpec(jobSet('again'), suspend(true));
    await Promise.all([eager, held].map(ana.apply));
    const object = await read(held);
    const { replicatedJobs } = object.spec;
    replicatedJobs[0].template.spec.template.spec.nodeSelector = { a: 'b' };
    const { spec } = await admit(object, { suspend: false, replicatedJobs });

    const results = await Promise.all([eager, held].map(ana.apply));

    expect(results.map(({ stderr }) => stderr)).toEqual(['', '']);
    expect((await read(eager)).spec.suspend).toBe(true);
    expect((await read(held)).spec).toEqual(spec);
  });

  it.each(KINDS)('a %s in another namespace is untouched', async (_, build) => {
    const object = await ana.create(build('elsewhere', 1), 'default');

    expect(JSON.stringify(object)).not.toMatch(/mcad\.dev|"suspend":true/);
    await ana.patch(object, annotations({ [STATUS]: '{}' }));
    await expectRefusal(
      ana.patch(object, labels({ [MANAGED]: 'true' })),
      STATUS,
    );
  });
});

describe('without the mutating policy', () => {
  beforeAll(async () => {
    await mcad.cluster.kubectl(['delete', '-f', MUTATING_POLICY_YAML]);
    await eventually(() => expectRefusal(tryJob(), 'has to wait'));
  });
  const heldJob = (name, options = undefined) =>
    withSpec(job(name, options), suspend(true));

  it.each(KINDS)(
    'a new %s is refused, with the line to add',
    (_, build, hold) =>
      expectRefusal(ana.create(build('refused', 1)), LINES.get(hold)),
  );

  it('only a restore brings back a Job with its former record', async () => {
    const saved = { annotations: { [STATUS]: '{"uid":"former"}' } };
    const back = object => withMetadata(object, { ...saved, labels: RESTORED });
    const copy = await ana.create(withMetadata(heldJob('copy'), saved));

    await admin.create(back(job('back')), 'lab', { dryRun: true });
    await expectRefusal(ana.create(back(heldJob('back'))), 'only a restore');
    await expectRefusal(ana.patch(copy, labels(RESTORED)), 'only a restore');
    await ana.delete(copy);
  });

  it('doctor says how to get it', async () => {
    expect((await doctor('Plain jobs')).fix).toContain(
      'mutating-policy-v1beta1.yaml',
    );
  });

  itGuardsEachKind('without', (object, hold) => withSpec(object, hold(true)));

  it.each([
    [
      'an owner',
      withMetadata(job('x'), ownedBy('ray.io/v1', 'RayJob')),
      'ownerReferences',
    ],
    [
      "a Pod's owner",
      withMetadata(barePod('x'), ownedBy('batch/v1', 'Job')),
      'schedulingGates',
    ],
    [
      'a CronJob',
      withMetadata(job('x'), ownedBy('batch/v1', 'CronJob')),
      'under spec.jobTemplate.spec of its CronJob',
    ],
    ['a node', barePod('x', { nodeName: 'gpu-1' }), 'nodeSelector'],
    [
      'the label set to false',
      withMetadata(job('x'), { labels: { [MANAGED]: 'false' } }),
      'has to wait',
    ],
    [
      'a cluster that stays',
      rayJob('x', { shutdown: false }),
      '"shutdownAfterJobFinishes: true" and "suspend: true"',
    ],
    [
      "another's name",
      withMetadata(
        heldJob('x'),
        annotations({ 'mcad.dev/submitter': 'bo' }).metadata,
      ),
      'you are ana',
    ],
  ])('a new object does not get in with %s', (_, object, words) =>
    expectRefusal(ana.create(object), words),
  );

  it('a Job that another Job makes is queued by itself', async () => {
    const owned = withMetadata(job('x'), ownedBy('batch/v1', 'Job'));
    const dryRun = { dryRun: true };

    await expectRefusal(admin.create(owned, 'lab', dryRun), 'has to wait');
    await ana.create(withSpec(owned, suspend(true)), 'lab', dryRun);
  });

  it('a waiting Job cannot gain an owner, nor a RayJob a cluster of its own', async () => {
    const waiting = await ana.create(heldJob('orphan'));
    const borrower = await ana.create(
      withSpec(rayJob('borrower'), { clusterSelector: { a: 'b' } }),
    );

    const metadata = ownedBy('ray.io/v1', 'RayJob');
    await expectRefusal(ana.patch(waiting, { metadata }), 'cannot become part');
    const spec = { clusterSelector: null };
    await expectRefusal(ana.patch(borrower, { spec }), 'create a new RayJob');
  });

  it('a RayJob stays one that can be suspended, and its cluster cannot grow', async () => {
    const parent = await ana.create(withSpec(rayJob('whole'), suspend(true)));
    await admit(parent, suspend(false));
    const child = await eventually(async () => {
      const name = (await read(parent)).status.rayClusterName;
      return read(rayCluster(name));
    });

    await expectRefusal(
      ana.patch(parent, { spec: { shutdownAfterJobFinishes: false } }),
      'keep "shutdownAfterJobFinishes: true"',
    );
    const [group] = child.spec.workerGroupSpecs;
    const scale = replicas =>
      ana.patch(child, {
        spec: { workerGroupSpecs: [{ ...group, replicas }] },
      });
    await expectRefusal(scale(2), 'alone may change spec.workerGroupSpecs');
    await scale(0);
  });

  it("only its operator releases, grows or gives up a JobSet's Job", async () => {
    const parent = await ana.create(withSpec(jobSet('parent'), suspend(true)));
    const child = await eventually(() => read(job('parent-workers-0')));

    await expectRefusal(
      ana.patch(child, { spec: suspend(false) }),
      'part of a JobSet',
    );

    await admit(parent, suspend(false));
    await eventually(async () =>
      expect((await read(child)).spec.suspend).toBe(false),
    );
    await expectRefusal(
      ana.patch(child, { spec: { parallelism: 2 } }),
      'alone may change spec.parallelism',
    );
    await expectRefusal(
      ana.patch(child, { metadata: { ownerReferences: null } }),
      'alone may change metadata.ownerReferences',
    );
    await ana.patch(child, labels({ team: 'vision' }));
  });

  it('applying a manifest again changes nothing, and says why once it runs', async () => {
    const manifest = heldJob('again');
    await ana.apply(manifest);
    expect((await ana.apply(manifest)).code).toBe(0);
    await admit(await read(manifest), suspend(false));

    const { stderr } = await ana.apply(manifest);

    expect(stderr).toContain('would stop its pods, so nothing was changed');
    expect(stderr).toContain('annotate -n lab job/again mcad.dev/hold=true');
    await ana.patch(await read(manifest), { spec: suspend(true) });
  });

  it('what is admitted may shrink, and keeps its deadline', async () => {
    const jobSpec = { activeDeadlineSeconds: 60 };
    const object = await ana.create(heldJob('shrinks', { pods: 2, jobSpec }));
    const ray = await ana.create(
      withSpec(rayCluster('shrinks'), suspend(true)),
    );
    await Promise.all([object, ray].map(each => admit(each, suspend(false))));

    await ana.patch(object, { spec: { parallelism: 1 } });
    await ana.patch(ray, { spec: rayCluster('x', { workers: 0 }).spec });
    const spec = { activeDeadlineSeconds: null };
    await expectRefusal(
      ana.patch(object, { spec }),
      'cannot be raised or removed',
    );
  });

  it('a released Pod keeps its size, its group and its charge', async () => {
    const uid = 'mcad.dev/appwrapper-uid';
    const pod = await ana.create(
      withSpec(barePod('fixed', { cpu: '1' }), gate(true)),
    );
    await admit(pod, gate(false));
    await controller.patch(pod, labels({ [uid]: pod.metadata.uid }));

    const { spec } = barePod('fixed', { cpu: '2' });
    const resize = { subresource: 'resize', strategy: 'strategic' };
    await expectRefusal(ana.patch(pod, { spec }, resize), 'its size');
    await expectRefusal(
      ana.patch(pod, labels({ 'mcad.dev/pod-group': 'x' })),
      'its size',
    );
    await expectRefusal(ana.patch(pod, labels({ [uid]: null })), uid);
  });

  it("the trace takes lines in one's own name, and loses only recorded ones", async () => {
    const object = await record(await ana.create(heldJob('traced')), {});
    const lineBy = user =>
      `${object.metadata.resourceVersion} 2027-01-01T00:00:00Z hold - ${user}`;
    const trace = text =>
      ana.patch(object, annotations({ 'mcad.dev/trace': text }));

    await expectRefusal(trace(lineBy('bo')), 'in your own name');
    await trace(lineBy('ana'));
    await expectRefusal(trace(null), 'in your own name');
    await record(object, { trace: { lastLine: lineBy('ana') } });
    await trace(null);
  });

  it('a controller under another account releases, if it has the rights', async () => {
    const object = await ana.create(heldJob('by-hand'));
    const release = [
      { spec: suspend(false) },
      { fieldManager: 'mcad-controller' },
    ];

    await expectRefusal(ana.patch(object, ...release), 'only mcad releases it');
    await admin.patch(object, ...release);
  });

  it('a Deployment, and a Job from before the label, go on as they did', async () => {
    await mcad.cluster.apply(
      withMetadata(deployment('web'), { namespace: 'lab' }),
    );

    await ana.patch(earlier, { spec: { parallelism: 2 } });
    await eventually(async () => {
      const { stdout } = await kubectl('get pods -n lab -l app=web -o name');
      expect(stdout).toContain('pod/web-');
    });
  });
});

describe('over the life of an installation', () => {
  const submit = (name, gpus) => admin.create(job(name, { gpus }), 'late');
  const runningPods = async () => {
    const { stdout } = await kubectl(
      'get pods -n late --field-selector=status.phase=Running -o name',
    );
    return stdout.match(/(?<=pod\/)[a-z]+/g) ?? [];
  };

  beforeAll(async () => {
    const { cluster } = mcad;
    await cluster.apply(MUTATING_POLICY_YAML);
    await cluster.nodes.add({ name: 'gpu-1', gpus: 8 });
    await cluster.apply(teamsTree(4));
    await cluster.createNamespace('late');
    await admin.create(barePod('notebook', { gpus: 2 }), 'late');
    await kubectl(`label namespace late ${MANAGED}=true`);
    await eventually(async () => {
      const { spec } = await admin.create(job('probe'), 'late', {
        dryRun: true,
      });
      expect(spec.suspend).toBe(true);
    });
  });

  it('Jobs wait while there is no controller, and none is lost', async () => {
    await Promise.all([submit('first', 1), submit('second', 1)]);
    expect((await doctor('Left waiting')).message).toContain(
      '(2): job/first in late, job/second in late',
    );

    await mcad.startController();

    await eventually(async () =>
      expect(await runningPods()).toEqual(['first', 'notebook', 'second']),
    );
  });

  it('a Pod from before the label runs on, and uses quota', async () => {
    await submit('third', 1);

    await eventually(async () => {
      const { stdout } = await kubectl('mcad quota');
      expect(stdout).toMatch(/4 of 4 \(2 unqueued\) +hard +\d+ +[1-9]/);
    });
  });

  it('an uninstall says what stays suspended, and what it leaves behind holds nothing', async () => {
    const { stderr } = await kubectl(
      `delete -f ${INSTALL_YAML} --selector=app.kubernetes.io/name=mcad --wait=false`,
    );
    await mcad.stopController();

    expect(stderr).toContain('stays suspended until mcad is back');
    const { message, fix } = await doctor('Left waiting');
    expect(message).toContain('(1): job/third in late');
    const [, command] = /kubectl (patch .*)/.exec(fix);
    await eventually(async () =>
      expect((await kubectl(command.replaceAll("'", ''))).stderr).toBe(''),
    );
    await submit('fourth', 1);
    await eventually(async () => expect(await runningPods()).toHaveLength(5));
  });
});
