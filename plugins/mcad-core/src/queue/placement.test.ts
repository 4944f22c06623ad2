// Where admitted pods go: packing, flavors and topology.
import fc from 'fast-check';
import { GPU, job, node, pod, wrapper } from '../__fixtures__/queueObjects';
import {
  decide,
  flatTree,
  nodesOf,
  pendingJob,
  runner,
} from '../__fixtures__/quotaObjects';

const PRODUCT = 'nvidia.com/gpu.product';
const RACK = 'example.com/rack';
const HOUR = { schedulingSpec: { dispatchDuration: { limit: 3600 } } };

const gpuNode = (name, labels) => node(name, { [GPU]: 8 }, { labels });
const ofProducts = (...products) =>
  products.map((each, i) => gpuNode(`n${i + 1}`, { [PRODUCT]: each }));
const inRacks = racks =>
  [...racks].map((rack, i) => gpuNode(`n${i + 1}`, { [RACK]: rack }));

function annotated(object, annotations) {
  return { ...object, metadata: { ...object.metadata, annotations } };
}
const accepting = (flavors, object) =>
  annotated(object, { 'mcad.dev/flavors': flavors });
const inOneRack = (object, how = 'required') =>
  annotated(object, { [`mcad.dev/topology-${how}`]: RACK });
const nodesIn = ({ assignment }) =>
  assignment.podSets.flatMap(set => set.nodes.map(({ name }) => name)).sort();

describe('packing', () => {
  it('leaves three of four nodes whole after four one-GPU jobs', () => {
    const small = ['a', 'b', 'c', 'd'].map(name =>
      pendingJob(name, 1, { age: 9 }),
    );
    const large = ['x', 'y', 'z'].map(name => pendingJob(name, 8));
    const nodes = nodesOf(8, 8, 8, 8);

    expect(
      decide({ nodes, waiting: [...small, ...large] }).admitted,
    ).toHaveLength(7);
    expect(
      decide({ nodes, waiting: [...small, ...large], spreadsPods: true })
        .admitted,
    ).toHaveLength(4);
  });

  it('fills the fullest node that fits', () => {
    const running = [
      runner('a', 7, 'n1'),
      runner('b', 2, 'n2'),
      runner('c', 5, 'n3'),
    ];
    const { verdict } = decide({
      nodes: nodesOf(8, 8, 8, 8),
      running,
      waiting: [pendingJob('w', 2)],
    });
    expect(nodesIn(verdict.w)).toEqual(['n3']);
  });

  const cpuJob = cpu => wrapper('w', [job('w', { cpu })]);
  const big = name => node(name, { [GPU]: 8, cpu: 64, memory: '512Gi' });

  it('keeps work with no GPU off GPU nodes while another node fits it', () => {
    const nodes = [big('a'), node('b', { cpu: 4, memory: '8Gi' })];
    expect(nodesIn(decide({ nodes, waiting: [cpuJob(4)] }).verdict.w)).toEqual([
      'b',
    ]);
    expect(nodesIn(decide({ nodes, waiting: [cpuJob(5)] }).verdict.w)).toEqual([
      'a',
    ]);
  });

  it('puts such work where it takes no CPU that free GPUs need', () => {
    const pods = [
      pod('hungry', { [GPU]: 6, cpu: 48 }, { on: 'a' }),
      pod('modest', { [GPU]: 4, cpu: 8 }, { on: 'c' }),
    ];
    const nodes = [big('a'), big('b'), big('c')];
    expect(
      nodesIn(decide({ nodes, pods, waiting: [cpuJob(16)] }).verdict.w),
    ).toEqual(['c']);
  });
});

describe('flavors', () => {
  const nodes = ofProducts('H100', 'H100', 'A100', 'A100');
  const quota = hard =>
    flatTree(
      { flavors: { H100: 16, A100: 16 } },
      {
        a: { flavors: { H100: 8, A100: 16 }, hard },
        b: { flavors: { H100: 8, A100: 0 } },
      },
    );
  const eightH100 = runner('first', 8, 'n1', { leaf: 'a' });
  const asking = spec =>
    wrapper('w', [job('w', { [GPU]: 1 }, spec)], {
      metadata: { labels: { teams: 'a' } },
    });

  it('gives all the pods of a set one flavor', () => {
    const { why } = decide({
      nodes,
      waiting: [pendingJob('w', 8, { pods: 3 })],
    });
    expect(why.w).toMatchObject({
      reason: 'NeverFits',
      message:
        'On A100 or H100: Can never fit, even on an empty cluster: needs 24 nvidia.com/gpu, with 16 in all (8 short).',
    });
  });

  it('takes the first listed flavor that fits', () => {
    const waiting = ['a', 'b', 'c'].map(name =>
      accepting('H100, A100', pendingJob(name, 8)),
    );
    const { verdict } = decide({ nodes, waiting });
    expect(
      ['a', 'b', 'c'].map(name => verdict[name].assignment.flavors),
    ).toEqual(['H100', 'H100', 'A100'].map(flavor => ({ '0-0': flavor })));
  });

  it.each([
    { nodeSelector: { [PRODUCT]: 'H100' } },
    { nodeName: 'n2' },
    {
      affinity: {
        nodeAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: {
            nodeSelectorTerms: [
              {
                matchExpressions: [
                  { key: PRODUCT, operator: 'NotIn', values: ['A100'] },
                ],
              },
            ],
          },
        },
      },
    },
  ])('gives no ninth H100 for %j', spec => {
    const { why } = decide({
      nodes,
      trees: quota(true),
      running: [eightH100],
      waiting: [asking(spec)],
    });
    expect(why.w).toMatchObject({ reason: 'QuotaExceeded', flavor: 'H100' });
  });

  it('holds a selector to the quota of the Flavor that takes its nodes, also while there are none', () => {
    const declared = [{ name: 'hopper', nodeLabels: { [PRODUCT]: 'H100' } }];
    const { why } = decide({
      nodes: [],
      admitBy: 'quota',
      flavors: { label: PRODUCT, declared },
      trees: flatTree(16, {
        a: { gpus: 8, flavors: { hopper: 0 }, hard: true },
      }),
      waiting: [asking({ nodeSelector: { [PRODUCT]: 'H100' } })],
    });
    expect(why.w).toMatchObject({ reason: 'NeverFits', flavor: 'hopper' });
  });

  it("counts a flavor's terms in the affinity that keeps a job off reserved nodes", () => {
    const declared = [{ name: 'spot', nodeLabels: { a: '1', b: '2' } }];
    const { plan } = decide({
      nodes,
      flavors: { label: PRODUCT, declared },
      waiting: [accepting('H100', pendingJob('w', 9))],
    });
    const [{ demand }] = plan.pending[0].equivalenceClass.destinations;
    expect(demand.mostNodesAvoided).toBe(2500);
  });

  it('gives an A100 when the H100s of its quota are gone', () => {
    const { verdict } = decide({
      nodes,
      trees: quota(true),
      running: [eightH100],
      waiting: [accepting('H100,A100', asking({}))],
    });
    expect(verdict.w.assignment.flavors).toEqual({ '0-0': 'A100' });
  });

  it('takes its own flavor before it borrows another, unless it prefers that', () => {
    const trees = flatTree(
      { flavors: { H100: 16, A100: 16 } },
      {
        a: { flavors: { H100: 8, A100: 0 } },
        b: { flavors: { H100: 8, A100: 16 } },
      },
    );
    const flavorOf = object =>
      decide({ nodes, trees, waiting: [object] }).verdict.w.assignment.flavors[
        '0-0'
      ];
    expect(flavorOf(asking({}))).toBe('H100');
    expect(flavorOf(accepting('A100,H100', asking({})))).toBe('A100');
  });

  it('reclaims only the flavor that was borrowed', () => {
    const running = [
      eightH100,
      runner('borrowed', 8, 'n2', { leaf: 'a', age: -1 }),
      runner('own', 8, ['n3', 'n4'], { leaf: 'a' }),
    ];
    const { victims } = decide({
      nodes,
      running,
      trees: quota(false),
      preemption: true,
      waiting: [pendingJob('owner', 8, { leaf: 'b' })],
    });
    expect(victims).toEqual(['borrowed']);
  });

  it('does not hold a launcher to the flavors of its workers', () => {
    const object = wrapper('w', [
      job('launcher', { cpu: 1 }),
      job('workers', { [GPU]: 8 }),
    ]);
    const { verdict } = decide({
      nodes: [...nodes, node('cpu', { cpu: 4 })],
      waiting: [accepting('H100', object)],
    });
    expect(verdict.w.assignment.flavors).toEqual({ '1-0': 'H100' });
    expect(nodesIn(verdict.w)).toEqual(['cpu', 'n1']);
  });

  it('holds workers that come only by scaling to a listed flavor that exists, and not their launcher', () => {
    const object = wrapper('w', [
      job('launcher', { cpu: 1 }),
      job('workers', { [GPU]: 8 }, { parallelism: 0 }),
    ]);
    const { verdict } = decide({
      nodes: [...nodes, node('cpu', { cpu: 4 })],
      waiting: [accepting('H200,H100,A100', object)],
    });
    expect(verdict.w.assignment.flavors).toEqual({ '1-0': 'H100' });
  });

  it('mixes flavors in one job only when no one flavor will do', () => {
    const object = wrapper('w', [
      job('a', { [GPU]: 8 }),
      job('b', { [GPU]: 8 }),
    ]);
    const flavorsOn = (...products) =>
      Object.values(
        decide({ nodes: ofProducts(...products), waiting: [object] }).verdict.w
          .assignment.flavors,
      );
    expect(flavorsOn('A100', 'H100', 'H100')).toEqual(['H100', 'H100']);
    expect(flavorsOn('A100', 'H100')).toEqual(['A100', 'H100']);
  });

  it('lets a job that waits for A100s reserve beside one that waits for H100s', () => {
    const running = [runner('h', 4, 'n1', HOUR), runner('a', 4, 'n3', HOUR)];
    const gang = (name, flavor, age) =>
      accepting(flavor, pendingJob(name, 8, { pods: 2, age }));
    const { why, admitted } = decide({
      nodes,
      running,
      reserveAfter: 1000,
      waiting: [
        gang('first', 'H100', 90),
        gang('twin', 'H100', 80),
        gang('second', 'A100', 70),
        pendingJob('long', 1),
        pendingJob('short', 1, {
          schedulingSpec: { dispatchDuration: { limit: 60 } },
        }),
      ],
    });
    expect(why.first.reservation.nodes).toEqual(['n1', 'n2']);
    expect(why.second.reservation.nodes).toEqual(['n3', 'n4']);
    expect(why.twin.reason).toBe('InsufficientResources');
    expect(why.long.reason).toBe('BehindReservation');
    expect(admitted).toEqual(['short']);
  });

  it('reserves no quota twice', () => {
    const running = [
      runner('h', 4, 'n1', { ...HOUR, leaf: 'b' }),
      runner('a', 4, 'n3', { ...HOUR, leaf: 'b' }),
    ];
    const gang = (name, flavor, age) =>
      accepting(flavor, pendingJob(name, 8, { pods: 2, age, leaf: 'a' }));
    const { plan } = decide({
      nodes,
      running,
      reserveAfter: 1000,
      trees: flatTree(32, { a: { gpus: 16, hard: true }, b: 16 }),
      waiting: [gang('first', 'H100', 90), gang('second', 'A100', 70)],
    });
    expect(plan.reservations.map(({ workload }) => workload.id)).toEqual([
      'uid-first',
    ]);
  });
});

describe('topology', () => {
  const gang = (pods, options = {}) => pendingJob('w', 8, { pods, ...options });

  it('takes the tightest rack that fits, and records it', () => {
    const { verdict } = decide({
      nodes: inRacks('aaaabccc'),
      waiting: [inOneRack(gang(2))],
    });
    expect(nodesIn(verdict.w)).toEqual(['n6', 'n7']);
    expect(verdict.w.assignment.domains).toEqual({ '0-0': { [RACK]: 'c' } });
  });

  it("waits with the best rack's figure while enough is free in total", () => {
    const running = [runner('a', 8, 'n1'), runner('b', 8, ['n5', 'n6'])];
    const { why } = decide({
      nodes: inRacks('aaaabbbb'),
      running,
      waiting: [inOneRack(gang(4))],
    });
    expect(why.w).toMatchObject({
      reason: 'Fragmentation',
      topology: RACK,
      message:
        'Enough is free in total, but its pods must share one rack, and the best rack has 24 of 32 GPUs.',
    });
  });

  it.each([
    [inRacks('aabb'), 'the best rack has 16 of 24 GPUs'],
    [nodesOf(8, 8, 8), `no node that could take a pod has the label ${RACK}`],
  ])('says when no rack will ever do', (nodes, words) => {
    expect(decide({ nodes, waiting: [inOneRack(gang(3))] }).why.w.message).toBe(
      `Can never fit in one rack, even on an empty cluster: ${words}.`,
    );
  });

  it('uses the fewest racks when a preferred one is not to be had', () => {
    const { verdict } = decide({
      nodes: inRacks('abbcddd'),
      waiting: [inOneRack(gang(5), 'preferred')],
    });
    expect(nodesIn(verdict.w)).toEqual(['n2', 'n3', 'n5', 'n6', 'n7']);
    expect(verdict.w.assignment.domains).toBeUndefined();
  });

  it('prefers a rack within the block that it requires', () => {
    const nodes = ['x a', 'x b', 'x c', 'x c', 'y d'].map((place, i) => {
      const [block, rack] = place.split(' ');
      return gpuNode(`n${i + 1}`, { block, [RACK]: rack });
    });
    const object = annotated(gang(2), {
      'mcad.dev/topology-required': 'block',
      'mcad.dev/topology-preferred': RACK,
    });
    expect(nodesIn(decide({ nodes, waiting: [object] }).verdict.w)).toEqual([
      'n3',
      'n4',
    ]);
  });

  describe("with Kueue's annotations", () => {
    const twoJobs = more =>
      wrapper(
        'w',
        ['a', 'b'].map(name => {
          const made = job(name, { [GPU]: 8 }, { parallelism: 2 });
          made.spec.template.metadata = {
            annotations: {
              'kueue.x-k8s.io/podset-required-topology': RACK,
              ...more,
            },
          };
          return made;
        }),
      );
    const nodes = inRacks('aabbcccc');

    it('gives each template a rack of its own', () => {
      expect(
        nodesIn(decide({ nodes, waiting: [twoJobs()] }).verdict.w),
      ).toEqual(['n1', 'n2', 'n3', 'n4']);
    });

    it('says when there is a rack for each, but not for both', () => {
      const { why } = decide({ nodes: inRacks('aaab'), waiting: [twoJobs()] });
      expect(why.w.message).toBe(
        'Can never fit in one rack, even on an empty cluster: no rack has enough beside its other pods.',
      );
    });

    it('keeps the templates of a group together', () => {
      const waiting = [twoJobs({ 'kueue.x-k8s.io/podset-group-name': 'g' })];
      expect(nodesIn(decide({ nodes, waiting }).verdict.w)).toEqual([
        'n5',
        'n6',
        'n7',
        'n8',
      ]);
    });

    it('does not start slices in a way that breaks them up', () => {
      const waiting = [
        twoJobs({ 'kueue.x-k8s.io/podset-slice-required-topology': RACK }),
      ];
      expect(decide({ nodes, waiting }).why.w.message).toContain(
        'cannot be carried out',
      );
    });
  });

  it('evicts only in one rack, and there the fewest', () => {
    const running = [
      runner('a1', 4, 'n1'),
      runner('a2', 4, 'n1'),
      runner('a3', 8, 'n2'),
      runner('b1', 8, 'n3', { age: 60 }),
      runner('b2', 8, 'n4', { age: 60 }),
      runner('c1', 8, 'n5'),
      runner('dear', 8, 'n6', { priority: 99 }),
    ];
    const { victims } = decide({
      nodes: inRacks('aabbcc'),
      running,
      preemption: true,
      waiting: [inOneRack(gang(2, { priority: 10 }))],
    });
    expect(victims.toSorted()).toEqual(['b1', 'b2']);
  });

  it('finds the fewest among hundreds, past racks that it could never clear', () => {
    const rackOf = i => (i < 20 ? `closed${i >> 1}` : `open${i >> 1}`);
    const nodes = Array.from({ length: 140 }, (_, i) =>
      gpuNode(`n${i}`, { [RACK]: rackOf(i) }),
    );
    const sizesOn = i => {
      if (i < 20 || i === 138) return [8];
      return i === 139 ? [2, 2, 2, 2] : [2, 3, 3];
    };
    const running = nodes.flatMap((_, i) =>
      sizesOn(i).map((gpus, k) =>
        runner(`r${i}-${k}`, gpus, `n${i}`, {
          priority: i < 20 && i % 2 ? 99 : 0,
          age: i,
        }),
      ),
    );

    const { victims } = decide({
      nodes,
      running,
      preemption: true,
      waiting: [inOneRack(gang(2, { priority: 10 }))],
    });

    expect(victims).toEqual(['r138-0', 'r139-0', 'r139-1', 'r139-2', 'r139-3']);
  });

  it('reserves the rack that is free soonest, and another for the next gang', () => {
    const limit = seconds => ({
      schedulingSpec: { dispatchDuration: { limit: seconds } },
    });
    const running = [
      runner('late', 8, 'n1', limit(7200)),
      runner('soon', 8, 'n3', limit(600)),
    ];
    const waiting = [
      ['first', 90],
      ['second', 80],
      ['third', 70],
    ].map(([name, age]) => inOneRack(pendingJob(name, 8, { pods: 2, age })));
    const { why } = decide({
      nodes: inRacks('aabb'),
      running,
      waiting,
      reserveAfter: 1000,
    });
    expect(why.first.reservation.nodes).toEqual(['n3', 'n4']);
    expect(why.second.reservation.nodes).toEqual(['n1', 'n2']);
    expect(why.third.reason).toBe('Fragmentation');
  });
});

it('evicts, whatever the flavors and racks, just those without whom the winner starts', () => {
  const int = (min, max) => fc.integer({ min, max });
  const halves = fc.array(
    fc.record({
      gpus: fc.constantFrom(2, 4, 4),
      priority: fc.constantFrom(0, 0, 1, 1, 9),
      leaf: fc.constantFrom('a', 'b'),
    }),
    { minLength: 16, maxLength: 16 },
  );
  const wishes = fc.record({
    'mcad.dev/flavors': fc.constantFrom('', 'A', 'B,A'),
    'mcad.dev/topology-required': fc.constantFrom('', RACK, RACK),
  });
  const sets = fc.array(
    fc.tuple(fc.constantFrom(2, 4, 6, 8), int(1, 2), wishes),
    { minLength: 1, maxLength: 2 },
  );
  const nodes = [...'AAAABBBB'].map((product, i) =>
    gpuNode(`n${i + 1}`, { [PRODUCT]: product, [RACK]: `r${i % 3}` }),
  );
  let evictions = 0;
  const check = (work, asked, annotations, share) => {
    const all = work.map(({ gpus, ...options }, i) =>
      runner(`r${i}`, gpus, `n${(i >> 1) + 1}`, options),
    );
    const items = asked.map(([gpus, parallelism, own], i) =>
      annotated(job(`j${i}`, { [GPU]: gpus }, { parallelism }), own),
    );
    const metadata = { annotations, labels: { teams: 'a' } };
    const cluster = {
      nodes,
      waiting: [wrapper('w', items, { metadata, priority: 5 })],
      trees: flatTree(
        { flavors: { A: 32, B: 32 } },
        { a: { flavors: { A: share, B: 32 }, hard: true }, b: 0 },
      ),
    };
    const startsWithout = gone =>
      decide({
        ...cluster,
        running: all.filter((_, i) => !gone.includes(`r${i}`)),
      }).admitted.length > 0;
    const { victims } = decide({ ...cluster, running: all, preemption: true });
    if (victims.length === 0) return;
    evictions += 1;
    expect(startsWithout(victims)).toBe(true);
    for (const spared of victims)
      expect(startsWithout(victims.filter(v => v !== spared))).toBe(false);
  };

  fc.assert(fc.property(halves, sets, wishes, int(8, 32), check), {
    seed: 1,
    numRuns: 120,
    endOnFailure: true,
  });

  expect(evictions).toBeGreaterThan(15);
});
