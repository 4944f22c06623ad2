// A job that comes after a reservation may still evict, in any way that cannot delay that.
import fc from 'fast-check';
import { NOW } from '../__fixtures__/queueObjects';
import {
  decide,
  flatTree,
  nodesOf,
  pendingJob,
  runner,
} from '../__fixtures__/quotaObjects';
import { readWrapper } from '../appwrapper/model';
import { History, RecentUse } from '../scheduler';
import { toMicroTime } from '../kube';

const hours = count => ({
  schedulingSpec: { dispatchDuration: { limit: count * 3600 } },
});
const told = (object, waiting) => ({
  ...object,
  status: { mcad: { phase: 'Queued', waiting } },
});

/** Team a has used far more, so its jobs come after those of b whatever their priority. */
const HEAVY_A = {
  preemption: true,
  reserveAfter: 600_000,
  halfLife: 7 * 86_400_000,
  recall: () =>
    new History(
      new RecentUse(
        new Map([['teams=a', { hours: 900, size: 0, since: NOW }]]),
      ),
    ),
};
const ofA = (name, on, more, gpus = 8) =>
  runner(name, gpus, on, { leaf: 'a', ...more });
const ofB = (name, on, more) => runner(name, 8, on, { leaf: 'b', ...more });
const next = pods => pendingJob('next', 8, { leaf: 'b', age: 700, pods });
const urgent = pendingJob('urgent', 8, { leaf: 'a', priority: 10 });

/** Each cycle from the first on, with the wrappers as they have been told. */
function inTurn(parts, reserved, ...rounds) {
  let waiting = [reserved, urgent];
  return rounds.map(running => {
    const result = decide({ ...HEAVY_A, ...parts, running, waiting });
    waiting = waiting.map(each => told(each, result.why[each.metadata.name]));
    return result;
  });
}

function evicted({ wrapper, pods }) {
  const { mcad } = wrapper.status;
  const preemptions = [
    { by: urgent.metadata.uid, cause: 'Priority', time: toMicroTime(NOW) },
  ];
  const status = { mcad: { ...mcad, phase: 'Removing', preemptions } };
  return { wrapper: { ...wrapper, status }, pods };
}

const isOrderedOut = ({ plan }, { wrapper }) =>
  !!plan.queue.evictionOf(readWrapper(wrapper));

function noticed({ wrapper, pods }) {
  const eviction = { by: urgent.metadata.uid, cause: 'Priority', message: '' };
  const notice = {
    since: toMicroTime(NOW),
    until: toMicroTime(NOW + 60_000),
    eviction,
  };
  const status = {
    ...wrapper.status,
    mcad: { ...wrapper.status.mcad, notice },
  };
  return { wrapper: { ...wrapper, status }, pods };
}

describe('under a quota that is as large as the cluster', () => {
  const parts = { nodes: nodesOf(8, 8), trees: flatTree(16, { a: 0, b: 0 }) };

  it.each([
    ['time limits', hours(1), hours(10)],
    ['no time limits', {}, {}],
  ])("replaces its own team's work, with %s", (_, ofTrain, ofSweep) => {
    const [train, sweep] = [
      ofB('train', 'n1', ofTrain),
      ofA('sweep', 'n2', ofSweep),
    ];

    const [first, second, third, last] = inTurn(
      parts,
      next(1),
      [train, sweep],
      [train, sweep],
      [train, evicted(sweep)],
      [train],
    );

    expect(first.why.next.reservation.nodes).toEqual(['n1']);
    expect([first.victims, second.victims]).toEqual([['sweep'], ['sweep']]);
    expect([third.victims, third.why.urgent.reason]).toEqual([
      [],
      'Preempting',
    ]);
    expect(last.admitted).toEqual(['urgent']);
    expect(last.why.next.reservation).toEqual(first.why.next.reservation);
  });
});

describe('where only quota is short', () => {
  const parts = {
    nodes: nodesOf(8, 8, 8, 8, 8, 8),
    trees: flatTree(24, { a: 0, b: 0 }),
  };
  const train = ofB('train', 'n1', hours(2));
  const [brief, long] = [
    ofA('brief', 'n2', hours(1)),
    ofA('long', 'n3', { ...hours(10), age: 60 }),
  ];

  it('evicts no job on whose end the reservation counts', () => {
    const [{ victims }] = inTurn(parts, next(2), [train, brief, long]);

    expect(victims).toEqual(['long']);
  });

  it.each([
    ['beside that of its victims', [ofA('brief', 'n2', hours(1), 4)]],
    ['though that alone is in its way', []],
  ])('takes none of the reserved quota, %s', (_, others) => {
    const running = [train, ofA('half', 'n3', hours(10), 4), ...others];
    const trees = flatTree(20, { a: 0, b: 0 });

    const [{ victims, admitted, why }] = inTurn(
      { ...parts, trees },
      next(2),
      running,
    );

    expect([victims, admitted, why.next.reason]).toEqual([[], [], 'Reserved']);
  });

  it('spares no victim under notice whose quota it has to give back', () => {
    const halves = ['n2', 'n3'].map(on => ofA(`half-${on}`, on, hours(10), 4));
    const trees = flatTree(20, { a: 0, b: 0 });

    const [first, second] = inTurn(
      { ...parts, trees },
      pendingJob('next', 4, { leaf: 'b', age: 700, pods: 3 }),
      [train, ...halves],
      [train, ...halves.map(noticed)],
    );

    expect(first.victims).toEqual(['half-n2', 'half-n3']);
    expect(halves.map(each => isOrderedOut(second, each))).toEqual([
      true,
      true,
    ]);
  });

  it("does not start on another job's quota while its victim is under notice", () => {
    const [, second] = inTurn(
      parts,
      next(2),
      [train, brief, long],
      [train, noticed(long)],
    );

    expect([second.admitted, isOrderedOut(second, long)]).toEqual([[], true]);
  });

  it('replaces no job with a limit, where the reservation has no start time', () => {
    const endless = [ofB('b1', 'n1'), ofB('b2', 'n3')];

    const [{ victims }] = inTurn(parts, next(2), [...endless, brief]);

    expect(victims).toEqual([]);
  });

  it('is no progress for a reservation that has no start time', () => {
    const [staying, sweep] = [
      [ofB('b1', 'n1'), ofB('b2', 'n2')],
      ofA('sweep', 'n3'),
    ];
    const [{ why }] = inTurn(parts, next(2), [...staying, sweep]);

    const later = decide({
      ...{ ...HEAVY_A, ...parts, now: NOW + 5000 },
      running: [...staying, evicted(sweep)],
      waiting: [told(next(2), why.next), told(urgent, why.urgent)],
    });

    expect(why.urgent.reason).toBe('Preempting');
    expect(later.why.next.reservation.progressAt).toBe(
      why.next.reservation.progressAt,
    );
  });

  it('evicts nobody else when the reservation counts on what its victim has left', () => {
    const other = ofA('other', 'n2', { ...hours(10), age: 120 });

    const rounds = inTurn(
      parts,
      next(2),
      [train, other, long],
      [train, other, evicted(long)],
      [train, other],
    );

    expect(rounds.map(({ victims }) => victims)).toEqual([['long'], [], []]);
    expect(rounds[2].admitted).toEqual(['urgent']);
  });
});

it('evicts nobody else, though the reservation would start sooner on the nodes of its victim', () => {
  const parts = {
    nodes: nodesOf(8, 8, 8, 8),
    trees: flatTree(64, { a: 0, b: 0 }),
  };
  const staying = [
    ofB('b1', 'n1', hours(1)),
    ofB('b2', 'n2', hours(2)),
    ofA('old', 'n3', { ...hours(10), age: 60 }),
  ];
  const young = ofA('young', 'n4', hours(10));

  const rounds = inTurn(
    parts,
    next(2),
    [...staying, young],
    [...staying, evicted(young)],
    staying,
  );

  expect(rounds.map(({ victims }) => victims)).toEqual([['young'], [], []]);
  expect(rounds[2].admitted).toEqual(['urgent']);
});

it('starts on what its first victims leave, and never delays the reservation', () => {
  const half = fc.record({
    leaf: fc.constantFrom('a', 'a', 'b', undefined),
    limit: fc.integer({ min: 1, max: 9 }),
  });
  let preemptions = 0;

  fc.assert(
    fc.property(
      fc.array(half, { minLength: 8, maxLength: 12 }),
      fc.record({
        pods: fc.integer({ min: 1, max: 3 }),
        spareQuota: fc.nat(3),
        spareNodes: fc.nat(1),
      }),
      (halves, { pods, spareQuota, spareNodes }) => {
        const running = halves.flatMap(({ leaf, limit }, i) =>
          leaf
            ? runner(`r${i}`, 4, `n${(i >> 1) + 1}`, {
                leaf,
                priority: leaf === 'b' ? 99 : 1,
                ...hours(limit),
              })
            : [],
        );
        const parts = {
          nodes: nodesOf(
            ...Array(Math.ceil(halves.length / 2) + spareNodes).fill(8),
          ),
          trees: flatTree(4 * (running.length + spareQuota), { a: 0, b: 0 }),
        };
        const reserved = next(pods);
        const [first] = inTurn(parts, reserved, running);
        const { startBy } = first.why.next?.reservation ?? {};
        if (!startBy || first.victims.length === 0) return;
        const isVictim = ({ wrapper }) =>
          first.victims.includes(wrapper.metadata.name);
        preemptions += 1;

        const rounds = inTurn(
          parts,
          reserved,
          running,
          running,
          running.map(each => (isVictim(each) ? evicted(each) : each)),
          running.filter(each => !isVictim(each)),
        );

        const [{ name }] = rounds[3].verdict.urgent.assignment.podSets[0].nodes;
        const { admitted, why } = decide({
          ...{ ...HEAVY_A, ...parts },
          running: [
            ...running.filter(each => !isVictim(each)),
            ofA('urgent', name, { priority: 10 }),
          ],
          waiting: [told(reserved, rounds[2].why.next)],
        });
        expect(rounds.map(({ victims }) => victims)).toEqual([
          first.victims,
          first.victims,
          [],
          [],
        ]);
        expect(
          admitted.length > 0 || why.next.reservation.startBy <= startBy,
        ).toBe(true);
        // No start is promised on the strength of what the victims leave to their winner.
        expect(
          admitted.length > 0 ||
            rounds[2].why.next.reservation.startBy >=
              why.next.reservation.startBy,
        ).toBe(true);
      },
    ),
    { seed: 5, numRuns: 300 },
  );

  expect(preemptions).toBeGreaterThan(30);
});
