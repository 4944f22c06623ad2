// One story on one cluster, so the tests run in this order. A person ends every wave, and no job ends by itself.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, holding } from '../__fixtures__/rollouts';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { wrappedJob } from '../__fixtures__/wrappers';

const mcad = useMcad({
  nodes: gpuNodes(5, 4),
  values: { replicas: 0, rollouts: { privilegedNamespaces: ['default'] } },
  concurrent: true,
});
const driver = new Agent(mcad, 'driver');
const WAVES = [1, '60%', 4].map(replicas => ({ replicas, manual: true }));

function fileOf(image, waves = WAVES) {
  const manifest = driver.manifest(image, { canary: { waves } });
  manifest.spec.strategy.rollingUpdate.maxUnavailable = 2;
  manifest.spec.strategy.busyNodes = { policy: 'Wait' };
  const file = join(mcad.cluster.directory, 'driver.json');
  writeFileSync(file, JSON.stringify(manifest, null, 2));
  return file;
}

async function canary(...args) {
  const { code, stdout, stderr } = await mcad.cluster.kubectl([
    'mcad',
    'canary',
    ...args,
  ]);
  return { code, stdout, text: (stdout + stderr).replace(/\s+/g, ' ') };
}

async function plan(file) {
  const { stdout } = await canary('plan', '-f', file, '-ojson');
  return JSON.parse(stdout).items[0];
}

const reaches = (wave, reason) =>
  driver.expectStatus({
    canary: expect.objectContaining({ wave }),
    ...holding('Reconciling', { reason }),
  });

it('plans a first install, and stores nothing', async () => {
  const first = await plan(fileOf('driver:1'));

  expect(first).toMatchObject({ change: 'install', waves: [] });
  expect(first.rest).toHaveLength(5);
  await expect(driver.get()).rejects.toMatchObject({ kind: 'NotFound' });
});

it('names the nodes that the controller then picks, wave by wave', async () => {
  await mcad.cluster.apply(fileOf('driver:1'));
  await driver.completes();
  await mcad.submit(wrappedJob('train', { pods: 2, gpus: 4 }));
  await mcad.runs('train', 2);
  expect((await plan(fileOf('driver:1'))).change).toBe('none');

  const file = fileOf('driver:2');
  const { waves, rest, busy, length } = await plan(file);
  const added = waves.map(({ nodes }) => nodes);
  expect(added.map(nodes => nodes.length)).toEqual([1, 2, 1]);
  expect(busy.map(({ name }) => name)).toEqual([...added[2], ...rest]);
  expect(busy[0].jobs).toEqual([
    { kind: 'AppWrapper', namespace: 'default', name: 'train' },
  ]);
  expect(length.unknowns).toContain('when a person ends wave 1, 2, 3');

  await mcad.cluster.apply(file);
  for (const wave of [1, 2, 3]) {
    const status = await reaches(
      wave,
      wave < 3 ? 'AwaitingGate' : 'WaitingForJobs',
    );
    expect(status.canary.nodes).toEqual(added.slice(0, wave).flat().sort());
    expect((await canary('advance', 'driver')).code).toBe(0);
  }
  expect(await plan(file)).toMatchObject({
    change: 'under way',
    waves: [waves[2]],
    rest,
  });
});

it('explains which job it waits for, on which held node', async () => {
  const { text } = await canary('explain', 'driver');

  expect(text).toContain('Waiting for jobs (wave 3 of 3)');
  expect(text).toMatch(/\(held\) unknown default\/train/);
  expect(text).toContain('docs/reference/reasons.md#roll-out-waitingforjobs');
});

it('approves no wave but the one that was meant', async () => {
  expect(await canary('advance', 'driver', '--wave=2')).toMatchObject({
    code: 1,
    text: expect.stringContaining('is at wave 3, not at wave 2'),
  });
});

it('names a wrong field, a misspelt one, and a missing right', async () => {
  const refusal = async (...args) => {
    const { code, text } = await canary('plan', '-f', ...args);
    expect(code).not.toBe(0);
    return text;
  };

  expect(
    await refusal(fileOf('driver:3', [{ replicas: 1, duration: 'soon' }])),
  ).toMatch(/driver\.json:\d+: .*duration/);
  expect(
    await refusal(fileOf('driver:3', [{ replicas: 1, manul: true }])),
  ).toMatch(/driver\.json:\d+: .*manul/);
  expect(await refusal(fileOf('driver:3'), '--as=nobody')).toContain(
    'a plan takes the rights to list nodes and pods',
  );
});
