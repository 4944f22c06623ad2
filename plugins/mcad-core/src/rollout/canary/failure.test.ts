import { installed } from '../__fixtures__/Agent';
import { HOUR, MINUTE, nodeNames, SECOND } from '../__fixtures__/manifests';
import { ROLLOUT_ANNOTATIONS as KEYS } from '../api/names';

const ONE_MINUTE = { canary: { duration: '1m' } };

describe('a crash-looping canary', () => {
  it('pauses at the third restart and fails at the sixth, on both kinds', () => {
    const agent = installed(3, ONE_MINUTE).update('crash');
    agent.until('Canary paused');
    expect(agent.view.canary?.nodes[0]?.pod?.restarts).toBe(3);
    expect(agent.status.reason).toBe('StartError');
    expect(agent.condition('Canary-Paused', 'crash')).toMatchObject({
      status: 'True',
      reason: 'StartError',
    });
    expect(agent.condition('Stalled')?.status).toBe('True');

    expect(agent.until('Canary failed')).toBe(30 * SECOND);
    expect(agent.status).toMatchObject({
      state: 'Canary Failed',
      reason: 'StartError',
    });
    expect(agent.condition('Canary-Failed')).toMatchObject({
      status: 'True',
      reason: 'CanaryFailed',
      message: expect.stringMatching(
        /^canary failed with ers: agent-.*StartError.* on n1 /,
      ),
    });
    expect(agent.condition('Canary-Paused')?.status).toBe('False');
    expect(agent.condition('Canary-Failed', 'crash')).toMatchObject({
      status: 'True',
      reason: 'StartError',
    });
    expect(agent.replicaSet('crash').status?.status).toBe('canary-failed');
    expect(agent.events.slice(2)).toEqual([
      'CanaryStarted',
      'CanaryPaused',
      'CanaryFailed',
    ]);
  });

  it('rolls back, leaves the spec alone, and ignores the same manifest again', () => {
    const agent = installed(3, ONE_MINUTE).update('crash');
    const { spec } = agent.object;
    agent.until('Canary failed');
    agent.wait(MINUTE);
    expect(agent.nodesWith('v1')).toEqual(nodeNames(3));
    expect(agent.object.spec).toEqual(spec);

    const before = agent.world.writes.length;
    agent.update('crash').wait(HOUR);
    expect(agent.world.writes.slice(before)).toEqual([]);
    expect(agent.view).toMatchObject({
      verdict: 'failed',
      cause: { reason: 'StartError' },
    });
  });

  it('rolls back although its broken pod uses up the budget', () => {
    const agent = installed(3, ONE_MINUTE).update('crash');
    agent.until('Canary failed');
    expect(agent.until(() => agent.serving === 3)).toBe(2 * SECOND);
  });

  it('rolls back although a person had paused it', () => {
    const agent = installed(3, ONE_MINUTE)
      .update('crash')
      .wait(5 * SECOND);
    agent.act('pause').annotate({ [KEYS.rollingUpdatePaused]: 'true' });
    agent.until('Canary failed');
    expect(agent.wait(MINUTE).nodesWith('crash')).toEqual([]);
  });

  it('is followed by a working template, which a person validates', () => {
    const agent = installed(3, { canary: {} }).update('crash');
    agent.until('Canary failed');
    agent.update('v2').until('Canary running');
    expect(agent.condition('Canary-Failed')?.status).toBe('False');
    agent.annotate({
      [KEYS.canaryValid]: agent.replicaSet('v2').metadata.name,
    });
    expect(agent.until('Up to date')).toBeLessThan(MINUTE);
  });

  it('takes a fix while it runs, and never leaves its nodes', () => {
    const agent = installed(5, ONE_MINUTE);
    const seen = agent.track('crash');
    agent.update('crash').until('Canary paused');
    agent.update('v2').until('Canary running');
    expect(agent.status.canary?.nodes).toEqual(['n1']);
    expect(agent.until('Updating')).toBe(MINUTE);
    agent.until('Up to date');
    expect(agent.nodesWith('v2')).toEqual(nodeNames(5));
    expect(seen).toEqual({ nodes: new Set(['n1']), fewestServing: 4 });
  });

  it('ends without a failure when the active template comes back', () => {
    const agent = installed(3, ONE_MINUTE).update('crash');
    agent.until('Canary paused');
    expect(agent.update('v1').until('Up to date')).toBe(2 * SECOND);
    expect(agent.condition('Canary-Failed')).toBeUndefined();
  });

  it('fails once its restarts span maxRestartsDuration', () => {
    const autoFail = { maxRestarts: 100, maxRestartsDuration: '25s' };
    const agent = installed(3, { canary: { autoFail } }).update('crash');
    expect(agent.until('Canary failed')).toBe(41 * SECOND);
    expect(agent.status.reason).toBe('RestartsTimeoutExceeded');
  });

  it('only has its restarts noted when both rules are off', () => {
    const off = { enabled: false };
    const agent = installed(3, { canary: { autoPause: off, autoFail: off } });
    agent.update('crash').wait(5 * MINUTE);
    expect(agent.status.state).toBe('Canary');
    expect(agent.condition('PodRestarting', 'crash')?.message).toMatch(
      /restarting with reason: StartError$/,
    );
  });
});

describe('a failure', () => {
  const failed = () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    agent.befall('n1', { restarts: { count: 6, at: agent.world.now } });
    agent.until('Canary failed');
    return agent;
  };

  it('outlasts the duration, canary-valid, other templates and the canary strategy', () => {
    const agent = failed();
    agent.annotate({
      [KEYS.canaryValid]: agent.replicaSet('v2').metadata.name,
    });
    expect(agent.wait(HOUR).status.state).toBe('Canary Failed');
    agent.update('v1').until('Up to date');
    expect(agent.update('v2').wait(HOUR).status.state).toBe('Canary Failed');
    agent.setStrategy({ canary: null }).wait(HOUR);
    expect(agent.status.state).toBe('Canary Failed');
    expect(agent.nodesWith('v2')).toEqual([]);
  });

  it('outlasts the deletion of its replica set', () => {
    const agent = failed().wait(MINUTE);
    agent.world.api.remove(agent.replicaSet('v2'));
    expect(agent.wait(HOUR).status.state).toBe('Canary Failed');
    expect(agent.condition('Canary-Failed', 'v2')?.status).toBe('True');
  });

  it('ends with a retry, which starts a whole new canary', () => {
    const agent = failed().wait(MINUTE).act('retry');
    agent.until('Canary running');
    expect(agent.condition('Canary-Failed', 'v2')).toBeUndefined();
    expect(agent.until('Updating')).toBe(MINUTE);
  });

  it('is not repeated by a pod that is left from before the retry', () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    agent
      .act('freeze')
      .befall('n1', { restarts: { count: 6, at: agent.world.now } });
    agent.until('Canary failed');
    agent.act('retry').act('unfreeze').until('Up to date');
    expect(agent.nodesWith('v2')).toEqual(nodeNames(3));
  });

  it('needs a retry of its own each time', () => {
    const agent = installed(3, ONE_MINUTE).update('crash');
    agent.until('Canary failed');
    agent.act('retry').until('Canary starting');
    agent.until('Canary failed');
    expect(agent.wait(HOUR).view).toMatchObject({
      state: 'Canary failed',
      latestRevision: 3,
    });
  });

  it('can be asked for, and gives way to a retry', () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    agent.act('fail').wait(MINUTE);
    expect(agent.status).toMatchObject({
      state: 'Canary Failed',
      reason: 'Manually failed',
    });
    expect(agent.nodesWith('v1')).toEqual(nodeNames(3));
    agent.act('retry').until('Up to date');
  });

  it("is taken from DataDog's `canary fail`, which rewrites the replica set's status", () => {
    const agent = installed(3, ONE_MINUTE).update('v2');
    agent.until('Canary running');
    const replicaSet = agent.replicaSet('v2');
    const lastTransitionTime = new Date(agent.world.now).toISOString();
    const conditions = [
      ...(replicaSet.status?.conditions ?? []),
      {
        type: 'Canary-Failed',
        status: 'True',
        reason: 'Manually failed',
        lastTransitionTime,
      },
    ];
    agent.world.api.patch(replicaSet, {
      status: { conditions, canaryRevision: null },
    });
    expect(agent.until('Canary failed')).toBe(0);
  });
});
