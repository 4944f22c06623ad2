// Many wrappers at once. What the controller asked of the API server is judged, and not its speed.
import { APP_WRAPPERS } from '@mcad/core';
import { CONTROLLER_USER, eventually } from '../../src';
import { withCondition } from '../__fixtures__/conditions';
import { useMcad } from '../__fixtures__/useMcad';
import {
  barePod,
  deployment,
  wrappedJob,
  wrapper,
} from '../__fixtures__/wrappers';

const mcad = useMcad({ nodes: ['node-1', 'node-2'].map(name => ({ name })) });

const AT_ONCE = 25;
const RUNNING = {
  state: 'Running',
  ...withCondition('Running', 'PodsRunning'),
};

async function submitMany(count, build) {
  for (let first = 0; first < count; first += AT_ONCE) {
    const length = Math.min(AT_ONCE, count - first);
    await Promise.all(
      Array.from({ length }, (_, i) => mcad.submit(build(`many-${first + i}`))),
    );
  }
}

const expectAll = (count, fields) =>
  eventually(
    async () => {
      const { items } = await mcad.client.list(APP_WRAPPERS);
      expect(items).toHaveLength(count);
      for (const { status = {} } of items) expect(status).toMatchObject(fields);
    },
    { timeoutMs: 100_000 },
  );

const requestsSince = since =>
  mcad.cluster.audit({ user: CONTROLLER_USER, since });

it('starts 150 tiny wrappers from its caches, with one create each', async () => {
  await mcad.summaryReaches({ nodes: { open: 2 } });
  const since = Date.now();

  await submitMany(150, name => wrapper(name, [barePod(name, { cpu: '5m' })]));

  await expectAll(150, RUNNING);
  const requests = await requestsSince(since);
  const ofCapacity = requests.filter(({ resource }) =>
    ['pods', 'nodes'].includes(resource),
  );
  expect(ofCapacity.filter(({ verb }) => verb === 'list')).toEqual([]);
  expect(ofCapacity.filter(({ verb }) => verb === 'create')).toHaveLength(150);
});

it('runs 50 wrappers of a Deployment each, all at their first attempt', async () => {
  await submitMany(50, name =>
    wrapper(name, [deployment(name, { pods: 2, cpu: '5m' })]),
  );

  await expectAll(50, { ...RUNNING, running: 2, mcad: { attempts: 1 } });
});

it('admits work while 1,000 queued wrappers are deleted, which costs it no request', async () => {
  await submitMany(1000, name => wrappedJob(name, { cpu: 100, priority: 9 }));
  await expectAll(1000, {
    state: 'Pending',
    mcad: { waiting: { reason: 'NeverFits' } },
  });
  await mcad.cluster.createNamespace('other');
  const since = Date.now();

  await Promise.all([
    mcad.client.request({
      method: 'DELETE',
      path: '/apis/workload.codeflare.dev/v1beta1/namespaces/default/appwrappers',
      timeoutMs: 100_000,
    }),
    mcad.submit(wrappedJob('fits', { namespace: 'other' })),
  ]);

  await mcad.runs('other/fits');
  await mcad.summaryReaches({ waiting: 0, counts: { Pending: 0, Running: 1 } });
  const requests = await requestsSince(since);
  expect(
    requests.filter(
      ({ resource, namespace }) =>
        resource === 'appwrappers' && namespace === 'default',
    ),
  ).toEqual([]);
});
