import { installed, type Agent } from '../__fixtures__/Agent';
import { HOUR, MINUTE, SECOND, template } from '../__fixtures__/manifests';
import { validateRollout } from '../api/validation';

const CANARY = { canary: { duration: '1m' } };
const TOLERANT = { tolerations: [{ operator: 'Exists' }] };

/** As with a network agent: a node is not ready from the moment that its pod is deleted. */
function killNodesOnTakeDown(agent: Agent) {
  const { world } = agent;
  world.watchers.push(() => {
    for (const { metadata, spec } of agent.pods) {
      if (metadata.deletionTimestamp)
        world.putNode(spec.nodeName!, { ready: 'False' });
    }
  });
}

describe('a node that dies between its old pod and the new one', () => {
  it.each([
    ['a rolling update', {}],
    ['a canary', CANARY],
  ])('halts %s until it is served again', (_, strategy) => {
    const agent = installed(5, strategy);
    killNodesOnTakeDown(agent);
    agent.update('v2').wait(50 * SECOND);
    expect(agent.nodesWith('v1')).toEqual(['n2', 'n3', 'n4', 'n5']);
    expect(agent.status.desired).toBe(5);
    expect(agent.view.summary).toMatch(/no ready pod on n1$/);

    agent.world.watchers.length = 0;
    agent.world.putNode('n1');
    agent.until('Up to date');
    expect(agent.replicaSet('v2').status?.vacated).toBeUndefined();
  });

  it('counts although the successor tolerates it, and no longer once it is deleted', () => {
    const agent = installed(3, CANARY, TOLERANT);
    killNodesOnTakeDown(agent);
    agent.update('v2', TOLERANT).wait(50 * SECOND);
    expect(agent.nodesWith('v1')).toEqual(['n2', 'n3']);
    agent.world.watchers.length = 0;
    agent.world.removeNode('n1');
    agent.until('Up to date');
  });
});

describe('a promoted version that is superseded', () => {
  const halfway = () => {
    const agent = installed(6, CANARY).update('bad');
    agent.until('Canary running');
    agent.act('promote').until(() => agent.nodesWith('bad').length === 2);
    return agent;
  };

  it.each(['v1', 'fix'])(
    'replaces no more good pods during the canary of %s',
    image => {
      const agent = halfway();
      const seen = agent.track('bad');
      agent.update(image).until('Up to date');
      expect([...seen.nodes]).toEqual(['n1', 'n2']);
    },
  );

  it('still fills empty nodes, and goes on once the canary has failed', () => {
    const agent = halfway().update('fix');
    agent.until('Canary running');
    agent.world.putNode('new');
    expect(agent.wait(5 * SECOND).nodesWith('bad')).toEqual(['n1', 'new']);
    expect(agent.act('fail').wait(MINUTE).nodesWith('bad')).toHaveLength(7);
  });
});

it("deletes a failed canary's pod where a taint lets no successor start", () => {
  const agent = installed(3, CANARY)
    .update('never-ready')
    .wait(5 * SECOND);
  agent.world.putNode('n1', { taints: [{ key: 'x', effect: 'NoSchedule' }] });
  agent.act('fail').wait(5 * SECOND);
  expect(agent.nodesWith('never-ready')).toEqual([]);
  expect(agent.nodesWith('v1')).toEqual(['n2', 'n3']);
});

describe('a node whose pod is unschedulable', () => {
  it('does not attract the canary, which waits and names it', () => {
    const agent = installed(3, CANARY);
    agent.world.fullNodes.add('a-full');
    agent.world.putNode('a-full');
    agent
      .wait(5 * SECOND)
      .update('v2')
      .wait(MINUTE);
    expect(agent.status.canary?.nodes).toEqual(['n1']);
    expect(agent.condition('Reconciling')).toMatchObject({
      reason: 'WaitingForBudget',
      message: expect.stringMatching(/no ready pod on a-full$/),
    });
  });

  it('takes the fix of a version that fits no node', () => {
    const agent = installed(3).update('unschedulable').wait(MINUTE);
    agent.setStrategy(CANARY).update('v2').until('Up to date');
    expect(agent.serving).toBe(3);
  });
});

describe('a canary whose pods end', () => {
  it('is paused and then failed as if they had restarted', () => {
    const agent = installed(2, { canary: { duration: '1h' } }).update('v2');
    const states = [1, 2, 3, 4, 5, 6].map(() => {
      agent.world.run(
        HOUR,
        () => agent.serving === 2 && agent.nodesWith('v2').length === 1,
      );
      return agent.befall('n1', { evicted: true }).wait(0).status.state;
    });
    expect(states).toEqual([
      ...Array(2).fill('Canary'),
      ...Array(3).fill('Canary Paused'),
      'Canary Failed',
    ]);
    expect(agent.status.reason).toBe('Evicted');
    agent.wait(MINUTE).act('retry').until('Canary running');
  });

  it.each(['Never', 'OnFailure'])(
    'is invalid with restartPolicy %s',
    restartPolicy => {
      const spec = { template: template('v1', { restartPolicy }) };
      expect(validateRollout({ spec })).toEqual([
        {
          field: 'spec.template.spec.restartPolicy',
          message: 'must be Always',
        },
      ]);
    },
  );
});
