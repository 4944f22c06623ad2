// No input within the stated limits may keep the event loop for long. Work is counted here, and never timed.
import { elasticJob } from '../__fixtures__/elasticJobs';
import {
  deployed,
  GPU,
  job,
  manifest,
  node,
  NOW,
  template,
  wrapper,
} from '../__fixtures__/queueObjects';
import {
  decide,
  flatTree,
  nodesOf,
  pendingJob,
  runner,
} from '../__fixtures__/quotaObjects';
import { readWrapper } from '../appwrapper/model';
import { toMicroTime } from '../kube';
import { UNLIMITED } from '../scheduler/Batch';
import { CycleState } from '../scheduler/CycleState';
import { PreFilter } from '../scheduler/order/PreFilter';
import { FreeIndex } from '../scheduler/snapshot/FreeIndex';
import { NodeTable } from '../scheduler/snapshot/NodeTable';
import { Snapshot } from '../scheduler/snapshot/Snapshot';
import { PLAIN_QUEUE } from '../workloads/context';
import { Queue } from './Queue';

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const nodes = count => nodesOf(...times(count, () => 8));
const onEachNode = count => times(count, i => runner(`r${i}`, 8, `n${i + 1}`));
const names = wrappers => wrappers.map(({ name }) => name);

afterEach(() => jest.restoreAllMocks());

function queueOf(size, running, waiting) {
  const queue = new Queue();
  for (const each of nodes(size)) queue.noteNode(each.metadata.name, each);
  for (const each of [...running.map(r => r.wrapper), ...waiting])
    queue.noteWrapper(each.metadata.uid, each);
  for (const each of running.flatMap(r => r.pods))
    queue.notePod(each.metadata.uid, each);
  return queue;
}

it('admits a burst in batches, in order, and gives no reason to one that has had no turn', () => {
  const burst = times(5, i => pendingJob(`w${i}`, 8));
  const queue = queueOf(4, [], burst);
  const cycle = () => {
    const { admitted, retold, wakeAt } = queue.schedule(PLAIN_QUEUE, NOW, {
      ...UNLIMITED,
      nodesScored: 12,
    });
    return [names(admitted), names(retold), wakeAt];
  };

  expect(cycle()).toEqual([['w0', 'w1', 'w2'], [], NOW + 1]);
  expect(queue.verdictOn(readWrapper(burst[3]))).toBeUndefined();
  expect(cycle()).toEqual([['w3'], ['w4'], undefined]);
});

it('says why a job cannot start, though a burst keeps every cycle short', () => {
  const burst = times(3, i => pendingJob(`w${i}`, 8, { priority: 1 }));
  const huge = pendingJob('huge', 9);
  const queue = queueOf(4, [], [...burst, huge]);

  const { admitted, retold } = queue.schedule(PLAIN_QUEUE, NOW, {
    ...UNLIMITED,
    admissions: 2,
  });

  expect([names(admitted), names(retold)]).toEqual([['w0', 'w1'], ['huge']]);
  expect(queue.verdictOn(readWrapper(huge)).waiting.reason).toBe('NeverFits');
});

it('tells a job of its reservation, though a burst keeps every cycle short', () => {
  const limited = seconds => ({
    schedulingSpec: { dispatchDuration: { limit: seconds } },
  });
  const wide = pendingJob('wide', 8, { pods: 2, age: 1 });
  const queue = queueOf(2, [runner('busy', 8, 'n1', limited(3600))], [wide]);
  const context = {
    ...PLAIN_QUEUE,
    settings: { ...PLAIN_QUEUE.settings, reserveAfter: 60_000 },
  };
  queue.schedule(context, NOW);
  for (const each of times(3, i => pendingJob(`w${i}`, 1, limited(60))))
    queue.noteWrapper(each.metadata.uid, each);

  const { admitted, retold } = queue.schedule(context, NOW + 60_000, {
    ...UNLIMITED,
    admissions: 2,
  });

  expect([names(admitted), names(retold)]).toEqual([['w0', 'w1'], ['wide']]);
  expect(queue.verdictOn(readWrapper(wide)).waiting.reason).toBe('Reserved');
});

it('gives what a burst leaves to its first elastic job, and not to one of its last batch', () => {
  const burst = times(3, i => elasticJob(`e${i}`, [1, 8], { age: 9 - i }));
  const queue = queueOf(1, [], burst);

  for (const now of [NOW, NOW + 1])
    queue.schedule(PLAIN_QUEUE, now, { ...UNLIMITED, admissions: 2 });

  expect(
    burst.map(each => queue.verdictOn(readWrapper(each)).elastic.sets[0].pods),
  ).toEqual([6, 1, 1]);
});

it('says who is kept back by a reservation, and who has lost one, in a burst', () => {
  const small = name => wrapper(name, [job(name, {})], { priority: 9 });
  const large = pendingJob('large', 8, { pods: 2, age: 700, priority: 1 });
  const queue = queueOf(2, onEachNode(1), [large]);
  const context = {
    ...PLAIN_QUEUE,
    settings: { ...PLAIN_QUEUE.settings, reserveAfter: 600_000 },
  };
  const cycle = (now, ...newcomers) => {
    for (const each of newcomers) queue.noteWrapper(each.metadata.uid, each);
    const { retold } = queue.schedule(context, now, {
      ...UNLIMITED,
      admissions: 1,
    });
    return retold.map(each => [
      each.name,
      queue.verdictOn(each).waiting.reason,
    ]);
  };

  expect(cycle(NOW)).toEqual([['large', 'Reserved']]);
  expect(cycle(NOW, small('a'), pendingJob('behind', 8))).toEqual([
    ['behind', 'BehindReservation'],
  ]);
  expect(cycle(NOW + 86_400_000, small('b'))).toEqual([
    ['large', 'ReservationLapsed'],
  ]);
});

it('ends no batch before the turn of one whose reserved capacity has come free', () => {
  const reservation = { since: toMicroTime(NOW - 1000), nodes: ['n2'] };
  const waiting = { reason: 'Reserved', message: '', reservation };
  const reserved = {
    ...pendingJob('reserved', 8),
    status: { mcad: { phase: 'Queued', waiting } },
  };
  const queue = queueOf(
    3,
    [],
    [pendingJob('ahead', 8, { priority: 1 }), reserved, pendingJob('z', 8)],
  );

  const { admitted } = queue.schedule(PLAIN_QUEUE, NOW, {
    ...UNLIMITED,
    nodesScored: 1,
  });

  expect(names(admitted)).toEqual(['ahead', 'reserved']);
});

it('looks for victims for a few at a time, and for the next once those are leaving', () => {
  const urgent = times(3, i => pendingJob(`w${i}`, 8, { priority: 1 }));
  const queue = queueOf(3, onEachNode(3), urgent);
  const context = {
    ...PLAIN_QUEUE,
    settings: { ...PLAIN_QUEUE.settings, preemption: true },
  };
  const time = toMicroTime(NOW);
  const cycle = () => {
    const { preemptions } = queue.schedule(context, NOW, {
      ...UNLIMITED,
      candidatesWeighed: 4,
    });
    for (const { winner, isRecorded, victims } of preemptions) {
      const [{ wrapper: victim, eviction }] = victims;
      const { waiting } = queue.verdictOn(winner);
      if (isRecorded)
        queue.noteWrapper(
          victim.uid,
          deployed(victim.object, {
            phase: 'Removing',
            preemptions: [{ ...eviction, time }],
          }),
        );
      else
        queue.noteWrapper(winner.uid, {
          ...winner.object,
          status: { mcad: { phase: 'Queued', waiting } },
        });
    }
    return preemptions.map(({ winner }) => winner.name).join();
  };

  expect(times(5, cycle)).toEqual(['w0,w1', 'w0,w1', 'w2', 'w2', '']);
});

it('assigns each of a burst with late pods its own node, and does not pack the earlier ones again', () => {
  const spec = { replicas: 1, template: template({ [GPU]: 8 }) };
  const waiting = times(40, i =>
    wrapper(`s${i}`, [manifest('apps/v1', 'StatefulSet', 's', { spec })]),
  );
  const searches = jest.spyOn(NodeTable.prototype, 'candidatesFor');

  const { verdict } = decide({ nodes: nodes(40), waiting });

  const assigned = Object.values(verdict).map(
    ({ assignment }) => assignment.podSets[0].nodes[0].name,
  );
  expect(new Set(assigned).size).toBe(40);
  expect(searches.mock.calls.length).toBeLessThan(40 * 15);
});

it('does not read every node for each victim of a large job', () => {
  const searches = jest.spyOn(NodeTable.prototype, 'candidatesFor');

  const { victims } = decide({
    preemption: true,
    nodes: nodes(200),
    running: onEachNode(200),
    waiting: [pendingJob('large', 8, { pods: 180, priority: 1 })],
  });

  expect(victims).toHaveLength(180);
  // Each is still tried as the only victim.
  expect(searches.mock.calls.length).toBeLessThan(3 * 200);
});

it('asks of each shape whether it fits, and not of each pair of team and shape', () => {
  const teams = times(40, i => `t${i}`);
  const tries = jest.spyOn(CycleState.prototype, 'findAssignment');
  const looks = jest.spyOn(PreFilter.prototype, 'nextTurn');

  const { admitted, why } = decide({
    trees: flatTree(16, Object.fromEntries(teams.map(team => [team, 0]))),
    nodes: nodes(1),
    running: [runner('most', 7, 'n1', { leaf: 't0' })],
    waiting: teams.flatMap(leaf =>
      times(8, i => pendingJob(`${leaf}-${i + 1}`, i + 1, { leaf })),
    ),
    halfLife: 86_400_000,
  });

  expect(admitted).toEqual(['t1-1']);
  expect(why['t39-8'].reason).toBe('InsufficientResources');
  expect(tries.mock.calls.length).toBeLessThan(teams.length);
  expect(looks.mock.calls.length).toBeLessThan(teams.length / 4);
});

it('asks of no team that has neither victims nor a place before the reservation', () => {
  const teams = times(40, i => `t${i}`);
  const { plan, victims, why } = decide({
    trees: flatTree(16, {
      own: 8,
      ...Object.fromEntries(teams.map(team => [team, 0])),
    }),
    nodes: nodes(2),
    running: [
      runner('protected', 8, 'n1', { leaf: 'own' }),
      runner('important', 8, 'n2', { leaf: 't0', priority: 5 }),
    ],
    waiting: teams.flatMap((leaf, team) =>
      times(8, i =>
        pendingJob(`${leaf}-${i + 1}`, i + 1, {
          leaf,
          priority: 1,
          age: 4000 - 8 * team - i,
        }),
      ),
    ),
    preemption: true,
    reserveAfter: 600_000,
  });
  const tries = jest.spyOn(CycleState.prototype, 'findAssignment');

  plan.queue.schedule(plan.queue.feed.context, NOW);

  expect(victims).toEqual([]);
  expect(why['t0-1'].reason).toBe('Reserved');
  expect(tries.mock.calls.length).toBeLessThan(teams.length);
});

it('weighs no victim for a job that can never fit', () => {
  const { plan, why } = decide({
    preemption: true,
    nodes: nodes(50),
    running: onEachNode(50),
    waiting: [pendingJob('huge', 9, { priority: 1 })],
  });

  expect(why.huge.reason).toBe('NeverFits');
  expect(plan.queue.feed.scheduler.snapshot.weighed).toBe(0);
});

it('keeps the nodes of thousands of node selectors from one cycle to the next', () => {
  const pinned = i =>
    wrapper(`w${i}`, [
      job('j', { [GPU]: 9 }, { nodeSelector: { host: `h${i}` } }),
    ]);
  const { plan, why } = decide({
    nodes: times(1100, i =>
      node(`n${i}`, { [GPU]: i % 2 ? 16 : 8 }, { labels: { host: `h${i}` } }),
    ),
    waiting: times(1100, i => pinned(2 * i)),
  });
  const { nodes: table } = plan.queue.feed.scheduler.snapshot.cluster('');
  const [{ filter }] =
    plan.pending[0].equivalenceClass.destinations[0].demand.podSets;
  const pool = table.poolOf(filter);

  plan.queue.schedule(plan.queue.feed.context, NOW);

  expect(table.poolOf(filter) === pool).toBe(true);
  expect(why.w0.ruledOut).toEqual({ selector: 550 });
  expect(why.w2000.ruledOut).toEqual({ selector: 1100 });
});

it('keeps nothing of a node that has gone, though nobody has searched since', () => {
  const [index, info] = [new FreeIndex(), { free: new Map([[GPU, 8n]]) }];

  index.note(info, true);
  index.note(info, false);

  expect(index).toEqual(new FreeIndex());
});

it('does not try a wide victim again for each of its nodes', () => {
  const tries = jest.spyOn(NodeTable.prototype, 'occupy');

  const { victims } = decide({
    preemption: true,
    nodes: nodes(200),
    running: [
      runner(
        'wide',
        8,
        times(200, i => `n${i + 1}`),
      ),
    ],
    waiting: [pendingJob('urgent', 8, { priority: 1 })],
  });

  expect(victims).toEqual(['wide']);
  expect(tries.mock.calls.length).toBeLessThan(100);
});

it('tries no set of victims that is too small to free the quota', () => {
  const occupy = jest.spyOn(Snapshot.prototype, 'occupy');

  const { victims } = decide({
    nodes: nodesOf(100),
    trees: flatTree(50, { a: 50 }),
    running: times(50, i => runner(`r${i}`, 1, 'n1', { leaf: 'a' })),
    waiting: [pendingJob('large', 20, { leaf: 'a', priority: 1 })],
    preemption: true,
  });

  expect(victims).toHaveLength(20);
  // There are 1,225 pairs.
  expect(occupy.mock.calls.length).toBeLessThan(600);
});
