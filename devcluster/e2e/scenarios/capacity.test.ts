// Each test has two nodes of 975m to itself. A pair of 550m pods leaves 425m on each.
import { useMcad } from '../__fixtures__/useMcad';
import { barePod, deployment, job, wrapper } from '../__fixtures__/wrappers';

// The chart's own pods would take 100m each of whichever nodes come first.
const mcad = useMcad({ concurrent: true, values: { replicas: 0 } });

/** Adds the nodes, and returns a way to submit a Deployment of two pods to them. */
async function twoNodes(pool) {
  const labels = { pool };
  await Promise.all(
    [1, 2].map(n =>
      mcad.cluster.nodes.add({ name: `${pool}-${n}`, cpu: '975m', labels }),
    ),
  );
  return (name, cpu, { declared = undefined } = {}) =>
    mcad.submit(
      wrapper(name, [
        {
          generictemplate: deployment(name, {
            pods: 2,
            cpu,
            nodeSelector: labels,
          }),
          custompodresources: declared && [
            { replicas: 2, requests: { cpu: declared } },
          ],
        },
      ]),
    );
}

/** As `twoNodes`, with a pair of 550m pods running as `POOL-first`. */
async function besideAPair(pool) {
  const submitPair = await twoNodes(pool);
  await submitPair(`${pool}-first`, '550m');
  await expectRuns(`${pool}-first`);
  return submitPair;
}

async function expectRuns(name) {
  const status = await mcad.runs(name, 2);
  expect(status.conditions.at(-1)).toMatchObject({ reason: 'PodsRunning' });
  expect(status.mcad.attempts).toBe(1);
  return status;
}

async function expectNeverStarted(submitted, reason) {
  const waiting = await mcad.waits(submitted.metadata.name, reason);
  const { status } = await mcad.get(submitted.metadata.name);
  expect(status.conditions.at(-1)).toMatchObject({
    type: 'Backoff',
    reason: 'AppWrapperNotRunnable.',
  });
  expect(status.mcad.attempts).toBeUndefined();
  expect(await mcad.podsOf(submitted)).toEqual([]);
  return waiting;
}

describe('CPU', () => {
  it.concurrent('is shared by two wrappers that fit together', async () => {
    const submitPair = await besideAPair('shared');

    await submitPair('shared-second', '350m');

    expect((await expectRuns('shared-second')).totalcpu).toBe(700);
  });

  it.concurrent(
    'is counted to the millicore: 426m waits, 425m passes it, and freed capacity starts it',
    async () => {
      const submitPair = await besideAPair('exact');

      const over = await submitPair('exact-over', '426m');
      expect(
        await expectNeverStarted(over, 'InsufficientResources'),
      ).toMatchObject({
        shortfalls: [{ resource: 'cpu', needed: '852m', available: '850m' }],
      });

      await submitPair('exact-fit', '425m');
      await expectRuns('exact-fit');
      await expectNeverStarted(over, 'InsufficientResources');

      await mcad.delete('exact-first');
      await expectRuns('exact-over');
    },
  );
});

describe('a wrapper that is too big for the cluster', () => {
  it.concurrent.each([
    ['cpu', barePod, { cpu: 100 }],
    ['nvidia.com/gpu', job, { gpus: 100 }],
  ])(
    'in %s stays Pending, and says that it can never fit',
    async (resource, build, size) => {
      const pool = `big-${Object.keys(size)}`;
      await twoNodes(pool);

      const big = await mcad.submit(
        wrapper(pool, [build(pool, { ...size, nodeSelector: { pool } })]),
      );

      expect(await expectNeverStarted(big, 'NeverFits')).toMatchObject({
        shortfalls: [{ resource, needed: '100' }],
      });
    },
  );
});

describe('declared demand', () => {
  it.concurrent(
    'that equals the template’s runs, with no warning',
    async () => {
      const submitPair = await twoNodes('honest');

      await submitPair('honest', '550m', { declared: '550m' });

      expect((await expectRuns('honest')).mcad.warnings).toBeUndefined();
    },
  );

  it.concurrent(
    'that is too low is dispatched with a warning, and sent back when its pods find no node',
    async () => {
      const submitPair = await besideAPair('low');

      await submitPair('low', '426m', { declared: '425m' });

      expect((await mcad.waits('low', 'Unschedulable')).message).toContain(
        'Insufficient cpu',
      );
      expect((await mcad.get('low')).status.mcad.warnings).toEqual([
        expect.stringMatching(/declares 0.85 cpu.*ask for 0.852 cpu/),
      ]);
      await expectRuns('low-first');
    },
  );

  it.concurrent(
    'that is too high keeps pods waiting that would fit, with a warning',
    async () => {
      const submitPair = await besideAPair('high');

      const high = await submitPair('high', '425m', { declared: '4270m' });

      await expectNeverStarted(high, 'NeverFits');
      expect((await mcad.get('high')).status.mcad.warnings).toEqual([
        expect.stringMatching(/declares 8.54 cpu.*ask for 0.85 cpu/),
      ]);
    },
  );
});
