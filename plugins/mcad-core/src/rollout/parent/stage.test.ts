import { installed } from '../__fixtures__/Agent';
import type { RolloutAction } from '../actions/rolloutActions';
import { MINUTE, nodeNames } from '../__fixtures__/manifests';

function bereft(action?: RolloutAction) {
  const agent = installed(3, { canary: { duration: '5m' } }).update('v2');
  agent.until('Canary running');
  if (action) agent.act(action).wait(0);
  agent.world.api.remove(agent.replicaSet('v1'));
  return agent.wait(MINUTE);
}

describe('deleting the active replica set', () => {
  it.each([undefined, 'pause'] as const)(
    'promotes no canary (%s), and says what to do',
    action => {
      const agent = bereft(action);
      expect(agent.nodesWith('v2')).toEqual(['n1']);
      expect(agent.view.cause).toEqual({
        reason: 'ActiveRevisionDeleted',
        message: expect.stringMatching(/was deleted.*or promote the canary/),
      });
      agent.act('promote').until('Up to date');
      expect(agent.nodesWith('v2')).toEqual(nodeNames(3));
    },
  );

  it('leaves a failed canary failed, and its retry is a canary again', () => {
    const agent = bereft('fail');
    expect(agent.pods).toEqual([]);
    expect(agent.view.verdict).toBe('failed');
    expect(agent.view.summary).toMatch(/was deleted.*or retry the canary/);
    expect(agent.act('retry').wait(MINUTE).nodesWith('v2')).toEqual(['n1']);
    agent.until('Up to date');
  });

  it('still lets a canary fail, and removes its pod', () => {
    expect(bereft().act('fail').wait(MINUTE).pods).toEqual([]);
  });

  it('ends at once with its template, and with another after a canary', () => {
    expect(bereft('pause').update('v1').until('Up to date')).toBeLessThan(
      MINUTE,
    );
    expect(bereft('fail').update('v3').until('Up to date')).toBeGreaterThan(
      5 * MINUTE,
    );
  });

  it('needs no canary to make it again', () => {
    const agent = installed(3, { canary: {} });
    agent.world.api.remove(agent.replicaSet('v1'));
    expect(agent.wait(MINUTE).serving).toBe(3);
  });
});
