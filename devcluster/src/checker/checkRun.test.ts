// Each test writes a history by hand, once with a mistake and once without.
/* eslint jest/expect-expect: ["warn", { "assertFunctionNames": ["expect", "expectOnly"] }] */
import { commonRules, replay } from './checkRun';
import { UsageAddsUp } from './UsageAddsUp';

const GPU = 'nvidia.com/gpu';
const at = (seconds: number) => new Date(seconds * 1000).toISOString();
const ours = (settings = {}) =>
  Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [`mcad.dev/${key}`, value]),
  );

const object = (kind, name, { metadata = {}, ...rest } = {}) => ({
  kind,
  metadata: { name, uid: name, namespace: 'team', ...metadata },
  ...rest,
});

const node = (name, gpus = 4) =>
  object('Node', name, {
    metadata: {
      namespace: undefined,
      labels: { 'nvidia.com/gpu.product': name },
    },
    status: { allocatable: { [GPU]: gpus, pods: 10 } },
  });

const asking = gpus => ({
  containers: [{ resources: { limits: { [GPU]: gpus } } }],
});

function wrapper(
  name,
  mcad,
  {
    gpus = 1,
    spec = asking(gpus),
    settings = {},
    owner = undefined,
    running = 0,
  } = {},
) {
  const ownerReferences = owner && [
    { kind: 'AppWrapper', uid: owner, controller: true },
  ];
  return object('AppWrapper', name, {
    metadata: { annotations: ours(settings), ownerReferences },
    spec: { components: [{ template: { kind: 'Pod', spec } }] },
    status: { running, mcad },
  });
}

function plainJob(mcad, { suspend = true, gpus = 1, conditions = [] } = {}) {
  const status = JSON.stringify({ uid: 'plain', status: { mcad } });
  return object('Job', 'plain', {
    metadata: { annotations: ours({ status }) },
    spec: { suspend, template: { spec: asking(gpus) } },
    status: { conditions },
  });
}

const podOf = (
  owner,
  nodeName,
  { gpus = 1, status = { phase: 'Running' } } = {},
) =>
  object('Pod', `${owner}-pod`, {
    metadata: { labels: ours({ 'appwrapper-uid': owner, 'pod-set': '0-0' }) },
    spec: { ...asking(gpus), nodeName },
    status,
  });

const gone = version => ({ ...version, isGone: true });

const ADMITTED = { phase: 'Creating', attempts: 1, admittedAt: at(0) };
const SUCCEEDED = { phase: 'Finished', ending: { result: 'Succeeded' } };
const inFlavor = flavor => ({
  ...ADMITTED,
  assignment: { flavors: { '0-0': flavor } },
});

/** The rules that these versions break, on two nodes of two flavors. No history here comes to rest. */
async function broken(versions, rules = commonRules([])) {
  const stored = new Map();
  const changes = [node('H100'), node('A100'), ...versions].map(
    (version, revision) => {
      const before = stored.get(version.metadata.uid);
      const after = version.isGone ? undefined : version;
      stored.set(version.metadata.uid, after);
      return {
        revision,
        resource: `${version.kind.toLowerCase()}s`,
        before,
        after,
      };
    },
  );
  const { violations } = await replay(changes, rules);
  return violations
    .map(({ rule }) => rule)
    .filter(rule => !['NeverEnded', 'Orphan'].includes(rule));
}

async function expectOnly(rule, history, wrong, ...right) {
  expect(await broken(history(wrong))).toEqual([rule]);
  for (const each of right) expect(await broken(history(each))).toEqual([]);
}

describe('a gang that ends when it is partly placed', () => {
  const gang = (phase, running = 0) =>
    wrapper('gang', { ...ADMITTED, phase }, { running });
  const pod = podOf('gang', 'H100', { gpus: 4 });
  const history = middle => [
    gang('Creating'),
    ...middle,
    wrapper('next', ADMITTED, { gpus: 8 }),
  ];

  it.each([
    ['before its end', [pod, gang('Removing')]],
    ['while it is removed', [gang('Removing'), pod]],
    [
      'while it is removed, also afterwards',
      [gang('Removing'), pod, gang('Queued')],
    ],
  ])('counts with the pods that get nodes %s', (_, wrong) =>
    expectOnly('OverCapacity', history, wrong, [
      gang('Removing'),
      gang('Queued'),
      pod,
    ]),
  );

  it('counts after its deletion with the pods that its status had', () =>
    expectOnly(
      'OverCapacity',
      history,
      [pod, gang('Running', 1), gone(gang('Running'))],
      [pod, gone(gang('Creating'))],
    ));

  it('counts with a late pod too, once it has been placed', () =>
    expectOnly(
      'OverCapacity',
      placed =>
        history([
          wrapper('gang', { ...ADMITTED, phase: 'Finished', placed }),
          pod,
        ]),
      true,
      false,
    ));
});

describe('a Job with no wrapper', () => {
  const QUEUED = { phase: 'Queued', attempts: 0 };

  it('must fit', () =>
    expectOnly('OverCapacity', gpus => [plainJob(ADMITTED, { gpus })], 9, 8));

  it('is released only when it is admitted', () =>
    expectOnly(
      'CreatedUnadmitted',
      record => [plainJob(QUEUED), plainJob(record, { suspend: false })],
      QUEUED,
      ADMITTED,
    ));

  it('is not suspended while its record has it running', () =>
    expectOnly(
      'DeletedWhileRunning',
      phase => [
        plainJob(ADMITTED, { suspend: false }),
        plainJob({ ...ADMITTED, phase }),
      ],
      'Running',
      'Removing',
    ));

  it('is not admitted once it has completed', () =>
    expectOnly(
      'RanTwice',
      status => [
        plainJob(QUEUED, { conditions: [{ type: 'Complete', status }] }),
        plainJob(ADMITTED),
      ],
      'True',
      'False',
    ));
});

describe('flavors and devices', () => {
  it('holds a flavor to its nodes', () =>
    expectOnly(
      'OverCapacity',
      flavor => [
        wrapper('a', inFlavor('H100'), { gpus: 4 }),
        wrapper('b', inFlavor(flavor)),
      ],
      'H100',
      'A100',
    ));

  it('holds a flavor to its quota', () => {
    const tree = object('QuotaSubtree', 'root', {
      metadata: { namespace: 'mcad-system', labels: { tree: 'teams' } },
      spec: {
        children: [
          { name: 'default', quotas: { flavors: { H100: { [GPU]: 1 } } } },
        ],
      },
    });
    return expectOnly(
      'OverQuota',
      flavor => [tree, wrapper('a', inFlavor(flavor), { gpus: 2 })],
      'H100',
      'A100',
    );
  });

  it('holds a pod to its flavor', () =>
    expectOnly(
      'WrongFlavor',
      name => [wrapper('a', inFlavor('H100')), podOf('a', name)],
      'A100',
      'H100',
    ));

  it('holds claims to the devices', () =>
    expectOnly(
      'OverCapacity',
      count => [
        node('L40', 0),
        object('ResourceSlice', 'slice', {
          spec: { nodeName: 'L40', devices: [{}, {}] },
        }),
        object('ResourceClaimTemplate', 'gpu', {
          spec: { spec: { devices: { requests: [{ exactly: { count } }] } } },
        }),
        wrapper('a', inFlavor('L40'), {
          spec: { resourceClaims: [{ resourceClaimTemplateName: 'gpu' }] },
        }),
      ],
      3,
      2,
    ));
});

describe('arrays and chains', () => {
  const array = (record, limit = 1) =>
    wrapper(
      'sweep',
      { ...record, array: { tasks: '0-1' } },
      { settings: { array: `0-1%${limit}` } },
    );
  const task = (index, record) =>
    wrapper(`sweep-${index}`, record, { owner: 'sweep' });

  it('holds an array to its limit', () =>
    expectOnly(
      'OverArrayLimit',
      limit => [array({}, limit), task(0, ADMITTED), task(1, ADMITTED)],
      1,
      2,
    ));

  it('lets an array succeed only with all its tasks', () =>
    expectOnly(
      'TaskLost',
      last => [array({}), task(0, SUCCEEDED), task(1, last), array(SUCCEEDED)],
      {},
      SUCCEEDED,
    ));

  it('has no task made again that has succeeded', () =>
    expectOnly(
      'RanTwice',
      first => [array({}), task(0, first), gone(task(0, first)), task(0, {})],
      SUCCEEDED,
      {},
    ));

  it('admits a job only after the one before it', () =>
    expectOnly(
      'StartedEarly',
      first => [
        plainJob(first),
        wrapper('b', ADMITTED, { settings: { after: 'job/plain' } }),
      ],
      {},
      SUCCEEDED,
    ));
});

describe('an eviction', () => {
  const evicted = (cause, seconds, count = 1) => ({
    ...ADMITTED,
    phase: 'Removing',
    preemptionCount: count,
    preemptions: Array(count).fill({ cause, by: 'winner', time: at(seconds) }),
  });
  const NOTICE = { since: at(10), until: at(40) };
  const saver = ({ notice = NOTICE, stop = 39, answer = undefined }) => {
    const settings = { 'checkpoint-grace': '30s', 'checkpoint-ready': answer };
    return [
      wrapper(
        'a',
        { ...ADMITTED, phase: 'Running', notice },
        { settings, running: 1 },
      ),
      podOf('a', 'H100'),
      wrapper('a', evicted('Priority', stop), { settings }),
    ];
  };

  it.each([
    ['early', {}],
    ['with no notice', { notice: null, stop: 40 }],
    ['on the answer to another notice', { answer: at(5) }],
  ])('must not come %s', (_, wrong) =>
    expectOnly(
      'NoticeCutShort',
      saver,
      wrong,
      { stop: 40 },
      { answer: NOTICE.until },
    ),
  );

  it('moves only a movable job, and once for each other job', async () => {
    const history = ({ movable = 'true', times = 1 }) => [
      wrapper('a', evicted('Move', 0, times - 1), { settings: { movable } }),
      wrapper('a', evicted('Move', 1, times)),
    ];

    await expectOnly('WronglyMoved', history, { movable: 'false' }, {});
    await expectOnly('WronglyMoved', history, { times: 2 });
  });
});

describe('a booked node', () => {
  const booking = (spec, status = {}) =>
    object('Booking', 'b', {
      spec: { start: at(100), end: at(200), for: ['vision'], ...spec },
      status,
    });
  const bySelector = booking({
    nodeSelector: { 'nvidia.com/gpu.product': 'H100' },
  });
  const byAmount = booking({}, { chosenNodes: [{ name: 'H100' }] });

  it.each([undefined, '2m'])(
    'takes no pod of a job whose time limit is %s',
    limit =>
      expectOnly(
        'OnBookedNode',
        ({ name = 'H100', settings = { 'time-limit': limit }, ...record }) => [
          bySelector,
          wrapper('a', { ...ADMITTED, ...record }, { settings }),
          podOf('a', name),
        ],
        {},
        { name: 'A100' },
        { settings: { 'time-limit': '1m' } },
        { quota: { teams: 'vision' } },
        { admittedAt: at(200) },
      ),
  );

  it('is in no assignment of such a job', () =>
    expectOnly(
      'OnBookedNode',
      name => [
        byAmount,
        wrapper('a', {
          ...ADMITTED,
          assignment: { podSets: [{ nodes: [{ name }] }] },
        }),
      ],
      'H100',
      'A100',
    ));
});

it.each([
  ['1,20|||1', []],
  ['1,40|||1', ['UsageTooHigh']],
  ['1,20|||2', ['UsageTooHigh']],
  ['1,10|||1', ['UsageTooLow']],
])(
  'compares the usage %s with 20 GPU-seconds of one admission',
  async (figures, expected) => {
    const containerStatuses = [
      { state: { terminated: { finishedAt: at(15) } } },
    ];
    const history = [
      wrapper('a', ADMITTED),
      podOf('a', 'H100', {
        gpus: 2,
        status: { startTime: at(5), containerStatuses },
      }),
      object('UsageRecord', 'day', {
        spec: { resources: ['cpu', GPU], rows: [`|team|H100|${figures}`] },
      }),
    ];

    expect(await broken(history, [new UsageAddsUp()])).toEqual(expected);
  },
);
