import {
  deployed,
  GPU,
  job,
  meta,
  node,
  NOW,
  pod,
  wrapper,
} from '../__fixtures__/queueObjects';
import { GPU_PRODUCTS } from '../placement';
import { readWrapper, sharingSpec } from '../appwrapper/model';
import { keyOf, toMicroTime } from '../kube';
import { firstCycle } from '../__fixtures__/firstCycle';
import { forecastQueue } from '../simulation/forecast';
import { sceneOf } from '../simulation/scene';
import { PLAIN_QUEUE } from '../workloads/context';
import { describeReservation } from '../views/reservationView';
import { Members } from '../workloads/members/Members';
import { summarizeQueue } from './summary';

/** Each member has nodes with these numbers of GPUs, named n1, n2 and so on. */
function hubOf(members, policy = 'ordered') {
  const hub = new Members('hub', policy);
  for (const [name, member] of Object.entries(members)) {
    const { gpus, pods = [], wrappers = [], quotas = [], spec = {} } = member;
    const contents = hub.setMember({
      object: { metadata: meta(name), spec },
      state: 'Ready',
      inSight: true,
      hasNamespace: () => true,
      serves: () => true,
      resourceQuotas: () => quotas,
      ...member.facts,
    });
    for (const [i, count] of gpus.entries())
      contents.noteNode(`n${i + 1}`, node(`n${i + 1}`, { [GPU]: count }));
    for (const each of pods) contents.notePod(each.metadata.uid, each);
    for (const each of wrappers) contents.noteWrapper(keyOf(each), each);
  }
  return hub;
}

const contextOf = (hub, settings = {}) => ({
  ...PLAIN_QUEUE,
  settings: { ...PLAIN_QUEUE.settings, ...settings },
  resourceQuotas: [],
  policy: { required: false },
  isServed: () => true,
  flavors: GPU_PRODUCTS,
  firstSeen: () => '',
  members: hub,
});

/** `outcomes` has each wrapper's member, or why it waits. */
function plan(hub, wrappers, settings = {}) {
  const context = contextOf(hub, settings);
  const decided = firstCycle(
    { ...context, wrappers, nodes: [], pods: [] },
    NOW,
  );
  const outcomes = [...decided.verdicts].map(
    ([each, { waiting, assignment }]) => [
      each.name,
      waiting ?? assignment.cluster,
    ],
  );
  return { ...decided, context, outcomes: Object.fromEntries(outcomes) };
}

const gpuJob = (name, gpus, { parallelism = 1, ...spec } = {}) =>
  wrapper(name, [job(name, { [GPU]: gpus }, { parallelism })], spec);

const placedOn = (member, object, placement = {}) =>
  deployed(object, {
    placement: {
      member,
      copyUid: `uid-copy-${object.metadata.name}`,
      ...placement,
    },
  });

const podOfCopy = (name, gpus) =>
  pod(name, { [GPU]: gpus }, { on: 'n1', of: `copy-${name}` });

const reasonsOf = ({ members }) => members.map(({ reason }) => reason);

it.each([
  ['ordered', ['small', 'small', 'large']],
  ['spread', ['small', 'large', 'large']],
  ['pack', ['small', 'small', 'large']],
])('%s fills members in its own way', (policy, expected) => {
  const members = {
    large: { gpus: [8], spec: { order: 1 } },
    small: { gpus: [2] },
  };
  const wrappers = ['a', 'b', 'c'].map(name => gpuJob(name, 1));

  const { outcomes } = plan(hubOf(members, policy), wrappers);

  expect(Object.values(outcomes)).toEqual(expected);
});

it('packs onto the fuller member, whatever the order', () => {
  const pods = [pod('theirs', { [GPU]: 1 }, { on: 'n1' })];
  const hub = hubOf({ a: { gpus: [4] }, b: { gpus: [4], pods } }, 'pack');

  expect(plan(hub, [gpuJob('w', 1)]).outcomes).toEqual({ w: 'b' });
});

it('never splits a wrapper, and counts no node of one member against another', () => {
  const hub = hubOf({ a: { gpus: [4] }, b: { gpus: [4] } });

  const { w } = plan(hub, [gpuJob('w', 4, { parallelism: 2 })]).outcomes;

  expect(w.reason).toBe('NeverFits');
  expect(reasonsOf(w)).toEqual(['NeverFits', 'NeverFits']);
  expect(w.message).not.toContain('ruled out');
});

it('does not say "never" while a member that it cannot see may be large enough', () => {
  const facts = { state: 'Unreachable', inSight: false };
  const hub = hubOf({ a: { gpus: [1] }, b: { gpus: [8], facts } });

  const decided = plan(hub, [gpuJob('w', 4)]);

  expect(decided.outcomes.w.reason).toBe('NoMember');
  expect(reasonsOf(decided.outcomes.w)).toEqual(['NeverFits', 'NotReady']);
  expect(summarizeQueue(decided.queue, decided)).toMatchObject({
    capacity: { [GPU]: '1' },
    members: [{ room: { capacity: { [GPU]: '1' } } }, { room: undefined }],
  });
});

it('holds capacity for pods to come on their own member only', () => {
  const hub = hubOf({
    a: { gpus: [4] },
    b: { gpus: [4], wrappers: [deployed(gpuJob('theirs', 3))] },
    c: { gpus: [4] },
  });
  const wrappers = [placedOn('a', gpuJob('ours', 3)), gpuJob('w', 2)];

  expect(plan(hub, wrappers).outcomes).toEqual({ w: 'c' });
});

it("keeps within each member's ResourceQuota, and does not publish its name", () => {
  const quotas = [
    { metadata: meta('private'), spec: { hard: { [`requests.${GPU}`]: 2 } } },
  ];
  const hub = hubOf({ a: { gpus: [8], quotas }, b: { gpus: [2] } });
  const wrappers = ['x', 'y', 'z'].map(name => gpuJob(name, 2));

  const { x, y, z } = plan(hub, wrappers).outcomes;

  expect([x, y]).toEqual(['a', 'b']);
  expect(z.members[0]).toMatchObject({
    reason: 'ResourceQuota',
    message: expect.stringContaining('"private"'),
  });
  expect(z.message).not.toContain('private');
});

it('does not hold a name that is taken against the wrappers like it', () => {
  const hub = hubOf({ a: { gpus: [4] } });
  const [x, y] = [gpuJob('x', 8), gpuJob('y', 8)];
  const { queue, context } = plan(hub, [x, y]);

  hub.all()[0].noteWrapper('team/x', gpuJob('x', 1));
  queue.schedule(context, NOW);

  const reasons = [x, y].map(each =>
    reasonsOf(queue.verdictOn(readWrapper(each)).waiting),
  );
  expect(reasons).toEqual([['NameTaken'], ['NeverFits']]);
});

it('tries a member that turned a wrapper down again after a pause', () => {
  const refusals = [
    { member: 'a', message: 'No.', time: toMicroTime(NOW), count: 2 },
  ];
  const status = { mcad: { phase: 'Queued', refusals } };
  const hub = hubOf({ a: { gpus: [4] } });

  const { outcomes, wakeAt, queue, context } = plan(hub, [
    gpuJob('x', 1, { status }),
    gpuJob('y', 1),
  ]);

  expect([reasonsOf(outcomes.x), outcomes.y]).toEqual([['TurnedDown'], 'a']);
  expect(wakeAt).toBe(NOW + 20_000);
  expect(queue.schedule(context, wakeAt).admitted).toMatchObject([
    { name: 'x' },
  ]);
});

it("preempts where it costs least, and never a member's own work", () => {
  const hub = hubOf({
    a: {
      gpus: [4],
      wrappers: [deployed(gpuJob('theirs', 4, { priority: -5 }))],
      pods: [pod('theirs', { [GPU]: 4 }, { on: 'n1', of: 'theirs' })],
    },
    b: { gpus: [4], pods: [podOfCopy('dear', 4)] },
    c: { gpus: [4], pods: [podOfCopy('cheap', 4)] },
  });
  const wrappers = [
    placedOn('b', gpuJob('dear', 4, { priority: 2 })),
    placedOn('c', gpuJob('cheap', 4, { priority: 1 })),
    gpuJob('urgent', 4, { priority: 9 }),
  ];

  expect(plan(hub, wrappers, { preemption: true }).preemptions).toMatchObject([
    { victims: [{ wrapper: { name: 'cheap' } }] },
  ]);
});

it('gives a queue that starts afresh all that it holds, and takes a removed member away', () => {
  const hub = hubOf({ a: { gpus: [4] }, b: { gpus: [2] } });
  plan(hub, []);
  const { queue, context, outcomes } = plan(hub, [gpuJob('w', 1)]);
  expect(outcomes).toEqual({ w: 'a' });

  hub.removeMember('a');

  expect(summarizeQueue(queue, queue.schedule(context, NOW))).toMatchObject({
    capacity: { [GPU]: '2' },
    members: [{ name: 'b' }],
  });
});

describe('a job that has left data on a member', () => {
  const member = (clusterId, gpus) => ({ gpus, facts: { clusterId } });
  function tied(annotations = {}) {
    const object = gpuJob('a', 2, { metadata: { annotations } });
    const dataOn = { member: 'east', clusterId: 'e' };
    return { ...object, status: { mcad: { phase: 'Queued', dataOn } } };
  }

  it('goes only there, whatever that cluster is called now', () => {
    const members = { alpha: member('a', [8]), renamed: member('e', [2]) };

    expect(plan(hubOf(members), [tied(), gpuJob('b', 2)]).outcomes).toEqual({
      a: 'renamed',
      b: 'alpha',
    });
  });

  it('waits when that member has no free capacity', () => {
    const members = { east: member('e', [1]), west: member('w', [8]) };

    expect(reasonsOf(plan(hubOf(members), [tied()]).outcomes.a)).toEqual([
      'NeverFits',
      'DataElsewhere',
    ]);
  });

  it('waits when that cluster is gone, until its owner leaves the data', () => {
    const members = { east: member('rebuilt', [8]), west: member('w', [8]) };

    const waiting = plan(hubOf(members), [tied()]).outcomes.a;

    expect(reasonsOf(waiting)).toEqual(['RemovedWithData', 'DataElsewhere']);
    expect(waiting.message).toContain('mcad.dev/leave-data=east');
    expect(
      plan(hubOf(members), [tied({ 'mcad.dev/leave-data': 'east' })]).outcomes
        .a,
    ).toBe('east');
  });

  it('is not held to the nodes of a volume that it has left', () => {
    const object = tied({ 'mcad.dev/leave-data': 'east' });
    const [{ generictemplate }] = object.spec.resources.GenericItems;
    generictemplate.spec.template.spec.volumes = [
      { name: 'data', persistentVolumeClaim: { claimName: 'data' } },
    ];
    const inZone = { key: 'zone', operator: 'In', values: ['east-1a'] };
    object.status.mcad.claims = [
      { name: 'data', nodeSelectorTerms: [{ matchExpressions: [inZone] }] },
    ];
    const before = { ...object, metadata: tied().metadata };
    const members = { west: member('w', [8]) };

    expect(plan(hubOf(members), [sharingSpec(object, before)]).outcomes.a).toBe(
      'west',
    );
  });
});

describe('a reservation on a hub', () => {
  const limit = seconds => ({
    schedulingSpec: { dispatchDuration: { limit: seconds } },
  });
  const members = {
    a: { gpus: [8, 8], pods: [podOfCopy('late', 8)] },
    b: { gpus: [8, 8], pods: [podOfCopy('soon', 8)] },
  };
  const running = [
    placedOn('a', gpuJob('late', 8, limit(7200))),
    placedOn('b', gpuJob('soon', 8, limit(3600))),
  ];
  const big = gpuJob('big', 8, { parallelism: 2, priority: 1 });
  const reserving = (...others) =>
    plan(hubOf(members), [...running, big, ...others], {
      reserveAfter: 600_000,
    });

  it('is made on the member that will be free soonest, and keeps long work off it', () => {
    const { outcomes, verdicts } = reserving(
      gpuJob('x', 8),
      gpuJob('y', 8),
      gpuJob('z', 8, limit(60)),
    );

    expect(outcomes).toMatchObject({
      big: {
        reason: 'Reserved',
        reservation: {
          cluster: 'b',
          nodes: ['n1', 'n2'],
          startBy: '2026-03-01T13:00:30Z',
        },
      },
      x: 'a',
      y: { reason: 'Reserved', reservation: { cluster: 'a' } },
      z: 'b',
    });
    expect([...verdicts.values()].flatMap(each => each.backfill ?? [])).toEqual(
      [{ goneBy: '2026-03-01T13:00:30.000000Z' }],
    );
  });

  it('is published with its member', () => {
    const decided = reserving();

    const { reservation } = summarizeQueue(decided.queue, decided);

    expect(describeReservation(reservation, NOW)).toMatch(
      /^16 GPU on 2 nodes of b, for other work/,
    );
  });

  it('moves when its member is unreachable, and ends with the last', () => {
    const { queue, context } = reserving();
    const afterLosing = index => {
      const { facts } = context.members.all()[index];
      context.members
        .setMember({ ...facts, state: 'Unreachable', inSight: false })
        .clear();
      queue.schedule(context, NOW + 1000);
      return queue.verdictOn(readWrapper(big)).waiting;
    };

    expect(afterLosing(1)).toMatchObject({
      reason: 'Reserved',
      reservation: { cluster: 'a', startBy: '2026-03-01T14:00:30Z' },
    });
    const { reason, reservation, unreserved } = afterLosing(0);
    expect([reason, reservation, unreserved]).toEqual([
      'NoMember',
      undefined,
      undefined,
    ]);
  });

  it('does not say that nodes are lacking while only its member is unreachable', () => {
    const hub = hubOf({ ...members, a: { gpus: [1] } });
    const { queue, context } = plan(hub, [running[1], big], {
      reserveAfter: 600_000,
    });

    hub.setMember({
      ...hub.all()[1].facts,
      state: 'Unreachable',
      inSight: false,
    });
    queue.schedule(context, NOW + 1000);

    const { waiting } = queue.verdictOn(readWrapper(big));
    expect(reasonsOf(waiting)).toEqual(['NeverFits', 'NotReady']);
    expect(waiting.reason).toBe('NoMember');
    expect(waiting.message).not.toContain('reserved');
  });

  it('tells a job that only it keeps out so', () => {
    const { outcomes } = reserving(
      gpuJob('x', 8),
      gpuJob('y', 8),
      gpuJob('z', 8),
    );

    expect(outcomes.z.reason).toBe('BehindReservation');
  });

  it('binds the member: a copy is fitted only beside the nodes that it avoids', () => {
    const avoiding = (name, listed) =>
      gpuJob(name, 8, {
        metadata: { annotations: { 'mcad.dev/avoid-nodes': listed } },
      });
    const nodes = ['n1', 'n2'].map(name => node(name, { [GPU]: 8 }));
    const wrappers = [
      avoiding('x', 'n1'),
      avoiding('y', 'n1'),
      avoiding('z', ''),
    ];

    const { verdicts } = firstCycle(
      { ...contextOf(undefined), wrappers, nodes, pods: [] },
      NOW,
    );

    const outcomes = [...verdicts].map(
      ([{ name }, { waiting, assignment }]) => [
        name,
        waiting?.reason ?? assignment.podSets[0].nodes[0].name,
      ],
    );
    expect(Object.fromEntries(outcomes)).toEqual({
      x: 'n2',
      y: 'InsufficientResources',
      z: 'n1',
    });
  });

  it('comes with an expected start', () => {
    const { queue } = reserving();

    const { estimates } = forecastQueue(sceneOf(queue.sceneSource(), NOW));

    expect(estimates.get('uid-big').startsAt).toBe('2026-03-01T13:00:00Z');
  });
});

it('moves a job within its member', () => {
  const small = placedOn(
    'a',
    gpuJob('small', 1, {
      metadata: { annotations: { 'mcad.dev/movable': 'true' } },
    }),
  );
  small.status.mcad.assignment = { cluster: 'a' };
  const hub = hubOf({ a: { gpus: [4, 2], pods: [podOfCopy('small', 1)] } });

  const { preemptions } = plan(hub, [small, gpuJob('large', 4)]);

  expect(preemptions[0].victims[0].eviction.to).toEqual({
    cluster: 'a',
    podSets: [[{ node: 'n2', pods: 1 }]],
  });
});

it("keeps jobs off the members' nodes that a hub's booking has, and says so", () => {
  const [start, end] = ['2026-03-01T13:00:00Z', '2026-03-01T15:00:00Z'];
  const nodeSelector = { rack: 'a' };
  const hub = hubOf({ east: { gpus: [8, 8] }, west: { gpus: [] } });
  for (const member of hub.all())
    member.noteNode('n1', node('n1', { [GPU]: 8 }, { labels: nodeSelector }));
  const { verdicts } = firstCycle(
    {
      ...{ ...contextOf(hub), nodes: [], pods: [] },
      bookings: [{ metadata: meta('b'), spec: { start, end, nodeSelector } }],
      wrappers: ['a', 'b'].map(name =>
        wrapper(name, [job(name, { [GPU]: 8 })]),
      ),
    },
    NOW,
  );

  expect([...verdicts.values()]).toMatchObject([
    { assignment: { cluster: 'east' }, backfill: { avoidNodes: ['n1'] } },
    {
      waiting: {
        members: [{ reason: 'InsufficientResources' }, { reason: 'Booked' }],
        bookings: [{ name: 'b', start, end }],
      },
    },
  ]);
});

describe('a restored wrapper', () => {
  const back = gpuJob('back', 1, {
    metadata: { labels: { 'velero.io/restore-name': 'r' } },
  });
  const copy = gpuJob('back', 1, {
    metadata: {
      labels: { 'mcad.dev/hub': 'former' },
      annotations: { 'mcad.dev/copy-of': keyOf(back) },
    },
  });
  const LOST = { state: 'Unreachable', inSight: false };
  const annotated = annotations => ({
    object: { metadata: meta('west', { annotations }), spec: {} },
  });
  const WAITS = expect.objectContaining({
    members: expect.arrayContaining([
      expect.objectContaining({
        name: 'east',
        message: expect.stringContaining('may still be on west'),
      }),
    ]),
  });

  it.each([
    ['has its former copy', annotated({ 'mcad.dev/hubs': 'former' }), WAITS],
    ["has another hub's job of that name", {}, 'east'],
    ['is out of sight', LOST, WAITS],
    ['is given up', { ...LOST, ...annotated({ 'mcad.dev/move': '' }) }, 'east'],
  ])('waits or not where a member %s', (_, facts, outcome) => {
    const west = { gpus: [1], wrappers: [copy], facts };

    expect(plan(hubOf({ east: { gpus: [1] }, west }), [back]).outcomes).toEqual(
      { back: outcome },
    );
  });
});
