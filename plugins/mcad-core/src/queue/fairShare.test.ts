// Fair share and turns, through the real scheduler in virtual time.
import fc from 'fast-check';
import { GPU, NOW } from '../__fixtures__/queueObjects';
import {
  decide,
  flatTree,
  forestOf,
  nodesOf,
  pendingJob,
  runner,
  subtree,
} from '../__fixtures__/quotaObjects';
import { explainWrapper } from '../advice/explainWrapper';
import { fitOnCluster } from '../advice/fitOnCluster';
import { fitOnSummary } from '../advice/fitOnSummary';
import { History, RecentUse } from '../scheduler';
import { simulatedJobs, SIMULATION_START } from '../simulation/objects';
import { forecastQueue } from '../simulation/forecast';
import { withForecast } from '../simulation/publish';
import { sceneOf } from '../simulation/scene';
import { replay } from '../simulation/replay';
import { viewWrappers } from '../views/queueView';
import { viewQuotas } from '../views/quotaView';
import { recalledHistory } from './recalledHistory';
import { summarizeQueue } from './summary';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const WEEK = 7 * DAY;
const FAIR = { halfLife: WEEK, reserveAfter: 10 * MINUTE };

const jobs = (team, count, { gpus = 1, ...more } = {}) => ({
  ...{ name: team, namespace: team, labels: { teams: team }, count },
  ...{ runTime: HOUR, requests: { [GPU]: `${gpus}` }, ...more },
});

function play(entries, { gpus = 4, trees = [], ...settings } = {}, after) {
  const scenario = {
    nodes: nodesOf(gpus),
    forest: forestOf(trees),
    jobs: simulatedJobs(entries),
  };
  return replay(scenario, { ...FAIR, ...settings }, after).flatMap(
    ({ job, attempts }) =>
      attempts.map(({ start, end }) => ({
        team: job.object.metadata.namespace,
        name: job.object.metadata.name,
        start: (start - SIMULATION_START) / HOUR,
        end: (end - SIMULATION_START) / HOUR,
      })),
  );
}

const startsOf = (runs, team) =>
  runs.filter(each => each.team === team).map(({ start }) => start);
const startedBy = (runs, team, hours) =>
  startsOf(runs, team).filter(start => start < hours).length;
const inOrder = runs =>
  runs.toSorted((a, b) => a.start - b.start).map(({ name }) => name);

describe('teams that borrow', () => {
  it('get GPUs by their weights, however many jobs they queue, where age alone gives all to the first', () => {
    const trees = flatTree(4, { a: 0, b: 0, c: { gpus: 0, weight: 2 } });
    const entries = [jobs('a', 100), jobs('b', 20), jobs('c', 30)];
    const counts = runs => ['a', 'b', 'c'].map(t => startedBy(runs, t, 10));

    expect(counts(play(entries, { trees }))).toEqual([10, 10, 20]);
    expect(counts(play(entries, { trees, halfLife: undefined }))).toEqual([
      40, 0, 0,
    ]);
  });

  it('are compared at each level, whatever the depth of their leaves', () => {
    const trees = [
      ...flatTree(4, { dept: 0, c: 0 }),
      subtree('dept', { a: 0, b: 0 }),
    ];
    const runs = play([jobs('a', 30), jobs('b', 30), jobs('c', 30)], { trees });

    expect(['a', 'b', 'c'].map(t => startedBy(runs, t, 10))).toEqual([
      10, 10, 20,
    ]);
  });

  it('gain nothing by a priority, and come after an owner', () => {
    const trees = flatTree(4, { a: 0, b: 0, c: 2 });
    const runs = play(
      [jobs('a', 30, { priority: 9 }), jobs('b', 30), jobs('c', 30)],
      { trees },
    );

    expect(['a', 'b', 'c'].map(t => startedBy(runs, t, 10))).toEqual([
      10, 10, 20,
    ]);
  });

  it('let one that was idle start its next job first, though another has a reservation', () => {
    const runs = play(
      [jobs('a', 20), jobs('b', 1, { submitAt: 5 * HOUR - MINUTE })],
      { gpus: 1, trees: flatTree(1, { a: 0, b: 0 }) },
    );

    expect(startsOf(runs, 'b')).toEqual([5]);
  });

  it('do not count as idle, and pass a reservation, because their last job has just ended', () => {
    const runs = play(
      [
        jobs('a', 1, { gpus: 2, runTime: 10 * HOUR }),
        jobs('b', 1),
        jobs('a', 1, { name: 'reserved', gpus: 2, submitAt: 5 * MINUTE }),
        jobs('b', 1, { name: 'later', gpus: 2, submitAt: 30 * MINUTE }),
      ],
      { trees: flatTree(4, { a: 0, b: 0 }) },
    );

    expect(inOrder(runs).slice(2)).toEqual(['reserved', 'later']);
  });

  it('do not pass a reservation for ever, however little they have used', () => {
    const trees = flatTree(4, { a: 0, b: { gpus: 0, weight: 1000 } });
    const stream = { submitAt: HOUR, every: 20 * MINUTE };
    const runs = play(
      [
        jobs('a', 1, { gpus: 4 }),
        jobs('a', 1, { name: 'large', gpus: 4, submitAt: 2 * HOUR }),
        jobs('b', 60, stream),
      ],
      { trees },
    );

    expect(runs.find(({ name }) => name === 'large').start).toBeLessThan(3.5);
  });
});

describe('within a leaf, or with no tree', () => {
  it('namespaces take turns at equal priority, and each keeps its order', () => {
    const runs = play(
      [jobs('a', 4), jobs('b', 2), jobs('c', 2, { priority: -1 })],
      { gpus: 1 },
    );

    expect(inOrder(runs).join(' ')).toBe('a-1 b-1 a-2 b-2 a-3 a-4 c-1 c-2');
  });

  it('a job that can never start costs its namespace no turn', () => {
    const runs = play([jobs('a', 9), jobs('b', 1, { gpus: 9 }), jobs('b', 2)], {
      gpus: 1,
    });

    expect(startsOf(runs, 'b')).toEqual([1, 3]);
  });

  it("submitters share their namespace's turns", () => {
    const by = (submitter, namespace, n) => {
      const object = pendingJob(`${submitter}-${n}`, 1, { namespace });
      object.metadata.annotations = { 'mcad.dev/submitter': submitter };
      return object;
    };
    const waiting = [1, 2, 3].flatMap(n => [
      by('ann', 'red', n),
      by('bob', 'red', n),
      by('cat', 'blue', n),
    ]);

    expect(decide({ waiting, nodes: nodesOf(6) }).admitted.join(' ')).toBe(
      'ann-1 cat-1 bob-1 cat-2 ann-2 cat-3',
    );
  });
});

describe('with preemption', () => {
  it('a team far over its share gives way until the two are even', () => {
    const runs = play(
      [
        jobs('a', 4, { runTime: 9 * DAY }),
        jobs('b', 4, { runTime: 9 * DAY, submitAt: DAY }),
      ],
      { trees: flatTree(4, { a: 0, b: 0 }), preemption: true },
    );

    expect(startedBy(runs, 'b', 25)).toBe(2);
    expect(startedBy(runs, 'b', 9 * 24)).toBe(2);
  });

  it('takes only what is borrowed, and tells the victim why', () => {
    const use = new Map([['teams=a', { hours: 900, size: 0, since: NOW }]]);
    const { victims, eviction } = decide({
      trees: flatTree(4, { a: 3, b: { gpus: 0, weight: 9 } }),
      nodes: nodesOf(4),
      running: [1, 2, 3, 4].map(n =>
        runner(`a${n}`, 1, 'n1', { leaf: 'a', namespace: 'a', age: 9 - n }),
      ),
      waiting: [1, 2].map(n => pendingJob(`b${n}`, 1, { leaf: 'b' })),
      ...{ preemption: true, halfLife: WEEK },
      recall: () => new History(new RecentUse(use)),
    });

    expect(victims).toEqual(['a4']);
    expect(eviction.a4).toMatchObject({
      cause: 'FairShare',
      message: expect.stringContaining('over twice as much for its weight'),
    });
  });

  it.each([
    ['as little as', 0, ['low']],
    ['more than', 900, []],
  ])(
    'a higher priority evicts only if its team is not ahead: it has used %s the other',
    (_, hours, victims) => {
      const use = new Map([['teams=a', { hours, size: 0, since: NOW }]]);
      const decided = decide({
        trees: flatTree(8, { a: 0, b: 0 }),
        running: [runner('low', 8, 'n1', { leaf: 'b' })],
        waiting: [pendingJob('high', 8, { leaf: 'a', priority: 1 })],
        ...{ preemption: true, halfLife: WEEK },
        recall: () => new History(new RecentUse(use)),
      });

      expect(decided.victims).toEqual(victims);
    },
  );

  it('gives the reservation to a higher priority that counts, though the other team has used less', () => {
    const { why } = decide({
      trees: flatTree(8, { a: 0, b: 0, c: 0 }),
      running: [runner('top', 8, 'n1', { leaf: 'c', priority: 9 })],
      waiting: [
        pendingJob('high', 8, { leaf: 'a', priority: 1, age: 700 }),
        pendingJob('low', 8, { leaf: 'b', age: 800 }),
      ],
      ...{ preemption: true, ...FAIR },
      recall: () =>
        new History(
          new RecentUse(
            new Map([['teams=a', { hours: 1, size: 0, since: NOW }]]),
          ),
        ),
    });

    expect(why.high.reason).toBe('Reserved');
    expect(why.low.reason).not.toBe('Reserved');
  });

  it('tells a job why its priority evicts no borrower', () => {
    const use = new Map([['teams=a', { hours: 900, size: 0, since: NOW }]]);
    const high = pendingJob('high', 8, { leaf: 'a', priority: 1 });
    const { plan, why } = decide({
      trees: flatTree(8, { a: 0, b: 0 }),
      running: [runner('low', 8, 'n1', { leaf: 'b' })],
      waiting: [high],
      ...{ preemption: true, halfLife: WEEK },
      recall: () => new History(new RecentUse(use)),
    });
    const mcad = { phase: 'Queued', waiting: why.high };
    const told = { ...high, status: { mcad } };
    const summary = summarizeQueue(plan.queue, plan);

    const advice = explainWrapper(told, {
      ...{ summary, wrappers: [told], now: NOW },
    }).remedies.join(' ');

    expect(advice).toContain('"a" is over its fair share, so no priority');
    expect(advice).not.toContain('or work that borrows');
  });

  it('no two teams evict each other in turn', () => {
    const int = (min, max) => fc.integer({ min, max });
    const team = fc.record({
      weight: int(1, 3),
      quota: fc.constantFrom(0, 0, 1, 2),
      gpus: fc.constantFrom(1, 1, 2, 3),
      priority: fc.constantFrom(0, 0, 1),
      day: int(0, 6),
    });
    let evictions = 0;
    const property = fc.property(fc.tuple(team, team, team), all => {
      const named = all.map((each, i) => ({ ...each, name: 'abc'[i] }));
      const leaves = named.map(t => [t.name, { ...t, gpus: t.quota }]);
      const entries = named.map(({ name, gpus, priority, day }) =>
        jobs(name, 5, {
          gpus,
          priority,
          submitAt: day * DAY,
          runTime: 5 * WEEK,
        }),
      );
      // Nothing ends before this, so nothing but the use decides.
      entries.push(jobs('a', 1, { name: 'end', submitAt: 3 * WEEK }));
      let watched;
      const watch = ({ object }, cluster) => {
        const { scheduler } = cluster;
        watched ??= jest.spyOn(cluster, 'evict');
        if (object.metadata.name !== 'end') return;
        for (const id of [...scheduler.queue.byId.keys()])
          scheduler.setPending(id, undefined);
      };
      const trees = flatTree(8, Object.fromEntries(leaves));
      play(entries, { gpus: 8, trees, preemption: true }, watch);
      const pairs = new Set();
      const teamOf = new Map(
        simulatedJobs(entries).map(({ object: { metadata } }) => [
          metadata.uid,
          metadata.namespace,
        ]),
      );
      for (const [{ workload, ground }, by] of watched.mock.calls) {
        const [winner, victim] = [by, workload.id].map(id => teamOf.get(id));
        pairs.add(`${winner}${victim}`);
        if (ground.cause === 'FairShare') evictions += 1;
      }
      expect(
        [...pairs].filter(([a, b]) => a !== b && pairs.has(b + a)),
      ).toEqual([]);
    });

    fc.assert(property, { seed: 22, numRuns: 30, endOnFailure: true });
    expect(evictions).toBeGreaterThan(15);
  });
});

describe('what is published', () => {
  const trees = flatTree(4, { vision: 0, speech: { gpus: 0, weight: 3 } });
  const of = (leaf, name, age = 0) =>
    pendingJob(name, 1, { leaf, namespace: leaf, age });
  const waiting = [
    ...[1, 2, 3].map(n => of('vision', `v${n}`, 100 - n)),
    ...[1, 2, 3].map(n => of('speech', `s${n}`, 10 - n)),
  ];
  const use = () =>
    new RecentUse(
      new Map([
        ['teams=vision', { hours: 3.1, size: 0, since: NOW }],
        ['teams=speech', { hours: 0.9, size: 0, since: NOW }],
      ]),
    );
  const running = [runner('hog', 4, 'n1', { leaf: 'vision' })];
  const cluster = {
    ...{ trees, nodes: nodesOf(4), running, waiting, halfLife: WEEK },
    recall: () => new History(use()),
  };
  const names = ({ queue }) => queue.map(({ uid }) => uid.slice(4));

  it('has the order in which they then start, and fit agrees with either rights', () => {
    const { plan } = decide(cluster);
    const summary = summarizeQueue(plan.queue, plan);
    const newcomer = of('speech', 'new');
    const wrappers = [running[0].wrapper, ...waiting];
    const { pods } = running[0];
    const all = { summary, wrappers, pods, nodes: cluster.nodes };
    const own = { summary, wrappers: waiting.slice(3) };

    expect(names(summary)).toEqual(['s1', 's2', 's3', 'v1', 'v2', 'v3']);
    expect(decide({ ...cluster, running: [] }).admitted).toEqual(
      names(summary).slice(0, 4),
    );
    expect(viewWrappers(waiting, summary).map(({ name }) => name)).toEqual(
      names(summary),
    );
    expect(fitOnCluster([newcomer], all, NOW)[0].position).toBe(4);
    expect(fitOnSummary([newcomer], own, NOW)[0].position).toBe(4);
  });

  it('has expected starts that follow use, and not age', () => {
    const limit = { schedulingSpec: { dispatchDuration: { expected: 3600 } } };
    const whole = (leaf, name, age) =>
      pendingJob(name, 4, { leaf, namespace: leaf, age, ...limit });
    const { plan } = decide({
      ...cluster,
      running: [runner('hog', 4, 'n1', { leaf: 'vision', ...limit })],
      waiting: [
        whole('vision', 'v1', 100),
        ...[1, 2].map(n => whole('speech', `s${n}`, 10 - n)),
      ],
    });

    const { queue } = withForecast(
      summarizeQueue(plan.queue, plan),
      forecastQueue(sceneOf(plan.queue.sceneSource(), NOW)),
    );

    const starts = queue.map(({ estimate }) => Date.parse(estimate.startsAt));
    expect(names({ queue })).toEqual(['s1', 's2', 'v1']);
    expect(starts.map(time => (time - starts[0]) / HOUR)).toEqual([0, 1, 2]);
  });

  it('lets fit tell a turn with no tree', () => {
    const red = [1, 2, 3].map(n => of('red', `r${n}`, 100 - n));
    const { plan } = decide({
      running: [runner('first', 8, 'n1', { namespace: 'red' })],
      waiting: [...red, of('blue', 'b1', 5)],
    });
    const summary = summarizeQueue(plan.queue, plan);
    const sight = { summary, wrappers: [of('blue', 'b1', 5)] };

    expect(names(summary)).toEqual(['b1', 'r1', 'r2', 'r3']);
    expect(fitOnSummary([of('blue', 'b2')], sight, NOW)[0].position).toBe(3);
  });

  it('does not change as use fades, and its readers work the share out', () => {
    const { plan } = decide(cluster);
    const { queue } = plan;
    const summary = summarizeQueue(queue, plan);
    const later = queue.schedule(queue.feed.context, NOW + DAY);
    const shareAt = now => viewQuotas(summary.quotas, now)[0].nodes[1];
    const sight = { summary, wrappers: waiting, now: NOW };

    expect(summarizeQueue(queue, later)).toEqual(summary);
    expect(later.retold).toEqual([]);
    expect(shareAt(NOW).fairShare).toMatchObject({ weight: 1, ratio: 3.1 });
    expect(shareAt(NOW + DAY).fairShare.ratio).toBe(4);
    expect(explainWrapper(waiting[0], sight).line.words).toContain(
      'vision has used 3.1 times its share this week.',
    );
  });
});

it('recalls recorded use, faded, for each node above its leaf, and of what the tree limits', () => {
  const row = (day, leaf) => ({
    ...{ day, quota: { teams: leaf }, flavor: '' },
    hours: { [GPU]: 100, cpu: 1e6 },
  });
  const { use } = recalledHistory(
    new History().turns,
    () => [
      row('2026-03-01', 'a'),
      row('2026-03-08', 'b'),
      row('2026-03-08', 'gone'),
    ],
    {
      forest: forestOf(flatTree(4, { a: 0, b: 0 })),
      now: Date.parse('2026-03-15T12:00:00Z'),
      halfLife: WEEK,
    },
  );
  const hours = name => Math.round(use.accounts.get(`teams=${name}`).hours);

  expect(['a', 'b', 'root'].map(hours)).toEqual([25, 50, 75]);
});
