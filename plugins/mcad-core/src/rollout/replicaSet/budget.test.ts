import { installed } from '../__fixtures__/Agent';
import {
  HOUR,
  MINUTE,
  node,
  nodeNames,
  SECOND,
} from '../__fixtures__/manifests';
import { observe } from '../fleet/observe';
import { budgetFor } from '../fleet/slots';
import { surveyFleet } from '../fleet/surveyFleet';
import { readStrategy } from '../strategy';
import { decideRolloutPods } from './decideRolloutPods';

describe('the budget', () => {
  it.each([
    // nodes, new and ready, new and unready, old and ready, old and unready, maxUnavailable, allowance → created, deletable
    [10, 0, 0, 0, 0, 5, 20, 10, 0],
    [10, 0, 0, 0, 0, 5, 5, 5, 0],
    [10, 5, 2, 0, 0, 5, 5, 3, 0],
    [10, 7, 3, 0, 0, 5, 5, 0, 2],
    [10, 9, 1, 0, 0, 3, 5, 0, 2],
    [10, 0, 0, 10, 0, 3, 5, 0, 3],
    [166, 0, 0, 149, 0, 19, 20, 17, 2],
    [10, 7, 0, 0, 3, 3, 5, 0, 3],
  ])(
    "agrees with DataDog's figures: %i nodes, %i+%i new, %i+%i old",
    (...figures) => {
      const [
        count,
        newReady,
        newUnready,
        oldReady,
        oldUnready,
        maxUnavailable,
        allowance,
        created,
        deletable,
      ] = figures;
      const agent = installed(count, {
        rollingUpdate: { maxUnavailable: '100%' },
      });
      const { world } = agent;
      const old = agent.pods;
      agent.update('v2').until('Up to date');
      const rollingUpdate = {
        maxUnavailable,
        maxParallelPodCreation: allowance,
        slowStartAdditiveIncrease: 99,
      };
      agent.setStrategy({ rollingUpdate }).wait(MINUTE);
      const updated = newReady + newUnready;
      const pods = nodeNames(updated + oldReady + oldUnready).map(
        (name, index) => {
          const pod =
            index < updated
              ? agent.podOn(name)
              : old.find(each => each.spec.nodeName === name)!;
          const isReady =
            index < updated ? index < newReady : index < updated + oldReady;
          return isReady ? pod : { ...pod, status: {} };
        },
      );
      const snapshot = { ...world.snapshot(agent.object), pods };

      const { createPods, deletePods } = decideRolloutPods(snapshot, world.now);
      expect(createPods).toHaveLength(created);
      expect(deletePods).toHaveLength(
        Math.min(deletable, oldReady + oldUnready),
      );
      const strategy = readStrategy(agent.object).strategy!;
      const active = agent.replicaSet('v2');
      const { slots } = surveyFleet(observe(snapshot, strategy, world.now), {
        active,
      });
      expect(budgetFor(active, slots, strategy).left + oldUnready).toBe(
        deletable,
      );
    },
  );

  it('takes a percentage of the nodes, rounded up', () => {
    const agent = installed(10, { rollingUpdate: { maxUnavailable: '25%' } });
    const seen = agent.track();
    agent.update('v2').until('Up to date');
    expect(seen.fewestServing).toBe(7);
  });

  it('holds through updates in quick succession', () => {
    const agent = installed(5, { rollingUpdate: { maxUnavailable: 2 } });
    const seen = agent.track();
    for (const image of ['v2', 'never-ready', 'v3', 'crash', 'v4'])
      agent.update(image).wait(SECOND);
    agent.until('Up to date');
    expect(seen.fewestServing).toBe(3);
  });

  it('replaces broken pods first', () => {
    const agent = installed(5).befall('n4', { unready: true });
    const seen = agent.track();
    expect(agent.update('v2').wait(SECOND).nodesWith('v2')).toEqual(['n4']);
    agent.until('Up to date');
    expect(seen.fewestServing).toBe(4);
  });

  it('deletes only what the slow start can create again', () => {
    const agent = installed(10).wait(MINUTE);
    const rollingUpdate = {
      maxUnavailable: 10,
      slowStartAdditiveIncrease: null,
    };
    const seen = agent.track();
    agent
      .setStrategy({ reconcileFrequency: null, rollingUpdate })
      .update('v2')
      .wait(55 * SECOND);
    expect(seen.fewestServing).toBe(9);
    agent.until('Up to date');
  });

  it('counts a delete whose answer was lost, while the cache still shows the pod', () => {
    const agent = installed(3).wait(MINUTE).update('v2');
    const { world } = agent;
    world.sync();
    world.runParent(agent.object);
    world.runParent(agent.object);
    world.runReplicaSets(agent.object, { loseAnswers: true });
    expect(agent.serving).toBe(2);
    // Its node leaves the head of the queue, and comes back under a name that sorts last.
    const snapshot = world.snapshot(agent.object);
    const rename = (name?: string) => (name === 'n1' ? 'z' : name!);
    const { deletePods } = decideRolloutPods(
      {
        ...snapshot,
        nodes: snapshot.nodes.map(each => node(rename(each.metadata.name))),
        pods: snapshot.pods.map(pod => ({
          ...pod,
          spec: { ...pod.spec, nodeName: rename(pod.spec.nodeName) },
        })),
      },
      world.now + MINUTE,
    );
    expect(deletePods.map(({ pod }) => pod.spec.nodeName)).toEqual(['z']);
  });

  it('makes no second pod after a create whose answer was lost, even of another revision', () => {
    const agent = installed(1).wait(MINUTE);
    const { world } = agent;
    world.putNode('n2');
    world.sync();
    world.runReplicaSets(agent.object, { loseAnswers: true });
    world.cache.copyFrom(world.api, agent.update('v2').object);
    world.runParent(agent.object);
    world.runParent(agent.object);
    world.runReplicaSets(agent.object);
    expect(agent.pods).toHaveLength(2);
  });

  it('finishes a recorded delete after the controller was killed', () => {
    const agent = installed(3).wait(MINUTE).update('v2');
    const { world } = agent;
    const seen = agent.track();
    world.sync();
    world.runParent(agent.object);
    world.runParent(agent.object);
    world.runReplicaSets(agent.object, { dieAfter: 1 });
    expect(agent.replicaSet('v2').status?.takingDown).toHaveLength(1);
    agent.until('Up to date');
    expect(seen.fewestServing).toBe(2);
  });

  it('holds when the controller is killed with records that it had yet to shorten', () => {
    const agent = installed(3).wait(MINUTE).update('v2');
    const { world } = agent;
    const seen = agent.track();
    world.sync();
    world.runParent(agent.object);
    world.runParent(agent.object);
    world.runReplicaSets(agent.object);
    const recorded = agent.replicaSet('v2').status;
    world.runReplicaSets(agent.object, { putOff: true, dieAfter: 9 });
    expect(recorded?.takingDown).toHaveLength(1);
    expect(agent.replicaSet('v2').status).toEqual(recorded);

    agent.until('Up to date');
    expect(seen.fewestServing).toBe(2);
    expect(agent.replicaSet('v2').status?.takingDown).toBeUndefined();
    expect(agent.replicaSet('v2').status?.vacated).toBeUndefined();
  });
});

describe('unresponsive nodes', () => {
  it('are excused when they were down before their update', () => {
    const agent = installed(5);
    agent.world.putNode('n1', { ready: 'Unknown' });
    agent.world.putNode('n2', { ready: 'Unknown' });
    agent.update('v2').until('Up to date');
    expect(agent.nodesWith('v1')).toEqual(['n1', 'n2']);
    expect(agent.status.ignoredUnresponsiveNodes).toBe(2);
    expect(agent.view.summary).toMatch(/not waiting for n1, n2$/);

    agent.world.putNode('n1');
    expect(agent.wait(MINUTE).nodesWith('v1')).toEqual(['n2']);
  });

  it('halt the update when they died after it, but not its fix', () => {
    const agent = installed(5).update('node-killer').wait(HOUR);
    expect(agent.nodesWith('node-killer')).toEqual(['n1']);
    expect(agent.view.cause?.message).toBe(
      'Node n1 is not Ready since its update',
    );
    agent.update('v2').until('Up to date');
    expect(agent.nodesWith('v2')).toHaveLength(4);
  });

  it('are not blamed on an update that had ended well', () => {
    const agent = installed(3).update('v2');
    agent.until('Up to date');
    agent.world.putNode('n1', { ready: 'Unknown' });
    agent.addSetting('bigger', {}, { requests: { cpu: 1 } });
    agent.until('Up to date');
    expect(agent.podOn('n3').spec.containers[0]?.resources).toBeDefined();
  });

  it('get a fix while they are not ready but still answer', () => {
    const rules = { tolerations: [{ operator: 'Exists' }] };
    const agent = installed(3, {}, rules);
    agent.world.putNode('n2', { ready: 'False' });
    agent.update('v2', rules).until('Up to date');
    expect(agent.nodesWith('v2')).toEqual(nodeNames(3));
  });

  it('are excused up to maxPodSchedulerFailure when their pods cannot be scheduled', () => {
    const agent = installed(4, {
      rollingUpdate: { maxPodSchedulerFailure: 1 },
    });
    agent.update('unschedulable').wait(9 * MINUTE);
    expect(agent.nodesWith('unschedulable')).toEqual(['n1']);
    expect(agent.condition('Unschedule', 'unschedulable')?.message).toBe(
      'nodes:n1',
    );
    expect(agent.wait(HOUR).nodesWith('unschedulable')).toEqual(['n1', 'n2']);
    expect(agent.status.ignoredUnresponsiveNodes).toBe(2);
    agent.update('v2').until('Up to date');
    expect(agent.serving).toBe(4);
  });

  it('get no second pod while the first will not end', () => {
    const agent = installed(2).update('undying');
    agent.until('Up to date');
    agent.update('v2').wait(5 * MINUTE);
    expect(agent.pods).toHaveLength(2);
    expect(agent.status).toMatchObject({
      ready: 1,
      ignoredUnresponsiveNodes: 1,
    });
  });
});
