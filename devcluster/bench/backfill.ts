// Strict order, free passing and reservations on seeded workloads, through the real scheduler in
// virtual time. docs/contributing/backfill-benchmark.md defines what is measured.
import { sceneOf, simulatedJobs, simulatedNodes } from '@mcad/core';
import {
  forecastQueue,
  replay,
  useBetween,
  waitFigures,
  waitOf,
} from '@mcad/core/testing';
import {
  benchmark,
  median,
  printTable,
  setting,
  target,
} from './harness/benchmark';
import { startsWhenPacked } from './harness/plainQueue';
import { plot } from './harness/plot';

const GPU = 'nvidia.com/gpu';
const [MINUTE, HOUR] = [60_000, 3_600_000];
const JOBS = setting('WRAPPERS', 10_000);
const FIRST_SEED = setting('SEED', 1);
const SEEDS = setting('ROUNDS', 3);
/** Of the jobs, each so-manieth has its estimate checked. */
const SAMPLE_EVERY = setting('SAMPLE_EVERY', 20);
const [NODES, GPUS_OF_NODE, LOAD] = [64, 8, 0.9];
const SIGMA = 1;

/** Of every hundred jobs. Each size of a class is as likely as the others. */
const CLASSES = [
  { name: 'small', share: 85, gpus: [1, 2, 4, 8] },
  { name: 'medium', share: 13, gpus: [16, 32, 64] },
  { name: 'large', share: 2, gpus: [128, 256] },
];

const RESERVING = { reserveAfter: 10 * MINUTE };
/** The others read no limits, so one run serves both kinds. Spread pods hurt them more than us. */
const CONTENDERS = {
  'Strict order': { settings: { strictOrder: true }, slack: 1 },
  'Strict order, packed': { settings: { strictOrder: true }, packs: true },
  'Free passing': { settings: {}, slack: 1 },
  'Free passing, packed': { settings: {}, packs: true },
  'mcad, limits 3 times': { settings: RESERVING, slack: 3 },
  'mcad, exact limits': { settings: RESERVING, slack: 1 },
};
const OURS = ['mcad, exact limits', 'mcad, limits 3 times'];

const amountsFor = (gpus: number) => ({
  [GPU]: `${gpus}`,
  cpu: `${gpus * 8}`,
  memory: `${gpus * 64}Gi`,
});

const nodes = simulatedNodes([
  { name: 'node', count: NODES, allocatable: amountsFor(GPUS_OF_NODE) },
]);

/** Lehmer's generator, past the first numbers, which small seeds make small. */
function seeded(seed: number): () => number {
  const modulus = 2_147_483_647;
  let state = seed;
  const next = () => (state = (state * 48_271) % modulus) / modulus;
  for (let i = 0; i < 10; i++) next();
  return next;
}

/** Poisson arrivals, stretched so that the work comes to `LOAD` of the GPUs while it arrives. */
function workloadOf(seed: number) {
  const random = seeded(seed);
  const normal = () =>
    Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const hundred = CLASSES.flatMap(each => Array(each.share).fill(each));
  let clock = 0;
  const jobs = Array.from({ length: JOBS }, (_, i) => ({
    kind: hundred[i % hundred.length],
    order: random(),
  }))
    .sort((a, b) => a.order - b.order)
    .map(({ kind }) => ({
      name: kind.name,
      gpus: kind.gpus[Math.floor(random() * kind.gpus.length)],
      runTime: Math.ceil(3600 * Math.exp(SIGMA * normal())) * 1000,
      at: (clock -= Math.log(random())),
    }));
  const work = jobs.reduce((sum, job) => sum + job.gpus * job.runTime, 0);
  const stretch = work / (LOAD * NODES * GPUS_OF_NODE) / clock;
  return jobs.map(({ name, gpus, runTime, at }) => ({
    name,
    runTime,
    submitAt: Math.round((at * stretch) / 1000) * 1000,
    pods: Math.ceil(gpus / GPUS_OF_NODE),
    gpus: Math.min(gpus, GPUS_OF_NODE),
    requests: amountsFor(Math.min(gpus, GPUS_OF_NODE)),
  }));
}

/** The wait that the controller would publish right after a job's submission. */
function estimatedWait({ object, submitAt }, cluster) {
  const { uid } = object.metadata;
  if (!cluster.scheduler.queue.byId.has(uid)) return 0;
  const scene = sceneOf(cluster, cluster.now);
  if (typeof scene === 'string') return NaN;
  const isPlayed = scene.pending.some(each => each.wrapper.uid === uid);
  const estimate = isPlayed && forecastQueue(scene, uid).estimates.get(uid);
  return Date.parse(estimate?.startsAt ?? '') - submitAt;
}

function judgeEstimates(outcomes, estimates) {
  const checked = outcomes
    .filter(({ job }) => estimates.has(job))
    .map(each => ({ told: estimates.get(each.job), real: waitOf(each) }));
  const waited = checked.filter(({ real }) => real > 0);
  const percent = (some, test) =>
    (100 * some.filter(test).length) / some.length;
  const isClose = ({ told, real }) => Math.abs(told - real) <= 0.4 * real;
  return {
    sampled: waited.length,
    close: percent(waited, isClose),
    early: percent(waited, ({ told, real }) => told < 0.6 * real),
    late: percent(waited, ({ told, real }) => told > 1.4 * real),
    unknown: percent(waited, ({ told }) => Number.isNaN(told)),
    closeOfAll: percent(checked, isClose),
  };
}

function replayPacked(jobs, workload, { strictOrder = false }) {
  const free = Array(NODES).fill(GPUS_OF_NODE);
  const starts = startsWhenPacked(workload, free, strictOrder);
  return workload.map((plain, i) => {
    const start = jobs[i].submitAt + starts.get(plain) - plain.submitAt;
    const attempts = [{ start, end: start + plain.runTime }];
    return { job: jobs[i], attempts, result: 'Completed' };
  });
}

function measure(workload, { settings, slack = 1, packs = false }) {
  const jobs = simulatedJobs(
    workload.map(job => ({ ...job, timeLimit: job.runTime * slack })),
  );
  const estimates = new Map();
  let submitted = 0;
  const sample = (job, cluster) => {
    if (settings === RESERVING && ++submitted % SAMPLE_EVERY === 0)
      estimates.set(job, estimatedWait(job, cluster));
  };
  const outcomes = packs
    ? replayPacked(jobs, workload, settings)
    : replay({ nodes, jobs }, settings, sample);
  if (outcomes.some(({ result }) => result !== 'Completed'))
    throw new Error('not every job has completed');
  const arrivals = { from: jobs[0].submitAt, until: jobs.at(-1).submitAt };
  const p95Of = (kind: string) =>
    (waitFigures(
      outcomes.filter(({ job }) => job.object.metadata.name === kind),
    ).p95Seconds *
      1000) /
    HOUR;
  return {
    use: 100 * useBetween(outcomes, nodes, arrivals)[GPU],
    ...Object.fromEntries(CLASSES.map(({ name }) => [name, p95Of(name)])),
    ...judgeEstimates(outcomes, estimates),
  };
}

const WAIT_COLUMNS = {
  use: 'GPU use, %',
  small: 'Small, p95 wait, h',
  medium: 'Medium',
  large: 'Large',
};
const ESTIMATE_COLUMNS = {
  sampled: 'Waiting jobs sampled',
  close: 'Within 40%, %',
  early: 'Too early, %',
  late: 'Too late, %',
  unknown: 'Unknown, %',
  closeOfAll: 'Within 40%, with those that start at once, %',
};

function printRuns(runs, names: string[], columns: Record<string, string>) {
  printTable([
    ['', 'Seed', ...Object.values(columns)],
    ...names.flatMap(name =>
      runs.map((run, round) => [
        name,
        FIRST_SEED + round,
        ...Object.keys(columns).map(key => run[name][key]),
      ]),
    ),
  ]);
}

/** Each ratio is taken within a seed, and the median of the seeds is judged. */
function judge(runs) {
  const over = pick => median(runs.map(pick));
  for (const name of OURS) {
    target(
      `${name}: free passing's GPU use, times ours`,
      over(run => run['Free passing'].use / run[name].use),
      1,
    );
    for (const [kind, most] of Object.entries({ large: 0.8, small: 0.2 })) {
      target(
        `${name}: p95 wait of ${kind} jobs, times strict order's`,
        over(run => run[name][kind] / run['Strict order'][kind]),
        most,
      );
    }
  }
  target(
    `${OURS[0]}: estimates that are not within 40% of the wait, %`,
    over(run => 100 - run[OURS[0]].close),
    10,
  );
}

benchmark(async () => {
  const runs = Array.from({ length: SEEDS }, (_, round) => {
    const workload = workloadOf(FIRST_SEED + round);
    return Object.fromEntries(
      Object.entries(CONTENDERS).map(([name, contender]) => {
        const before = performance.now();
        const figures = measure(workload, contender);
        const seconds = Math.round((performance.now() - before) / 1000);
        console.log(`seed ${FIRST_SEED + round}, ${name}: ${seconds} s`);
        return [name, figures];
      }),
    );
  });
  const names = Object.keys(CONTENDERS);
  printRuns(runs, names, WAIT_COLUMNS);
  printRuns(runs, OURS, ESTIMATE_COLUMNS);
  const panel = (title: string, unit: string, pick) => ({
    title,
    unit,
    samples: Object.fromEntries(
      names.map(name => [name, runs.map(run => pick(run[name]))]),
    ),
  });
  plot('backfill', [
    panel('Idle GPUs', '%', ({ use }) => 100 - use),
    panel('Large jobs: 95th-percentile wait', 'h', ({ large }) => large),
    panel('Small jobs: 95th-percentile wait', 'h', ({ small }) => small),
  ]);
  judge(runs);
});
