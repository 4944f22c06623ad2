import fc from 'fast-check';
import {
  GPU,
  job,
  manifest,
  template,
  wrapper,
} from '../../__fixtures__/queueObjects';
import { toResourceList } from '../../placement';
import { totalRequests } from './podSets';
import { countByState, readWrapper, sharingSpec } from './wrapper';

const read = (...items) => readWrapper(wrapper('w', items));
const demandOf = (...items) =>
  toResourceList(totalRequests(read(...items).podSets));
const gpus = count => template({ [GPU]: count });
const kind = (apiVersion, name, spec) =>
  manifest(apiVersion, name, 'x', { spec });

describe('demand', () => {
  const ray = {
    headGroupSpec: { template: gpus(1) },
    workerGroupSpecs: [
      { replicas: 2, numOfHosts: 2, template: gpus(2) },
      { replicas: 0, minReplicas: 0, template: gpus(8) },
    ],
  };

  it.each([
    ['a Pod', manifest('v1', 'Pod', 'x', gpus(2)), 1, 2],
    [
      'a Deployment',
      kind('apps/v1', 'Deployment', { replicas: 3, template: gpus(2) }),
      3,
      6,
    ],
    [
      'a StatefulSet with no count',
      kind('apps/v1', 'StatefulSet', { template: gpus(2) }),
      1,
      2,
    ],
    ['a Job', job('x', { [GPU]: 1 }, { parallelism: 4 }), 4, 4],
    [
      'a Job with few completions',
      job('x', { [GPU]: 1 }, { parallelism: 4, completions: 2 }),
      2,
      2,
    ],
    [
      'a JobSet',
      kind('jobset.x-k8s.io/v1alpha2', 'JobSet', {
        replicatedJobs: [
          {
            replicas: 2,
            template: { spec: { parallelism: 3, template: gpus(1) } },
          },
        ],
      }),
      6,
      6,
    ],
    [
      'a PyTorchJob',
      kind('kubeflow.org/v1', 'PyTorchJob', {
        pytorchReplicaSpecs: {
          Master: { template: gpus(1) },
          Worker: { replicas: 3, template: gpus(2) },
        },
      }),
      4,
      7,
    ],
    [
      'a RayCluster of any version',
      kind('ray.io/v1alpha1', 'RayCluster', ray),
      5,
      9,
    ],
    [
      'a RayJob',
      kind('ray.io/v1', 'RayJob', {
        rayClusterSpec: ray,
        submitterPodTemplate: gpus(1),
      }),
      6,
      10,
    ],
    [
      'a LeaderWorkerSet',
      kind('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', {
        replicas: 2,
        leaderWorkerTemplate: {
          size: 3,
          leaderTemplate: gpus(1),
          workerTemplate: gpus(2),
        },
      }),
      6,
      10,
    ],
    [
      'a kind that an admin added',
      kind('example.test/v1', 'MPIJob', {
        roles: { Worker: { replicas: 3, template: gpus(2) } },
      }),
      3,
      6,
    ],
  ])('of %s comes from its templates', (_, item, pods, total) => {
    expect(demandOf(item)).toEqual({
      pods: String(pods),
      [GPU]: String(total),
    });
  });

  it('is nothing for a PodTemplate and a Service', () => {
    const podTemplate = manifest('v1', 'PodTemplate', 'x', {
      template: gpus(8),
    });
    expect(demandOf(podTemplate, kind('v1', 'Service', {}))).toEqual({});
  });

  it("ignores an item's own replicas", () => {
    expect(
      demandOf({ replicas: 5, generictemplate: job('x', { cpu: 1 }) }).cpu,
    ).toBe('1');
  });

  it('is what is declared, with limits standing in for zero and absent requests', () => {
    const custompodresources = [
      {
        replicas: 2,
        requests: { cpu: '0m', [GPU]: 0 },
        limits: { cpu: 3, memory: '1Gi' },
      },
    ];
    const item = { generictemplate: job('x', { cpu: 1 }), custompodresources };

    expect(demandOf(item)).toEqual({ cpu: '6', memory: '2Gi', pods: '2' });
    expect(read(item).items[0].warning).toBe(
      'custompodresources declares 6 cpu, 2Gi memory in 2 pods, but the templates ask for 1 cpu in 1 pod',
    );
  });

  it("keeps the templates' node rules under a declaration", () => {
    const nodeSelector = { pool: 'a' };
    const generictemplate = job('x', {}, { nodeSelector, parallelism: 2 });
    const one = { replicas: 1, requests: {} };

    const { podSets } = read({
      generictemplate,
      custompodresources: [one, one],
    });

    expect(podSets.map(set => set.rules)).toMatchObject([
      [{ nodeSelector }],
      [{ nodeSelector }],
    ]);
  });

  it('reads a null as an absent field', () => {
    const spec = {
      nodeSelector: null,
      tolerations: null,
      initContainers: null,
    };
    expect(demandOf(job('x', { cpu: 1, memory: null }, spec))).toEqual({
      cpu: '1',
      pods: '1',
    });
  });
});

describe('a problem', () => {
  const nested = depth => (depth ? { deeper: nested(depth - 1) } : {});

  it.each([
    [[], 'it has no items'],
    [[{}], 'item 1 is invalid: it has no generictemplate'],
    [
      [{ apiVersion: 'v1', kind: 'Pod' }],
      'it needs metadata.name or metadata.generateName',
    ],
    [
      [manifest('workload.codeflare.dev/v1beta1', 'AppWrapper', 'x')],
      'cannot hold another wrapper',
    ],
    [
      [job('x', {}), job('x', {})],
      'item 2 (Job "x") has the name of an earlier item',
    ],
    [
      [job('x', { cpu: '-1' })],
      'containers[0].resources.requests.cpu: "-1" is not a quantity',
    ],
    [
      [job('x', {}, { parallelism: '2' })],
      'spec.parallelism must be a whole number',
    ],
    [[job('x', {}, { tolerations: {} })], 'spec.template.spec.tolerations: '],
    [[job('x', {}, { parallelism: 100_001 })], 'the limit is 100000'],
    [[kind('v1', 'Service', nested(70))], 'nested more than 64 levels deep'],
    [
      [
        {
          generictemplate: job('x', {}),
          custompodresources: [{ replicas: 1, requests: { cpu: true } }],
        },
      ],
      'custompodresources[0].requests.cpu: true is not a quantity',
    ],
  ])('is named (%#)', (items, cause) => {
    expect(read(...items).problem).toContain(cause);
  });

  it('is found, and nothing is thrown, whatever a template holds', () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const fields = [
      'resources',
      'overhead',
      'affinity',
      'tolerations',
      'nodeSelector',
      'initContainers',
    ];
    const podSpec = fc.record(
      {
        containers: fc.array(fc.oneof(junk, fc.record({ resources: junk }))),
        ...Object.fromEntries(fields.map(f => [f, junk])),
      },
      { requiredKeys: ['containers'] },
    );
    fc.assert(
      fc.property(podSpec, junk, (spec, parallelism) => {
        const { problem, items } = read(
          kind('batch/v1', 'Job', { parallelism, template: { spec } }),
        );
        expect(items).toHaveLength(problem ? 0 : 1);
      }),
      { seed: 2, numRuns: 500 },
    );
  });
});

it.each([
  [{}, false],
  [{ status: { state: 'Pending' } }, false],
  [{ status: { state: 'Running' } }, false],
  [{ status: { state: 'Pending', canrun: true } }, false],
  [{ status: { state: 'Running', mcad: { phase: 'Running' } } }, false],
  [{ managedBy: 'kueue.x-k8s.io/multikueue' }, true],
])("takes %j for another controller's: %s", (fields, foreign) => {
  expect(readWrapper(wrapper('w', [job('x', {})], fields)).foreign).toBe(
    foreign,
  );
});

it('counts every state, and one without a status as Pending', () => {
  const statuses = [undefined, { state: 'Failed' }, { phase: 'Succeeded' }];

  expect(
    countByState(statuses.map(status => wrapper('w', [], { status }))),
  ).toEqual({
    Completed: 1,
    Deleted: 0,
    Failed: 1,
    Pending: 1,
    Running: 0,
    RunningHoldCompletion: 0,
  });
});

describe('a later version', () => {
  const earlier = wrapper('w', [job('j', { [GPU]: 1 })]);
  const copy = () => JSON.parse(JSON.stringify(earlier));

  it('shares the reading of an unchanged spec, and has its own record', () => {
    const status = { mcad: { phase: 'Creating' } };
    const later = readWrapper(sharingSpec({ ...copy(), status }, earlier));

    expect(later.items).toBe(readWrapper(earlier).items);
    expect(later.record.phase).toBe('Creating');
  });

  it('is read afresh when its spec has changed, or it is another wrapper', () => {
    const edited = wrapper('w', [job('j', { [GPU]: 2 })]);
    const other = copy();
    other.metadata.uid = 'other';

    expect(sharingSpec(edited, earlier)).toBe(edited);
    expect(sharingSpec(other, earlier)).toBe(other);
  });
});
