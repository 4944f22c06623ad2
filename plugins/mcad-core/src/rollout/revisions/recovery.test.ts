import { Agent, installed } from '../__fixtures__/Agent';
import { HOUR, MINUTE, nodeNames, SECOND } from '../__fixtures__/manifests';
import { World } from '../__fixtures__/World';
import { STAMPS } from '../api/names';

const CANARY = { canary: { duration: '5m' } };
const ALL = nodeNames(4);
const [SETS, PODS] = ['ExtendedDaemonSetReplicaSet', 'Pod'];

function afterFailedCanary() {
  const agent = installed(4, CANARY).update('crash');
  agent.until('Canary failed');
  return agent.wait(MINUTE);
}

/** Into another cluster, as a backup tool does it: no status, no owners and new UIDs. */
function restore(agent, kinds, metadata = {}) {
  const world = new World(ALL);
  world.now = agent.world.now + HOUR;
  world.api.version += 10_000;
  for (const kind of kinds) {
    for (const { metadata: stored, spec } of agent.world.api.list(kind)) {
      const { name, namespace, labels, annotations } = stored;
      const kept = { name, namespace, labels, annotations };
      world.api.create({ kind, metadata: kept, spec }, world.now);
    }
  }
  const { spec, metadata: stored } = agent.object;
  return new Agent(world, spec, {
    annotations: stored.annotations,
    ...metadata,
  });
}

describe('deleting the active replica set', () => {
  it('restarts no pod after a failed canary, which stays failed', () => {
    const agent = afterFailedCanary();
    const { uids, status, world } = agent;
    world.api.remove(agent.replicaSet('v1'));
    expect(agent.wait(HOUR).uids).toEqual(uids);
    expect(agent.status).toEqual(status);
    world.putNode('n5');
    expect(agent.wait(MINUTE).nodesWith('v1')).toEqual(nodeNames(5));
  });

  it('brings the good pods back if they went too, with every replica set', () => {
    const agent = afterFailedCanary();
    const { api, replicaSets } = agent.world;
    const seen = agent.track('crash');
    for (const each of [...agent.pods, ...replicaSets]) api.remove(each);
    expect(agent.wait(HOUR).nodesWith('v1')).toEqual(ALL);
    expect([agent.view.state, seen.nodes.size]).toEqual(['Canary failed', 0]);
  });

  it('lets a canary go on', () => {
    const agent = installed(4, CANARY).update('v2').wait(MINUTE);
    const { uids } = agent;
    agent.world.api.remove(agent.replicaSet('v1'));
    expect(agent.wait(MINUTE).uids).toEqual(uids);
    expect(agent.act('fail').wait(MINUTE).nodesWith('v1')).toEqual(ALL);
  });

  it('restarts no pod at rest', () => {
    const agent = installed(4, CANARY);
    const { uids } = agent;
    agent.world.api.remove(agent.replicaSet('v1'));
    expect(agent.wait(HOUR).uids).toEqual(uids);
    expect(agent.view.state).toBe('Up to date');
  });

  it('promotes nothing and stops no pod when the spec changed too while no controller ran', () => {
    const agent = installed(4, CANARY);
    agent.world.api.remove(agent.replicaSet('v1'));
    agent.update('v2').wait(MINUTE);
    expect(agent.nodesWith('v1')).toEqual(['n2', 'n3', 'n4']);
    expect(agent.view.cause?.reason).toBe('ActiveRevisionDeleted');
    agent.update('v1').until('Up to date');
    expect(agent.world.count('delete Pod')).toBe(2);
  });
});

describe.each([[[]], [[SETS]], [[PODS]], [[SETS, PODS]]])(
  'a restore without status, with %j',
  kinds => {
    const deletes = agent => agent.world.count('delete Pod');

    it('sends a failed template to no node', () => {
      const agent = restore(afterFailedCanary(), kinds);
      const seen = agent.track('crash');
      expect(agent.wait(HOUR).nodesWith('v1')).toEqual(ALL);
      expect([seen.nodes.size, deletes(agent)]).toEqual([0, 0]);
      expect(agent.view).toMatchObject({
        state: 'Canary failed',
        latestRevision: 2,
        cause: { reason: 'StartError' },
      });
      agent.update('v2').until('Up to date');
    });

    it('keeps a template on trial on one node', () => {
      const before = installed(4, CANARY).update('v2').wait(MINUTE);
      const agent = restore(before, kinds).wait(MINUTE);
      expect(agent.nodesWith('v2')).toEqual(['n1']);
      expect(agent.nodesWith('v1')).toEqual(['n2', 'n3', 'n4']);
    });

    it('goes back from an update that failed after its promotion', () => {
      const before = installed(4, CANARY).update('crash').wait(SECOND);
      before.act('promote').until('Update failed');
      const agent = restore(before, kinds).wait(HOUR);
      expect(agent.nodesWith('v1')).toEqual(ALL);
    });

    it('keeps resources that failed off every node', () => {
      const before = installed(4, CANARY);
      before.addSetting('all', {}, { limits: { memory: '1Mi' } });
      before.wait(SECOND).until('Canary failed');
      const agent = restore(before.wait(MINUTE), [
        ...kinds,
        'ExtendedDaemonsetSetting',
      ]).wait(HOUR);
      expect([agent.serving, deletes(agent)]).toEqual([4, 0]);
      expect(agent.view.state).toBe('Canary failed');
    });

    it('of a roll-out at rest starts no canary', () => {
      const before = installed(4, CANARY).update('v2').wait(HOUR);
      expect(before.object.metadata.annotations ?? {}).toEqual({});
      const agent = restore(before, kinds).wait(MINUTE);
      expect([agent.nodesWith('v2'), deletes(agent)]).toEqual([ALL, 0]);
    });
  },
);

describe('the annotation with the good revision', () => {
  it('is not needed while the replica sets and pods are left', () => {
    const agent = restore(afterFailedCanary(), [SETS, PODS], {
      annotations: {},
    });
    const seen = agent.track('crash');
    expect(agent.wait(HOUR).nodesWith('v1')).toEqual(ALL);
    expect(seen.nodes.size).toBeLessThanOrEqual(1);
  });

  it('does not apply to a copy under another name', () => {
    const before = installed(4, CANARY).update('v2').wait(MINUTE);
    const agent = restore(before, [], { name: 'copy' }).wait(MINUTE);
    expect(agent.nodesWith('v2')).toEqual(ALL);
  });

  it.each([null, '{', '{"of":"agent"}'])(
    'is written again if set to %s',
    value => {
      const agent = afterFailedCanary();
      const { annotations } = agent.object.metadata;
      agent.annotate({ [STAMPS.goodRevision]: value }).wait(0);
      expect(agent.object.metadata.annotations).toEqual(annotations);
    },
  );
});
