import type { Pod } from '../../kube';
import { Agent, installed } from '../__fixtures__/Agent';
import {
  brisk,
  HOUR,
  MINUTE,
  node,
  nodeNames,
  SECOND,
  template,
} from '../__fixtures__/manifests';
import { World } from '../__fixtures__/World';
import { ROLLOUT_ANNOTATIONS as KEYS } from '../api/names';
import { nodeChangeAffectsRollouts } from '../fleet/nodeState';
import { decideRollout } from '../parent/decideRollout';
import { decideRolloutPods } from './decideRolloutPods';

const TAINT = { key: 'dedicated', effect: 'NoSchedule' };

function copyOf(pod: Pod, metadata: object) {
  return {
    ...pod,
    metadata: { ...pod.metadata, uid: 'copy', name: 'copy', ...metadata },
  };
}

describe('an install', () => {
  it('puts one pod on each node', () => {
    const agent = installed(2);
    expect(agent.status).toMatchObject({
      state: 'Running',
      activeReplicaSet: agent.replicaSet('v1').metadata.name,
      ...{ desired: 2, current: 2, ready: 2, available: 2, upToDate: 2 },
    });
    expect(agent.replicaSet('v1').status).toMatchObject({
      desired: 2,
      current: 2,
    });
  });

  it('starts slowly: one pod in ten seconds, and one more each minute', () => {
    const agent = new Agent(new World(nodeNames(30)), {
      template: template('v1'),
    });
    expect(agent.wait(59 * SECOND).pods).toHaveLength(6);
    expect(agent.wait(MINUTE).pods).toHaveLength(18);
  });

  it('never creates more than maxParallelPodCreation in a period, across restarts', () => {
    const strategy = brisk({
      reconcileFrequency: '10s',
      rollingUpdate: { maxParallelPodCreation: 4 },
    });
    const agent = new Agent(new World(nodeNames(20)), {
      template: template('v1'),
      strategy,
    });
    expect(agent.wait(0).wait(9 * SECOND).pods).toHaveLength(4);
    expect(agent.wait(SECOND).pods).toHaveLength(8);
  });

  it('leaves nothing behind when it is deleted', () => {
    const agent = installed(3, { canary: {} }).update('v2').wait(MINUTE);
    agent.world.api.remove(agent.object);
    expect([...agent.wait(SECOND).pods, ...agent.world.replicaSets]).toEqual(
      [],
    );
  });

  it('creates nothing while it is being deleted', () => {
    const agent = installed(2).patch({
      metadata: { deletionTimestamp: '2026-03-01T00:00:00Z' },
    });
    for (const each of [agent.replicaSet('v1'), ...agent.pods]) {
      agent.world.api.remove(each);
    }
    expect([...agent.wait(MINUTE).pods, ...agent.world.replicaSets]).toEqual(
      [],
    );
  });

  it('leaves a namesake in another namespace alone', () => {
    const first = installed(2);
    const { uids } = first;
    const spec = { template: template('other'), strategy: brisk() };
    const second = new Agent(first.world, spec, { namespace: 'dev' });
    second.until('Up to date');
    second.update('other:2').until('Up to date');
    expect(first.uids).toEqual(uids);
    expect(second.nodesWith('other:2')).toEqual(nodeNames(2));
  });
});

describe('a paused update', () => {
  it('replaces nothing, serves new nodes, and goes on when resumed', () => {
    const agent = installed(2).update('v2');
    agent.annotate({ [KEYS.rollingUpdatePaused]: 'true' }).wait(MINUTE);
    expect(agent.status.state).toBe('RollingUpdate Paused');
    expect(agent.replicaSet('v2').status).toMatchObject({
      status: 'active',
      desired: 2,
      current: 0,
    });
    expect(agent.condition('RollingUpdatePaused', 'v2')?.status).toBe('True');

    agent.world.putNode('n3');
    expect(agent.wait(0).nodesWith('v2')).toEqual(['n3']);
    agent.world.removeNode('n3');
    agent.annotate({ [KEYS.rollingUpdatePaused]: 'false' }).until('Up to date');
    expect(agent.status).toMatchObject({ state: 'Running', desired: 2 });
    expect(agent.condition('Active', 'v2')?.status).toBe('True');
  });

  it('stays paused under the canary of its fix, which is not paused itself', () => {
    const agent = installed(5)
      .update('v2')
      .wait(3 * SECOND)
      .act('pause')
      .wait(MINUTE);
    const old = agent.nodesWith('v1');
    agent
      .setStrategy({ canary: {} })
      .update('v3')
      .wait(9 * MINUTE);
    expect(agent.nodesWith('v1')).toEqual(old);
    agent.until('Up to date');
  });

  it('can be had in every phase', () => {
    const agent = installed(4, { canary: { replicas: 3 } });
    const holdsStill = () => {
      const { uids } = agent.act('pause').wait(5 * SECOND);
      expect(agent.wait(HOUR).uids).toEqual(uids);
      agent.act('resume');
    };
    agent.update('v2').wait(SECOND);
    holdsStill();
    agent.until('Canary running');
    agent.act('fail').wait(0);
    holdsStill();
    expect(agent.nodesWith('v2')).toHaveLength(2);
    agent.wait(MINUTE).act('retry').wait(0).act('promote').wait(0);
    holdsStill();
    expect(agent.nodesWith('v1')).not.toEqual([]);
    agent.until('Up to date');
  });
});

describe('a frozen roll-out', () => {
  it('creates nothing, on an install or for a new node', () => {
    const spec = { template: template('v1'), strategy: brisk() };
    const annotations = { [KEYS.frozen]: 'true' };
    const agent = new Agent(new World(nodeNames(2)), spec, {
      annotations,
    }).wait(MINUTE);
    expect(agent.status.state).toBe('Rollout frozen');
    expect(agent.replicaSet('v1').status).toMatchObject({
      status: 'active',
      desired: 2,
      current: 0,
    });
    expect(agent.condition('RolloutFrozen', 'v1')?.status).toBe('True');

    agent.annotate({ [KEYS.frozen]: 'false' }).until('Up to date');
    expect(agent.condition('Active', 'v1')?.status).toBe('True');
    agent.act('freeze').world.putNode('n3');
    expect(agent.wait(MINUTE).pods).toHaveLength(2);
  });
});

describe('nodes that change', () => {
  it('keep their pod under a NoSchedule taint, and lose it under NoExecute', () => {
    const agent = installed(2);
    const { uid } = agent.podOn('n1').metadata;
    agent.world.putNode('n1', { taints: [TAINT] });
    agent.update('v2').until('Up to date');
    expect(agent.podOn('n1').metadata.uid).toBe(uid);
    agent.world.putNode('n1', { taints: [{ ...TAINT, effect: 'NoExecute' }] });
    expect(agent.wait(SECOND).pods).toHaveLength(1);
    agent.world.putNode('n1');
    expect(agent.wait(0).nodesWith('v2')).toEqual(['n1', 'n2']);
  });

  it('follow an edit of spec.selector, with no other pod restarted', () => {
    const agent = installed(2, { canary: {} });
    agent.world.putNode('n2', { labels: { gpu: 'yes' } });
    const kept = agent.podOn('n2').metadata.uid;
    agent
      .patch({ spec: { selector: { matchLabels: { gpu: 'yes' } } } })
      .wait(SECOND);
    expect(agent.uids).toEqual([kept]);
    expect(agent.patch({ spec: { selector: null } }).wait(SECOND).serving).toBe(
      2,
    );
  });

  it('matter only for their labels, taints, readiness and resource annotations', () => {
    const before = node('n1');
    const conditions = [
      { type: 'Ready', status: 'True', lastHeartbeatTime: 'now' },
    ];
    const heartbeat = {
      ...node('n1', { annotations: { other: 'x' } }),
      status: { conditions },
    };
    expect(nodeChangeAffectsRollouts(before, heartbeat)).toBe(false);
    const changes = [
      undefined,
      node('n1', { labels: { a: 'b' } }),
      node('n1', { taints: [TAINT] }),
      node('n1', { ready: 'False' }),
      node('n1', {
        annotations: {
          'resources.extendeddaemonset.datadoghq.com/a.b.c': '{}',
        },
      }),
    ];
    expect(
      changes.filter(after => !nodeChangeAffectsRollouts(before, after)),
    ).toEqual([]);
  });

  it('are served before any pod is replaced, among 5,000, with work that grows in step', () => {
    const agent = installed(1, {
      rollingUpdate: { maxUnavailable: '50%', maxParallelPodCreation: 20 },
    });
    const model = agent.podOn('n1');
    agent.update('v2').wait(MINUTE);
    agent
      .setStrategy({
        canary: { replicas: '1%', nodeAntiAffinityKeys: ['host'] },
      })
      .update('v3')
      .wait(0);
    const decide = (count: number) => {
      let reads = 0;
      const counted = <T extends object>(object: T) =>
        new Proxy(object, {
          get(target, key) {
            reads++;
            return Reflect.get(target, key);
          },
        });
      const names = nodeNames(count);
      const snapshot = {
        ...agent.world.snapshot(agent.object),
        nodes: names.map(host => counted(node(host, { labels: { host } }))),
        pods: names.slice(0, -20).map(nodeName =>
          counted({
            ...copyOf(model, { uid: nodeName }),
            spec: { ...model.spec, nodeName },
          }),
        ),
      };
      decideRollout(snapshot, agent.world.now);
      return { ...decideRolloutPods(snapshot, agent.world.now), reads };
    };
    const large = decide(5000);
    expect(large.createPods).toHaveLength(20);
    expect(large.deletePods.map(({ pod }) => pod.spec.nodeName)).toEqual([
      'n1',
    ]);
    expect(large.reads).toBeLessThan(decide(500).reads * 12);
  });
});

describe('the clean-up', () => {
  it('keeps the serving and older of two pods on a node', () => {
    const agent = installed(1);
    const { uids, world } = agent;
    world.api.update(
      copyOf(agent.podOn('n1'), { creationTimestamp: '2026-03-01T00:00:01Z' }),
    );
    expect(agent.wait(SECOND).uids).toEqual(uids);
  });

  it('replaces evicted pods after ever longer waits', () => {
    const agent = installed(1).wait(MINUTE);
    const waits = [1, 2, 3, 4].map(() => {
      agent.befall('n1', { evicted: true });
      return agent.until(() => agent.serving === 1) / SECOND;
    });
    expect(waits).toEqual([2, 9, 19, 39]);
  });

  it('knows its pods by the UID of their owner, whatever its apiVersion', () => {
    const agent = installed(2);
    for (const pod of agent.pods) {
      const ownerReferences = [
        {
          ...pod.metadata.ownerReferences?.[0],
          apiVersion: 'datadoghq.com/v1alpha0',
        },
      ];
      agent.world.api.patch(pod, { metadata: { ownerReferences } });
    }
    agent.update('v2').until('Up to date');
    expect(agent.nodesWith('v2')).toEqual(nodeNames(2));
  });

  it("neither deletes nor doubles a deleted namesake's pod", () => {
    const agent = installed(1);
    const pod = agent.podOn('n1');
    const ownerReferences = [
      { ...pod.metadata.ownerReferences?.[0], uid: 'gone' },
    ];
    agent.world.api.remove(pod);
    const foreign = agent.world.api.update(copyOf(pod, { ownerReferences }));
    expect(agent.wait(MINUTE).pods).toEqual([foreign]);
    agent.world.api.remove(foreign);
    agent.until('Up to date');
  });
});
