import { installed } from '../__fixtures__/Agent';
import { GPU, GpuFleet } from '../__fixtures__/gpuFleet';
import { MINUTE, node, nodeNames, SECOND } from '../__fixtures__/manifests';
import { explainRollout } from '../views/explainRollout';
import { canaryQueries, noteAnswer } from './queryVerdict';

const quick = maxUnavailable => ({
  canary: { duration: '10s' },
  reconcileFrequency: '2s',
  rollingUpdate: { maxUnavailable, slowStartAdditiveIncrease: '100%' },
});

/** As a pod with no readiness probe does: it is Ready again at once. */
function crash(agent, nodes, count) {
  for (const name of nodes) {
    const restarts = { count, at: agent.world.now };
    agent.world.mishaps.set(agent.podOn(name).metadata.uid, { restarts });
  }
  return agent.wait(2 * SECOND);
}

describe('with canary: {} and nothing else', () => {
  it.each([
    ['crash', 'StartError', 1],
    ['never-ready', 'NotReadyInTime', 10],
    ['unschedulable', 'NotReadyInTime', 10],
    ['unpullable', 'ImagePullBackOff', 10],
    ['gpu-killer', 'ResourcesLost', 2],
  ])('%s is rolled back with %s after %d min', (image, reason, minutes) => {
    const fleet = new GpuFleet(3);
    const { agent } = fleet;
    const seen = agent.track(image);
    const took = agent.update(image).until('Canary failed');
    expect(Math.floor(took / MINUTE)).toBe(minutes);
    agent.wait(30 * SECOND);
    expect(agent.view).toMatchObject({ verdict: 'failed', cause: { reason } });
    expect([...seen.nodes]).toEqual(['n1']);
    expect(agent.nodesWith('v1')).toEqual(nodeNames(3));
    expect([agent.serving, fleet.lacking]).toEqual([3, []]);
    expect(agent.status.damagedNodes).toBeUndefined();
  });

  it('is tried on a node that has GPUs to lose', () => {
    const fleet = new GpuFleet(3);
    fleet.stuck.set('n1', 0);
    const agent = fleet.agent.wait(MINUTE);
    const seen = agent.track('gpu-killer');
    agent.update('gpu-killer').until('Canary failed');
    expect([...seen.nodes]).toEqual(['n2']);
  });

  it('a node that stops being Ready fails it, and other trouble does not', () => {
    const agent = installed(3, { canary: {} }).update('v2');
    agent.until('Canary running');
    const conditions = ['Ready', 'CorruptDockerOverlay2'].map(type => ({
      type,
      status: 'True',
    }));
    agent.world.api.patch(node('n1'), { status: { conditions } });
    expect(agent.wait(2 * MINUTE).view.state).toBe('Canary running');
    agent.world.putNode('n1', { ready: 'False' });
    expect(agent.wait(62 * SECOND).view.cause.reason).toBe('NodeUnhealthy');
  });

  it('a node that falls sick and evicts it pauses it, and never fails it', () => {
    const agent = installed(3, { canary: {} }).update('v2');
    const { world } = agent.wait(10 * SECOND);
    world.evictingNodes.add('n1');
    const conditions = ['Ready', 'DiskPressure'].map(type => ({
      type,
      status: 'True',
      lastTransitionTime: new Date(world.now).toISOString(),
    }));
    world.api.patch(node('n1'), { status: { conditions } });
    agent.wait(30 * MINUTE);
    expect(agent.replicaSet('v2').status.endedPods[0].restarts).toBeGreaterThan(
      5,
    );
    world.evictingNodes.clear();
    world.putNode('n1');
    expect(agent.wait(MINUTE).status).toMatchObject({
      state: 'Canary Paused',
      reason: 'Evicted',
    });
  });

  it('a startup probe gives a slow driver its time', () => {
    const startupProbe = { periodSeconds: 10, failureThreshold: 30 };
    const containers = [{ name: 'agent', image: 'never-ready', startupProbe }];
    const agent = installed(2, { canary: {} }).update('', { containers });
    expect(Math.floor(agent.until('Canary failed') / MINUTE)).toBe(15);
  });

  it.each([
    ['Up to date', { verdicts: { resources: { enabled: false } } }],
    ['Canary paused', { autoFail: { enabled: false } }],
  ])('lost GPUs end as %s with %j', (state, canary) => {
    const { agent } = new GpuFleet(2, {
      canary: { duration: '10s', ...canary },
    });
    expect(agent.update('gpu-killer').wait(3 * MINUTE).view.state).toBe(state);
  });

  it('a canary from before these defaults gets its whole time after the upgrade', () => {
    const canary = { autoFail: { enabled: false } };
    const agent = installed(2, { canary }).update('never-ready');
    const { uids, world } = agent.wait(11 * MINUTE);
    for (const each of world.replicaSets) {
      world.api.patch(each, { status: { evidence: null } });
    }
    agent.setStrategy({
      canary: { autoFail: { enabled: true, maxRestarts: 5 } },
    });
    expect(agent.wait(9 * MINUTE).uids).toEqual(uids);
    expect(agent.wait(2 * MINUTE).view.state).toBe('Canary failed');
  });
});

describe('a roll-back that brings no GPUs back', () => {
  const LOST = `n1 offers 0 ${GPU}, and offered 8 before revision 2`;
  function burnt() {
    const fleet = new GpuFleet(3, quick(1));
    fleet.agent.update('gpu-burner').until('Canary failed');
    fleet.agent.wait(11 * MINUTE);
    return fleet;
  }

  it('is reported until they are back, also after the spec has gone back', () => {
    const { agent, stuck } = burnt();
    expect(agent.view.summary).toContain(`Not restored: ${LOST}`);
    expect(agent.update('v1').wait(5 * SECOND).view).toMatchObject({
      state: 'Nodes not restored',
      verdict: 'failed',
      summary: expect.stringContaining(LOST),
    });
    stuck.clear();
    expect(agent.wait(5 * SECOND).view.state).toBe('Up to date');
  });

  it('is not the next baseline, unless an admin accepts the loss', () => {
    const fleet = burnt();
    const { agent, world } = fleet;
    agent.update('gpu-burner:2').wait(5 * MINUTE);
    expect(agent.view.cause.message).toMatch(/n1 offers 0 .* offered 8/);
    expect(fleet.lacking).toEqual(['n1']);
    const annotations = { 'mcad.dev/expected-resources': `${GPU}=0` };
    world.api.patch(node('n1'), { metadata: { annotations } });
    agent.update('v3').until('Up to date');
    expect(agent.status.damagedNodes).toBeUndefined();
  });
});

describe('after promotion', () => {
  it.each([1, 3])('lost GPUs stop the update within a budget of %d', budget => {
    const fleet = new GpuFleet(10, quick(budget));
    const { agent } = fleet;
    fleet.immune.add('n1');
    agent.update('gpu-killer').until('Update failed');
    expect(agent.wait(5 * MINUTE).view).toMatchObject({
      verdict: 'failed',
      cause: { reason: 'ResourcesLost' },
    });
    expect(fleet.lacking).toHaveLength(budget);
    expect(explainRollout(agent.view).waysOn[0].command).toBe('undo');
  });

  it('lost GPUs stop an update that surges, and the way back restores them', () => {
    const rollingUpdate = {
      maxUnavailable: 0,
      maxSurge: 1,
      slowStartAdditiveIncrease: '100%',
    };
    const fleet = new GpuFleet(6, { ...quick(1), rollingUpdate });
    const { agent } = fleet;
    fleet.immune.add('n1');
    agent.update('gpu-killer').until('Update failed');
    expect(fleet.lacking).toEqual(['n2']);
    agent.update('v1').until('Up to date');
    expect(fleet.lacking).toEqual([]);
  });

  it('a pod that is Ready between its crashes stops it, and stays stopped until a retry', () => {
    const { agent } = new GpuFleet(8, quick(1));
    agent.update('v2').until(() => agent.nodesWith('v2').length === 3);
    const reached = agent.nodesWith('v2');
    for (const count of [1, 2, 3])
      crash(agent, ['n1'], count).wait(20 * SECOND);
    expect(agent.view.summary).toMatch(
      /^The update to revision 2 .* failed, and is stopped \(StartError\): Pod \S+ on n1 keeps restarting, last with exit code 128$/,
    );
    expect(agent.wait(5 * MINUTE).nodesWith('v2')).toEqual(reached);
    agent.act('retry').until('Up to date');
    expect(agent.nodesWith('v2')).toHaveLength(8);
  });

  it.each([
    ['crash', 'StartError'],
    ['unpullable', 'ImagePullBackOff'],
    ['never-ready', 'NotReadyInTime'],
  ])('%s stops an update that has no canary, with %s', (image, reason) => {
    const agent = installed(4).update(image);
    agent.until('Update failed');
    expect(agent.view.cause.reason).toBe(reason);
    expect(agent.nodesWith(image)).toEqual(['n1']);
  });

  it('30 of 32 crashing agents are a failure long after the update, for as long as they crash', () => {
    const agent = installed(32, quick('100%')).update('v2');
    agent.until('Up to date');
    agent.world.now += 60 * MINUTE;
    expect(crash(agent, ['n1'], 9).view.state).toBe('Up to date');
    expect(crash(agent, nodeNames(30), 10).view).toMatchObject({
      state: 'Update failed',
      summary: expect.stringContaining('with trouble on 30 nodes in all'),
    });
    expect(agent.wait(61 * SECOND).view.state).toBe('Up to date');
  });

  it('a node whose agent was crashing before is not blamed on the update', () => {
    const agent = installed(6, { rollingUpdate: { maxUnavailable: 2 } });
    crash(agent, ['n1'], 9)
      .update('v2')
      .wait(3 * SECOND);
    expect(crash(agent, ['n1'], 9).wait(20 * SECOND).view.state).toBe(
      'Updating',
    );
    expect(agent.nodesWith('v2')).toHaveLength(6);
  });

  it('a node that reboots late in a large update stops it only until it is back, but not twice', () => {
    const agent = installed(18).update('v2');
    const reboot = name => {
      agent.world.putNode(name, { ready: 'Unknown' });
      agent.until('Update failed');
      agent.world.putNode(name);
      return agent.wait(3 * SECOND).view.state;
    };
    agent.until(() => agent.nodesWith('v2').length === 11);
    expect([reboot('n1'), reboot('n10')]).toEqual([
      'Updating',
      'Update failed',
    ]);
  });

  it('a stopped version does not spread when its fix fails too', () => {
    const fleet = new GpuFleet(6, quick(1));
    const { agent } = fleet;
    fleet.immune.add('n1');
    agent.update('gpu-killer').until('Update failed');
    agent.update('crash').until('Canary failed');
    expect(agent.wait(3 * MINUTE).nodesWith('v1')).toHaveLength(5);
    expect(agent.nodesWith('gpu-killer')).toEqual(['n2']);
  });

  it('a query can stop it', () => {
    const prometheus = [{ name: 'errors', query: 'e', max: 1, consecutive: 1 }];
    const agent = installed(9, { canary: { verdicts: { prometheus } } });
    agent.update('v2').until('Canary running');
    agent.act('promote').wait(4 * SECOND);
    const [query] = canaryQueries(agent.object);
    const reading = noteAnswer(query, undefined, {
      at: agent.world.now,
      answer: [7],
    });
    agent.world.verdictInputs = { readings: new Map([[query.key, reading]]) };
    expect(agent.wait(MINUTE).view.cause.reason).toBe('QueryFailed');
    expect(agent.nodesWith('v2').length).toBeLessThan(5);
  });
});
