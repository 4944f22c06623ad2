import { APP_WRAPPERS } from '../appwrapper/api';
import { failedRuns, locateRun, otherRuns } from './containerRuns';
import {
  heldLogOf,
  keptLogManifest,
  lastBytes,
  planKeeping,
  surplusLogs,
} from './planKeeping';
import { describeContainerEnd } from './words';

const at = seconds => new Date(seconds * 1000).toISOString();
const ended = (exitCode, second, reason = 'Error') => ({
  terminated: { exitCode, reason, finishedAt: at(second) },
});
const running = { running: {} };

function pod(name, container, { metadata = {}, status = {}, spec = {} } = {}) {
  return {
    metadata: {
      name,
      uid: `${name}-uid`,
      creationTimestamp: at(0),
      ...metadata,
    },
    spec: { nodeName: 'n1', containers: [{ name: 'main' }], ...spec },
    status: {
      containerStatuses: [{ name: 'main', restartCount: 0, ...container }],
      ...status,
    },
  };
}
const deletedAt = second => ({
  metadata: {
    deletionTimestamp: at(second + 30),
    deletionGracePeriodSeconds: 30,
  },
});
const told = runs => runs.map(({ end }) => describeContainerEnd(end));

describe('failedRuns', () => {
  it.each([
    ['a crash', { state: ended(2, 5) }, {}, 'exit code 2'],
    [
      'a restart in place',
      {
        state: running,
        restartCount: 1,
        lastState: ended(137, 5, 'OOMKilled'),
      },
      {},
      'OOMKilled (exit code 137)',
    ],
    [
      'a crash before a delete',
      { state: ended(1, 5) },
      deletedAt(6),
      'exit code 1',
    ],
    [
      'no memory during a delete',
      { state: ended(137, 7, 'OOMKilled') },
      deletedAt(6),
      'OOMKilled (exit code 137)',
    ],
    [
      'an eviction by the kubelet',
      { state: ended(137, 5) },
      { status: { reason: 'Evicted' } },
      'Evicted (exit code 137)',
    ],
    [
      'a pod that its node refuses',
      {},
      { status: { phase: 'Failed', reason: 'OutOfcpu' } },
      'OutOfcpu',
    ],
  ])('finds %s', (_, container, more, how) => {
    expect(told(failedRuns([pod('a', container, more)]))).toEqual([
      `${how} in container "main" of pod "a" on n1`,
    ]);
  });

  const sidecar = {
    spec: { initContainers: [{ name: 'proxy', restartPolicy: 'Always' }] },
    status: {
      initContainerStatuses: [
        { name: 'proxy', restartCount: 0, state: ended(143, 6) },
      ],
    },
  };
  it.each([
    ['a success', { state: ended(0, 5, 'Completed') }, {}],
    ['an exit on the signal of a delete', { state: ended(1, 6) }, deletedAt(6)],
    [
      'a stop on a node whose clock is behind',
      { state: ended(143, 4) },
      deletedAt(6),
    ],
    [
      'a sidecar that is stopped after a success',
      { state: ended(0, 5) },
      sidecar,
    ],
  ])('passes over %s', (_, container, more) => {
    expect(failedRuns([pod('a', container, more)])).toEqual([]);
  });

  it('puts the earliest first, and within a second the one without memory', () => {
    const runs = failedRuns([
      pod('late', { state: ended(137, 9, 'OOMKilled') }),
      pod('master', { state: ended(1, 5) }),
      pod('worker', { state: ended(137, 5, 'OOMKilled') }),
    ]);
    expect(runs.map(({ end }) => end.pod)).toEqual([
      'worker',
      'master',
      'late',
    ]);
  });

  it('keeps a termination message out of the facts', () => {
    const state = { terminated: { exitCode: 1, message: 'token=abc' } };
    const [run] = failedRuns([pod('a', { state })]);
    expect(run.terminationMessage).toBe('token=abc');
    expect(JSON.stringify(run.end)).not.toContain('abc');
  });
});

it('follows one run through the restarts of its container', () => {
  const [run] = failedRuns([pod('a', { state: ended(1, 5) })]);
  const lastState = ended(1, 5);
  const later = [
    pod('a', { state: lastState }),
    pod('a', { state: { waiting: {} }, lastState }),
    pod('a', { state: running, lastState, restartCount: 1 }),
    pod('a', { state: running, lastState, restartCount: 2 }),
    pod('a', { state: running }, { metadata: { uid: 'namesake' } }),
  ];
  expect(later.map(each => locateRun(each, run))).toEqual([
    'present',
    'previous',
    'previous',
    'gone',
    'gone',
  ]);
  expect(failedRuns(later.slice(0, 3)).map(each => each.run)).toEqual([
    0, 0, 0,
  ]);
});

it('prefers the leader and what still runs, among those that did not fail', () => {
  const pods = [
    pod('a-done', { state: ended(0, 5) }),
    pod('a-worker-0', { state: running }),
    pod('a-crashed', { state: ended(1, 5) }),
    pod('a-x-master-0', { state: running }),
  ];
  expect(otherRuns(pods, 'Stopped', 0).map(({ end }) => end.pod)).toEqual([
    'a-x-master-0',
    'a-worker-0',
    'a-done',
  ]);
});

describe('what an owner keeps', () => {
  const object = { metadata: { name: 'train', namespace: 'a', uid: 'u' } };
  /** Keeps and prunes as the controller does. */
  function keep(held, runs, attempt = 1) {
    const owner = { type: APP_WRAPPERS, object, attempt };
    const added = planKeeping(owner, runs, held).map(({ run }) =>
      heldLogOf(keptLogManifest(owner, run, {})),
    );
    const all = [
      ...new Map([...held, ...added].map(log => [log.name, log])).values(),
    ];
    const surplus = surplusLogs(all);
    return all.filter(log => !surplus.includes(log));
  }
  const crash = second =>
    failedRuns([pod(`p${second}`, { state: ended(1, second) })]);
  const seconds = held =>
    held.map(({ time }) => time / 1000).sort((a, b) => a - b);

  it('is the first three failures, and the start of the latest burst', () => {
    const times = [10, 11, 12, 13, 100, 101, 500, 502];
    const held = times.reduce((sum, each) => keep(sum, crash(each)), []);
    expect(seconds(held)).toEqual([10, 11, 12, 500]);
    const owner = { type: APP_WRAPPERS, object, attempt: 1 };
    expect(planKeeping(owner, times.flatMap(crash), held)).toEqual([]);
  });

  it('takes in a first failure that is reported late', () => {
    const held = keep(keep([], [10, 11, 12].flatMap(crash)), crash(9));
    expect(seconds(held)[0]).toBe(9);
  });

  it('is the latest ten attempts', () => {
    let held = [];
    for (let n = 1; n <= 12; n++) held = keep(held, crash(n), n);
    expect(held.map(({ attempt }) => attempt)).toEqual([
      3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
    ]);
  });

  it('reads a log once more when its container has stopped', () => {
    const stop = state =>
      otherRuns([pod('a', { state }, deletedAt(5))], 'Stopped', 5000);
    const open = keep([], stop(running));
    expect(open).toMatchObject([{ isOpen: true }]);
    expect(keep(open, stop(ended(143, 6)))).toMatchObject([
      { name: open[0].name, isOpen: false },
    ]);
  });

  it('has a valid name, whatever that of its owner', () => {
    const name = `${'a'.repeat(199)}.${'b'.repeat(53)}`;
    const owner = {
      type: APP_WRAPPERS,
      object: { metadata: { name, uid: 'u' } },
      attempt: 1,
    };
    expect(keptLogManifest(owner, crash(1)[0], {}).metadata.name).toMatch(
      /^a{199}-1-[a-z0-9]+$/,
    );
  });
});

it.each([
  ['short\n', 'short\n'],
  ['first line\nsecond\n', 'second\n'],
  ['one very long line\n', 'long line\n'],
  ['€€€€€', '€€€'],
])('cuts %j to its end', (text, end) => {
  expect(lastBytes(text, 10)).toBe(end);
});
