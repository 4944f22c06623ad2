import { Agent, installed } from '../__fixtures__/Agent';
import { HOUR, MINUTE, nodeNames, SECOND } from '../__fixtures__/manifests';
import { ROLLOUT_ANNOTATIONS as KEYS } from '../api/names';

const ONE_MINUTE = { canary: { duration: '1m' } };

describe('a canary that cannot start', () => {
  const strategy = {
    rollingUpdate: { maxUnavailable: 10 },
    canary: { replicas: 2, autoPause: { maxSlowStartDuration: '10s' } },
  };

  it.each([
    ['unpullable', 'ImagePullBackOff'],
    ['no-config', 'CreateContainerConfigError'],
    ['no-volume', 'SlowStartTimeoutExceeded'],
  ])('pauses after its grace: %s gives %s', (image, reason) => {
    const agent = installed(3, strategy).update(image);
    expect(agent.until('Canary paused')).toBe(12 * SECOND);
    expect(agent.status).toMatchObject({ state: 'Canary Paused', reason });
    expect(agent.condition('Canary-Paused')).toMatchObject({
      status: 'True',
      reason,
    });
    expect(agent.condition('PodCannotStart', image)).toMatchObject({
      status: 'True',
      message: expect.stringMatching(
        `^Pod agent-\\w+ cannot start with reason: ${reason}$`,
      ),
    });
    expect(agent.wait(9 * MINUTE).status.state).toBe('Canary Paused');
  });

  it('is not paused inside the grace', () => {
    const autoPause = { maxSlowStartDuration: '30m' };
    const agent = installed(3, { canary: { duration: '7m', autoPause } });
    agent.update('no-config').wait(29 * MINUTE);
    expect(agent.view.canary?.nodes[0]?.pod?.state).toBe(
      'CreateContainerConfigError',
    );
    expect(agent.status.state).toBe('Canary');
  });

  it('pauses at once without a grace', () => {
    const agent = installed(3, ONE_MINUTE).update('unpullable');
    expect(agent.until('Canary paused')).toBe(2 * SECOND);
  });
});

describe('a paused canary', () => {
  it('deletes no pod, and leaves no node bare', () => {
    const agent = installed(4, { canary: { replicas: 2 } });
    agent.update('v2').wait(0).act('pause').wait(HOUR);
    expect(agent.nodesWith('v2')).toEqual(['n1']);
    expect(agent.serving).toBe(4);
  });

  it('can be resumed, and can time out, without a pod of its own', () => {
    const canary = {
      validationMode: 'manual',
      autoFail: { canaryTimeout: '5m' },
    } as const;
    const agent = installed(2, {
      canary,
      rollingUpdate: { maxUnavailable: 0 },
    });
    agent
      .update('v2')
      .annotate({ [KEYS.canaryPaused]: 'true' })
      .wait(0);
    expect(agent.status).toMatchObject({
      state: 'Canary Paused',
      reason: 'Unknown',
    });
    agent.annotate({
      [KEYS.canaryPaused]: 'false',
      [KEYS.canaryUnpaused]: 'true',
    });
    expect(agent.wait(0).status.state).toBe('Canary');
    expect(agent.act('pause').until('Canary failed')).toBe(5 * MINUTE + SECOND);
    expect(agent.status.reason).toBe('TimeoutExceeded');
  });

  it('stays paused when its pod recovers, until a person resumes it', () => {
    const agent = installed(3, {
      canary: { duration: '1m', noRestartsDuration: '0s' },
    });
    agent.update('v2').until('Canary running');
    agent
      .befall('n1', { restarts: { count: 3, at: agent.world.now } })
      .wait(HOUR);
    expect(agent.status.state).toBe('Canary Paused');
    agent.act('resume').until('Up to date');
  });

  it('still pauses by itself after a manual pause was resumed', () => {
    const agent = installed(3, ONE_MINUTE)
      .update('crash')
      .wait(5 * SECOND);
    agent.act('pause').wait(0).act('resume').wait(0);
    expect(agent.events).not.toContain('Stalled');
    agent.until('Canary paused');
    expect(agent.status.reason).toBe('StartError');
  });

  it('gives the reason in canary-paused-reason, and is promoted by canary-valid', () => {
    const agent = installed(3, ONE_MINUTE)
      .update('v2')
      .wait(5 * SECOND);
    agent.annotate({
      [KEYS.canaryPaused]: 'true',
      [KEYS.canaryPausedReason]: 'lunch',
    });
    expect(agent.wait(0).status.reason).toBe('lunch');
    agent.annotate({
      [KEYS.canaryValid]: agent.replicaSet('v2').metadata.name,
    });
    agent.until('Up to date');
  });
});

describe('a request about one revision', () => {
  it('does not pause the next', () => {
    const agent = installed(3, ONE_MINUTE)
      .update('v2')
      .wait(5 * SECOND);
    agent
      .act('pause')
      .annotate({ [KEYS.canaryPaused]: 'true' })
      .wait(0);
    agent.update('v3').until('Canary running');
    expect(agent.until('Updating')).toBe(MINUTE);
  });

  it.each([
    ['resume', (agent: Agent) => agent.act('resume')],
    [
      'canary-unpaused',
      (agent: Agent) => agent.annotate({ [KEYS.canaryUnpaused]: 'true' }),
    ],
  ])('does not turn off the auto-pause of the next: %s', (_, resume) => {
    const agent = installed(3, ONE_MINUTE).update('unpullable:1');
    agent.until('Canary paused');
    expect(resume(agent).wait(MINUTE).status.state).toBe('Canary');
    agent.update('unpullable:2').wait(MINUTE);
    expect(agent.status.state).toBe('Canary Paused');
  });

  it.each([
    ['promote', (agent: Agent) => agent.act('promote')],
    [
      'canary-valid',
      (agent: Agent) =>
        agent.annotate({
          [KEYS.canaryValid]: agent.replicaSet('v2').metadata.name,
        }),
    ],
  ])('does not skip a later canary of the same template: %s', (_, promote) => {
    const agent = installed(3, ONE_MINUTE)
      .update('v2')
      .wait(5 * SECOND);
    promote(agent).until('Up to date');
    agent.update('v1').until('Up to date');
    agent.update('v2').until('Canary running');
    expect(agent.until('Updating')).toBe(MINUTE);
  });
});

describe('a change of strategy', () => {
  it('gives the canary nodes back when the canary is removed', () => {
    const agent = installed(3, { canary: {} }).update('v2');
    agent.until('Canary running');
    agent.setStrategy({ canary: null }).update('v3').until('Up to date');
    expect(agent.status.canary).toBeUndefined();
    expect(agent.nodesWith('v3')).toEqual(nodeNames(3));
  });

  it('stops a canary, its clock and the clean-up while frozen', () => {
    const canary = { duration: '1m', autoFail: { canaryTimeout: '5m' } };
    const agent = installed(3, { canary }).act('freeze').update('v2');
    const { uids } = agent;
    agent.world.removeNode('n3');
    expect(agent.wait(HOUR).uids).toEqual(uids);
    expect(agent.view.state).toBe('Frozen');
    agent.act('unfreeze').until('Canary running');
    expect(agent.until('Updating')).toBe(MINUTE);
  });
});
