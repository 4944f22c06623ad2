import {
  job,
  manifest,
  template,
  v1beta2,
  wrapper,
} from '../../__fixtures__/queueObjects';
import { step } from '../../__fixtures__/wrapperSteps';
import { digestOfItems, readWrapper } from '.';

const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const nested = depth => times(depth, n => n).reduce(deeper => ({ deeper }), 1);
const kind = (apiVersion, name, spec) =>
  manifest(apiVersion, name, 'x', { spec });
const sizes = (count, name = 'j') => ({
  generictemplate: job(name, {}),
  custompodresources: times(count, n => ({
    replicas: 1,
    requests: { cpu: `${n + 1}m` },
  })),
});
const jobSet = replicatedJobs =>
  kind('jobset.x-k8s.io/v1alpha2', 'JobSet', { replicatedJobs });
const group = () => ({ replicas: 1, template: template({}) });

const MANY_POD_SETS = {
  "a JobSet's jobs": jobSet(
    times(301, () => ({ template: { spec: group() } })),
  ),
  "a JobSet's jobs with no templates": jobSet(times(301, () => ({}))),
  "a RayCluster's groups": kind('ray.io/v1', 'RayCluster', {
    workerGroupSpecs: times(301, () => ({})),
  }),
  "a RayJob's groups": kind('ray.io/v1', 'RayJob', {
    rayClusterSpec: { workerGroupSpecs: times(301, () => ({})) },
  }),
  "a PyTorchJob's roles": kind('kubeflow.org/v1', 'PyTorchJob', {
    pytorchReplicaSpecs: { ...times(301, () => ({})) },
  }),
  'the templates of another kind': kind('x.test/v1', 'X', times(301, group)),
};

describe('pod sets', () => {
  it.each(Object.entries(MANY_POD_SETS))('counts %s', (_, item) => {
    expect(readWrapper(wrapper('w', [item])).problem).toBe(
      'it has 301 pod sets, and the limit is 300',
    );
    expect(readWrapper(v1beta2('w', [{ template: item }])).problem).toBe(
      'it has 301 pod sets, and the limit is 8',
    );
  });

  it('counts declarations over all items', () => {
    const items = each => times(100, n => sizes(each, `j${n}`));
    expect(readWrapper(wrapper('w', items(3))).podSets).toHaveLength(300);
    expect(readWrapper(wrapper('w', items(4))).problem).toContain('400 pod');
  });

  it.each([{}, { 'outdated.mcad.dev/a': 'b' }])(
    'does not copy large rules for each, with the annotations %j',
    annotations => {
      const read = last => {
        const item = sizes(300);
        item.generictemplate.spec.template.spec.nodeSelector = {
          a: 'x'.repeat(100_000) + last,
        };
        const object = wrapper('w', [item]);
        object.metadata.annotations = annotations;
        return readWrapper(object);
      };
      const keys = last => read(last).podSets.map(set => set.rulesKey);
      const { podSets } = read('a');

      expect(new Set(podSets.map(({ rules }) => rules)).size).toBe(1);
      expect(keys('a').join().length).toBeLessThan(100_000);
      expect(keys('a')).toEqual(keys('a'));
      expect(keys('b')).not.toEqual(keys('a'));
    },
  );

  it('ends the wrapper as invalid', () => {
    expect(step(wrapper('w', [sizes(10_000)])).status).toMatchObject({
      state: 'Failed',
      message: expect.stringContaining('10000 pod sets, and the limit is 300'),
    });
  });
});

describe('nesting', () => {
  const deep = nested(9000);
  const inContainer = kind('v1', 'Pod', {
    containers: [{ name: 'main', resources: { requests: deep } }],
  });
  const podSetInfos = [{ tolerations: [deep] }];

  it.each([
    ['item 1 (Pod "x") is invalid: it', wrapper('w', [inContainer])],
    [
      'item 1 (Pod "x") is invalid: it',
      v1beta2('w', [{ template: inContainer }]),
    ],
    ['its spec', v1beta2('w', [{ template: job('j', {}), podSetInfos }])],
    ['its spec', wrapper('w', [{ ...sizes(1), metadata: deep }])],
  ])('is refused in %s (%#)', (place, object) => {
    expect(readWrapper(object).problem).toBe(
      `${place} is nested more than 64 levels deep`,
    );
  });

  it('is taken up to the limit', () => {
    const problemAt = depth =>
      readWrapper(wrapper('w', [kind('v1', 'Service', nested(depth - 1))]))
        .problem;
    expect(problemAt(64)).toBeUndefined();
    expect(problemAt(65)).toContain('64 levels');
  });
});

describe('a wrapper above the limits', () => {
  const object = wrapper('w', [sizes(301)]);
  const problemWith = status => readWrapper({ ...object, status }).problem;
  const requeued = { phase: 'Queued', earlierAttempts: [{ number: 1 }] };

  it.each([
    ['runs', { mcad: { phase: 'Running', attempts: 1, items: [] } }],
    ['runs under another controller', { state: 'Running' }],
    ['was requeued by an earlier release', { mcad: requeued }],
    [
      'was requeued since the upgrade',
      { mcad: { ...requeued, provenItems: digestOfItems({ object }) } },
    ],
  ])('is left alone if it %s', (_, status) => {
    expect(problemWith(status)).toBeUndefined();
  });

  it.each([
    ['has only waited', { phase: 'Queued' }],
    ['only claims earlier attempts', { phase: 'Queued', attempts: 2 }],
    ['ran with other items', { ...requeued, provenItems: 'other' }],
  ])('is refused if it %s', (_, mcad) => {
    expect(problemWith({ mcad })).toContain('the limit is 300');
  });
});
