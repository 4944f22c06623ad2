// What the scheduler remembers and shares must change no decision, and asking must change nothing.
import fc from 'fast-check';
import { firstCycle } from '../__fixtures__/firstCycle';
import {
  deployed,
  GPU,
  job,
  NOW,
  pod,
  wrapper,
} from '../__fixtures__/queueObjects';
import {
  decide,
  flatTree,
  forestOf,
  nodesOf,
  runner,
  pendingJob,
} from '../__fixtures__/quotaObjects';
import {
  clusterOf,
  clusterPlan,
  elasticPlan,
  movablePlan,
  sharedPlan,
} from '../__fixtures__/randomCluster';
import { readWrapper } from '../appwrapper/model';
import { toMicroTime } from '../kube';
import { assign } from '../scheduler/assign/assign';
import { findReservation } from '../scheduler/backfill/findReservation';
import { Interner } from '../scheduler/cache/equivalence';
import { Lane } from '../scheduler/cache/members';
import { obstaclesOf } from '../scheduler/explain/obstacles';
import { preempt } from '../scheduler/preemption/preempt';
import { Prospects } from '../scheduler/preemption/Prospects';
import { Privileges } from '../scheduler/Privileges';
import { Answers } from '../scheduler/snapshot/Answers';
import { FreeIndex } from '../scheduler/snapshot/FreeIndex';
import { PLAIN_QUEUE } from '../workloads/context';
import { Queue } from './Queue';
import { summarizeQueue } from './summary';

const MINUTE = 60_000;

function load(plan) {
  const { subtrees, ...cluster } = clusterOf(plan);
  return { ...cluster, forest: forestOf(subtrees) };
}

/** Each workload is a class of its own, each question is worked out afresh, each search reads every node, and each team and each victim is looked at. */
function withNoCaches(work) {
  const { measure } = Lane.prototype;
  const spies = [
    jest.spyOn(Lane.prototype, 'measure').mockImplementation(function loose() {
      const bounds = measure.call(this);
      return { ...bounds, least: { ...bounds.least, amounts: new Map() } };
    }),
    jest.spyOn(Privileges.prototype, 'goesFirst').mockReturnValue(true),
    jest
      .spyOn(Prospects.prototype, 'someOther')
      .mockImplementation(function everyGroup(_, visit) {
        return this.all.some(visit);
      }),
    jest
      .spyOn(Interner.prototype, 'intern')
      .mockImplementation(value => ({ ...value })),
    jest.spyOn(FreeIndex.prototype, 'candidatesFor').mockReturnValue(undefined),
    jest
      .spyOn(Answers.prototype, 'get')
      .mockImplementation(function ask(question, subject) {
        return question(this.state, subject, this.cluster);
      }),
  ];
  try {
    return work();
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

function told(queue, decisions, wrappers) {
  return {
    admitted: decisions.admitted.map(({ name }) => name),
    victims: decisions.preemptions.map(({ winner, victims }) => [
      winner.name,
      victims.map(({ wrapper: { name }, ...how }) => [name, how]),
    ]),
    verdicts: wrappers.map(each => queue.verdictOn(readWrapper(each))),
    reasons: decisions.pending.map(({ reason }) => [
      reason.state,
      reason.isBehind,
      reason.obstacles.map(({ cause, limit }) => [cause, limit?.key]),
    ]),
    sizings: wrappers.map(each => queue.sizingOf(readWrapper(each))),
    summary: summarizeQueue(queue, decisions),
    wakeAt: decisions.wakeAt,
  };
}

/** Records what a cycle has decided, binds the pods where they were assigned, and ends the oldest work. */
function carryOut(cluster, { verdicts, victims, sizings }, now) {
  const evicted = victims.flatMap(([, all]) => all.map(([name]) => name));
  const oldest = cluster.wrappers.find(
    ({ status }) => status?.mcad.phase === 'Running',
  );
  const gone = [...evicted, oldest?.metadata.name];
  const pods = cluster.pods.filter(
    ({ metadata }) =>
      !gone.some(
        name =>
          metadata.name.startsWith(`${name}-pod`) ||
          new RegExp(`^${name}-\\d$`).test(metadata.name),
      ),
  );
  const wrappers = cluster.wrappers.flatMap((object, index) => {
    const { name, namespace } = object.metadata;
    const { admit, waiting, ...recorded } = verdicts[index] ?? {};
    if (gone.includes(name)) return [];
    if (waiting)
      return { ...object, status: { mcad: { phase: 'Queued', waiting } } };
    const { resize } = sizings[index];
    if (resize) {
      const sets = resize.elastic.sets.map(({ from, ...set }) => set);
      const elastic = { ...resize.elastic, sets };
      return deployed(object, { ...object.status.mcad, ...resize, elastic });
    }
    if (!admit) return object;
    // Every other one has no pods yet, and stays assumed.
    for (const [set, { nodes }] of index % 2
      ? []
      : recorded.assignment.podSets.entries()) {
      const { requests } =
        object.spec.resources.GenericItems[set].generictemplate.spec.template
          .spec.containers[0].resources;
      for (const on of nodes.flatMap(each => Array(each.pods).fill(each.name)))
        pods.push(
          pod(`${name}-pod${pods.length}`, requests, {
            on,
            of: name,
            set: `${set}-0`,
            namespace,
          }),
        );
    }
    return deployed(object, {
      ...recorded,
      admittedAt: toMicroTime(now),
      placed: index % 2 === 0,
    });
  });
  return { ...cluster, wrappers, pods };
}

function noteChanges(queue, before, after) {
  for (const [kind, note] of [
    ['wrappers', 'noteWrapper'],
    ['pods', 'notePod'],
  ]) {
    for (const each of before[kind]) {
      if (
        !after[kind].some(({ metadata }) => metadata.uid === each.metadata.uid)
      )
        queue[note](each.metadata.uid, undefined);
    }
    for (const each of after[kind]) queue[note](each.metadata.uid, each);
  }
}

/** Returns how often it has met each kind of decision. */
function compareWithCold(plans, numRuns) {
  const met = {
    admitted: 0,
    victims: 0,
    reserved: 0,
    backfilled: 0,
    several: 0,
    flavored: 0,
    inDomain: 0,
  };
  const resizes = { grown: 0, limited: 0, shrunk: 0 };
  const property = fc.property(plans, plan => {
    let cluster = load(plan);
    const queue = new Queue();
    for (const each of cluster.nodes) queue.noteNode(each.metadata.name, each);
    noteChanges(queue, { wrappers: [], pods: [] }, cluster);
    for (let now = NOW; now < NOW + 16 * MINUTE; now += 4 * MINUTE) {
      const decisions = queue.schedule({ ...PLAIN_QUEUE, ...cluster }, now);
      const quick = told(queue, decisions, cluster.wrappers);
      const { history } = queue.feed.scheduler.snapshot;
      const given = { ...cluster, recall: () => history.copy() };
      const plain = withNoCaches(() => {
        const cold = firstCycle(given, now);
        return told(cold.queue, cold, given.wrappers);
      });
      expect(quick).toEqual(plain);
      met.admitted += quick.admitted.length;
      met.victims += quick.victims.length;
      met.reserved += Number(decisions.reservations.length > 0);
      met.several += Number(decisions.reservations.length > 1);
      met.flavored += quick.verdicts.filter(
        each => each?.assignment?.flavors,
      ).length;
      met.inDomain += quick.verdicts.filter(
        each => each?.assignment?.domains,
      ).length;
      met.backfilled += quick.verdicts.filter(each => each?.backfill).length;
      resizes.grown += quick.sizings.filter(each => each.resize).length;
      resizes.limited += quick.sizings.filter(each => each.whyNotLarger).length;
      resizes.shrunk += decisions.preemptions
        .flatMap(each => each.victims)
        .filter(each => each.shrinksBy).length;
      cluster = carryOut(cluster, quick, now);
      noteChanges(queue, given, cluster);
    }
  });

  fc.assert(property, { seed: 17, numRuns, unbiased: true });
  return { met, resizes };
}

it('decides the same from cold with every cache and equivalence class switched off', () => {
  const { met } = compareWithCold(clusterPlan, 120);

  for (const count of Object.values(met)) expect(count).toBeGreaterThan(20);
});

it('resizes elastic jobs the same from cold with those switched off', () => {
  const { resizes } = compareWithCold(elasticPlan, 50);

  for (const count of Object.values(resizes)) expect(count).toBeGreaterThan(10);
});

it('moves jobs the same from cold with those switched off', () => {
  const plans = movablePlan.map(plan => ({ ...plan, preemption: false }));

  expect(compareWithCold(plans, 40).met.victims).toBeGreaterThan(5);
});

it('tells teams apart the same from cold with those switched off', () => {
  const { met } = compareWithCold(sharedPlan, 60);

  expect(met.victims).toBeGreaterThan(20);
  expect(met.reserved).toBeGreaterThan(20);
});

const anyPlan = fc.oneof(clusterPlan, elasticPlan);

/** All that a snapshot holds, in an order that does not depend on its past. */
function contentsOf({
  clusters,
  admitted,
  starting,
  leaving,
  growing,
  preemptible,
  assumed,
  reservations,
  quotaUse,
}) {
  const ids = workloads =>
    [...workloads].map(each => `${each.id} ${each.leavingUntil}`).sort();
  const amounts = byName =>
    [...byName]
      .map(([name, each]) => [name, [...(each.free ?? each)].sort()].join())
      .sort();
  return {
    lists: [admitted, starting, leaving, growing].map(ids),
    preemptible: [...preemptible.groups]
      .map(([key, { members }]) => [key, ids(members)].join())
      .sort(),
    assumed: [...assumed]
      .map(([{ id }, { pods, timing }]) =>
        [id, timing, pods.map(p => p.node + p.count)].join(),
      )
      .sort(),
    nodes: [...clusters.values()].map(({ nodes }) => [
      amounts(nodes.byName),
      amounts(nodes.requested),
    ]),
    quota: amounts(quotaUse),
    reserved: reservations.map(({ workload, spare }) => [
      workload.id,
      amounts([...spare].map(([{ name }, left]) => [name, left])),
    ]),
  };
}

it('leaves the snapshot equal after any question', () => {
  let asked = 0;
  const property = fc.property(anyPlan, plan => {
    const { queue, pending } = firstCycle(load(plan), NOW);
    const { snapshot } = queue.feed.scheduler;
    const before = contentsOf(snapshot);
    for (const workload of pending) {
      const workloads = workload.equivalenceClass;
      const answers = [
        assign(snapshot, workloads, [], snapshot.reservations),
        assign(snapshot, workloads, snapshot.reservations),
        preempt(snapshot, workloads, []),
        findReservation(snapshot, workload, snapshot.reservations),
        obstaclesOf(snapshot, workloads),
      ];
      asked += answers.filter(Boolean).length;
      expect(contentsOf(snapshot)).toEqual(before);
    }
  });

  fc.assert(property, { seed: 18, numRuns: 100, unbiased: true });

  expect(asked).toBeGreaterThan(1000);
});

it('restores the snapshot when a cycle is rolled back', () => {
  let changed = 0;
  const property = fc.property(anyPlan, plan => {
    const { wrappers, pods, nodes, ...context } = load(plan);
    const queue = new Queue();
    for (const each of nodes) queue.noteNode(each.metadata.name, each);
    noteChanges(queue, { wrappers: [], pods: [] }, { wrappers, pods });
    queue.feed.update({ ...PLAIN_QUEUE, ...context }, NOW);
    const { scheduler } = queue.feed;
    const before = contentsOf(scheduler.snapshot);

    scheduler.run(NOW);
    changed += Number(
      JSON.stringify(contentsOf(scheduler.snapshot)) !== JSON.stringify(before),
    );
    scheduler.snapshot.rollBack({ changes: 0 });

    expect(contentsOf(scheduler.snapshot)).toEqual(before);
  });

  fc.assert(property, { seed: 19, numRuns: 200, unbiased: true });

  expect(changed).toBeGreaterThan(100);
});

it("admits a team's job, though its last came and went between two cycles", () => {
  const { plan } = decide({
    trees: flatTree(16, { a: 8, b: 8 }),
    nodes: nodesOf(16),
    waiting: ['a', 'b'].map(leaf => pendingJob(leaf, 8, { leaf })),
  });
  const { scheduler } = plan.queue.feed;
  const [a, b] = scheduler.queue.byId.values();
  const admittedAfter = (...changes) => {
    for (const [{ id }, workload] of changes)
      scheduler.setPending(id, workload);
    return [...scheduler.run(NOW).admissions.keys()].map(({ id }) => id);
  };

  admittedAfter([b]);
  admittedAfter([b, b], [b], [a]);

  expect(admittedAfter([b, b])).toEqual([b.id]);
});

describe('a workload does not inherit the verdict of one that differs only', () => {
  const limit = seconds => ({
    schedulingSpec: { dispatchDuration: { limit: seconds } },
  });
  const halfBusy = {
    reserveAfter: 10 * MINUTE,
    nodes: nodesOf(8, 8),
    running: [runner('busy', 8, 'n2', { leaf: 'a', ...limit(3600) })],
  };

  it('in priority', () => {
    const reservation = {
      since: toMicroTime(NOW - MINUTE),
      nodes: ['n1', 'n2'],
    };
    const status = {
      mcad: { phase: 'Queued', waiting: { reason: 'Reserved', reservation } },
    };

    const { admitted, why } = decide({
      ...halfBusy,
      trees: flatTree(32, { a: 8, b: 2 }),
      waiting: [
        pendingJob('big', 8, { pods: 2, leaf: 'a', age: 700, status }),
        pendingJob('low', 4, { leaf: 'b', age: 5 }),
        pendingJob('high', 4, { leaf: 'b', priority: 100 }),
      ],
    });

    expect(admitted).toEqual(['high']);
    expect(why.low.reason).toBe('BehindReservation');
  });

  it('in its completions', () => {
    const onePod = (name, completions, age) =>
      wrapper(name, [job(name, { [GPU]: 2 }, { completions })], {
        metadata: { creationTimestamp: new Date(NOW - age).toISOString() },
      });

    const { admitted, why } = decide({
      ...halfBusy,
      waiting: [
        pendingJob('big', 6, { pods: 2, age: 700 }),
        onePod('five', 5, 1000),
        onePod('one', 1, 0),
      ],
    });

    expect(admitted).toEqual(['one']);
    expect(why.five.reason).toBe('BehindReservation');
  });
});

describe('a status that the controller has written', () => {
  const [fits, waits] = [
    pendingJob('fits', 8, { age: 1 }),
    pendingJob('waits', 8),
  ];
  const start = () => decide({ waiting: [fits, waits] });

  it('calls for no cycle when it gives a reason, and keeps its verdict', () => {
    const { plan, why } = start();
    const written = {
      ...waits,
      status: { mcad: { phase: 'Queued', waiting: why.waits } },
    };

    expect(plan.queue.noteWrapper('uid-waits', written)).toBe(false);
    expect(plan.queue.verdictOn(readWrapper(written)).waiting).toEqual(
      why.waits,
    );
  });

  it('calls for no cycle when it records an admission, and for one when the work has ended', () => {
    const { plan, verdict } = start();
    const { admit, ...recorded } = verdict.fits;

    expect(plan.queue.noteWrapper('uid-fits', deployed(fits, recorded))).toBe(
      false,
    );
    expect(
      plan.queue.noteWrapper('uid-fits', deployed(fits, { phase: 'Finished' })),
    ).toBe(true);
  });

  it("is not mistaken for its owner's edit", () => {
    const edited = { ...waits, spec: { ...waits.spec, priority: 1 } };

    expect(start().plan.queue.noteWrapper('uid-waits', edited)).toBe(true);
  });
});

it('assumes pods on the nodes of their recorded assignment', () => {
  const assignment = { podSets: [{ nodes: [{ name: 'n2', pods: 1 }] }] };
  const { verdict } = decide({
    nodes: nodesOf(8, 8),
    waiting: [
      deployed(pendingJob('first', 8), { assignment }),
      pendingJob('next', 8),
    ],
  });

  expect(verdict.next.assignment.podSets).toEqual([
    { nodes: [{ name: 'n1', pods: 1 }] },
  ]);
});
