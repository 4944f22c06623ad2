import { toTimestamp } from '../../kube';
import { installed } from '../__fixtures__/Agent';
import { HOUR, MINUTE, nodeNames, SECOND } from '../__fixtures__/manifests';

const CANARY = { canary: { duration: '1m' } };

function sicken(agent, name, type = 'DiskPressure', status = 'True') {
  const { api, now } = agent.world;
  const node = api.list('Node').find(each => each.metadata.name === name);
  const sick = { type, status, lastTransitionTime: toTimestamp(now) };
  const conditions = [{ type: 'Ready', status: 'True' }, sick];
  api.patch(node, { status: { conditions } });
}

function evictsEverything(agent, name, type?) {
  sicken(agent, name, type);
  agent.world.evictingNodes.add(name);
}

describe('a sick node', () => {
  it.each(['DiskPressure', 'MemoryPressure', 'PIDPressure'])(
    'with %s gets no canary and holds up no other node',
    type => {
      const agent = installed(3, CANARY);
      evictsEverything(agent, 'n1', type);
      agent.wait(MINUTE).update('v2').until('Canary running');
      expect(agent.status.canary.nodes).toEqual(['n2']);
      expect(agent.view.summary).toContain(`avoiding n1 (${type})`);
      agent.until('Up to date');
      expect(agent.events).not.toContain('CanaryPaused');
      expect(agent.nodesWith('v2')).toEqual(
        expect.arrayContaining(['n2', 'n3']),
      );
      expect(agent.view.summary).toContain(`not waiting for n1 (${type})`);
      expect(agent.view.counts).toMatchObject({ ready: 2, ignored: 1 });
    },
  );

  it('is updated once it is well', () => {
    const agent = installed(3, CANARY);
    evictsEverything(agent, 'n1');
    agent.wait(MINUTE).update('v2').until('Up to date');
    agent.world.evictingNodes.clear();
    agent.world.putNode('n1');
    expect(agent.wait(HOUR).nodesWith('v2')).toEqual(nodeNames(3));
    expect(agent.serving).toBe(3);
  });

  it('gives up a canary that was chosen before it fell sick, if that has not reached it', () => {
    const agent = installed(3, CANARY).act('freeze').update('v2').wait(SECOND);
    expect(agent.status.canary.nodes).toEqual(['n1']);
    evictsEverything(agent, 'n1');
    expect(agent.wait(MINUTE).status.canary.nodes).toEqual(['n2']);
  });

  it('takes the canary when all are sick, and the update keeps to the budget', () => {
    const agent = installed(3, CANARY);
    for (const name of nodeNames(3)) sicken(agent, name, 'NetworkUnavailable');
    const seen = agent.wait(MINUTE).track();
    agent.update('v2').until('Up to date');
    expect(agent.nodesWith('v2')).toEqual(nodeNames(3));
    expect(seen.fewestServing).toBe(2);
  });

  it('hands a canary that it took for want of another to the first node that is well', () => {
    const agent = installed(3, { canary: {} });
    for (const name of nodeNames(3)) sicken(agent, name);
    agent.wait(MINUTE).update('v2').until('Canary running');
    agent.world.putNode('n3');
    expect(agent.wait(MINUTE).nodesWith('v2')).toEqual(['n3']);
  });

  it('is updated last while its pod is ready', () => {
    const agent = installed(3);
    sicken(agent, 'n1');
    const seen = agent.wait(MINUTE).track('v2');
    agent.update('v2').until('Up to date');
    expect([...seen.nodes]).toEqual(['n2', 'n3', 'n1']);
  });

  it('stops the version that made it sick', () => {
    const agent = installed(6);
    const seen = agent.track('never-ready');
    agent.update('never-ready').wait(10 * SECOND);
    evictsEverything(agent, 'n1');
    agent.wait(HOUR);
    expect([...seen.nodes]).toEqual(['n1']);
  });

  describe.each([
    ['canary', { canary: {} }, 'Canary failed'],
    ['update', {}, 'Update failed'],
  ])('that recovers during a %s', (_, strategy, failed) => {
    function recovered() {
      const agent = installed(3, strategy);
      agent.update('v2').until(() => agent.nodesWith('v2').length > 0);
      sicken(agent, 'n1', 'NetworkUnavailable');
      agent.befall('n1', { unready: true }).wait(15 * MINUTE);
      sicken(agent, 'n1', 'NetworkUnavailable', 'False');
      return agent;
    }

    it('does not hold the time of its sickness against the pod', () => {
      const agent = recovered().wait(MINUTE).befall('n1', {});
      agent.until('Up to date');
      expect(agent.status.revisions.at(-1).failure).toBeUndefined();
    });

    it('gives the pod the usual time from then on', () => {
      expect(Math.floor(recovered().until(failed) / MINUTE)).toBe(10);
    });
  });

  describe('whose canary restarts', () => {
    const restart = (agent, count) =>
      agent
        .befall('n1', { restarts: { count, at: agent.world.now } })
        .wait(MINUTE);

    function recovered(before, autoFail = {}) {
      const agent = installed(3, { canary: { duration: '1h', autoFail } });
      agent.update('v2').until('Canary running');
      sicken(restart(agent, before), 'n1', 'MemoryPressure');
      restart(restart(agent.wait(SECOND), before + 4), before + 8);
      sicken(agent, 'n1', 'MemoryPressure', 'False');
      return agent.wait(MINUTE);
    }

    it.each([0, 2])(
      'counts the %d restarts before its sickness and those after, but none during it',
      before => {
        const agent = recovered(before);
        expect(restart(agent, 8 + 5).view.state).toBe('Canary paused');
        expect(restart(agent, 8 + 6).view.state).toBe('Canary failed');
      },
    );

    it('does not start maxRestartsDuration', () => {
      const agent = recovered(0, { maxRestartsDuration: '30s' });
      expect(restart(agent, 9).view.state).toBe('Canary paused');
      expect(restart(agent, 10).view.cause.reason).toBe(
        'RestartsTimeoutExceeded',
      );
    });
  });

  it('is not one with a condition that is True when all is well', () => {
    const agent = installed(3, CANARY);
    sicken(agent, 'n1', 'EtcdIsVoter');
    agent.wait(MINUTE).update('v2').until('Canary running');
    expect(agent.status.canary.nodes).toEqual(['n1']);
  });
});
