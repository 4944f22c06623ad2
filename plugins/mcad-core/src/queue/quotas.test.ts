import {
  GPU,
  job,
  node,
  NOW,
  pod,
  wrapper,
} from '../__fixtures__/queueObjects';
import { toTimestamp } from '../kube';
import {
  decide,
  flatTree,
  nodesOf,
  runner,
  subtree,
  pendingJob,
} from '../__fixtures__/quotaObjects';
import { summarizeQueue } from './summary';

const halves = flatTree(8, { a: 4, b: 4 });
const hardHalves = flatTree(8, { a: { gpus: 4, hard: true }, b: 4 });
const roomy = { nodes: nodesOf(32) };

describe('a quota tree', () => {
  it('lends what another leaf does not use, and records the leaf', () => {
    const { verdict } = decide({
      trees: halves,
      waiting: [pendingJob('w', 8, { leaf: 'a' })],
    });

    expect(verdict.w).toEqual({
      admit: true,
      quota: { teams: 'a' },
      assignment: { podSets: [{ nodes: [{ name: 'n1', pods: 1 }] }] },
    });
  });

  it.each([
    ['nodes', { nodes: nodesOf(4) }, 'InsufficientResources'],
    ['quota', { ...roomy, trees: hardHalves }, 'QuotaExceeded'],
  ])(
    'leaves an attempt that ends before it is placed its %s, for pods that are not in sight',
    (_, cluster, reason) => {
      const beside = more => {
        const mcad = {
          phase: 'Removing',
          ...more,
          ending: { result: 'Requeued', reason: 'Requested' },
          quota: { teams: 'a' },
          assignment: { podSets: [{ nodes: [{ name: 'n1', pods: 1 }] }] },
        };
        const leaving = pendingJob('leaving', 4, {
          leaf: 'a',
          status: { mcad },
        });
        return decide({
          ...cluster,
          waiting: [leaving, pendingJob('w', 4, { leaf: 'a' })],
        });
      };

      expect(beside({}).why.w.reason).toBe(reason);
      expect(beside({ placed: true }).admitted).toEqual(['w']);
      const slow = seconds => ({
        obstacle: 'It waits.',
        removingSince: toTimestamp(NOW - seconds * 1000),
      });
      expect(beside(slow(5)).why.w.reason).toBe(reason);
      expect(beside(slow(90)).admitted).toEqual(['w']);
    },
  );

  it('stops at the root, though the nodes have free capacity', () => {
    const { why } = decide({
      ...roomy,
      trees: halves,
      running: [runner('r', 6, 'n1', { leaf: 'b' })],
      waiting: [pendingJob('w', 4, { leaf: 'a' })],
    });

    expect(why.w).toMatchObject({
      reason: 'QuotaExceeded',
      tree: 'teams',
      quota: 'root',
      message:
        'The quota tree "teams" has too little left: needs 4 nvidia.com/gpu, with 2 left (2 short).',
    });
  });

  it('costs a job no write each time that it fills, while the nodes lack too', () => {
    const [wide, others] = [
      pendingJob('wide', 4, { pods: 2, leaf: 'a' }),
      [
        runner('r', 3, 'n1', { leaf: 'b' }),
        runner('s', 3, 'n2', { leaf: 'b' }),
      ],
    ];
    const brief = runner('brief', 2, 'n1', { leaf: 'b' });
    const parts = { nodes: nodesOf(6, 6), trees: flatTree(15, { a: 8, b: 7 }) };
    const whyWith = running =>
      decide({ ...parts, running, waiting: [wide] }).why.wide;
    const waiting = whyWith(others);
    const told = { ...wide, status: { mcad: { phase: 'Queued', waiting } } };
    const { queue } = decide({
      ...parts,
      running: others,
      waiting: [told],
    }).plan;
    const cycle = () => [
      queue.schedule(queue.feed.context, NOW).retold.length,
      queue.whyWaiting(wide.metadata.uid).reason,
    ];

    queue.noteWrapper(brief.wrapper.metadata.uid, brief.wrapper);
    queue.notePod(brief.pods[0].metadata.uid, brief.pods[0]);

    expect(whyWith([...others, brief]).reason).toBe('QuotaExceeded');
    expect(cycle()).toEqual([0, 'InsufficientResources']);

    queue.noteNode('n3', node('n3', { [GPU]: 8 }));

    expect(cycle()).toEqual([1, 'QuotaExceeded']);
  });

  it('stops at a hard limit, and says when that can never be met', () => {
    const { admitted, why } = decide({
      trees: hardHalves,
      waiting: [
        pendingJob('1', 3, { leaf: 'a' }),
        pendingJob('2', 2, { leaf: 'a' }),
        pendingJob('3', 5, { leaf: 'a' }),
      ],
    });

    expect(admitted).toEqual(['1']);
    expect(why[2]).toMatchObject({ reason: 'QuotaExceeded', quota: 'a' });
    expect(why[3]).toMatchObject({ reason: 'NeverFits', quota: 'a' });
  });

  it('governs any resource that it names, and no other', () => {
    const TPU = 'example.test/tpu';
    const trees = [subtree(undefined, { default: { requests: { [TPU]: 1 } } })];
    const asks = (name, requests) => wrapper(name, [job(name, requests)]);

    const { admitted, why } = decide({
      trees,
      nodes: [node('n', { cpu: 64, [TPU]: 8 })],
      waiting: [asks('cpus', { cpu: 64 }), asks('tpus', { [TPU]: 2 })],
    });

    expect(admitted).toEqual(['cpus']);
    expect(why.tpus.shortfalls).toEqual([
      { resource: TPU, needed: '2', available: '1' },
    ]);
  });

  it('must have free capacity together with every other tree', () => {
    const trees = [...halves, ...flatTree(2, { default: 2 }, { tree: 'site' })];

    const { admitted, why } = decide({
      trees,
      waiting: [
        pendingJob('1', 2, { leaf: 'a' }),
        pendingJob('2', 2, { leaf: 'b' }),
      ],
    });

    expect(admitted).toEqual(['1']);
    expect(why[2]).toMatchObject({ reason: 'QuotaExceeded', tree: 'site' });
  });

  it('serves an owner before a borrower of higher priority', () => {
    const { admitted } = decide({
      trees: halves,
      waiting: [
        pendingJob('borrower', 6, { leaf: 'a', priority: 9 }),
        pendingJob('owner', 4, { leaf: 'b' }),
      ],
    });

    expect(admitted).toEqual(['owner']);
  });

  it("keeps a team's own order, also where its first must borrow", () => {
    const { admitted } = decide({
      trees: halves,
      waiting: [
        pendingJob('high', 8, { leaf: 'a', priority: 9 }),
        pendingJob('low', 1, { leaf: 'a' }),
      ],
    });

    expect(admitted).toEqual(['high']);
  });

  it("does not let a team's hopeless first cost its others their turn", () => {
    const { admitted } = decide({
      trees: halves,
      waiting: [
        pendingJob('hopeless', 9, { leaf: 'b', priority: 1 }),
        pendingJob('owner', 4, { leaf: 'b' }),
        pendingJob('borrower', 6, { leaf: 'a', priority: 9 }),
      ],
    });

    expect(admitted).toEqual(['owner']);
  });
});

describe('a leaf is charged', () => {
  const usedOf = parts => {
    const { plan } = decide({ ...roomy, trees: halves, ...parts });
    const [{ nodes }] = summarizeQueue(plan.queue, plan).quotas;
    return Object.fromEntries(nodes.map(({ name, used }) => [name, used[GPU]]));
  };

  it('the templates, where less is declared', () => {
    const item = {
      generictemplate: job('w', { [GPU]: 6 }),
      custompodresources: [{ replicas: 1, requests: { [GPU]: 1 } }],
    };
    const modest = wrapper('w', [item], {
      metadata: { labels: { teams: 'a' } },
    });

    expect(
      decide({ trees: hardHalves, waiting: [modest] }).why.w,
    ).toMatchObject({
      reason: 'NeverFits',
      shortfalls: [{ needed: '6' }],
    });
  });

  it('the live pods of a wrapper that has grown', () => {
    const pods = [pod('more', { [GPU]: 5 }, { on: 'n1', of: 'r' })];

    expect(
      usedOf({ running: [runner('r', 1, 'n1', { leaf: 'a' })], pods }),
    ).toEqual({ root: '6', a: '6' });
  });

  it('for what was admitted to it, whatever the label says now', () => {
    const record = { quota: { teams: 'a' } };

    expect(
      usedOf({ running: [runner('r', 2, 'n1', { leaf: 'b', record })] }),
    ).toEqual({ root: '2', a: '2' });
  });

  it('the pods that outlive their wrapper, if their namespace may use it', () => {
    const annotations = { 'mcad.dev/quota': 'teams=a' };
    const orphan = (name, namespace) =>
      pod(name, { [GPU]: 1 }, { on: 'n1', of: name, namespace, annotations });
    const trees = flatTree(8, { a: { gpus: 4, namespaces: ['team'] } });

    expect(
      usedOf({
        trees,
        pods: [orphan('own', 'team'), orphan('forged', 'other')],
      }),
    ).toEqual({ root: '2', a: '1' });
  });

  it('nothing for work whose leaf is gone, which the root bears', () => {
    const record = { quota: { teams: 'gone' } };

    expect(usedOf({ running: [runner('r', 12, 'n1', { record })] })).toEqual({
      root: '12',
    });
  });
});

describe('priority', () => {
  const caps = { byNamespace: new Map([['team', 5]]), malformed: [] };
  const other = pendingJob('other', 8, { priority: 6, namespace: 'other' });
  const old = pendingJob('old', 8, { age: 100, priorityslope: 0.1 });

  it("counts only up to the namespace's cap", () => {
    expect(
      decide({
        caps,
        waiting: [pendingJob('eager', 8, { priority: 1000 }), other],
      }).admitted,
    ).toEqual(['other']);
  });

  it('rises with waiting only when that is turned on, and is recorded', () => {
    expect(decide({ waiting: [old, other] }).admitted).toEqual(['other']);
    expect(
      decide({ waiting: [old, other], dynamicPriority: true }).verdict.old,
    ).toMatchObject({ admit: true, ageing: 10 });
  });

  it('does not rise past the cap', () => {
    expect(
      decide({ caps, waiting: [old, other], dynamicPriority: true }).admitted,
    ).toEqual(['other']);
  });
});

describe('a pause after a failed attempt', () => {
  it('lets others pass, and ends by itself', () => {
    const retryAt = new Date(NOW + 9000).toISOString();
    const waiting = [
      pendingJob('w', 1, { status: { mcad: { phase: 'Queued', retryAt } } }),
      pendingJob('x', 1),
    ];

    expect(decide({ waiting })).toMatchObject({
      admitted: ['x'],
      why: { w: { reason: 'RetryPause' } },
      plan: { wakeAt: NOW + 9000 },
    });
    expect(decide({ waiting, now: NOW + 9000 }).admitted).toEqual(['w', 'x']);
  });
});

describe('without nodes', () => {
  const waiting = [
    pendingJob('1', 4, { leaf: 'a' }),
    pendingJob('2', 4, { leaf: 'a' }),
  ];

  it('admission by quota goes on up to the limit', () => {
    expect(
      decide({ nodes: [], trees: hardHalves, waiting, admitBy: 'quota' }),
    ).toMatchObject({
      admitted: ['1'],
      why: { 2: { reason: 'QuotaExceeded' } },
    });
  });

  it('an external queue is obeyed, whatever the trees say', () => {
    const held = pendingJob('held', 1, { suspend: true });

    expect(
      decide({
        nodes: [],
        trees: hardHalves,
        waiting: [...waiting, held],
        admitBy: 'external',
      }),
    ).toMatchObject({
      admitted: ['1', '2'],
      why: { held: { reason: 'Suspended' } },
    });
  });
});

describe('a reason', () => {
  it('stays small, however many resources are short', () => {
    const requests = Object.fromEntries(
      Array.from({ length: 500 }, (_, i) => [`example.test/r${i}`, 1]),
    );

    const { why } = decide({ waiting: [wrapper('w', [job('w', requests)])] });

    expect(why.w.shortfalls).toHaveLength(8);
  });
});
