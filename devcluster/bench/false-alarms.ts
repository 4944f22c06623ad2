// How often the verdict on jobs blames a good agent, and how soon it finds a bad one.
import { judgeJobs } from '@mcad/core/testing';
import { seededRandom } from '../src/faults/seededRandom';
import {
  benchmark,
  median,
  printTable,
  setting,
  target,
} from './harness/benchmark';

const CANARIES = setting('CANARIES', 300);
const NODES = Array.from({ length: 20 }, (_, n) => ({
  node: { metadata: { name: String(n) } },
}));
/** How many nodes are updated in each wave. */
const WAVES = [1, 4, 10];
const JOBS_PER_WAVE = 200;
const RULE = { action: 'Fail', minCases: 5 };

/** `rate` is that of any pod, and `harmed` that of one on an updated node. */
const SCENARIOS = [
  { name: '2% everywhere', rate: 0.02 },
  { name: '20% everywhere', rate: 0.2 },
  { name: '50% everywhere', rate: 0.5 },
  { name: '5% of pods, jobs of 1 to 8', rate: 0.05, mostPods: 8 },
  { name: '5%, and 80% in an outage', rate: 0.05, outage: 0.8 },
  { name: '5%, and 100% if updated', rate: 0.05, harmed: 1 },
  { name: '5%, and 50% if updated', rate: 0.05, harmed: 0.5 },
  { name: '5%, and 20% if updated', rate: 0.05, harmed: 0.2 },
];

function podsOfJob(scenario, { updated, job, now }, random) {
  const { mostPods = 1, outage, harmed } = scenario;
  const isOutage = outage && job >= 100 && job < 160;
  const rate = isOutage ? outage : scenario.rate;
  return Array.from({ length: 1 + Math.floor(random() * mostPods) }, () => {
    const node = Math.floor(random() * NODES.length);
    return {
      job: String(job),
      pod: String(random()),
      node: String(node),
      startedAt: now,
      endedAt: now,
      failed: random() < (harmed && node < updated ? harmed : rate),
    };
  });
}

/** The verdict is asked after every job, and only what it stores is carried on. */
function trips(scenario, updated, random) {
  const wave = {
    slots: NODES.slice(0, updated),
    others: NODES.slice(updated),
    since: new Date(0).toISOString(),
    waves: WAVES.length,
  };
  let stored = judgeJobs(RULE, { ...wave, now: 0 }).jobs;
  for (let job = 1; job <= JOBS_PER_WAVE; job++) {
    const now = job * 20_000;
    const jobEnds = podsOfJob(scenario, { updated, job, now }, random);
    const ruling = judgeJobs(RULE, { ...wave, stored, jobEnds, now });
    // No job is shown twice, so their digests would only cost time.
    stored = { ...ruling.jobs, counted: '' };
    if (ruling.state === 'Tripped') return stored.updated.failed;
  }
  return undefined;
}

function runCanary(scenario, random) {
  for (const [wave, updated] of WAVES.entries()) {
    const failed = trips(scenario, updated, random);
    if (failed) return [{ wave, failed }];
  }
  return [];
}

benchmark(async () => {
  const results = SCENARIOS.map(scenario => {
    const random = seededRandom(scenario.name);
    const alarms = Array.from({ length: CANARIES }).flatMap(() =>
      runCanary(scenario, random),
    );
    return { ...scenario, alarms };
  });
  printTable([
    [
      'Failures',
      `Stopped, of ${CANARIES}`,
      'In the first wave',
      'Failed on updated nodes in that wave, median',
    ],
    ...results.map(({ name, alarms }) => [
      name,
      alarms.length,
      alarms.filter(({ wave }) => wave === 0).length,
      alarms.length ? median(alarms.map(({ failed }) => failed)) : '',
    ]),
  ]);
  for (const { name, alarms } of results.filter(each => !each.harmed)) {
    target(`false alarms with ${name}, %`, (100 * alarms.length) / CANARIES, 1);
  }
});
