import { GPU, GpuFleet } from '../__fixtures__/gpuFleet';
import { MINUTE, node, SECOND } from '../__fixtures__/manifests';

describe('with OnDelete', () => {
  function waiting(image) {
    const fleet = new GpuFleet(3, {
      type: 'OnDelete',
      canary: { duration: '5s' },
    });
    fleet.agent.update(image).wait(5 * SECOND);
    return fleet;
  }

  /** The controller sees the GPUs go `lead` before it sees the pod go. */
  function replace({ agent, world, stuck }, name, lead) {
    stuck.set(name, 0);
    world.api.patch(node(name), { status: { allocatable: { [GPU]: '0' } } });
    if (lead) agent.wait(lead);
    world.api.remove(agent.podOn(name));
  }

  it.each([
    ['n3', 0],
    ['n3', 5 * SECOND],
    ['n1', 5 * SECOND],
  ])(
    'a canary fails on %s, whose GPUs went %d ms before its pod',
    (name, lead) => {
      const fleet = waiting('gpu-killer');
      replace(fleet, name, lead);
      expect(fleet.agent.wait(3 * MINUTE).view).toMatchObject({
        state: 'Canary failed',
        cause: { reason: 'ResourcesLost' },
        damagedNodes: [{ node: name }],
      });
    },
  );

  it('so does the update after its promotion', () => {
    const fleet = waiting('gpu-killer');
    fleet.agent.act('promote').wait(SECOND);
    replace(fleet, 'n3', 5 * SECOND);
    expect(fleet.agent.wait(3 * MINUTE).view.state).toBe('Update failed');
  });

  it('a failed canary is not blamed for nodes that it never reached', () => {
    const { agent, world, stuck } = waiting('crash');
    world.api.remove(agent.podOn('n3'));
    agent.until('Canary failed');
    stuck.set('n1', 0);
    world.putNode('n2', { ready: 'Unknown' });
    expect(agent.wait(MINUTE).status.damagedNodes).toBeUndefined();
  });

  it('nor a canary for one GPU that died while it waited', () => {
    const { agent, world, stuck } = waiting('v2');
    stuck.set('n3', 7);
    world.api.remove(agent.wait(5 * SECOND).podOn('n3'));
    const { activeReplicaSet } = agent.wait(MINUTE).status;
    expect(activeReplicaSet).toBe(agent.replicaSet('v2').metadata.name);
  });
});
