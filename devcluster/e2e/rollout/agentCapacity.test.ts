// One node of 8 CPUs, so the tests run in this order.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unstartedDaemonSet } from '../__fixtures__/daemonSets';
import { Agent } from '../__fixtures__/rollouts';
import { useMcad } from '../__fixtures__/useMcad';
import { wrappedJob } from '../__fixtures__/wrappers';

const mcad = useMcad({
  nodes: [{ name: 'node-1', cpu: 8 }],
  values: { replicas: 0 },
});
const agent = new Agent(mcad, 'agent');

const sized = (image, cpu) => [
  image,
  {
    spec: {
      containers: [{ name: 'agent', image, resources: { requests: { cpu } } }],
    },
  },
];
const attemptsOf = async name =>
  (await mcad.get(name)).status.mcad.attempts ?? 0;
const cli = async (...args) =>
  (await mcad.cluster.kubectl(['mcad', ...args])).stdout;

it('admits no job into the gap of an update, also to a larger version', async () => {
  await agent.install(...sized('agent:1', '2'));
  await mcad.submit(wrappedJob('small', { cpu: 1 }));
  await mcad.runs('small');
  await mcad.submit(wrappedJob('six', { cpu: 6 }));
  await mcad.submit(wrappedJob('seven', { cpu: 7 }));
  await mcad.waits('six', 'InsufficientResources');
  await mcad.waits('seven', 'NeverFits');

  await agent.install(...sized('agent:2', '2'));
  await agent.install(...sized('agent:3', '3'));

  await mcad.waits('six', 'NeverFits');
  expect([await attemptsOf('six'), await attemptsOf('seven')]).toEqual([0, 0]);
});

it("keeps capacity for a DaemonSet's pod that has yet to start, in fit and explain too", async () => {
  await mcad.cluster.apply([unstartedDaemonSet('logs', 2)]);
  await mcad.summaryReaches({ used: { cpu: '5' } });
  const file = join(mcad.cluster.directory, 'four.json');
  writeFileSync(file, JSON.stringify(wrappedJob('four', { cpu: 4 })));
  expect(JSON.parse(await cli('fit', '-f', file, '-ojson'))).toMatchObject({
    basis: 'cluster',
    items: [
      {
        verdict: 'never',
        message: expect.stringContaining('4 cpu, with 3 in all'),
      },
    ],
  });

  await mcad.submit(wrappedJob('four', { cpu: 4 }));
  await mcad.waits('four', 'NeverFits');
  expect(await cli('explain', 'four')).toContain('too small: at most 3 CPU');
});
