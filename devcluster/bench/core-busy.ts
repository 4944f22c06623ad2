// The scheduler alone with every feature on, in a cluster that goes on working: what it decides is carried out.
import {
  benchmark,
  median,
  printTable,
  setting,
  target,
} from './harness/benchmark';
import { BusyCluster } from './harness/BusyCluster';

const PERCENT = setting('PERCENT', 100, 100);
const SIZE = {
  waiting: 500 * PERCENT,
  nodes: 50 * PERCENT,
  pods: 1000 * PERCENT,
};
const MANY = 10 * PERCENT;
const CASES = {
  'Few teams': { teams: 20 },
  'Many teams': { teams: MANY },
  'Few teams, with reservations': { teams: 20, reserveAfter: 600_000 },
  'Many teams, with reservations': { teams: MANY, reserveAfter: 600_000 },
};
const CHANGES = setting('CHANGES', 30);
const WARM_UP = 3;

const CHANGE_KINDS = {
  'A job comes': (cluster: BusyCluster) => cluster.submit(),
  'A job ends': (cluster: BusyCluster) => cluster.endJob(),
  'A node is cordoned': (cluster: BusyCluster) => cluster.cordon(),
  'An urgent job comes': (cluster: BusyCluster) => cluster.submit(9),
};

const medianOfFirst = (changes: number[][]) =>
  median(changes.map(([first]) => first));

async function measure(mode) {
  const cluster = new BusyCluster(SIZE, mode);
  await cluster.settle();
  const times = new Map(Object.keys(CHANGE_KINDS).map(kind => [kind, []]));
  for (let round = -WARM_UP; round < CHANGES; round++) {
    for (const [kind, change] of Object.entries(CHANGE_KINDS)) {
      change(cluster);
      const cycles = await cluster.settle();
      if (round >= 0) times.get(kind).push(cycles);
    }
  }
  return { times, ...cluster.counts };
}

benchmark(async () => {
  for (const [title, mode] of Object.entries(CASES)) {
    if (!title.match(process.env.BENCH_CASE ?? '')) continue;
    const { times, admissions, evictions, reserving } = await measure(mode);
    const all = [...times.values()].flat();
    printTable([
      [
        title,
        'The next cycle, ms',
        'Later cycles',
        'Their median, ms',
        'The slowest of all, ms',
      ],
      ...[...times, ['All', all] as const].map(([kind, changes]) => {
        const later = changes.flatMap(cycles => cycles.slice(1));
        return [
          kind,
          medianOfFirst(changes),
          later.length,
          later.length > 0 ? median(later) : '',
          Math.max(...changes.flat()),
        ];
      }),
    ]);
    console.log(
      `${admissions} admissions, ${evictions} evictions, and ${reserving} cycles with a reservation`,
    );
    target('the cycle after a change, ms', medianOfFirst(all), 25);
    target('the slowest cycle, ms', Math.max(...all.flat()), 250);
  }
});
