// v1beta2 wrappers against a quota. Each test has a hard leaf of two CPUs to itself.
import { QUOTA_SUBTREES } from '@mcad/core';
import { eventually } from '../../src';
import { PODS_READY, withCondition } from '../__fixtures__/conditions';
import { useMcad } from '../__fixtures__/useMcad';
import { jobSet, pyTorchJob } from '../__fixtures__/workloads';
import {
  barePod,
  deployment,
  job,
  v1beta2Wrapper,
} from '../__fixtures__/wrappers';

const LEAVES = ['queuing', 'job', 'pytorchjob', 'mix'];
const OVER_QUOTA = {
  phase: 'Suspended',
  ...withCondition('QuotaReserved', 'QuotaExceeded', 'False'),
};

const mcad = useMcad({
  nodes: [{ name: 'node', cpu: 64 }],
  operators: true,
  concurrent: true,
});

beforeAll(async () => {
  const node = (name, cpu) => ({
    name,
    quotas: { requests: { cpu }, hardLimit: true },
  });
  const subtree = (name, spec) =>
    mcad.client.create(QUOTA_SUBTREES, 'kube-system', {
      apiVersion: 'quota.codeflare.dev/v1alpha1',
      kind: 'QuotaSubtree',
      metadata: { name, labels: { tree: 'team' } },
      spec,
    });
  await subtree('root', { children: [node('root', 64)] });
  const { metadata } = await subtree('leaves', {
    parent: 'root',
    children: LEAVES.map(leaf => node(leaf, 2)),
  });
  await eventually(async () => {
    const { status } = await mcad.client.get(QUOTA_SUBTREES, metadata);
    expect(status.children).toHaveLength(LEAVES.length);
  });
});

function submit(team, name, items) {
  const wrapper = v1beta2Wrapper(name, items);
  wrapper.metadata.labels = { team };
  return mcad.submit(wrapper);
}

it.concurrent(
  'keeps a wrapper Suspended while two others use up the quota, and runs it when one goes',
  async () => {
    const submitPair = (name, cpu) =>
      submit('queuing', name, [deployment(name, { pods: 2, cpu })]);
    for (const name of ['first', 'second']) {
      await submitPair(name, '500m');
      await mcad.reaches(name, PODS_READY);
    }

    const third = await submitPair('third', '250m');

    await mcad.reaches('third', OVER_QUOTA);
    expect(await mcad.podsOf(third)).toEqual([]);
    await mcad.delete('first');
    await mcad.reaches('third', PODS_READY);
  },
);

const cpu = '500m';

it.concurrent.each([
  ['job', [job('job', { pods: 4, cpu })]],
  ['pytorchjob', [pyTorchJob('pytorchjob', { workers: 3, cpu })]],
  [
    'mix',
    [
      jobSet('mix', { jobs: 2, cpu }),
      job('mix', { cpu }),
      barePod('mix', { cpu }),
    ],
  ],
])(
  'runs a %s that takes the whole quota, and does not charge its children again',
  async (leaf, items) => {
    await submit(leaf, leaf, items);
    await mcad.reaches(leaf, PODS_READY);

    await submit(leaf, `after-${leaf}`, [
      barePod(`after-${leaf}`, { cpu: '1m' }),
    ]);

    await mcad.reaches(`after-${leaf}`, OVER_QUOTA);
    await eventually(async () => {
      const { status } = await mcad.find(QUOTA_SUBTREES, 'kube-system/leaves');
      expect(
        status.children.find(({ name }) => name === leaf).allocated.requests,
      ).toEqual({ cpu: '2' });
    });
    await mcad.reaches(leaf, { ...PODS_READY, mcad: { attempts: 1 } });
  },
);
