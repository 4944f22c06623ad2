import { meta, NOW } from '../__fixtures__/queueObjects';
import { gpuJob, gpuNode, running, TREE, worldOf } from './__fixtures__/world';
import { candidateOf } from './fit';
import { fitOnMembers } from './fitOnMembers';

function member(name, gpus, { work = [], ...more } = {}) {
  const { summary } = worldOf({ nodes: [gpuNode('a', gpus)], work }).member;
  const { capacity, used, nodes, taintedPools, shapes } = summary;
  const room = { capacity, used, nodes, taintedPools, shapes };
  return { name, state: 'Ready', wrappers: 0, room, ...more };
}

function fits(members, objects, { subtrees = [], queue = {}, ...sight } = {}) {
  const { summary } = worldOf({ nodes: [], subtrees }).member;
  return fitOnMembers(
    objects.map((each, index) => candidateOf(each, index, NOW)),
    { summary: { ...summary, ...queue, members }, wrappers: [], ...sight },
    NOW,
  );
}

const reasons = ({ members }) => members.map(each => each.reason);

it('names the members with free capacity, and gives the reason for each other', () => {
  const [fit] = fits(
    [
      member('busy', 4, { work: [running('old', 2, 'a')] }),
      member('free', 4),
      member('shut', 4, { cordoned: true }),
      member('small', 2),
      { name: 'lost', state: 'Unreachable', wrappers: 0 },
    ],
    [gpuJob('new', 4)],
  );

  expect(fit.words).toBe('would probably start now on free');
  expect(reasons(fit)).toEqual([
    'InsufficientResources',
    undefined,
    'Cordoned',
    'NeverFits',
    'NotReady',
  ]);
});

it('does not add up the capacity of two members', () => {
  expect(
    fits([member('a', 4), member('b', 4)], [gpuJob('new', 4, { pods: 2 })]),
  ).toMatchObject([{ verdict: 'never', reason: 'NeverFits' }]);
});

it('gives each member to the earliest that fits there', () => {
  const all = fits(
    [member('a', 4), member('b', 4)],
    ['x', 'y', 'z'].map(name => gpuJob(name, 4)),
  );

  expect(all.map(each => each.verdict)).toEqual(['start', 'start', 'wait']);
  expect(all[1].words).toMatch(/on b$/);
});

it('holds quota across the members', () => {
  const labels = { teams: 'ours' };
  const all = fits(
    [member('a', 8), member('b', 8)],
    ['x', 'y'].map(name => gpuJob(name, 8, { labels })),
    { subtrees: TREE },
  );

  expect(all).toMatchObject([
    { verdict: 'start' },
    { verdict: 'wait', reason: 'QuotaExceeded' },
  ]);
});

it('honours its choice of members, and their namespaces where those can be seen', () => {
  const object = gpuJob('new', 1);
  object.spec.schedulingSpec = {
    clusterScheduling: { clusters: [{ name: 'b' }] },
  };
  const members = [member('a', 4), member('b', 4, { limitsNamespaces: true })];
  const memberClusters = [
    { metadata: meta('b'), spec: { namespaces: ['other'] } },
  ];

  const [known] = fits(members, [object], { memberClusters });
  expect(known).toMatchObject({ verdict: 'never', reason: 'NoMember' });
  expect(reasons(known)).toEqual(['NotSelected', 'NamespaceNotAllowed']);
  expect(fits(members, [object])[0].caveats[0]).toContain(
    'only some namespaces',
  );
});

it('would wait on a hub without members', () => {
  expect(fits([], [gpuJob('new', 1)])).toMatchObject([
    { verdict: 'wait', message: 'The hub has no members.' },
  ]);
});

describe('with a reservation on one member', () => {
  const gpus = { 'nvidia.com/gpu': '4' };
  const reservation = {
    uid: 'big',
    cluster: 'reserved',
    nodes: 1,
    held: gpus,
    idle: gpus,
    gapUntil: new Date(NOW + 3_600_000).toISOString(),
  };
  const beside = other =>
    fits([other, member('reserved', 4)], [gpuJob('new', 4)], {
      queue: { reservation },
    })[0];

  it('starts on another', () => {
    const fit = beside(member('free', 4));

    expect(fit.words).toBe('would probably start now on free');
    expect(reasons(fit)).toEqual([undefined, 'BehindReservation']);
  });

  it('else waits behind it, and learns which time limit would do', () => {
    const fit = beside(member('busy', 4, { work: [running('old', 2, 'a')] }));

    expect(fit).toMatchObject({ verdict: 'wait', reason: 'BehindReservation' });
    expect(reasons(fit)[0]).toBe('InsufficientResources');
    expect(fit.limitToStartNowSeconds).toBeGreaterThan(3000);
    expect(fit.limitToStartNowSeconds).toBeLessThan(3600);
  });
});
