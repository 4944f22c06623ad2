import { installed } from '../__fixtures__/Agent';
import { HOUR, MINUTE, nodeNames, SECOND } from '../__fixtures__/manifests';
import { isServing, nodeNameOf } from '../pods/podState';

const CANARY = { canary: { duration: '1m' } };

/** From now on, the fewest nodes that ever have a ready pod, and the most pods. */
function watch(agent) {
  const seen = { fewestServed: Infinity, mostPods: 0 };
  agent.world.watchers.push(() => {
    const served = new Set(agent.pods.filter(isServing).map(nodeNameOf));
    const live = agent.pods.filter(pod => !pod.metadata.deletionTimestamp);
    seen.fewestServed = Math.min(seen.fewestServed, served.size);
    seen.mostPods = Math.max(seen.mostPods, live.length);
  });
  return seen;
}

describe('maxSurge', () => {
  const surging = (maxSurge, rest = {}) =>
    installed(6, { rollingUpdate: { maxSurge }, ...rest });

  it.each([
    [1, {}, 7],
    ['50%', {}, 9],
    [2, CANARY, 8],
  ])('of %s leaves no node without a ready pod', (maxSurge, rest, mostPods) => {
    const agent = surging(maxSurge, rest);
    const seen = watch(agent);
    for (const image of ['v2', 'v3']) {
      agent.update(image).until('Up to date');
      expect(agent.wait(SECOND).nodesWith(image)).toEqual(nodeNames(6));
      expect(agent.pods).toHaveLength(6);
    }
    expect(seen).toEqual({ fewestServed: 6, mostPods });
  });

  it.each(['crash', 'never-ready', 'unpullable'])(
    'rolls a canary back that does %s, and restarts no pod for it',
    image => {
      const agent = surging(1, CANARY);
      const { uids } = agent;
      agent.update(image).wait(5 * SECOND);
      expect(agent.status).toMatchObject({ ready: 6, available: 6 });
      agent.until('Canary failed');
      expect(agent.wait(MINUTE).uids).toEqual(uids);
    },
  );

  it('surges on the way back from a canary that was ready', () => {
    const agent = surging(1, CANARY);
    const seen = watch(agent);
    agent.update('v2').until('Canary running');
    agent
      .wait(5 * SECOND)
      .act('fail')
      .wait(MINUTE);
    expect(agent.nodesWith('v1')).toEqual(nodeNames(6));
    expect(seen.fewestServed).toBe(6);
  });

  it('swaps a new pod that is not ready for its fix', () => {
    const agent = surging(1, CANARY);
    const seen = watch(agent);
    agent.update('never-ready').wait(MINUTE).update('v2').until('Up to date');
    expect(seen).toEqual({ fewestServed: 6, mostPods: 7 });
  });

  it('tries a fix on the node where the update is stuck', () => {
    const agent = surging(1, CANARY);
    agent.update('v2').until('Canary running');
    agent.act('promote').wait(0);
    const stuck = agent.pods.find(p => nodeNameOf(p) === 'n2' && !isServing(p));
    agent.world.mishaps.set(stuck.metadata.uid, { unready: true });
    agent.until('Update failed');
    const seen = watch(agent);
    agent.update('v3').until('Canary running');
    expect(agent.nodesWith('v3')).toEqual(['n2']);
    agent.until('Up to date');
    expect(seen).toEqual({ fewestServed: 6, mostPods: 7 });
  });

  it.each([
    ['update', {}, 'Updating'],
    ['canary', { canary: { replicas: 6 } }, 'Canary starting'],
  ])(
    'names the node whose old pod is stuck terminating, and stalls the next %s',
    (_, strategy, state) => {
      const agent = surging(1);
      const stuck = agent.podOn('n2');
      agent.world.api.patch(stuck, {
        spec: { containers: [{ name: 'agent', image: 'undying' }] },
      });
      agent.update('v2').until('Up to date');
      agent.setStrategy(strategy).update('v3').wait(MINUTE);
      const summary = expect.stringMatching(
        /5 of 6 .*; an old pod is still terminating on n2$/,
      );
      expect(agent.view).toMatchObject({ state, summary });
      expect(agent.wait(10 * MINUTE).view).toMatchObject({
        reason: 'NoProgress',
        summary,
      });
      agent.world.api.remove(stuck);
      expect(agent.wait(MINUTE).nodesWith('v3')).toEqual(nodeNames(6));
    },
  );

  it('says so when the new pod does not fit beside the old', () => {
    const agent = surging(1);
    agent.world.fullNodes.add('n1');
    agent.update('v2').wait(MINUTE);
    expect(agent.serving).toBe(6);
    expect(agent.view.summary).toMatch(/no ready new pod on n1$/);
  });
});

describe('minReadySeconds', () => {
  const patient = (seconds, strategy = {}) => {
    const agent = installed(3, strategy).wait(HOUR);
    return agent.patch({ spec: { minReadySeconds: seconds } });
  };

  it('holds the next node until a new pod has been ready for that long', () => {
    const agent = patient(30)
      .update('v2')
      .wait(25 * SECOND);
    expect(agent.nodesWith('v2')).toEqual(['n1']);
    expect(agent.status).toMatchObject({ ready: 3, available: 2 });
    expect(agent.view.summary).toMatch(/waiting for minReadySeconds on n1$/);
    expect(agent.wait(10 * SECOND).nodesWith('v2')).toEqual(['n1', 'n2']);
  });

  it('is no stall, however long', () => {
    const agent = patient(1200)
      .update('v2')
      .wait(15 * MINUTE);
    expect(agent.view.state).toBe('Updating');
  });

  it('keeps the old pod of a surge for that long', () => {
    const agent = patient(30, { rollingUpdate: { maxSurge: 3 } });
    expect(agent.update('v2').wait(25 * SECOND).serving).toBe(6);
    expect(agent.wait(10 * SECOND).nodesWith('v1')).toEqual([]);
  });
});

describe('OnDelete', () => {
  const evict = (agent, node) => {
    agent.world.api.remove(agent.podOn(node));
    return agent.wait(5 * SECOND);
  };

  it('replaces no pod, ready or not, until it is deleted', () => {
    const agent = installed(3, { type: 'OnDelete' });
    const { uids } = agent.befall('n1', { unready: true });
    expect(agent.update('v2').wait(5 * MINUTE).uids).toEqual(uids);
    expect(evict(agent, 'n1').nodesWith('v2')).toEqual(['n1']);
    expect(agent.wait(HOUR).view).toMatchObject({
      state: 'Waiting for deletion',
      summary: expect.stringMatching(/1 of 3 nodes.* pods on n2, n3/),
    });
    evict(evict(agent, 'n2'), 'n3').until('Up to date');
    expect(agent.world.count('delete Pod')).toBe(0);
  });

  it('tries the canary on the first node whose pod is deleted', () => {
    const agent = installed(3, { type: 'OnDelete', ...CANARY });
    expect(agent.update('v2').wait(HOUR).view.state).toBe(
      'Waiting for deletion',
    );
    agent.world.api.remove(agent.podOn('n3'));
    agent.world.sync();
    // The loop that makes pods may see the empty node first.
    agent.world.runReplicaSets(agent.object);
    expect(agent.wait(5 * SECOND).nodesWith('v2')).toEqual(['n3']);
    expect(evict(agent, 'n2').nodesWith('v2')).toEqual(['n3']);
    agent.wait(2 * MINUTE);
    expect(evict(agent, 'n1').nodesWith('v2')).toEqual(['n1', 'n3']);
    expect(agent.world.count('delete Pod')).toBe(0);
  });

  it('takes a failed canary back', () => {
    const agent = installed(3, { type: 'OnDelete', ...CANARY });
    evict(agent.update('crash').wait(SECOND), 'n2').until('Canary failed');
    expect(agent.wait(MINUTE).nodesWith('v1')).toEqual(nodeNames(3));
  });
});
