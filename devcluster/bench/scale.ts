// A very long queue on a large, full cluster: the controller's memory and cycles, and how soon people get an answer.
import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { APP_WRAPPERS } from '@mcad/core';
import { indexes } from '../e2e/faults/__fixtures__/rig';
import {
  bundleBackend,
  portalAccount,
  startBackend,
} from '../portal/__fixtures__/backend/startBackend';
import { eventually, spawnController } from '../src';
import {
  benchmark,
  median,
  printTable,
  setting,
  target,
  withCluster,
} from './harness/benchmark';
import {
  CONTROLLER,
  fillCluster,
  NODES_OF_A_TEAM,
  PATIENCE,
  summaryOf,
  waitingJob,
} from './harness/longQueue';
import { cpuMs, peakMegabytes } from './harness/processUse';

const PERCENT = setting('PERCENT', 100, 100);
const SIZE = {
  waiting: setting('WRAPPERS', 500 * PERCENT),
  nodes: 50 * PERCENT,
};
/** Each round deletes a job of another team. */
const TEAMS = SIZE.nodes / NODES_OF_A_TEAM;
const ROUNDS = setting('ROUNDS', Math.min(7, TEAMS), TEAMS);
const ANSWER_MS = 2000;
const CYCLES = 'mcad_queue_pass_duration_seconds';

const began = performance.now();
const tell = (step: string) =>
  console.log(`${Math.round((performance.now() - began) / 1000)} s: ${step}`);

const spread = (times: number[]) => [
  median(times),
  Math.min(...times),
  Math.max(...times),
];

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Until it uses less than a fifth of a core. */
const untilCalm = ({ pid }) =>
  eventually(async () => {
    const before = cpuMs(pid);
    await sleep(1000);
    assert(cpuMs(pid) - before < 200, 'it is still busy');
  }, PATIENCE);

/** A change before each answer, so that none could be an earlier one. */
let arrivals = 0;
const submitOne = ({ client }) =>
  client.create(
    APP_WRAPPERS,
    undefined,
    waitingJob(SIZE, `late-${++arrivals}`, arrivals),
  );

async function timeAnswers(cluster, ask: () => Promise<unknown>) {
  const times = [];
  while (times.length < ROUNDS) {
    await submitOne(cluster);
    times.push(await timed(ask));
  }
  return times;
}

async function status(cluster, ...scope: string[]) {
  const { code, stdout, stderr } = await cluster.kubectl([
    'mcad',
    'status',
    ...scope,
  ]);
  assert.equal(code, 0, stderr);
  assert.match(stdout, /^WAITING/m);
}

/** What the overview's first tab asks for, all at once. */
const OVERVIEW = [
  '/clusters',
  '/outages',
  '/rollouts?limit=10',
  '/rollouts?attention=true&limit=1',
  ...[
    'section=waiting&limit=20',
    'section=running&limit=10',
    'section=finished&limit=5',
    'attention=true&sort=attention&limit=4',
  ].map(query => `/wrappers?whose=mineIfAny&${query}`),
];

async function timeOverview(cluster) {
  const { kubeconfig } = await portalAccount(cluster);
  const mcad = {
    clusters: [{ name: 'bench', kubeconfig }],
    owners: [{ group: 'team-a', namespaces: ['team-1'] }],
  };
  const bundle = bundleBackend('bench-backend');
  const portal = await startBackend(cluster, { bundle, config: { mcad } });
  await eventually(async () => {
    const { body } = await portal.mcad('allowed', '/clusters');
    assert.equal(body.clusters[0].queue.state, 'Ready');
  }, PATIENCE);
  await untilCalm(portal.process);
  tell('the portal has read the cluster');
  const open = async (whose: string) => {
    const answers = await Promise.all(
      OVERVIEW.map(path =>
        portal.mcad('allowed', path.replace('mineIfAny', whose)),
      ),
    );
    for (const { status: code, body } of answers)
      assert.equal(code, 200, JSON.stringify(body));
    return answers[OVERVIEW.findIndex(path => path.includes('waiting'))].body;
  };
  const times = {
    "Overview, one team's jobs": await timeAnswers(cluster, async () =>
      assert((await open('mineIfAny')).total > 0),
    ),
    "Overview, everyone's": await timeAnswers(cluster, async () =>
      assert((await open('all')).total > SIZE.waiting / 2),
    ),
  };
  return { times, memory: peakMegabytes(portal.process.pid) };
}

const CHANGES = {
  'A wrapper comes': submitOne,
  'A node is cordoned': ({ nodes }, round) => nodes.cordon(`node-${round}`),
  'A running job is deleted': ({ client }, round) =>
    client.delete(APP_WRAPPERS, {
      namespace: `team-${round}`,
      name: `running-${round}`,
    }),
};

/** The mean of the cycles that each change led to, from the controller's own histogram. */
async function timeCycles(cluster, controller, change) {
  const totals = async () => {
    const text = await (await fetch(controller.metricsUrl)).text();
    const [sum, count] = ['sum', 'count'].map(part =>
      Number(new RegExp(`^${CYCLES}_${part} (.*)`, 'm').exec(text)[1]),
    );
    return { ms: sum * 1000, count };
  };
  const [means, counts] = [[], []];
  for (const round of indexes(ROUNDS)) {
    const before = await totals();
    await change(cluster, round);
    await sleep(1000);
    const after = await eventually(async () => {
      const now = await totals();
      assert(now.count > before.count, 'no cycle has run');
      return now;
    });
    counts.push(after.count - before.count);
    means.push((after.ms - before.ms) / counts.at(-1));
  }
  return [...spread(means), median(counts)];
}

async function start(cluster) {
  const child = await spawnController(cluster, CONTROLLER);
  await eventually(
    async () => assert.equal((await summaryOf(cluster)).waiting, SIZE.waiting),
    PATIENCE,
  );
  tell('the controller has published the queue');
  await untilCalm(child);
  tell(
    `it is at rest, and has peaked at ${Math.round(peakMegabytes(child.pid))} MB`,
  );
  const [, address] = await child.waitForOutput(
    /"address":"([^"]+)","msg":"serving metrics"/,
  );
  return { process: child, metricsUrl: `http://${address}/metrics` };
}

async function run(cluster) {
  await fillCluster(cluster, SIZE, tell);
  const controller = await start(cluster);
  const cycles = [];
  for (const [title, change] of Object.entries(CHANGES))
    cycles.push([title, ...(await timeCycles(cluster, controller, change))]);
  printTable([
    ['A cycle after', 'Median, ms', 'Least', 'Most', 'Cycles for each change'],
    ...cycles,
  ]);
  await untilCalm(controller.process);

  const answers = {};
  for (const scope of ['-n team-1', '-n team-0', '-A'])
    answers[`status ${scope}`] = await timeAnswers(cluster, () =>
      status(cluster, ...scope.split(' ')),
    );
  const portal = await timeOverview(cluster);
  Object.assign(answers, portal.times);
  printTable([
    ['Answer', 'Median, ms', 'Least', 'Most'],
    ...Object.entries(answers).map(([title, times]) => [
      title,
      ...spread(times),
    ]),
  ]);
  for (const [title, times] of Object.entries(answers))
    target(`${title}, ms at most`, Math.max(...times), ANSWER_MS);
  console.log(
    `       the portal's peak memory, MB: ${Math.round(portal.memory)}`,
  );
  target(
    "the controller's peak memory, MB",
    peakMegabytes(controller.process.pid),
    1000,
  );
}

benchmark(() => withCluster([], run, { durable: false }));
