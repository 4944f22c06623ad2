import { JOBS, KubeClient, loadConnection } from '@mcad/client';
import { eventually, FaultPlan, FaultProxy } from '../../src';
import { useMcad } from '../__fixtures__/useMcad';
import { job } from '../__fixtures__/wrappers';

const mcad = useMcad({ nodes: [], controller: false });
const proxy = new FaultProxy();
let client;

beforeAll(async () => {
  await proxy.start(mcad.cluster);
  const { kubeconfig } = proxy;
  client = new KubeClient(await loadConnection({ kubeconfig, env: {} }), {
    userAgent: 'test',
  });
});
afterEach(() => proxy.clear());
afterAll(async () => {
  await client?.close();
  proxy.stop();
});

it('applies a write that it has answered with a time-out', async () => {
  proxy.intercept(/^POST .*\/jobs/, { fault: 'appliedLate' });

  await expect(client.create(JOBS, 'default', job('late'))).rejects.toThrow(
    'request timed out',
  );

  await eventually(async () =>
    expect((await client.list(JOBS)).items).toMatchObject([
      { metadata: { name: 'late' } },
    ]),
  );
});

it('faults the reads that its plan draws', async () => {
  proxy.plan = new FaultPlan({ seed: 1, reads: 1 });

  const answers = await Promise.allSettled(
    Array.from({ length: 10 }, () => client.list(JOBS)),
  );

  expect(answers.filter(({ status }) => status === 'fulfilled')).toHaveLength(
    proxy.plan.drawn['read slowAnswer'] ?? 0,
  );
});
