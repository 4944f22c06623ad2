import { installed } from '../__fixtures__/Agent';
import { GpuFleet } from '../__fixtures__/gpuFleet';
import { MINUTE, node, nodeNames, SECOND } from '../__fixtures__/manifests';
import { explainRollout } from '../views/explainRollout';
import { rolloutHistory } from '../views/rolloutHistory';
import { planRolloutAction } from './planRolloutAction';
import { planRolloutRestart, planRolloutUndo } from './templateActions';

function take(agent, plan) {
  if (!plan.applies) return plan.reason;
  agent.patch(plan.patch).wait(0);
  return plan.message;
}
const undo = (agent, to = undefined) =>
  take(agent, planRolloutUndo(agent.object, agent.world.replicaSets, to));
const restart = agent =>
  take(agent, planRolloutRestart(agent.object, agent.world.now));
const history = agent => rolloutHistory(agent.object, agent.world.replicaSets);
const roles = agent => history(agent).map(r => `${r.number} ${r.role}`);

function promoted(agent, image) {
  agent.update(image).until('Canary running');
  agent.act('promote').until('Up to date');
  return agent;
}

describe('undo', () => {
  it('replaces all broken pods at once, with no canary and no slow start, and the rest within the budget', () => {
    const agent = promoted(new GpuFleet(8).agent, 'v2');
    const broken = nodeNames(8).slice(2);
    for (const name of broken) {
      agent.befall(name, { restarts: { count: 4, at: agent.world.now } });
    }
    agent.until('Update failed');
    expect(undo(agent)).toMatch(
      /^Started going back to revision 1 \S+ It goes to 8 nodes with no canary, broken pods first$/,
    );
    expect(agent.wait(2 * SECOND).nodesWith('v1')).toEqual(broken);
    const seen = agent.track();
    expect(agent.until('Up to date')).toBeLessThan(40 * SECOND);
    expect(seen.fewestServing).toBe(7);
    expect(agent.events.filter(each => each === 'CanaryStarted')).toHaveLength(
      1,
    );
    expect(roles(agent)).toEqual(['2 failed', '3 active']);
  });

  it('takes the nodes that lost their GPUs first, and is not stopped by those that stay without', () => {
    const fleet = new GpuFleet(5);
    const { agent } = fleet;
    for (const name of ['n1', 'n2', 'n3']) fleet.immune.add(name);
    agent.update('gpu-burner').until('Update failed');
    undo(agent);
    expect(agent.wait(2 * SECOND).nodesWith('v1')).toEqual(['n4', 'n5']);
    agent.until('Nodes not restored');
    expect(agent.nodesWith('v1')).toEqual(nodeNames(5));
    expect(roles(agent)).toEqual(['2 failed', '3 active']);
  });

  it('a second time goes further back, and never to what was undone', () => {
    const agent = promoted(promoted(installed(2, { canary: {} }), 'v2'), 'v3');
    expect(undo(agent)).toContain('revision 2');
    expect(undo(agent)).toContain('revision 1');
    expect(undo(agent)).toMatch(/known to be good: revision 4 was undone/);
    expect(roles(agent)).toEqual(['3 undone', '4 undone', '5 active']);
    expect(undo(agent, 3)).toContain('it gets a canary');
    agent.until('Canary running');
    expect(roles(agent)).toEqual([
      '3 undone',
      '4 undone',
      '5 active',
      '6 canary',
    ]);
  });

  it('passes over an active revision that has failed', () => {
    const agent = installed(3, { canary: {} }).update('crash');
    agent.wait(SECOND).act('promote').until('Update failed');
    agent.update('crash:2').until('Canary failed');
    expect(undo(agent)).toContain('revision 1');
  });

  it('says that a freeze holds it', () => {
    const agent = promoted(installed(2, { canary: {} }), 'v2').act('freeze');
    expect(undo(agent)).toMatch(/no pod changes until it is unfrozen$/);
  });
});

describe('a stopped update', () => {
  function stopped(strategy = {}) {
    const agent = installed(3, { canary: {}, ...strategy }).update('crash');
    agent.wait(SECOND).act('promote').wait(0);
    agent.world.api.remove(agent.podOn('n1'));
    agent.until('Update failed');
    return agent;
  }

  it.each(['fail', 'resume', 'promote'])(
    'refuses to %s, and names the way back',
    action => {
      expect(planRolloutAction(stopped().object, action)).toEqual({
        applies: false,
        reason: expect.stringMatching(/^the update to revision 2 .* undo/),
      });
    },
  );

  it.each([{}, { type: 'OnDelete' }, { rollingUpdate: { maxSurge: 1 } }])(
    'with %j, gives the last good revision to a node that joins or loses its pod, until a retry',
    strategy => {
      const agent = stopped(strategy);
      const seen = agent.track('crash');
      expect(explainRollout(agent.view).waitsFor).toMatch(
        /gets the last good revision/,
      );
      agent.world.api.remove(agent.podOn('n2'));
      agent.befall('n3', { evicted: true }).world.putNode('n4');
      expect(agent.wait(MINUTE).nodesWith('v1')).toEqual(['n2', 'n3', 'n4']);
      expect([...seen.nodes]).toEqual(['n1']);
      expect(agent.view.state).toBe('Update failed');
      agent.act('retry').wait(0).world.putNode('n5');
      expect(agent.wait(SECOND).nodesWith('crash')).toContain('n5');
    },
  );

  it('stays stopped when every pod is deleted', () => {
    const agent = stopped({ type: 'OnDelete' });
    for (const pod of agent.pods) agent.world.api.remove(pod);
    expect(agent.wait(MINUTE).nodesWith('v1')).toEqual(nodeNames(3));
    expect(agent.view.state).toBe('Update failed');
  });

  it('is not pardoned because a node recovers under the last good revision', () => {
    const rollingUpdate = { slowStartAdditiveIncrease: '100%' };
    const { agent, immune } = new GpuFleet(13, {
      canary: { duration: '1s' },
      rollingUpdate,
    });
    for (const name of nodeNames(13)) if (name !== 'n8') immune.add(name);
    agent.update('gpu-killer').until('Update failed');
    agent.world.api.remove(agent.podOn('n8'));
    expect(agent.wait(MINUTE).nodesWith('v1')).toEqual(['n8', 'n9']);
    expect(agent.view.state).toBe('Update failed');
  });

  it('that was complete keeps its nodes, and spares those that join', () => {
    const agent = promoted(installed(2, { canary: {} }), 'v2');
    for (const name of nodeNames(2)) agent.befall(name, { unready: true });
    agent.until('Update failed');
    const { api, now } = agent.world;
    api.remove(agent.podOn('n1'));
    api.create({ ...node('n3'), metadata: { name: 'n3' } }, now);
    expect(agent.wait(5 * SECOND).nodesWith('v1')).toEqual(['n3']);
    expect(agent.nodesWith('v2')).toEqual(['n1', 'n2']);
  });

  it('with OnDelete, is undone on a node only when its pod is deleted, and says so', () => {
    const agent = stopped({ type: 'OnDelete' });
    expect(undo(agent)).toMatch(
      /1 node with no canary, each when its pod is deleted$/,
    );
    expect(agent.wait(MINUTE).nodesWith('crash')).toEqual(['n1']);
  });
});

it('nodes that are not restored leave nothing to pause', () => {
  const { agent } = new GpuFleet(2);
  agent.update('gpu-burner').until('Canary failed');
  undo(agent);
  agent.until('Nodes not restored');
  expect(planRolloutAction(agent.object, 'pause').reason).toMatch(
    /nothing to pause.*canary freeze/,
  );
});

it('a roll-back can be paused only until it has finished', () => {
  const agent = installed(3, { canary: { replicas: 3 } }).update('v2');
  agent.until('Canary running');
  agent.act('fail').wait(0);
  expect(planRolloutAction(agent.object, 'pause').message).toMatch(
    /^Paused the roll-back/,
  );
  expect(planRolloutAction(agent.wait(MINUTE).object, 'pause')).toEqual({
    applies: false,
    reason: expect.stringMatching(
      /rolled back.*nothing to pause.*canary freeze/,
    ),
  });
});

describe('the history', () => {
  it('keeps a failed revision and its cause after a retry', () => {
    const agent = installed(3, { canary: {} }).update('crash');
    agent.until('Canary failed');
    agent.act('retry').wait(5 * SECOND);
    expect(history(agent)).toMatchObject([
      { number: 1, role: 'active' },
      {
        number: 2,
        role: 'failed',
        failure: { reason: 'StartError' },
        images: ['crash'],
      },
      { number: 3, role: 'canary', pods: { current: 1 } },
    ]);
  });

  it('counts no node as up to date after a roll-back', () => {
    const agent = installed(3, { canary: {} }).update('crash');
    expect(agent.wait(2 * MINUTE).view).toMatchObject({
      latestRevision: 2,
      counts: { desired: 3, ready: 3, upToDate: 0 },
    });
  });

  it('counts the old pods that still run on canary nodes', () => {
    const agent = installed(12, { canary: { replicas: 4 } });
    agent.update('never-ready').wait(5 * SECOND);
    expect(agent.nodesWith('v1')).toHaveLength(11);
    expect(
      history(agent).map(({ pods }) => [pods.ready, pods.current]),
    ).toEqual([
      [11, 11],
      [0, 1],
    ]);
  });
});

describe('restart', () => {
  it('replaces every pod, through a canary and within the budget', () => {
    const agent = installed(3, { canary: { duration: '5s' } });
    const { uids } = agent;
    const seen = agent.track();
    expect(restart(agent)).toContain('3 nodes');
    expect(restart(agent)).toMatch(/is under way/);
    agent.until('Up to date');
    expect(agent.uids.filter(uid => uids.includes(uid))).toEqual([]);
    expect([agent.serving, seen.fewestServing]).toEqual([3, 2]);
  });

  it('does not bring a failed template back under a new name', () => {
    const agent = installed(2, { canary: {} }).update('crash');
    agent.until('Canary failed');
    expect(restart(agent)).toMatch(/has failed; undo or retry it first$/);
  });
});
