// One story on one cluster, so the tests run in this order.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NODES } from '@mcad/client';
import { eventually } from '../../src';
import { roleBinding } from '../__fixtures__/roleBinding';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { job, wrappedJob } from '../__fixtures__/wrappers';

const mcad = useMcad({
  nodes: gpuNodes(2, 4),
  controller: { args: ['--reserve-after=1s'] },
  concurrent: true,
});

const folder = mkdtempSync(join(tmpdir(), 'mcad-estimates-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** May submit in the namespace speech, and see nothing else. */
let ada;
/** When the limit of the first wrapper ends. */
let endOfFirst;

async function run(line, kubeconfig = undefined) {
  const words = ['mcad', ...line.split(' ')];
  const { stdout, stderr } = await mcad.cluster.kubectl(words, { kubeconfig });
  if (kubeconfig) expect(stdout + stderr).not.toMatch(/secret|gpu-[12]/);
  return stdout.replace(/\s+/g, ' ');
}

function fileOf(manifest) {
  const file = join(folder, `${manifest.metadata.name}.json`);
  writeFileSync(file, JSON.stringify(manifest));
  return file;
}

function submit(name, dispatchDuration, options) {
  const wrapper = wrappedJob(name, options);
  wrapper.spec.schedulingSpec = { dispatchDuration };
  return mcad.submit(wrapper);
}

const stamp = time => new Date(time).toISOString().replace('.000', '');

/** Waits for a stretch with no write, which a drifting estimate would never leave. */
const comesToRest = () =>
  eventually(async () => {
    const since = Date.now();
    // Each starts a cycle, as anything on a real cluster does.
    for (const round of [1, 2]) {
      const labels = { 'mcad.dev/test': `${since}-${round}` };
      await mcad.client.patch(
        NODES,
        { name: 'gpu-1' },
        { metadata: { labels } },
      );
      await mcad.leaseIsRenewed(1);
    }
    expect(await mcad.writes(since)).toEqual([]);
  });

beforeAll(async () => {
  await mcad.cluster.createNamespace('speech');
  await mcad.cluster.apply(roleBinding('ada', 'edit', 'speech'));
  ada = await mcad.cluster.kubeconfigFor({ user: 'ada', namespace: 'speech' });
});

it('publishes start times by UID, and then writes nothing', async () => {
  await submit('secret-first', { limit: 3600 }, { gpus: 4 });
  const { mcad: record } = await mcad.runs('secret-first');
  const started = Date.parse(record.startedAt ?? record.admittedAt);
  endOfFirst = Math.ceil(started / 1000) * 1000 + 3_600_000;
  const whole = await submit(
    'secret-whole',
    { expected: 600 },
    { pods: 2, gpus: 4 },
  );
  await mcad.waits('secret-whole', 'Reserved');
  const next = await submit(
    'next',
    { expected: 60 },
    { namespace: 'speech', gpus: 4 },
  );

  const summary = await mcad.summaryReaches({
    queue: [
      {
        uid: whole.metadata.uid,
        estimate: { startsAt: stamp(endOfFirst), basis: ['Limit'] },
      },
      {
        uid: next.metadata.uid,
        estimate: {
          startsAt: stamp(endOfFirst + 600_000),
          basis: ['Expected', 'Limit'],
        },
      },
    ],
  });

  expect(JSON.stringify(summary)).not.toMatch(/secret|speech|gpu-[12]/);
  await comesToRest();
});

it('shows them, and the reservation, to a user with rights to one namespace', async () => {
  const file = fileOf(job('another', { pods: 2, gpus: 4 }));
  const [status, explained, json, rough, exact] = await Promise.all([
    run('status', ada),
    run('explain next', ada),
    run('explain next -o json', ada),
    run(`fit -f ${file}`, ada),
    run(`fit -n speech -f ${file}`),
  ]);

  expect(status).toContain('Reserved: 8 GPU on 2 nodes, for other work.');
  expect(status).toMatch(/STARTS .* next 0 \S+ in 1h\d+m 4 GPU/);
  expect(explained).toContain(
    `(${stamp(endOfFirst + 600_000)}). That rests on`,
  );
  expect(explained).toMatch(
    /A time limit of 5\dm or less would let it start now/,
  );
  expect(JSON.parse(json).explanation).toMatchObject({
    estimate: { startsAt: stamp(endOfFirst + 600_000) },
    reservation: { nodes: 2 },
  });
  for (const answer of [rough, exact])
    expect(answer).toContain(`(${stamp(endOfFirst + 660_000)})`);
  expect(exact).toContain('for default/secret-whole');
});

it('tells at submission when it will start', async () => {
  const file = fileOf(job('told', { pods: 2, gpus: 4 }));
  // On a slow machine the command gives up waiting for the estimate, which is no fault.
  await eventually(async () => {
    const answer = await run(`submit -f ${file}`, ada);
    await mcad.delete('speech/told');
    expect(answer).toMatch(
      /^told submitted to namespace speech told waits, as number 3/,
    );
    expect(answer).toContain(`(${stamp(endOfFirst + 660_000)})`);
  });
});

it('advises a time limit with which it does start', async () => {
  const { explanation } = JSON.parse(await run('explain next -o json', ada));
  const command = explanation.remedies[0].split('To set it: kubectl ')[1];
  const words = command.replaceAll("'", '').split(' ');

  expect(await mcad.cluster.kubectl(words, { kubeconfig: ada })).toMatchObject({
    code: 0,
  });

  await mcad.runs('speech/next');
});

it('says unknown behind work that has outlasted its expected time, and rests', async () => {
  await mcad.deleteAllWrappers();
  await submit('secret-slow', { expected: 2 }, { pods: 2, gpus: 4 });
  await mcad.runs('secret-slow', 2);
  await submit('behind', {}, { namespace: 'speech', gpus: 4 });

  await mcad.summaryReaches({ queue: [{ estimate: { unknown: 'Overrun' } }] });

  expect(await run('explain behind', ada)).toMatch(
    /Starts: unknown\. .* outlasted its expected/,
  );
  await comesToRest();
});
