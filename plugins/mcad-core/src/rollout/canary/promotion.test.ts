import { Agent, installed } from '../__fixtures__/Agent';
import {
  brisk,
  HOUR,
  MINUTE,
  nodeNames,
  SECOND,
  template,
} from '../__fixtures__/manifests';
import { World } from '../__fixtures__/World';
import { ROLLOUT_ANNOTATIONS as KEYS, ROLLOUT_LABELS } from '../api/names';

const ONE_MINUTE = { canary: { duration: '1m' } };
const labelled = (agent: Agent) =>
  agent.pods.filter(pod => pod.metadata.labels?.[ROLLOUT_LABELS.canary]);

describe('a good canary', () => {
  it('is skipped on a first install', () => {
    const agent = installed(3, { canary: { replicas: 2 } });
    expect(agent.replicaSet('v1').status).toMatchObject({
      status: 'active',
      available: 3,
    });
    expect(agent.events).toEqual(['RolloutStarted', 'RolloutComplete']);
  });

  it('runs on one labelled pod, and then reaches every node', () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    expect(agent.status).toMatchObject({
      state: 'Canary',
      desired: 3,
      upToDate: 1,
      canary: {
        replicaSet: agent.replicaSet('v2').metadata.name,
        nodes: ['n1'],
      },
    });
    expect(agent.replicaSet('v2').status).toMatchObject({
      status: 'canary',
      desired: 1,
      ready: 1,
    });
    expect(agent.replicaSet('v1').status).toMatchObject({
      status: 'active',
      desired: 2,
    });
    expect(labelled(agent)).toEqual([agent.podOn('n1')]);
    const { uid } = agent.podOn('n1').metadata;

    expect(agent.until('Updating')).toBe(MINUTE);
    agent.until('Up to date');
    expect(agent.nodesWith('v2')).toEqual(nodeNames(3));
    expect(agent.podOn('n1').metadata.uid).toBe(uid);
    expect(agent.status.canary).toBeUndefined();
    expect(agent.events.slice(2)).toEqual([
      'CanaryStarted',
      'CanaryPromoted',
      'RolloutComplete',
    ]);
  });

  it('is promoted by canary-valid, and its pod loses the label', () => {
    const agent = installed(3, { canary: {} }).update('v2');
    agent.until('Canary running');
    const { name } = agent.replicaSet('v2').metadata;
    agent.annotate({ [KEYS.canaryValid]: name }).wait(0);
    expect(agent.status).toMatchObject({
      state: 'Running',
      activeReplicaSet: name,
    });
    expect(labelled(agent)).toEqual([]);
  });

  it('waits for a person in manual mode', () => {
    const agent = installed(3, { canary: { validationMode: 'manual' } });
    agent.update('v2').wait(HOUR);
    expect(agent.view.state).toBe('Awaiting promotion');
    expect(agent.object.spec.strategy?.canary?.duration).toBeUndefined();
    expect(agent.nodesWith('v2')).toEqual(['n1']);
    agent.act('promote').until('Up to date');
  });

  it('mends a fleet that is broken everywhere', () => {
    const spec = {
      template: template('unpullable'),
      strategy: brisk(ONE_MINUTE),
    };
    const agent = new Agent(new World(nodeNames(3)), spec).wait(MINUTE);
    expect(agent.status).toMatchObject({ current: 3, ready: 0 });
    agent.update('v2').until('Canary running');
    agent.until('Up to date');
    expect(agent.status.available).toBe(3);
  });

  it('only waits when it has no replicas', () => {
    const agent = installed(2, { canary: { replicas: 0, duration: '1m' } });
    expect(agent.update('v2').until('Updating')).toBe(MINUTE);
  });

  it('keeps to maxUnavailable when it has several nodes', () => {
    const agent = installed(5, { canary: { replicas: 3 } });
    const seen = agent.track();
    agent.update('v2').until('Canary running');
    expect(agent.nodesWith('v2')).toHaveLength(3);
    expect(seen.fewestServing).toBe(4);
  });

  it('writes nothing while it only waits, nor once it is done', () => {
    const agent = installed(3, { canary: {} }).update('v2');
    const writesDuring = (length: number) => {
      const before = agent.world.writes.length;
      for (let i = 0; i < 9; i++) agent.wait(length / 9);
      return agent.world.writes.slice(before);
    };
    agent.until('Canary running');
    expect(writesDuring(9 * MINUTE)).toEqual([]);
    agent.until('Up to date');
    expect(writesDuring(HOUR)).toEqual([]);
  });
});

describe('promotion', () => {
  it.each(['never-ready', 'unschedulable'])(
    'never comes to a canary that is %s',
    image => {
      const autoFail = { enabled: false };
      const agent = installed(3, { canary: { duration: '1m', autoFail } });
      const seen = agent.track(image);
      agent.update(image).wait(2 * HOUR);
      expect(agent.status.state).toBe('Canary');
      expect([...seen.nodes]).toEqual(['n1']);
      expect(agent.condition('Stalled')).toMatchObject({
        status: 'True',
        reason: 'NoProgress',
        message: expect.stringContaining('no ready pod on n1'),
      });
    },
  );

  it('counts no time while the canary is paused', () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    agent
      .wait(20 * SECOND)
      .act('pause')
      .wait(HOUR);
    expect(agent.view.canary).toMatchObject({
      timeLeft: 40 * SECOND,
      clockRunning: false,
    });
    expect(agent.act('resume').until('Updating')).toBe(40 * SECOND);
    expect(agent.events).toEqual(
      expect.arrayContaining(['CanaryPaused', 'CanaryResumed']),
    );
  });

  it('counts no time while a canary pod is not ready', () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    agent
      .wait(19 * SECOND)
      .befall('n1', { unready: true })
      .wait(5 * MINUTE);
    expect(agent.befall('n1', {}).until('Updating')).toBe(40 * SECOND);
  });

  it('waits out noRestartsDuration after a restart', () => {
    const agent = installed(3, {
      canary: { duration: '1m', noRestartsDuration: '3m' },
    });
    agent.update('v2').until('Canary running');
    agent.befall('n1', { restarts: { count: 1, at: agent.world.now } });
    expect(agent.until('Updating')).toBe(3 * MINUTE);
  });

  it('gives way to a failure that the other loop has yet to report', () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    const { world } = agent;
    agent.until('Canary running');
    agent.wait(59 * SECOND).act('promote');
    agent.befall('n1', { restarts: { count: 9, at: world.now } });
    world.sync();
    world.runParent(agent.object);
    expect(agent.status.state).toBe('Canary');
    agent.until('Canary failed');
  });
});

describe('a controller that is killed', () => {
  const whileDown = (agent: Agent, happen: () => void) => {
    agent.world.isControllerRunning = false;
    happen();
    agent.world.isControllerRunning = true;
  };

  it('loses no healthy time', () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    agent.wait(20 * SECOND);
    whileDown(agent, () => agent.wait(30 * SECOND));
    expect(agent.until('Updating')).toBe(10 * SECOND);
  });

  it('does not count time in which the pod was down unseen', () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    whileDown(agent, () =>
      agent.befall('n1', { unready: true }).wait(HOUR).befall('n1', {}),
    );
    expect(agent.until('Updating')).toBe(MINUTE);
  });

  it('loses no pause and no verdict, even once the pod is gone', () => {
    const agent = installed(3, ONE_MINUTE).update('crash');
    for (const state of ['Canary paused', 'Canary failed']) {
      agent.until(state);
      whileDown(agent, () => agent.world.api.remove(agent.podOn('n1')));
      expect(agent.wait(0).view.state).toBe(state);
    }
  });
});
