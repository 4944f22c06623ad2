import { EVENTS, JOBS } from '@mcad/client';
import { APP_WRAPPERS } from '@mcad/core';
import { eventually, FaultPlan, FaultProxy } from '../../src';
import { Agent, extendedDaemonSet, holding } from '../__fixtures__/rollouts';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { configMap, job, wrappedJob, wrapper } from '../__fixtures__/wrappers';
import {
  brimful,
  HUGE,
  MALFORMED,
  UNFIT,
} from './__fixtures__/hostileWrappers';
import { indexes, inParallel, metricOf } from './__fixtures__/rig';

const LARGEST_STATUS_BYTES = 32 * 1024;

const mcad = useMcad({ nodes: gpuNodes(1, 4), controller: false });
const proxy = new FaultProxy();

beforeAll(async () => {
  await proxy.start(mcad.cluster);
  await mcad.startController({ kubeconfig: proxy.kubeconfig });
});
afterEach(() => proxy.clear());
afterAll(() => proxy.stop());

const writesFailingIs = value =>
  eventually(async () =>
    expect(await metricOf(mcad.controller, 'mcad_api_writes_failing')).toBe(
      value,
    ),
  );

const light = (name, options = {}) => wrapper(name, [configMap(name)], options);

it('asks little while every write fails, shows it, and resumes by itself', async () => {
  const names = indexes(100).map(index => `held-${index}`);
  proxy.plan = new FaultPlan({
    seed: 1,
    writes: 1,
    writeFaults: ['noSpace'],
    spareLeases: true,
  });
  await inParallel(names, name => mcad.submit(light(name)));
  await writesFailingIs(1);

  await mcad.leaseIsRenewed(2);

  // Back-off for each wrapper alone would have made five tries of each by now.
  expect(proxy.plan.drawn.noSpace).toBeLessThan(names.length);
  proxy.clear();
  for (const name of names) await mcad.reaches(name, { state: 'Running' });
  await writesFailingIs(0);
});

it('does not take the failing creates of one namespace for an outage', async () => {
  await mcad.cluster.createNamespace('broken');
  const creates = proxy.intercept(/^POST .*\/broken\/configmaps/, {
    failWith: 500,
    times: Infinity,
  });
  await inParallel(indexes(12), index =>
    mcad.submit(light(`broken-${index}`, { namespace: 'broken' })),
  );

  // By then each has told of its obstacle, and only creates are left to write.
  await eventually(() => expect(creates.hits).toBeGreaterThan(66));

  expect(await metricOf(mcad.controller, 'mcad_api_writes_failing')).toBe(0);
});

it.each(['cut', 'expired', 'silent'])(
  'misses no wrapper when its watch is %s',
  async fault => {
    const first = await mcad.submit(
      wrappedJob(`first-${fault}`, {
        annotations: { 'sim.mcad.dev/start-after': '1h' },
      }),
    );
    await mcad.reaches(first.metadata.name, { state: 'Running' });
    await eventually(() =>
      expect(proxy.upsetWatches(/\/appwrappers$/, fault)).toBe(1),
    );

    await mcad.submit(wrappedJob(`second-${fault}`));
    // The controller now has a status to write, which a sound watch would bring back.
    await mcad.client.delete(JOBS, first.metadata);

    await mcad.runs(`second-${fault}`);
    if (fault === 'silent')
      await mcad.controller.process.waitForOutput(
        /appwrappers.*(fallen silent|stopped answering)/,
      );
  },
);

it('settles malformed and huge wrappers with a bounded status, and runs the next', async () => {
  await inParallel([...MALFORMED, ...UNFIT, HUGE], each => mcad.submit(each));
  await mcad.submit(wrappedJob('ordinary', { gpus: 4 }));

  await mcad.runs('ordinary');
  for (const { metadata } of MALFORMED)
    await mcad.reaches(metadata.name, { state: 'Failed' });
  for (const { metadata } of UNFIT) {
    await mcad.reaches(metadata.name, {
      mcad: {
        waiting: { reason: expect.stringMatching(/NeverFits|NoEligibleNode/) },
      },
    });
  }
  await mcad.reaches('huge', { state: 'Running' });
  const sizes = (await mcad.client.list(APP_WRAPPERS)).items.map(
    ({ metadata, status }) => [metadata.name, JSON.stringify(status).length],
  );
  expect(sizes.filter(([, size]) => size > LARGEST_STATUS_BYTES)).toEqual([]);
  expect(mcad.controller.process.output()).not.toContain('"stack"');
});

it("refuses what is above the limits, and starts another team's job beside it", async () => {
  const custompodresources = indexes(10_000).map(index => ({
    replicas: 1,
    requests: { cpu: `${index + 1}m` },
  }));
  // As text, since this process could not serialise it either.
  const deep = `${'['.repeat(9000)}${']'.repeat(9000)}`;
  const input = [
    wrapper('sizes', [{ generictemplate: job('sizes'), custompodresources }]),
    wrapper('levels', [job('levels', { extra: 'DEEP' })]),
    extendedDaemonSet('levels', 'agent:1', { spec: { extra: 'DEEP' } }),
  ]
    .map(each => JSON.stringify(each).replace('"DEEP"', deep))
    .join('\n');
  await mcad.cluster.createNamespace('beside');
  expect(
    await mcad.cluster.kubectl(['create', '-f', '-'], { input }),
  ).toMatchObject({ code: 0 });
  await mcad.submit(wrappedJob('job', { namespace: 'beside' }));

  await mcad.runs('beside/job');
  const naming = limit => ({ message: expect.stringContaining(limit) });
  await mcad.reaches('sizes', { state: 'Failed', ...naming('limit is 300') });
  await mcad.reaches('levels', { state: 'Failed', ...naming('64 levels') });
  await new Agent(mcad, 'levels').expectStatus(
    holding('ReconcileError', naming('64 levels')),
  );
  for (const words of [
    'status -A',
    'describe levels',
    'canary status levels',
  ]) {
    const { stdout } = await mcad.cluster.kubectl([
      'mcad',
      ...words.split(' '),
      '-oyaml',
    ]);
    expect(stdout).toContain('64 levels');
  }
  expect(mcad.controller.process.output()).not.toContain('"stack"');
});

it('passes on the capacity of a wrapper that leaves etcd no space for its status', async () => {
  let bytes = 1.5 * 2 ** 20;
  const isStored = () =>
    mcad.submit(brimful(bytes, 4)).catch(error => {
      if (!/too large/.test(error.message)) throw error;
    });
  while (!(await isStored())) bytes -= 400;

  await mcad.submit(wrappedJob('next', { gpus: 4 }));

  await mcad.runs('next');
  await eventually(async () => {
    const { items } = await mcad.client.list(EVENTS, {
      fieldSelector: 'involvedObject.name=brimful',
    });
    expect(items).toContainEqual(
      expect.objectContaining({
        reason: 'StatusRefused',
        message: expect.stringContaining('too large'),
      }),
    );
  });
});

it('serves one namespace before the flood of another is through', async () => {
  await mcad.cluster.createNamespace('flood');
  const gate = Promise.withResolvers();
  const STATUS_IN_FLOOD = /^PATCH .*\/flood\/appwrappers\//;
  const flood = proxy.intercept(STATUS_IN_FLOOD, {
    times: Infinity,
    before: () => gate.promise,
  });
  let floodWritesBefore;
  proxy.intercept(/^PATCH .*\/appwrappers\/quiet\//, {
    before: () => (floodWritesBefore = flood.hits),
  });
  await inParallel(indexes(150), index =>
    mcad.submit(light(`flood-${index}`, { namespace: 'flood' })),
  );
  await mcad.submit(light('quiet'));
  await eventually(async () =>
    expect(
      await metricOf(
        mcad.controller,
        'mcad_appwrappers_count{state="Pending"}',
      ),
    ).toBe(151),
  );

  gate.resolve(undefined);

  await mcad.reaches('quiet', { state: 'Running' });
  expect(floodWritesBefore).toBeLessThan(100);
});
