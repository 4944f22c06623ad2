import { installed } from '../__fixtures__/Agent';
import { imageOf } from '../__fixtures__/kubelet';
import { MINUTE, SECOND } from '../__fixtures__/manifests';
import { NODE_RESOURCES_PREFIX } from '../api/names';
import { nodeNameOf } from '../pods/podState';

describe('a template that the API server refuses', () => {
  it.each([
    ['as a canary', { canary: {} }, {}],
    ['on nodes that it gives up', {}, { nodeSelector: { pool: 'none' } }],
  ])('touches no pod %s', (_, strategy, rules) => {
    const agent = installed(3, strategy);
    const { uids } = agent;
    agent.world.refuse = (_verb, pod) =>
      imageOf(pod) === 'typo' ? 'invalid' : undefined;
    expect(agent.update('typo', rules).wait(MINUTE).uids).toEqual(uids);
    expect(agent.view).toMatchObject({ state: 'Invalid', verdict: 'failed' });
    agent.update('v2').until('Up to date');
  });

  it('is looked for once for all alike nodes', () => {
    const agent = installed(4);
    const refuse = jest.fn();
    agent.world.refuse = refuse;
    agent.update('v2').until('Up to date');
    expect(refuse.mock.calls.filter(([v]) => v === 'dry run')).toHaveLength(1);
  });
});

describe("one node's refused pod", () => {
  it('keeps the old one there if its overrides are at fault, and the others go on', () => {
    const agent = installed(3);
    agent.world.refuse = (_, pod) =>
      pod.spec.containers[0]?.resources && 'above its limit';
    const annotations = {
      [`${NODE_RESOURCES_PREFIX}ops.agent.agent`]: '{"requests":{"cpu":2}}',
    };
    agent.world.putNode('n1', { annotations });
    agent.update('v2').wait(10 * SECOND);
    expect(agent.nodesWith('v1')).toEqual(['n1']);
    expect(agent.view).toMatchObject({
      verdict: 'in progress',
      cause: { reason: 'PodRefused', message: 'On n1: above its limit' },
    });
  });

  it('delays neither a roll-back nor a new node', () => {
    const agent = installed(3, {
      canary: {},
      rollingUpdate: { maxUnavailable: 3, maxParallelPodCreation: 1 },
    });
    agent.update('v2').until('Canary running');
    agent.world.refuse = (_, pod) =>
      nodeNameOf(pod) === 'a' ? 'no' : undefined;
    agent.world.putNode('a');
    agent
      .wait(2 * SECOND)
      .act('fail')
      .world.putNode('z');
    expect(agent.wait(5 * SECOND).nodesWith('v1')).toEqual([
      'n1',
      'n2',
      'n3',
      'z',
    ]);
  });
});
