import { gpuJob, gpuNode, running, TREE, worldOf } from './__fixtures__/world';
import { explainWrapper } from './explainWrapper';

const TAINT = { key: 'team', value: 'x', effect: 'NoSchedule' };
const groupsOf = ({ nodes }) =>
  nodes[0].groups.map(g => [g.nodes, g.words, g.names]);

describe('on a mixed cluster', () => {
  const world = worldOf({
    nodes: [
      gpuNode('free', 4),
      gpuNode('busy', 4),
      gpuNode('tiny', 2),
      gpuNode('reserved', 4, { taints: [TAINT] }),
      gpuNode('down', 4, { ready: false }),
    ],
    work: [running('secret-run', 3, 'busy', { namespace: 'other' })],
    waiting: [
      gpuJob('secret-wait', 4, { namespace: 'other', pods: 2, priority: 9 }),
      gpuJob('mine', 4, { pods: 2 }),
    ],
  });

  it('tells an admin each node, what is ahead, and how many pods fit', () => {
    const explanation = explainWrapper(world.named('mine'), world.admin);

    expect(groupsOf(explanation)).toEqual([
      [1, 'with enough free for a pod', ['free']],
      [1, 'too full: at most 1 GPU free', ['busy']],
      [1, 'too small: at most 2 GPU', ['tiny']],
      [1, 'with a taint that it does not tolerate: team=x', ['reserved']],
      [1, 'not ready', ['down']],
    ]);
    expect(explanation.line).toMatchObject({
      hidden: 0,
      shown: [{ name: 'secret-wait', position: 1 }],
    });
    expect(explanation.holders).toMatchObject([{ name: 'secret-run' }]);
    expect(explanation.remedies[0]).toMatch(
      /^Only 1 of its 2 pods of 4 GPU fits now/,
    );
  });

  it('counts for a member what it may not name', () => {
    const explanation = explainWrapper(world.named('mine'), world.member);

    expect(explanation.line).toMatchObject({ ahead: 1, hidden: 1, shown: [] });
    expect(groupsOf(explanation)).toContainEqual([
      1,
      'too small: at most 2 GPU',
      undefined,
    ]);
    expect(JSON.stringify(explanation)).not.toMatch(/secret|other|busy|tiny/);
  });

  it('has nothing to say of one that runs', () => {
    expect(
      explainWrapper(world.named('secret-run'), world.admin),
    ).toBeUndefined();
  });
});

it('shows the quota in the way, and what has to be given back', () => {
  const world = worldOf({
    nodes: [gpuNode('big', 16)],
    subtrees: TREE,
    work: [running('first', 7, 'big', { leaf: 'ours' })],
    waiting: [gpuJob('mine', 4)],
  });
  const { quotas, nodes, holders, remedies } = explainWrapper(
    world.named('mine'),
    world.member,
  );

  expect(quotas[0].nodes[0]).toMatchObject({
    name: 'all',
    resources: [{ words: '7 of 8' }],
  });
  expect(nodes).toEqual([]);
  expect(holders).toMatchObject([{ name: 'first' }]);
  expect(remedies[0]).toMatch(/^Work under "all" has to give back 3 GPU/);
});

it.each([
  [gpuJob('mine', 9), /^Waiting will not help.*no more than 4 GPU/],
  [
    gpuJob('mine', 1, { nodeSelector: { zone: 'moon' } }),
    /^A looser node selector/,
  ],
  [
    {
      ...gpuJob('mine', 1),
      spec: { ...gpuJob('mine', 1).spec, suspend: true },
    },
    /kubectl mcad release mine -n team$/,
  ],
])('has a remedy for a wait that time does not end: %#', (object, remedy) => {
  const world = worldOf({ nodes: [gpuNode('a', 4)], waiting: [object] });
  expect(explainWrapper(world.named('mine'), world.member).remedies[0]).toMatch(
    remedy,
  );
});

describe('the advice', () => {
  const explained = (settings, viewer = 'member') => {
    const world = worldOf(settings);
    return explainWrapper(world.named('mine'), world[viewer]);
  };
  const ranked = (name, gpus, priority) => {
    const work = running(name, gpus, 'a');
    work.object.spec.priority = priority;
    return work;
  };
  const busy = {
    nodes: [gpuNode('a', 8)],
    work: [ranked('low', 2, 1), ranked('mid', 2, 4), ranked('top', 4, 9)],
    waiting: [gpuJob('first', 8), gpuJob('mine', 4)],
  };

  it.each(['member', 'admin'])(
    'does not ask running work for capacity that only other nodes have: %s',
    viewer => {
      const nodes = [
        gpuNode('a', 4),
        gpuNode('b', 4, { unschedulable: true }),
        gpuNode('c', 4, { taints: [TAINT] }),
      ];
      const waiting = [gpuJob('mine', 4, { pods: 2 })];
      for (const work of [[], [running('small', 1, 'a')]]) {
        const settings = { nodes, work, waiting, preemption: true };
        expect(explained(settings, viewer)).toMatchObject({
          holders: [],
          remedies: [
            expect.stringMatching(/^A toleration/),
            expect.stringMatching(/^An admin can bring back/),
            expect.stringMatching(/even if they were empty/),
          ],
        });
      }
    },
  );

  it('keeps a priority that changes only the order out of the remedies', () => {
    const { line, remedies } = explained(busy);
    expect(line.words).toContain('Priority 1 would put it first');
    expect(remedies.join()).not.toMatch(/priority/i);
  });

  it('gives the least priority that outranks enough', () => {
    const { remedies } = explained({ ...busy, preemption: true });
    expect(remedies.at(-1)).toMatch(/kubectl mcad priority mine 5 -n team$/);
  });

  it('does not offer preemption against pods that no wrapper owns', () => {
    const strays = [running('stray', 8, 'a').pod];
    const settings = { ...busy, work: [], strays, preemption: true };
    expect(explained(settings, 'admin').remedies.join()).not.toMatch(
      /preempt/i,
    );
  });

  it('shows no node with free capacity when none is eligible', () => {
    const { nodes } = explained({
      nodes: [gpuNode('a', 4), gpuNode('b', 4)],
      waiting: [gpuJob('mine', 1, { nodeSelector: { zone: 'moon' } })],
    });
    expect(nodes[0].groups).toEqual([
      { cause: 'selector', nodes: 2, words: 'not matching its node selector' },
    ]);
  });
});
