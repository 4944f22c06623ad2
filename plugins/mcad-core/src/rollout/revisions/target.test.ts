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
import { planRolloutUndo } from '../actions/templateActions';
import { STAMPS } from '../api/names';
import { rolloutDiff } from '../views/rolloutHistory';

const ANNOTATION = 'resources.extendeddaemonset.datadoghq.com/ops.agent.agent';
const CANARY = { canary: { duration: '1m' } };
const GPU = { pool: 'gpu' };
/** The simulated kubelet's agent crashes with a limit of 1Mi. */
const memory = limit => ({ limits: { memory: limit } });

const limits = (agent, count = 5) =>
  nodeNames(count).map(
    name => agent.podOn(name).spec.containers[0].resources?.limits?.memory,
  );
const annotate = (agent, name, limit) =>
  agent.world.putNode(name, {
    annotations: { [ANNOTATION]: JSON.stringify(memory(limit)) },
  });
const change = (agent, setting, limit) =>
  agent.world.api.patch(setting, {
    spec: { containers: [{ name: 'agent', resources: memory(limit) }] },
  });

/** Five nodes, of which the last three have a Setting with 1Gi. */
function withSetting(strategy = CANARY) {
  const agent = installed(5, strategy);
  for (const name of ['n3', 'n4', 'n5']) {
    agent.world.putNode(name, { labels: GPU });
  }
  const setting = agent.addSetting('gpu', GPU, memory('1Gi'));
  agent.wait(HOUR).world.writes.length = 0;
  return { agent, setting };
}
const AS_BEFORE = [undefined, undefined, '1Gi', '1Gi', '1Gi'];

describe('a change of resources', () => {
  it('is tried on one node that it concerns, and restarts no other pod', () => {
    const { agent, setting } = withSetting();
    change(agent, setting, '2Gi');
    expect(agent.wait(30 * SECOND).view.state).toBe('Canary running');
    expect(agent.view.summary).toMatch(
      /^The canary of the new resources in revision 3/,
    );
    expect(limits(agent)).toEqual([undefined, undefined, '2Gi', '1Gi', '1Gi']);
    agent.until('Up to date');
    expect(limits(agent)).toEqual([undefined, undefined, '2Gi', '2Gi', '2Gi']);
    expect(agent.world.count('delete Pod')).toBe(3);
    expect(agent.view.revisions).toMatchObject([
      { number: 3, pods: { ready: 5 } },
    ]);
  });

  it('is rolled back when it is bad, until the Setting is mended', () => {
    const { agent, setting } = withSetting();
    change(agent, setting, '1Mi');
    agent.wait(SECOND).until('Canary failed');
    expect(limits(agent.wait(HOUR))).toEqual(AS_BEFORE);
    expect(agent.world.count('delete Pod')).toBe(2);
    agent.world.putNode('n6', { labels: GPU });
    expect(limits(agent.wait(MINUTE), 6)).toEqual([...AS_BEFORE, '1Gi']);
    change(agent, setting, '1Gi');
    expect(agent.wait(SECOND).view.state).toBe('Up to date');
    expect(agent.world.count('delete Pod')).toBe(2);
  });

  it('is rolled back when it comes from an annotation', () => {
    const { agent } = withSetting();
    annotate(agent, 'n2', '1Mi');
    agent.wait(SECOND).until('Canary failed');
    expect(limits(agent.wait(HOUR))).toEqual(AS_BEFORE);
    expect(agent.serving).toBe(5);
  });

  it('cannot pass on the strength of another', () => {
    const { agent, setting } = withSetting();
    annotate(agent, 'n1', '4Gi');
    change(agent, setting, '1Mi');
    expect(agent.wait(SECOND).status.canary.nodes).toEqual(['n1', 'n3']);
    agent.until('Canary failed');
  });

  it('is tried with a new template, also outside the canary nodes', () => {
    const { agent, setting } = withSetting();
    const elsewhere = { key: 'pool', operator: 'DoesNotExist' };
    agent.setStrategy({
      canary: { nodeSelector: { matchExpressions: [elsewhere] } },
    });
    change(agent.update('v2'), setting, '1Mi');
    expect(agent.wait(SECOND).status.canary.nodes).toEqual(['n1', 'n3']);
  });

  it('is tried when a Setting first selects a node', () => {
    const agent = installed(3, CANARY);
    agent.addSetting('gpu', GPU, memory('1Mi'));
    agent.wait(HOUR).world.putNode('n2', { labels: GPU });
    expect(agent.wait(SECOND).status.canary.nodes).toEqual(['n2']);
  });

  it('is no revision on a node that joins with it, also during a canary', () => {
    const agent = installed(3, CANARY)
      .update('v2')
      .wait(10 * SECOND);
    annotate(agent, 'n4', '4Gi');
    agent.world.sync();
    agent.world.runReplicaSets(agent.object);
    expect(limits(agent.wait(5 * SECOND), 4).at(-1)).toBe('4Gi');
    expect(agent.status.canary).toMatchObject({ revision: 2, nodes: ['n1'] });
  });

  it('is part of a first install that it comes with', () => {
    const spec = { template: template('v1'), strategy: brisk(CANARY) };
    const agent = new Agent(new World(nodeNames(3)), spec).wait(0);
    agent.addSetting('all', {}, memory('1Gi'));
    expect(limits(agent.wait(20 * SECOND), 3)).toEqual(['1Gi', '1Gi', '1Gi']);
    expect(agent.events).not.toContain('CanaryStarted');
  });

  it('shows in the diff, and is not what undo takes back', () => {
    const { agent, setting } = withSetting();
    change(agent.update('v2').wait(HOUR), setting, '2Gi');
    const { object, world } = agent.wait(SECOND);
    const { from, to } = rolloutDiff(object, world.replicaSets);
    expect(from.template).toEqual(to.template);
    expect(JSON.stringify(from.overrides)).toContain('1Gi');
    expect(JSON.stringify(to.overrides)).toContain('2Gi');
    expect(planRolloutUndo(object, world.replicaSets)).toMatchObject({
      applies: false,
      reason: expect.stringContaining(
        'Change the Setting or node annotation back',
      ),
    });
  });

  it('goes along, once it has passed, on the way back to an earlier template', () => {
    const { agent, setting } = withSetting();
    change(agent.update('v2').wait(HOUR), setting, '2Gi');
    expect(agent.wait(HOUR).update('v1').until('Up to date')).toBeLessThan(
      MINUTE,
    );
    expect(limits(agent).at(-1)).toBe('2Gi');
  });

  it('that came with a failed update does not go along, and gets a canary of its own', () => {
    const { agent, setting } = withSetting();
    change(agent.update('v2'), setting, '1Mi');
    agent.wait(SECOND).act('promote').until('Update failed');
    const plan = planRolloutUndo(agent.object, agent.world.replicaSets);
    expect(plan.message).toMatch(/Settings and node annotations stay as/);
    agent.patch(plan.patch).until('Canary failed');
    expect(agent.wait(MINUTE).nodesWith('v1')).toEqual(nodeNames(5));
    expect([agent.serving, limits(agent)]).toEqual([5, AS_BEFORE]);
  });
});

describe('what an earlier controller stored', () => {
  it('starts no canary and restarts no pod, and is protected from then on', () => {
    const world = new World(nodeNames(5));
    world.putNode('n5', { labels: GPU });
    const spec = template('v1', { dnsPolicy: 'ClusterFirst' });
    const agent = new Agent(world, { template: spec, strategy: brisk(CANARY) });
    const setting = agent.addSetting('gpu', GPU, memory('1Gi'));
    annotate(agent, 'n1', '4Gi');
    const { uids } = agent.wait(HOUR);
    const [replicaSet] = world.replicaSets;
    world.api.patch(replicaSet, { spec: { overrides: null } });
    for (const pod of agent.pods) {
      const annotations = { [STAMPS.templateDigest]: null };
      const ownerReferences = pod.metadata.ownerReferences.slice(0, 1);
      world.api.patch(pod, { metadata: { annotations, ownerReferences } });
    }
    expect(agent.wait(HOUR).uids).toEqual(uids);
    expect(agent.status.revisions).toHaveLength(1);

    world.api.remove(replicaSet);
    expect(agent.wait(MINUTE).uids).toEqual(uids);
    change(agent, setting, '1Mi');
    agent.wait(SECOND).until('Canary failed');
    expect(limits(agent.wait(MINUTE)).at(-1)).toBe('1Gi');
  });
});
