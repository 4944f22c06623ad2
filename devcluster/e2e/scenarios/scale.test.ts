// Many wrappers at once. What the controller asked of the API server is judged, and not its speed.
import { APP_WRAPPERS } from '@mcad/core';
import { CONTROLLER_USER, eventually } from '../../src';
import { PODS_READY, withCondition } from '../__fixtures__/conditions';
import { useMcad } from '../__fixtures__/useMcad';
import {
  barePod,
  deployment,
  v1beta2Wrapper,
  wrappedJob,
  wrapper,
} from '../__fixtures__/wrappers';

const mcad = useMcad({ nodes: ['node-1', 'node-2'].map(name => ({ name })) });

const AT_ONCE = 25;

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
    { timeoutMs: 100_000, intervalMs: 1000 },
  );

const requestsSince = since =>
  mcad.cluster.audit({ user: CONTROLLER_USER, since });

it('starts 150 tiny wrappers from its caches, with one create each', async () => {
  const since = Date.now();

  await submitMany(150, name => wrapper(name, [barePod(name, { cpu: '5m' })]));

  await expectAll(150, {
    state: 'Running',
    ...withCondition('Running', 'PodsRunning'),
  });
  const requests = await requestsSince(since);
  const ofCapacity = requests.filter(({ resource }) =>
    ['pods', 'nodes'].includes(resource),
  );
  expect(ofCapacity.filter(({ verb }) => verb === 'list')).toEqual([]);
  expect(ofCapacity.filter(({ verb }) => verb === 'create')).toHaveLength(150);
});

it.each([
  [
    'v1beta1',
    wrapper,
    {
      state: 'Running',
      running: 2,
      ...withCondition('Running', 'PodsRunning'),
    },
  ],
  ['v1beta2', v1beta2Wrapper, PODS_READY],
])(
  'runs 50 %s wrappers of a Deployment each, and counts them in its metrics',
  async (dialect, wrap, running) => {
    await submitMany(50, name =>
      wrap(name, [deployment(`${name}-${dialect}`, { pods: 2, cpu: '5m' })]),
    );

    await expectAll(50, { ...running, mcad: { attempts: 1 } });
    await eventually(async () => {
      const metrics = await (await fetch(mcad.controller.metricsUrl)).text();
      expect(metrics).toContain('mcad_appwrappers_count{state="Running"} 50\n');
    });
  },
);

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
