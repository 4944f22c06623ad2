// When a v1beta1 wrapper is done, when it never is, and what people are told.
import { JOBS } from '@mcad/client';
import { APP_WRAPPERS, viewWrapper } from '@mcad/core';
import { SIM } from '../../src';
import { COMPLETED, withCondition } from '../__fixtures__/conditions';
import { useMcad } from '../__fixtures__/useMcad';
import { service } from '../__fixtures__/workloads';
import {
  barePod,
  deployment,
  job,
  podTemplate,
  wrapper,
} from '../__fixtures__/wrappers';

const DISPATCHED = {
  state: 'Running',
  ...withCondition('Dispatched', 'AppWrapperRunnable'),
};

const mcad = useMcad({
  nodes: [{ name: 'node' }],
  operators: true,
  concurrent: true,
});

const tracked = (generictemplate, completionstatus) => ({
  generictemplate,
  completionstatus,
});
const stageOf = async name => viewWrapper(await mcad.get(name)).stage;

describe('an item that makes no pods', () => {
  it.concurrent.each([
    [
      'PodGroup',
      {
        apiVersion: 'scheduling.x-k8s.io/v1alpha1',
        kind: 'PodGroup',
        metadata: { name: 'gang' },
        spec: { minMember: 1 },
      },
    ],
    [
      'PodTemplate',
      {
        apiVersion: 'v1',
        kind: 'PodTemplate',
        metadata: { name: 'mould' },
        template: podTemplate({ cpu: 999 }),
      },
    ],
    ['Service', service('lonely')],
  ])(
    'is created and stays Running: a %s tracked on Complete',
    async (_, item) => {
      const { name } = item.metadata;
      const submitted = await mcad.submit(
        wrapper(name, [tracked(item, 'Complete')]),
      );
      await mcad.reaches(name, DISPATCHED);

      await mcad.leaseIsRenewed(2);

      await mcad.reaches(name, {
        ...DISPATCHED,
        mcad: { items: [{ uid: expect.any(String) }] },
      });
      expect(await mcad.podsOf(submitted)).toEqual([]);
    },
  );
});

it.concurrent(
  'a Pod with no name fails its wrapper, which says so',
  async () => {
    const submitted = await mcad.submit(
      wrapper('nameless', [{ ...barePod(''), metadata: {} }]),
    );

    await mcad.reaches('nameless', {
      state: 'Failed',
      message: expect.stringContaining('name'),
      ...withCondition('Failed', 'ItemCreationFailure.'),
    });
    expect(await mcad.podsOf(submitted)).toEqual([]);
  },
);

describe('completionstatus', () => {
  it.concurrent(
    'completes a wrapper when its one Job is Complete',
    async () => {
      await mcad.submit(
        wrapper('one', [tracked(job('one', { seconds: 0 }), 'Complete')]),
      );

      await mcad.reaches('one', {
        ...COMPLETED,
        message: 'Job "one" reached Complete.',
      });
    },
  );

  it.concurrent('waits for the last of two Jobs', async () => {
    const jobs = [
      job('early', { seconds: 0 }),
      job('late', { seconds: 0, jobSpec: { suspend: true } }),
    ];
    await mcad.submit(
      wrapper(
        'two',
        jobs.map(each => tracked(each, 'Complete')),
      ),
    );
    await mcad.reaches('two', {
      state: 'Running',
      mcad: { items: [{ outcome: 'Succeeded' }, {}] },
    });

    await mcad.client.patch(
      JOBS,
      { namespace: 'default', name: 'late' },
      { spec: { suspend: false } },
    );

    await mcad.reaches('two', { ...COMPLETED, Succeeded: 2 });
  });

  it.concurrent(
    'is not needed for a Job with minAvailable, whose finished pods stay and cause no requeue',
    async () => {
      const submitted = await mcad.submit(
        wrapper('untracked', [job('untracked', { pods: 2, seconds: 0 })], {
          schedulingSpec: { minAvailable: 2 },
        }),
      );
      await mcad.reaches('untracked', COMPLETED);

      await mcad.patch('untracked', {
        spec: { schedulingSpec: { requeuing: { timeInSeconds: 1 } } },
      });
      await mcad.leaseIsRenewed(2);

      await mcad.reaches('untracked', {
        ...COMPLETED,
        Succeeded: 2,
        mcad: { attempts: 1 },
      });
      expect(await mcad.podsOf(submitted)).toHaveLength(2);
    },
  );
});

describe('people get plain words where the wire says', () => {
  it.concurrent(
    'RunningHoldCompletion, of two Deployments with one tracked on Progressing',
    async () => {
      await mcad.submit(
        wrapper('holding', [
          tracked(deployment('watched'), 'Progressing'),
          deployment('unwatched'),
        ]),
      );

      await mcad.reaches('holding', {
        state: 'RunningHoldCompletion',
        running: 2,
        ...withCondition('RunningHoldCompletion', 'SomeItemsCompleted'),
      });
      expect(await stageOf('holding')).toBe('Finishing');
    },
  );

  it.concurrent('Running, though no pod has started', async () => {
    const annotations = { [SIM.waiting]: 'ContainerCreating' };
    await mcad.submit(wrapper('slow', [job('slow', { annotations })]));

    await mcad.reaches('slow', { ...DISPATCHED, pending: 1 });
    expect(await stageOf('slow')).toBe('Starting');
  });

  it.concurrent('Running, though its bare Pods have finished', async () => {
    await mcad.submit(wrapper('over', [barePod('over', { seconds: 0 })]));

    await mcad.reaches('over', {
      state: 'Running',
      mcad: { ending: { reason: 'PodsFinished' } },
    });
    expect(await stageOf('over')).toBe('Completed');
  });

  it.concurrent(
    'Deleted, of a wrapper that another controller gave up on',
    async () => {
      const theirs = await mcad.submit(
        wrapper('theirs', [job('theirs')], { managedBy: 'example.test/other' }),
      );

      await mcad.client.patch(
        APP_WRAPPERS,
        theirs.metadata,
        { status: { state: 'Deleted' } },
        { subresource: 'status' },
      );

      expect(await stageOf('theirs')).toBe('Failed');
    },
  );
});
