import { elasticRunner } from '../__fixtures__/elasticJobs';
import { GPU, node, NOW } from '../__fixtures__/queueObjects';
import {
  decide as decideOn,
  flatTree,
  pendingJob,
  runner,
} from '../__fixtures__/quotaObjects';
import { toMicroTime, toTimestamp } from '../kube';
import { holdTaint } from '../placement';
import { forecastQueue } from '../simulation/forecast';
import { sceneOf } from '../simulation/scene';

const MINUTE = 60_000;
const at = minutes => NOW + minutes * MINUTE;
const time = minutes => toTimestamp(at(minutes));
const limit = minutes => ({
  schedulingSpec: { dispatchDuration: { limit: minutes * 60 } },
});
/** From 13:00 to 15:00. */
const booking = (where, { name = 'b', status = undefined, ...spec } = {}) => ({
  metadata: { name },
  spec: { start: time(60), end: time(180), ...where, ...spec },
  status,
});
const named = (name, more) => booking({ nodeSelector: { name } }, more);
const gpus = (count, more = {}) =>
  booking({ flavor: 'H100', requests: { [GPU]: count } }, more);
const chosen = (...names) => ({
  status: { chosenNodes: names.map(name => ({ name })) },
});
const gpuNode = (name, size = 8, { labels = {}, ...more } = {}) =>
  node(
    name,
    { [GPU]: size },
    { labels: { name, 'nvidia.com/gpu.product': 'H100', ...labels }, ...more },
  );
const nodesOf = (...sizes) =>
  sizes.map((size, i) => gpuNode(`n${i + 1}`, size));
const decide = cluster => decideOn({ nodes: nodesOf(8), ...cluster });
const nodesGiven = ({ assignment }) =>
  assignment.podSets.flatMap(({ nodes }) => nodes.map(({ name }) => name));
const bookedIn = ({ plan }) =>
  plan.queue.feed.scheduler.snapshot.calendar.bookings.map(({ nodes }) =>
    [...nodes.values()].flat().map(({ name }) => name),
  );

describe('before a booking', () => {
  const bookings = [named('n1')];

  it('lets in a job that is surely gone, and holds it to that', () => {
    const waiting = [pendingJob('short', 8, limit(59))];
    const { verdict } = decide({ bookings, waiting });
    expect(verdict.short.backfill).toEqual({ goneBy: toMicroTime(at(60)) });
  });

  it.each([
    ['whose grace period would reach into it', limit(59.5)],
    ['with no time limit', {}],
  ])('tells a job %s which booking, and until when', (_, spec) => {
    const waiting = [pendingJob('long', 8, spec)];
    const { why, plan } = decide({ bookings, waiting });
    const [start, end] = ['2026-03-01T13:00:00Z', '2026-03-01T15:00:00Z'];
    expect(why.long).toEqual({
      reason: 'Booked',
      flavor: 'H100',
      message: `It needs nodes that are booked by "b" from ${start} until ${end}. Only a job that surely ends before the start may use them.`,
      bookings: [{ name: 'b', start, end }],
    });
    expect(plan.wakeAt).toBe(at(60));
  });

  it('places a longer job elsewhere, and bars the nodes until the end', () => {
    const waiting = ['a', 'b'].map(name => pendingJob(name, 8));
    const { verdict, why } = decide({
      bookings,
      waiting,
      nodes: nodesOf(8, 8),
    });
    expect(nodesGiven(verdict.a)).toEqual(['n2']);
    expect(verdict.a.backfill).toEqual({
      avoidNodes: ['n1'],
      avoidUntil: toMicroTime(at(180)),
    });
    expect(why.b).toMatchObject({
      reason: 'InsufficientResources',
      message: expect.stringContaining(
        'kept off the nodes that are booked by "b"',
      ),
    });
  });

  it('bars a cordoned node, and none that its pods could never get', () => {
    const labels = { rack: 'a' };
    const nodes = [
      gpuNode('n1', 8, { unschedulable: true, labels }),
      gpuNode('n2'),
      node('cpu', { cpu: 8 }, { labels }),
    ];
    const { verdict } = decide({
      ...{ nodes, waiting: [pendingJob('a', 8)] },
      bookings: [booking({ nodeSelector: labels })],
    });
    expect(verdict.a.backfill.avoidNodes).toEqual(['n1']);
  });

  it('keeps a job off hundreds of nodes', () => {
    const nodes = Array.from({ length: 801 }, (_, i) =>
      gpuNode(`n${i + 1}`, 8, { labels: { old: `${i < 800}` } }),
    );
    const waiting = [pendingJob('a', 8)];
    const { verdict } = decide({
      nodes,
      waiting,
      bookings: [booking({ nodeSelector: { old: 'true' } })],
    });
    expect(nodesGiven(verdict.a)).toEqual(['n801']);
    expect(verdict.a.backfill.avoidNodes).toHaveLength(800);
  });

  it('still says when a job can never fit', () => {
    const { why } = decide({ bookings, waiting: [pendingJob('huge', 16)] });
    expect(why.huge.reason).toBe('NeverFits');
  });

  it('wakes when it becomes too late for a waiting job', () => {
    const running = [runner('r', 8, 'n1')];
    const waiting = [pendingJob('short', 8, limit(40))];
    const { plan, why } = decide({ bookings, running, waiting });
    expect(why.short.reason).toBe('InsufficientResources');
    expect(plan.wakeAt).toBe(at(20) - 35_000 + 1);
    const late = decide({ bookings, running, waiting, now: plan.wakeAt });
    expect(late.why.short.reason).toBe('Booked');
  });

  it('evicts nobody from nodes that the winner may not use', () => {
    const { victims } = decide({
      ...{ bookings, nodes: nodesOf(8, 8), preemption: true },
      running: [
        runner('lowest', 8, 'n1'),
        runner('low', 8, 'n2', { priority: 1 }),
      ],
      waiting: [pendingJob('urgent', 8, { priority: 9 })],
    });
    expect(victims).toEqual(['low']);
  });

  it('reserves no node that comes free too late', () => {
    const reserved = minutes =>
      decide({
        ...{ bookings, nodes: nodesOf(8, 8), reserveAfter: 0 },
        running: [
          runner('a', 8, 'n1', limit(30)),
          runner('b', 8, 'n2', limit(50)),
        ],
        waiting: [pendingJob('next', 8, limit(minutes))],
      }).why.next.reservation.nodes;
    expect([reserved(20), reserved(40)]).toEqual([['n1'], ['n2']]);
  });

  it('grows an elastic job only if it is gone in time', () => {
    const grown = spec =>
      decide({
        ...{ bookings, nodes: nodesOf(8, 1) },
        running: [elasticRunner('e', [1, 4], ['n2'], spec)],
      }).plan.queue.feed.resizes.orders.size;
    expect([grown(limit(30)), grown(limit(90))]).toEqual([1, 0]);
  });

  it('expects a job to start at its end', () => {
    const { plan } = decide({ bookings, waiting: [pendingJob('long', 8)] });
    const { estimates } = forecastQueue(sceneOf(plan.queue.sceneSource(), NOW));
    expect(estimates.get('uid-long')).toMatchObject({
      startsAt: '2026-03-01T15:00:00Z',
      basis: ['Booking'],
    });
  });
});

it('lets nobody in while it lasts, and anybody from its end on', () => {
  const cluster = {
    bookings: [named('n1')],
    waiting: [pendingJob('a', 1, limit(1))],
  };
  expect(decide({ ...cluster, now: at(61) }).plan.wakeAt).toBe(at(180));
  expect(decide({ ...cluster, now: at(180) }).verdict.a).toMatchObject({
    admit: true,
    backfill: undefined,
  });
});

describe('a booking for a team', () => {
  const cluster = {
    nodes: nodesOf(8, 8),
    bookings: [named('n2', { for: ['vision'] })],
  };

  it.each([0, 90])('has its jobs go there first at minute %i', minute => {
    const { verdict } = decide({
      ...{ ...cluster, now: at(minute) },
      trees: flatTree(16, { vision: 8, speech: 8 }),
      waiting: [
        pendingJob('ours', 8, { leaf: 'vision', age: 9 }),
        pendingJob('theirs', 8, { leaf: 'speech' }),
      ],
    });
    expect([verdict.ours, verdict.theirs].map(nodesGiven)).toEqual([
      ['n2'],
      ['n1'],
    ]);
    expect(verdict.ours.backfill).toBeUndefined();
  });

  it.each(['n1', 'n2'])('has its jobs take the flavor of its node %s', own => {
    const labels = { 'nvidia.com/gpu.product': 'A100' };
    const { verdict } = decide({
      nodes: [gpuNode('n1', 8, { labels }), gpuNode('n2')],
      bookings: [named(own, { for: ['vision'] })],
      trees: flatTree(16, { vision: 16 }),
      waiting: [pendingJob('ours', 8, { leaf: 'vision' })],
    });
    expect(nodesGiven(verdict.ours)).toEqual([own]);
  });

  it("reserves its nodes for the team, though they come free too late for another's like job", () => {
    const { why } = decide({
      ...{ ...cluster, reserveAfter: 0 },
      trees: flatTree(16, { vision: 8, speech: 16 }),
      nodes: [gpuNode('n2')],
      running: [runner('busy', 8, 'n2', { leaf: 'speech', ...limit(50) })],
      waiting: [
        pendingJob('theirs', 8, { leaf: 'speech', age: 9, ...limit(30) }),
        pendingJob('ours', 8, { leaf: 'vision', ...limit(30) }),
      ],
    });
    expect(why.ours.reservation?.nodes).toEqual(['n2']);
  });

  it('raises no hard limit', () => {
    const { why } = decide({
      ...cluster,
      trees: flatTree(16, { vision: { gpus: 8, hard: true } }),
      running: [runner('first', 8, 'n1', { leaf: 'vision' })],
      waiting: [pendingJob('ours', 8, { leaf: 'vision' })],
    });
    expect(why.ours.reason).toBe('QuotaExceeded');
  });
});

describe('a booking of an amount', () => {
  const nodes = nodesOf(8, 8, 8, 8);

  it('takes whole nodes that are clear in time, the busiest first', () => {
    const running = [
      runner('endless', 1, 'n1'),
      runner('short', 8, 'n4', limit(30)),
    ];
    expect(bookedIn(decide({ nodes, running, bookings: [gpus(12)] }))).toEqual([
      ['n4', 'n2'],
    ]);
  });

  it('keeps its nodes, unless work will be in its way there', () => {
    const cluster = { nodes, bookings: [gpus(16, chosen('n3', 'n4'))] };
    expect(bookedIn(decide(cluster))).toEqual([['n3', 'n4']]);
    const running = [runner('endless', 1, 'n3')];
    expect(bookedIn(decide({ ...cluster, running }))).toEqual([['n4', 'n1']]);
  });

  it.each([
    ['a team', 'held', { taints: [holdTaint('ops/agent')] }, 'n2'],
    ['a team', 'cordoned', { unschedulable: true }, 'n1'],
    ['a team', 'not ready', { ready: false }, 'n1'],
    ['maintenance', 'cordoned', { unschedulable: true }, 'n2'],
    ['maintenance', 'not ready', { ready: false }, 'n2'],
  ])('for %s, when its n2 is %s (%j), has %s', (purpose, _, state, has) => {
    const leaves = purpose === 'a team' ? ['vision'] : undefined;
    const cluster = {
      nodes: [gpuNode('n1'), gpuNode('n2', 8, state)],
      bookings: [gpus(8, { for: leaves, ...chosen('n2') })],
    };
    expect(bookedIn(decide(cluster))).toEqual([[has]]);
  });

  it('takes its nodes back when they appear after the first cycle', () => {
    const late = decide({ nodes: [], bookings: [gpus(8, chosen('n3'))] });
    const { scheduler } = late.plan.queue.feed;
    const { snapshot } = decide({ nodes }).plan.queue.feed.scheduler;
    for (const [name, info] of snapshot.cluster('').nodes.byName)
      scheduler.setNode('', name, info);
    scheduler.run(NOW);
    expect(bookedIn(late)).toEqual([['n3']]);
  });

  it('leaves alone the nodes of others at the same time', () => {
    const later = { name: 'later', start: time(180), end: time(240) };
    const bookings = [
      gpus(8),
      gpus(8, { name: 'c' }),
      named('n1', { name: 'd' }),
      gpus(8, later),
    ];
    expect(bookedIn(decide({ nodes, bookings }))).toEqual([
      ['n1'],
      ['n2'],
      ['n3'],
      ['n1'],
    ]);
  });
});
