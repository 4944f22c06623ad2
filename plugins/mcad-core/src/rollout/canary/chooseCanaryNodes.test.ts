import { installed } from '../__fixtures__/Agent';
import {
  HOUR,
  MINUTE,
  nodeNames,
  SECOND,
  type StrategySpec,
} from '../__fixtures__/manifests';
import { World } from '../__fixtures__/World';

const TAINT = { key: 'dedicated', effect: 'NoSchedule' };

function zoned(sizes: Record<string, number>): World {
  const world = new World([]);
  for (const [zone, size] of Object.entries(sizes)) {
    for (const name of nodeNames(size)) {
      world.putNode(`${zone}-${name}`, { labels: { zone } });
    }
  }
  return world;
}

function chosen(nodes: number | World, canary: StrategySpec['canary']) {
  return installed(nodes, { canary }).update('v2').wait(0).status.canary?.nodes;
}

describe('the number of canary nodes', () => {
  it.each([
    ['3%', 3, 1],
    ['0%', 3, 1],
    ['25%', 10, 3],
    ['200%', 4, 4],
  ])(
    'is rounded up to at least one: %s of %i is %i',
    (replicas, nodes, count) => {
      expect(chosen(nodes, { replicas })).toHaveLength(count);
    },
  );

  it('is a percentage of the eligible nodes only', () => {
    const world = new World(nodeNames(4));
    for (const name of ['x1', 'x2', 'x3', 'x4'])
      world.putNode(name, { taints: [TAINT] });
    expect(chosen(world, { replicas: '50%' })).toEqual(['n1', 'n2']);
  });

  it('shrinks and grows with replicas', () => {
    const agent = installed(4, { canary: { replicas: 3 } }).update('v2');
    agent.until('Canary running');
    agent.setStrategy({ canary: { replicas: 1 } }).wait(MINUTE);
    expect(agent.nodesWith('v2')).toEqual(['n1']);
    agent.setStrategy({ canary: { replicas: 2 } }).wait(MINUTE);
    expect(agent.nodesWith('v2')).toEqual(['n1', 'n2']);
  });

  it('is reported when it cannot be met, and nothing is promoted', () => {
    const canary = {
      duration: '1m',
      nodeSelector: { matchLabels: { pool: 'try' } },
    };
    const agent = installed(3, { canary }).update('v2').wait(HOUR);
    expect(agent.condition('Stalled')).toMatchObject({
      reason: 'CanaryNodeShortage',
      message: expect.stringContaining('needs 1 node, and found 0'),
    });
    expect(agent.nodesWith('v2')).toEqual([]);
    agent.world.putNode('n3', { labels: { pool: 'try' } });
    agent.until('Canary running');
    expect(agent.nodesWith('v2')).toEqual(['n3']);
    expect(agent.until('Updating')).toBe(MINUTE);
  });
});

describe('the choice of canary nodes', () => {
  it.each([
    [{ a: 100, b: 10 }, 4, 'aabb'],
    [{ a: 100, b: 10 }, 5, 'aaabb'],
    [{ a: 9, b: 1 }, 4, 'aaab'],
  ])(
    'is dealt round the groups: %j for %i gives %s',
    (sizes, replicas, zones) => {
      const nodes = chosen(zoned(sizes), {
        replicas,
        nodeAntiAffinityKeys: ['zone'],
      });
      expect(nodes?.map(name => name[0]).join('')).toBe(zones);
    },
  );

  it('prefers nodes whose pods restarted least, then goes by name', () => {
    const agent = installed(new World(['c', 'a', 'd', 'b']), {
      canary: { replicas: 2 },
    });
    agent.befall('a', { restarts: { count: 1, at: agent.world.now } });
    expect(agent.update('v2').wait(0).status.canary?.nodes).toEqual(['b', 'c']);
  });

  it('passes over nodes that are not ready or outside spec.selector', () => {
    const agent = installed(
      3,
      { canary: {} },
      { tolerations: [{ operator: 'Exists' }] },
    );
    agent.world.putNode('n1', { ready: 'False' });
    agent.world.putNode('n2', { labels: { skip: 'yes' } });
    const matchExpressions = [{ key: 'skip', operator: 'DoesNotExist' }];
    agent.patch({ spec: { selector: { matchExpressions } } });
    agent.update('v2', { tolerations: [{ operator: 'Exists' }] }).wait(0);
    expect(agent.status.canary?.nodes).toEqual(['n3']);
  });

  it('replaces a node that vanishes', () => {
    const agent = installed(3, { canary: {} }).update('v2');
    agent.until('Canary running');
    agent.world.removeNode('n1');
    expect(agent.wait(MINUTE).nodesWith('v2')).toEqual(['n2']);
  });

  it('does not move on from a node that died under the canary', () => {
    const agent = installed(3, { canary: { duration: '1m' } });
    const seen = agent.track('node-killer');
    agent.update('node-killer').wait(HOUR);
    expect([...seen.nodes]).toEqual(['n1']);
    expect(agent.view.cause?.reason).toBe('NodeUnhealthy');
    agent.update('v2').until('Up to date');
  });

  it('gives a node that joins the old version', () => {
    const agent = installed(3, { canary: {} }).update('v2');
    agent.until('Canary running');
    agent.world.putNode('a-new');
    expect(agent.wait(5 * SECOND).nodesWith('v1')).toContain('a-new');
  });

  it('takes a broken node when broken nodes use up the budget', () => {
    const agent = installed(4).update('never-ready').wait(MINUTE);
    agent.world.putNode('a-new', { taints: [TAINT] });
    const seen = agent.track();
    agent
      .setStrategy({ canary: { duration: '1m' } })
      .befall('n3', { unready: true });
    agent.update('v2').until('Up to date');
    expect(seen.fewestServing).toBe(2);
  });

  it('says which nodes use up the budget when none of them may be a canary', () => {
    const world = zoned({ a: 1, b: 1 });
    const agent = installed(world, {
      canary: { nodeSelector: { matchLabels: { zone: 'a' } } },
    });
    agent.befall('b-n1', { unready: true }).update('v2').wait(MINUTE);
    expect(agent.view.summary).toMatch(
      /waits for the budget of maxUnavailable \(1\); no ready pod on b-n1$/,
    );
  });
});

describe('a canary with other node rules', () => {
  it.each([
    [
      'a narrower selector',
      { nodeSelector: { zone: 'a' }, tolerations: [{ operator: 'Exists' }] },
    ],
    ['fewer tolerations', {}],
  ])('takes no stable pod away before its promotion: %s', (_, rules) => {
    const world = zoned({ a: 2 });
    world.putNode('b', { taints: [TAINT] });
    const agent = installed(
      world,
      { canary: {} },
      { tolerations: [{ operator: 'Exists' }] },
    );
    const { uid } = agent.podOn('b').metadata;
    agent.update('v2', rules).wait(9 * MINUTE);
    expect(agent.podOn('b').metadata.uid).toBe(uid);
    agent.until('Up to date');
    expect(agent.wait(SECOND).pods).toHaveLength(2);
  });

  it('leaves a node that only it fitted when it fails', () => {
    const world = zoned({ b: 1 });
    world.putNode('a', { taints: [TAINT] });
    const agent = installed(world, { canary: {} });
    agent
      .update('crash', { tolerations: [{ operator: 'Exists' }] })
      .wait(5 * SECOND);
    expect(agent.nodesWith('crash')).toEqual(['a']);
    agent.until('Canary failed');
    expect(agent.wait(5 * SECOND).nodesWith('crash')).toEqual([]);
  });
});
