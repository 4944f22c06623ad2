// What the queue adds to the time until a Job exists, or is released if it has no wrapper, beside plain Jobs and the floor.
import { JOBS, PODS, POLICY_BINDINGS } from '@mcad/client';
import { APP_WRAPPERS, asWrapper } from '@mcad/core';
import { labelNamespace } from '../e2e/__fixtures__/queuedJobs';
import { follow, nodesOf } from '../e2e/faults/__fixtures__/rig';
import { CONTROLLER_USER, eventually, startController } from '../src';
import { CRDS } from '../src/cluster/readiness';
import {
  benchmark,
  interleaved,
  median,
  printTable,
  rounded,
  setting,
  target,
  withCluster,
} from './harness/benchmark';
import { meterCores, untilQuiet } from './harness/machineUse';
import { plot } from './harness/plot';
import { cpuMs } from './harness/processUse';
import { serverUse } from './harness/serverUse';
import { startRelay } from './harness/startRelay';
import { Submitter } from './harness/Submitter';
import { untilCount } from './harness/untilCount';

const BURST = setting('WRAPPERS', 500);
const ROUNDS = setting('ROUNDS', 5);
const SINGLES = 40;
const WARM_UP = 100;
const WRITES = ['create', 'update', 'patch', 'delete'];

/** Takes the schema and its rules off the CRD, and unbinds the admission policies. A finalizer keeps the one that only guards deletions. */
async function stripChecks(cluster) {
  const { client } = cluster;
  for (const { metadata } of (await client.list(POLICY_BINDINGS)).items)
    await client.delete(POLICY_BINDINGS, metadata);
  const crd = await client.get(CRDS, {
    name: `${APP_WRAPPERS.plural}.${APP_WRAPPERS.group}`,
  });
  for (const version of crd.spec.versions) {
    delete version.selectableFields;
    version.schema.openAPIV3Schema = {
      type: 'object',
      'x-kubernetes-preserve-unknown-fields': true,
    };
  }
  await client.replace(CRDS, crd);
  const nonsense = { metadata: { name: 'nonsense' }, spec: 0 };
  await eventually(() =>
    client.create(APP_WRAPPERS, 'default', nonsense, { dryRun: true }),
  );
}

const isRelayed = ({ status }) => status?.state === 'Running';

const CONTENDERS = [
  { name: 'Plain Jobs' },
  {
    name: 'Bare floor',
    start: async cluster => {
      await stripChecks(cluster);
      return startRelay(cluster);
    },
    isDone: isRelayed,
  },
  { name: 'Floor', start: startRelay, isDone: isRelayed },
  {
    name: 'mcad',
    start: async cluster => (await startController(cluster)).process,
    isDone: ({ status }) => status?.running === 1,
  },
  {
    name: 'Queued Jobs',
    queued: true,
    start: async cluster => {
      await labelNamespace(cluster, 'default');
      return (await startController(cluster)).process;
    },
    isDone: object => asWrapper(object)?.status?.running === 1,
  },
];

async function measure(cluster, { start, isDone, queued }) {
  const program = await start?.(cluster);
  const submitter = await Submitter.start(cluster, {
    wrapped: Boolean(program),
    queued,
  });
  // These watches are closed while the clock runs, since they would take CPU from it.
  const settle = async () => {
    const pods = await follow(cluster, PODS, { namespace: 'default' });
    await untilCount(
      pods,
      submitter.submitted,
      pod => pod.status?.phase === 'Running',
    );
    const wrappers = await follow(cluster, queued ? JOBS : APP_WRAPPERS);
    await untilCount(wrappers, program ? submitter.submitted : 0, isDone);
    await Promise.all([pods.stop(), wrappers.stop()]);
  };
  await submitter.atOnce(WARM_UP);
  await settle();
  await untilQuiet();
  const cpuSoFar = () => (program ? cpuMs(program.pid) : 0);
  const cpuWhenWarm = cpuSoFar();
  const single = median(await submitter.oneAtATime(SINGLES));
  await settle();
  const singleCpu = (cpuSoFar() - cpuWhenWarm) / SINGLES;

  const serverBefore = await serverUse(cluster);
  await untilQuiet();
  const [since, cpuBefore, cores] = [Date.now(), cpuSoFar(), meterCores()];
  const burst = (await submitter.atOnce(BURST)) / 1000;
  const { others } = cores();
  await settle();
  const cpu = (cpuSoFar() - cpuBefore) / BURST;
  const serverCpu =
    ((await serverUse(cluster)).cpuMs - serverBefore.cpuMs) / BURST;
  const requests = await cluster.audit({ user: CONTROLLER_USER, since });
  const writes =
    requests.filter(({ verb }) => WRITES.includes(verb)).length / BURST;
  await submitter.stop();
  // So that a profile which NODE_OPTIONS asked for is written.
  program?.kill();
  await program?.exited;
  return { burst, single, writes, cpu, singleCpu, serverCpu, others };
}

benchmark(async () => {
  const results = new Map(CONTENDERS.map(({ name }) => [name, []]));
  for (const contender of interleaved(CONTENDERS, ROUNDS)) {
    const result = await withCluster(nodesOf(20), cluster =>
      measure(cluster, contender),
    );
    results.get(contender.name).push(result);
    console.log(
      contender.name,
      Object.entries(result)
        .map(([key, value]) => `${key}=${rounded(value)}`)
        .join(' '),
    );
  }
  const samplesOf = key =>
    Object.fromEntries(
      [...results].map(([name, all]) => [name, all.map(each => each[key])]),
    );
  const of = (name, key) => median(samplesOf(key)[name]);
  const ratio = (key, floor = 'Floor') => of('mcad', key) / of(floor, key);
  const row = (title, key) => [
    title,
    ...CONTENDERS.map(({ name }) => of(name, key) || ''),
    ratio(key),
    ratio(key, 'Bare floor'),
  ];
  printTable([
    ['', ...results.keys(), 'mcad / floor', 'mcad / bare floor'],
    row(`${BURST} at once, s`, 'burst'),
    row('One at a time, ms', 'single'),
    row('Writes for each job', 'writes'),
    row('CPU for each job, ms', 'cpu'),
    row('The same, one at a time', 'singleCpu'),
    row("The API server's CPU, ms", 'serverCpu'),
  ]);
  for (const [name, all] of Object.entries(samplesOf('burst')))
    console.log(
      `${name} took from ${rounded(Math.min(...all))} to ${rounded(Math.max(...all))} s`,
    );
  plot('dispatch', [
    {
      title: `${BURST} at once, until the last Job exists`,
      unit: 's',
      samples: samplesOf('burst'),
    },
    {
      title: 'One at a time, until its Job exists',
      unit: 'ms',
      samples: samplesOf('single'),
    },
  ]);
  target(
    'cores that other processes took in a burst',
    Math.max(...Object.values(samplesOf('others')).flat()),
    0.2,
  );
  target('at once, times the floor', ratio('burst'), 1);
  target('one at a time, times the floor', ratio('single'), 1.15);
  target('at once, times the bare floor', ratio('burst', 'Bare floor'), 1.25);
  target(
    'one at a time, times the bare floor',
    ratio('single', 'Bare floor'),
    1.25,
  );
  target('writes for each job', of('mcad', 'writes'), 3.5);
  target('CPU for each job, times the floor', ratio('cpu'), 3);
  target(
    'queued Jobs at once, times wrappers',
    1 / ratio('burst', 'Queued Jobs'),
    1,
  );
  target('writes for each queued Job', of('Queued Jobs', 'writes'), 4);
});
