// An upgrade from a release to this checkout, by the changelog's steps, while the queue and a canary are at work.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import assert from 'node:assert';
import { PODS } from '@mcad/client';
import { RECORDED } from '../e2e/faults/__fixtures__/rig';
import { helm } from '../e2e/shipping/__fixtures__/helm';
import {
  checkRun,
  CONTROLLER_USER,
  policyIsInForce,
  startController,
  startDevCluster,
} from '../src';
import {
  benchmark,
  printTable,
  reportProblems,
  target,
} from './harness/benchmark';
import {
  interruptions,
  overtakings,
  readVersions,
  restarts,
  runningPods,
} from './harness/upgradeChecks';
import { NODES, UpgradeLoad } from './harness/UpgradeLoad';

const RELEASE = process.env.BENCH_RELEASE || 'e1a93e5';
/** No node runs the chart's own pods, so the benchmark starts the replicas. */
const VALUES = 'replicas=0,queue.preemption=true,queue.reserveAfter=1s';
/** The API server's answer to a watch while it rebuilds its cache. */
const CRD_CHANGED = 'storage is (re)initializing';
const LEADS = /"msg":"leading"/;

/** With the flags that the installed chart gives it. */
async function startReplica(cluster, env = {}) {
  const { spec } = await cluster.client.request({
    method: 'GET',
    path: '/apis/apps/v1/namespaces/mcad-system/deployments/mcad-controller',
  });
  const args = spec.template.spec.containers[0].args.filter(
    arg => !arg.includes('-bind-address'),
  );
  return (await startController(cluster, { args, env })).process;
}

async function install(cluster, built: string) {
  const chart = `${built}/controller/chart`;
  await helm(cluster, 'install', chart, '--create-namespace', '--set', VALUES);
  await policyIsInForce(cluster);
  return startReplica(cluster, { PATH: `${built}/bin:${process.env.PATH}` });
}

/** Gives etcd's revisions at its beginning and its end, and both controllers. */
async function upgrade(load: UpgradeLoad, old) {
  const { cluster } = load;
  const revision = async () =>
    Number((await load.client.list(PODS)).resourceVersion);
  const [began, beganAt] = [await revision(), Date.now()];
  const reuse = '--reset-then-reuse-values';
  await helm(cluster, 'upgrade', 'controller/chart', reuse);
  // The new policies take a moment, and the old controller has to work under them.
  await load.streamGoesOn(4);
  load.stage = 'during';
  await load.joinLine();
  const standby = await startReplica(cluster);
  await load.streamGoesOn(4);
  assert(!LEADS.test(standby.output()), 'the standby took a Lease in use');

  const stoppedAt = Date.now();
  old.kill('SIGTERM');
  await standby.waitForOutput(LEADS);
  const handover = (Date.now() - stoppedAt) / 1000;
  assert.equal((await old.exited).code, 0);
  load.stage = 'after';
  await load.joinLine();
  await load.tryToPass();
  await load.streamGoesOn(12);
  const marks = { began, settled: await revision() };
  return { marks, beganAt, stoppedAt, handover, standby };
}

/** Conflicts, and objects that are already there or gone, are part of its work. So is a watch that has to wait for a changed CRD. */
async function refusals(cluster, since: number) {
  const events = await cluster.audit({ user: CONTROLLER_USER, since });
  return events
    .filter(({ code }) => code >= 400 && ![404, 409].includes(code))
    .filter(({ verb, code }) => !(verb === 'watch' && code === 429))
    .map(({ verb, uri, code }) => `${verb} ${uri} was refused with ${code}`);
}

const complaintsOf = controller =>
  controller
    .output()
    .split('\n')
    .filter(line => /"level":"(warn|error)"/.test(line))
    .filter(line => !line.includes(CRD_CHANGED))
    .map(line => `${controller.name}: ${line}`);

function reportOrder(history, { jobs }: UpgradeLoad) {
  const pairs = ['line', 'borrowed'].flatMap(pool =>
    overtakings(history, jobs, pool),
  );
  const report = (what: string, wrong) => {
    for (const { passed, by } of wrong.slice(0, 10))
      console.log(
        `  ${by.name} of ${by.user} passed ${passed.name} of ${passed.user}`,
      );
    target(what, new Set(wrong.map(({ passed }) => passed.name)).size, 0);
  };
  report(
    "jobs passed by their submitter's later ones",
    pairs.filter(({ passed, by }) => passed.user === by.user),
  );
  report(
    'jobs that the release queued, and that were passed',
    pairs.filter(({ passed }) => passed.stage !== 'after'),
  );
}

async function run(load: UpgradeLoad, built: string) {
  const { cluster } = load;
  const old = await install(cluster, built);
  await old.waitForOutput(LEADS);
  await load.setUp();
  await load.streamGoesOn(2);
  const { marks, beganAt, stoppedAt, handover, standby } = await upgrade(
    load,
    old,
  );
  await load.finish();

  const history = await readVersions(cluster);
  const { violations, changes } = await checkRun(cluster);
  printTable([
    ['Jobs', 'Pods running', 'Old leader, s', 'Handover, s', 'Changes read'],
    [
      load.jobs.length,
      runningPods(history, marks).length,
      (stoppedAt - beganAt) / 1000,
      handover,
      changes,
    ],
  ]);
  reportOrder(history, load);
  reportProblems([
    ...restarts(history, marks),
    ...interruptions(history, marks),
    ...violations.map(each => JSON.stringify(each)),
    ...(await refusals(cluster, beganAt)),
    ...[old, standby].flatMap(complaintsOf),
  ]);
}

benchmark(async () => {
  const built = execFileSync(resolve('scripts/build-release'), [RELEASE], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  }).trim();
  const load = new UpgradeLoad();
  load.cluster = await startDevCluster({
    nodes: NODES,
    storage: RECORDED,
    directory: process.env.BENCH_LOGS,
  });
  try {
    await run(load, built);
  } finally {
    await load.cluster.stop();
  }
});
