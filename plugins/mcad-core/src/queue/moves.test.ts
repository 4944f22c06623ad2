import fc from 'fast-check';
import { GPU, meta, node, NOW, pod } from '../__fixtures__/queueObjects';
import {
  decide,
  flatTree,
  nodesOf,
  pendingJob,
  runner,
} from '../__fixtures__/quotaObjects';
import { live, SETTINGS, step, stored } from '../__fixtures__/wrapperSteps';
import { warningsOf } from '../appwrapper/lifecycle/messages';
import { requeue } from '../appwrapper/lifecycle/transitions';
import { readWrapper } from '../appwrapper/model';
import { toMicroTime } from '../kube';
import { UNLIMITED } from '../scheduler/Batch';
import { forecastQueue } from '../simulation/forecast';
import { simulatedJobs, simulatedNodes } from '../simulation/objects';
import { replay } from '../simulation/replay';
import { sceneOf } from '../simulation/scene';
import { PLAIN_QUEUE } from '../workloads/context';
import { scheduleOnce } from './scheduleOnce';

const MINUTE = 60_000;
const MOVABLE = { 'mcad.dev/movable': 'true' };

const annotated = (object, annotations) => ({
  ...object,
  metadata: { ...object.metadata, annotations },
});
const movable = (...args) => {
  const { wrapper, pods } = runner(...args);
  return { wrapper: annotated(wrapper, MOVABLE), pods };
};
const told = (object, reason) => ({
  ...object,
  status: {
    mcad: { ...object.status?.mcad, phase: 'Queued', waiting: { reason } },
  },
});
const labelled = (label, values, gpus = 8) =>
  values.map((value, i) =>
    node(`n${i + 1}`, { [GPU]: gpus }, { labels: { [label]: value } }),
  );

/** For each job that is moved, the nodes that it goes to. */
const movesIn = parts =>
  Object.fromEntries(
    Object.entries(decide(parts).eviction).map(([name, { to }]) => [
      name,
      to?.podSets.flat().map(each => each.node),
    ]),
  );

const large = pendingJob('large', 8);
const small = movable('small', 2, 'n1', { age: 60 });
const fixed = runner('fixed', 4, 'n2');
const SCATTERED = {
  nodes: nodesOf(8, 8),
  running: [small, fixed],
  waiting: [large],
};

describe('a job that waits only for scattered capacity', () => {
  it.each([false, true])(
    'has a movable job restarted elsewhere (preemption: %s)',
    preemption => {
      const waiting = [pendingJob('large', 8, { priority: 10 })];

      expect(decide({ ...SCATTERED, waiting, preemption })).toMatchObject({
        victims: ['small'],
        why: { large: { reason: 'Defragmenting' } },
        eviction: {
          small: {
            cause: 'Move',
            message: expect.stringContaining('Moved for "large"'),
            to: { podSets: [[{ node: 'n2', pods: 1 }]] },
          },
        },
      });
    },
  );

  it('moves nobody who has not agreed, whatever the priorities', () => {
    const running = [runner('small', 2, 'n1'), fixed];
    const waiting = [pendingJob('large', 8, { priority: 10 })];

    for (const each of [waiting, [told(waiting[0], 'Defragmenting')]]) {
      expect(decide({ ...SCATTERED, running, waiting: each })).toMatchObject({
        victims: [],
        why: { large: { reason: 'Fragmentation' } },
      });
    }
  });

  it('moves nobody unless each has a place', () => {
    const running = [
      movable('small', 4, 'n1'),
      runner('b', 5, 'n2'),
      runner('c', 5, 'n3'),
    ];

    expect(movesIn({ ...SCATTERED, nodes: nodesOf(8, 8, 8), running })).toEqual(
      {},
    );
  });

  it('moves nobody where work that is leaving anyway will do', () => {
    const leaving = runner('leaving', 1, 'n3', {
      record: { phase: 'Removing' },
    });
    const running = [small, fixed, leaving];

    expect(movesIn({ ...SCATTERED, nodes: nodesOf(8, 8, 8), running })).toEqual(
      {},
    );
  });

  it('moves nobody while it lacks quota too', () => {
    const running = [
      movable('small', 2, 'n1', { leaf: 'a' }),
      runner('fixed', 4, 'n2', { leaf: 'b' }),
    ];
    const waiting = [pendingJob('large', 8, { leaf: 'a' })];
    const under = gpus => ({
      ...{ ...SCATTERED, running, waiting },
      trees: flatTree(16, { a: { gpus, hard: true }, b: 4 }),
    });

    expect(movesIn(under(9))).toEqual({});
    expect(movesIn(under(10))).toEqual({ small: ['n2'] });
  });

  it('gets one domain of a topology that it requires', () => {
    const gang = annotated(pendingJob('gang', 8, { pods: 2 }), {
      'mcad.dev/topology-required': 'rack',
    });

    expect(
      movesIn({
        nodes: labelled('rack', [...'aabb']),
        running: [movable('small', 2, 'n1'), runner('fixed', 4, 'n3')],
        waiting: [gang],
      }),
    ).toEqual({ small: ['n3'] });
  });

  it('keeps a moved job on its flavor', () => {
    const record = { assignment: { flavors: { '0-0': 'A100' } } };
    const on = products => ({
      nodes: labelled('nvidia.com/gpu.product', products),
      running: [
        movable('small', 4, 'n1', { record }),
        runner('b', 5, 'n2'),
        runner('c', 5, 'n3'),
        runner('d', 4, 'n4'),
      ],
      waiting: [large],
    });

    expect(movesIn(on(['A100', 'A100', 'A100', 'H100']))).toEqual({});
    expect(movesIn(on(['A100', 'A100', 'A100', 'A100']))).toEqual({
      small: ['n4'],
    });
  });

  it('moves nobody onto capacity that is reserved for a job ahead of it', () => {
    const limited = { schedulingSpec: { dispatchDuration: { limit: 7200 } } };
    const first = pendingJob('first', 12, { age: 3600 });
    const parts = {
      nodes: nodesOf(8, 12),
      running: [small, runner('fixed', 6, 'n2', limited)],
      waiting: [first, large],
    };

    expect(movesIn(parts)).toEqual({ small: ['n2'] });
    expect(movesIn({ ...parts, reserveAfter: MINUTE })).toEqual({});
  });

  it('moves nobody onto nodes that are booked before it would be gone', () => {
    const { running } = SCATTERED;
    const nodes = SCATTERED.nodes.map(({ metadata, ...rest }) => ({
      ...rest,
      metadata: { ...metadata, labels: { name: metadata.name } },
    }));
    const [start, end] = [600, 660].map(minutes =>
      new Date(NOW + minutes * MINUTE).toISOString(),
    );
    const booking = {
      metadata: { name: 'b' },
      spec: { start, end, nodeSelector: { name: 'n2' } },
    };
    const schedulingSpec = { dispatchDuration: { limit: 3600 } };
    const brief = pendingJob('large', 8, { schedulingSpec });
    const movesOf = ({ wrapper }) =>
      scheduleOnce(
        {
          ...{ nodes, bookings: [booking] },
          wrappers: [wrapper, fixed.wrapper, brief],
          pods: running.flatMap(each => each.pods),
        },
        NOW,
      ).preemptions;

    expect(movesOf(small)).toEqual([]);
    expect(movesOf(movable('small', 2, 'n1', { schedulingSpec }))).toHaveLength(
      1,
    );
  });

  it('moves a job that is only in the way of another move', () => {
    expect(
      movesIn({
        nodes: nodesOf(8, 6, 3),
        running: [
          movable('a', 5, 'n1'),
          movable('b', 3, 'n2'),
          runner('fixed', 1, 'n2'),
        ],
        waiting: [large],
      }),
    ).toEqual({ a: ['n2'], b: ['n3'] });
  });

  it('finds the one node of a large cluster that a single move clears', () => {
    const sizes = Array(80).fill(8);
    const running = sizes.flatMap((_, i) =>
      (i === 70 ? [3] : [2, 2]).map((gpus, k) =>
        movable(`r${i}-${k}`, gpus, `n${i + 1}`),
      ),
    );

    const { victims } = decide({
      ...SCATTERED,
      nodes: nodesOf(...sizes),
      running,
    });

    expect(victims).toEqual(['r70-0']);
  });

  it('repeats a large search that has found nothing only after a pause', () => {
    // Each node has 3 GPUs free, which is no place for 5.
    const nodes = nodesOf(...Array(101).fill(8));
    const running = nodes.map((_, i) => movable(`r${i}`, 5, `n${i + 1}`));
    const wrappers = [...running.map(each => each.wrapper), large];
    const pods = running.flatMap(each => each.pods);
    const { queue, wakeAt } = scheduleOnce({ nodes, wrappers, pods }, NOW);
    expect(wakeAt).toBeUndefined();

    queue.noteNode('new', node('new', { [GPU]: 5 }));

    expect(queue.schedule(PLAIN_QUEUE, NOW + 1000)).toMatchObject({
      preemptions: [],
      wakeAt: NOW + 10_000,
    });
    expect(queue.schedule(PLAIN_QUEUE, NOW + 10_000).preemptions).toHaveLength(
      1,
    );
  });

  it('moves nobody within a guaranteed run time', () => {
    const guaranteed = decide({ ...SCATTERED, guaranteedRunTime: 5 * MINUTE });

    expect(guaranteed.victims).toEqual([]);
    expect(guaranteed.plan.wakeAt).toBe(NOW + 4 * MINUTE);
  });

  it('moves nobody before its dry run has passed', () => {
    const { nodes, running } = SCATTERED;
    const context = { ...PLAIN_QUEUE, checksStarts: true };
    const wrappers = [...running.map(each => each.wrapper), large];
    const pods = running.flatMap(each => each.pods);

    const { queue, checks, preemptions } = scheduleOnce(
      { ...context, nodes, wrappers, pods },
      NOW,
    );

    expect(preemptions).toEqual([]);
    queue.noteCheck(checks[0], undefined, NOW);
    expect(queue.schedule(context, NOW).preemptions).toHaveLength(1);
  });
});

describe('a move, with the controller restarted at each step', () => {
  const winner = told(large, 'Defragmenting');
  const { eviction } = decide({ ...SCATTERED, waiting: [winner] });
  const stopping = step(small.wrapper, {
    pods: small.pods,
    sightings: [live('small')],
    eviction: eviction.small,
  });
  const removing = stored(small.wrapper, stopping);
  const queued = stored(
    removing,
    requeue(
      { ...{ now: NOW, pods: [] }, wrapper: readWrapper(removing) },
      removing.status.mcad.ending,
    ),
  );
  const thief = pendingJob('thief', 3, { priority: 100, age: 600 });
  const started = runner('large', 8, 'n1');
  const afterwards = { ...SCATTERED, running: [fixed] };

  it('keeps both places during a notice, and drops it if the winner goes', () => {
    const asking = annotated(small.wrapper, {
      ...MOVABLE,
      'mcad.dev/checkpoint-grace': '1m',
    });
    const { pods } = small;
    const wrapper = stored(
      asking,
      step(asking, {
        pods: pods.map(each => ({ ...each, status: { phase: 'Running' } })),
        sightings: [live('small')],
        eviction: eviction.small,
        settings: { ...SETTINGS, maxCheckpointGrace: 5 * MINUTE },
      }),
    );
    const running = [{ wrapper, pods }, fixed];
    const among = waiting => decide({ ...SCATTERED, running, waiting });
    const orderIn = ({ plan }) => plan.queue.evictionOf(readWrapper(wrapper));

    expect(wrapper.status.mcad.phase).toBe('Running');
    expect(among([winner, thief]).admitted).toEqual([]);
    expect(orderIn(among([winner, thief]))).toEqual(eviction.small);
    expect(among([thief]).admitted).toEqual(['thief']);
    expect(orderIn(among([thief]))).toBeUndefined();
  });

  it('uses no retry, and is an Event', () => {
    expect(stopping.event).toMatchObject({ type: 'Normal', reason: 'Moved' });
    expect(queued.status.mcad.retries).toBeUndefined();
  });

  it("keeps both jobs' nodes from others while the pods stop", () => {
    const running = [{ wrapper: removing, pods: small.pods }, fixed];
    const modest = pendingJob('modest', 2);

    expect(
      decide({ ...SCATTERED, running, waiting: [winner, thief, modest] }),
    ).toMatchObject({
      admitted: ['modest'],
      victims: [],
      why: { large: { reason: 'Defragmenting' } },
    });
  });

  it('starts the winner once the pods are gone', () => {
    expect(
      decide({ ...afterwards, waiting: [winner, thief, queued] }),
    ).toMatchObject({
      admitted: ['large'],
      why: { small: { reason: 'Moving' } },
    });
  });

  it('does not start the job when a cycle ends before the turn of its winner', () => {
    const first = told(
      pendingJob('first', 1, { priority: 99 }),
      'Defragmenting',
    );
    const { queue } = decide({
      ...afterwards,
      nodes: nodesOf(8, 8, 1),
      waiting: [],
    }).plan;
    for (const each of [first, winner, queued])
      queue.noteWrapper(each.metadata.uid, each);

    const { admitted } = queue.schedule(queue.feed.context, NOW, {
      ...UNLIMITED,
      admissions: 1,
    });

    expect(admitted.map(({ name }) => name)).toEqual(['first']);
  });

  it("starts the job before all others once the winner's pods have nodes, or are slow to come", () => {
    const waiting = [thief, told(queued, 'Moving')];
    const starting = { ...started, pods: [] };
    const at = (first, now) =>
      decide({ ...SCATTERED, running: [fixed, first], waiting, now });

    const { admitted, verdict } = at(started, NOW);

    expect(admitted).toEqual(['small']);
    expect(verdict.small.assignment.podSets[0].nodes[0].name).toBe('n2');
    expect(at(starting, NOW)).toMatchObject({
      admitted: [],
      plan: { wakeAt: NOW + 30_000 },
    });
    expect(at(starting, NOW + 30_000).admitted).toEqual(['small']);
  });

  it('keeps its quota too', () => {
    const hard = { [`requests.${GPU}`]: 14 };
    const parts = {
      nodes: nodesOf(8, 8, 1),
      resourceQuotas: [{ metadata: meta('cap'), spec: { hard } }],
    };
    const waiting = [winner, pendingJob('other', 1, { priority: 100 })];

    for (const pods of [small.pods, []]) {
      const running = [{ wrapper: removing, pods }, fixed];
      expect(decide({ ...parts, running, waiting }).why).toMatchObject({
        large: { reason: 'Defragmenting' },
        other: { reason: 'ResourceQuota' },
      });
    }
  });

  it('says that it is moving while its winner waits for another', () => {
    const slow = runner('slow', 1, 'n1', { record: removing.status.mcad });
    slow.wrapper.status.mcad.preemptions = [
      { ...removing.status.mcad.preemptions[0], to: undefined },
    ];
    const parts = { running: [fixed, slow], waiting: [winner, thief, queued] };

    expect(decide({ ...SCATTERED, ...parts })).toMatchObject({
      admitted: [],
      why: { small: { reason: 'Moving' } },
    });
  });

  it('waits for the notice of a job whose nodes are its place', () => {
    const notice = {
      since: toMicroTime(NOW),
      until: toMicroTime(NOW + 5 * MINUTE),
      eviction: {
        ...eviction.small,
        to: { podSets: [[{ node: 'n3', pods: 1 }]] },
      },
    };
    const running = [movable('slow', 3, 'n2', { record: { notice } })];

    expect(
      decide({
        nodes: nodesOf(8, 3, 3),
        running,
        waiting: [winner, thief, queued],
      }),
    ).toMatchObject({
      admitted: [],
      why: {
        large: {
          reason: 'Defragmenting',
          message: expect.stringContaining('to write a checkpoint'),
        },
        small: { reason: 'Moving' },
      },
    });
  });

  it('goes on when the winner is deleted', () => {
    expect(decide({ ...afterwards, waiting: [queued] }).admitted).toEqual([
      'small',
    ]);
  });

  it('leaves the job in its old position if its place is lost', () => {
    const stray = pod('stray', { [GPU]: 4 }, { on: 'n2' });
    const parts = { running: [fixed, started], waiting: [queued] };

    expect(decide({ ...SCATTERED, ...parts, pods: [stray] })).toMatchObject({
      admitted: [],
      why: { small: { reason: 'InsufficientResources' } },
    });
  });

  it('keeps nothing for a job that has since waited for another reason', () => {
    const waiting = [winner, thief, told(queued, 'Suspended')];

    expect(decide({ ...afterwards, waiting }).admitted).toEqual([
      'large',
      'thief',
    ]);
  });

  it('has an expected start for both', () => {
    const limited = runner('fixed', 4, 'n2', {
      schedulingSpec: { dispatchDuration: { limit: 7200 } },
    });
    const waiting = [winner, thief, queued];
    const { plan } = decide({ ...SCATTERED, running: [limited], waiting });

    const { estimates } = forecastQueue(sceneOf(plan.queue.sceneSource(), NOW));

    expect(
      ['large', 'small', 'thief'].map(
        name => Date.parse(estimates.get(`uid-${name}`).startsAt) - NOW,
      ),
    ).toEqual([0, 0, 120 * MINUTE]);
  });
});

describe('a job that has been moved', () => {
  const since = (minutes, by) => {
    const time = toMicroTime(NOW - minutes * MINUTE);
    const record = { preemptions: [{ cause: 'Move', by, time }] };
    const running = [movable('small', 2, 'n1', { record }), fixed];
    return decide({ ...SCATTERED, running });
  };

  it('rests for half an hour', () => {
    const resting = since(29, 'uid-other');

    expect(resting.victims).toEqual([]);
    expect(resting.plan.wakeAt).toBe(NOW + MINUTE);
    expect(since(30, 'uid-other').victims).toEqual(['small']);
  });

  it('is never moved for the same job again', () => {
    expect(since(600, 'uid-large').victims).toEqual([]);
  });
});

it.each([
  ['yes', small.wrapper, '"yes" is neither "true" nor "false"'],
  [
    'true',
    pendingJob('wide', 1, { pods: 257 }),
    'a job of more than 256 pods is not moved',
  ],
])(
  'warns of mcad.dev/movable: %s where it does nothing',
  (value, object, why) => {
    const wrapper = readWrapper(
      annotated(object, { 'mcad.dev/movable': value }),
    );

    expect(warningsOf(wrapper, wrapper.record)).toEqual([
      `The annotation mcad.dev/movable is ignored: ${why}.`,
    ]);
  },
);

it('moves as few as trying every placement of every set does', () => {
  /** Whether pods of these sizes fit what is free. */
  const packs = ([size, ...rest], free) =>
    size === undefined ||
    free.some((n, i) => n >= size && packs(rest, free.with(i, n - size)));
  const between = (min, max) => fc.integer({ min, max });
  const work = fc.record({
    gpus: fc.constantFrom(1, 1, 2, 2, 3, 4),
    isMovable: fc.constantFrom(true, true, true, false),
  });
  const counts = [];
  const property = fc.property(
    fc.array(fc.array(work, { minLength: 1, maxLength: 2 }), {
      minLength: 3,
      maxLength: 5,
    }),
    fc.record({ gpus: between(6, 8), pods: between(1, 2) }),
    (byNode, { gpus, pods }) => {
      const jobs = byNode.flatMap((all, on) => all.map(j => ({ ...j, on })));
      const movers = jobs.filter(each => each.isMovable);
      const sets = movers.reduce(
        (all, next) => all.flatMap(set => [set, [...set, next]]),
        [[]],
      );
      const sizes = sets
        .filter(set => {
          const free = byNode.map(() => 8);
          for (const each of jobs)
            if (!set.includes(each)) free[each.on] -= each.gpus;
          const moved = set.map(each => each.gpus);
          return packs([...Array(pods).fill(gpus), ...moved], free);
        })
        .map(set => set.length);

      const { victims } = decide({
        nodes: nodesOf(...byNode.map(() => 8)),
        running: jobs.map((each, i) =>
          (each.isMovable ? movable : runner)(
            `r${i}`,
            each.gpus,
            `n${each.on + 1}`,
          ),
        ),
        waiting: [pendingJob('large', gpus, { pods })],
      });

      expect(victims).toHaveLength(sizes.length ? Math.min(...sizes) : 0);
      counts.push(victims.length);
    },
  );

  fc.assert(property, { seed: 22, numRuns: 200 });
  expect(counts).toEqual(expect.arrayContaining([0, 1, 2, 3]));
});

it('starts each moved job again at once, under any load', () => {
  const entry = fc.record({
    minutes: fc.integer({ min: 10, max: 120 }),
    submitAt: fc.integer({ min: 0, max: 300 }).map(n => n * MINUTE),
    gpus: fc.constantFrom(1, 1, 2, 2, 3, 4, 8),
    movable: fc.constantFrom(true, true, false),
  });
  const nodes = simulatedNodes([
    { name: 'n', count: 4, allocatable: { [GPU]: '8' } },
  ]);
  let moves = 0;
  const property = fc.property(
    fc.array(entry, { minLength: 40, maxLength: 40 }),
    fc.constantFrom(undefined, 10 * MINUTE),
    (entries, reserveAfter) => {
      const jobs = simulatedJobs(
        entries.map(({ minutes, gpus, ...rest }) => ({
          ...{ name: 'job', requests: { [GPU]: gpus }, ...rest },
          runTime: minutes * MINUTE,
        })),
      );

      for (const each of replay({ nodes, jobs }, { reserveAfter })) {
        const { result, attempts, preemptions, job } = each;
        expect(result).toBe('Completed');
        const { annotations } = job.object.metadata;
        expect(preemptions === 0 || 'mcad.dev/movable' in annotations).toBe(
          true,
        );
        expect(attempts.slice(1).map(({ start }) => start)).toEqual(
          attempts.slice(0, -1).map(({ end }) => end),
        );
        moves += preemptions;
      }
    },
  );

  fc.assert(property, { seed: 22, numRuns: 20 });
  expect(moves).toBeGreaterThan(10);
});
