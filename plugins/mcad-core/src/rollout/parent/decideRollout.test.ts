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
import { decideRollout } from './decideRollout';

const standardConditions = (agent: Agent) =>
  ['Ready', 'Reconciling', 'Stalled'].map(
    type => agent.condition(type)?.status,
  );

describe('a spec without its defaults', () => {
  it('works as if it had them, and only its status stays written', () => {
    const spec = { template: template('v1'), strategy: { canary: {} } };
    const agent = new Agent(new World(nodeNames(2)), spec);
    agent.until('Up to date');
    agent.update('v2').until('Canary running');
    expect(agent.until('Updating')).toBe(10 * MINUTE);
    expect(agent.object.spec.strategy).toEqual(spec.strategy);
    // The good revision is put in an annotation, and taken out with the promotion.
    expect(agent.world.count('patch ExtendedDaemonSet')).toBe(2);
    expect(agent.object.metadata).toMatchObject({ generation: 2 });
    expect(agent.object.metadata.annotations).toEqual({});
  });
});

describe('an invalid spec', () => {
  const invalid = { rollingUpdate: { maxUnavailable: '5' } };

  it('has no pod touched, and both kinds name the field until it is mended', () => {
    const agent = installed(2);
    const { uids } = agent;
    agent.world.putNode('n3');
    agent.setStrategy(invalid).update('v2').wait(HOUR);
    expect(agent.uids).toEqual(uids);
    const error = {
      status: 'True',
      reason: 'InvalidSpec',
      message: expect.stringContaining(
        'spec.strategy.rollingUpdate.maxUnavailable: must be',
      ),
    };
    expect(agent.condition('ReconcileError', 'v1')).toMatchObject(error);
    expect(agent.condition('ReconcileError')).toMatchObject(error);
    expect(agent.condition('Stalled')).toMatchObject(error);
    expect(agent.view).toMatchObject({ state: 'Invalid', verdict: 'failed' });
    expect(
      agent.events.filter(reason => reason === 'InvalidSpec'),
    ).toHaveLength(1);

    agent
      .setStrategy({ rollingUpdate: { maxUnavailable: 5 } })
      .until('Up to date');
    expect(agent.condition('ReconcileError', 'v1')?.status).toBe('False');
    expect(agent.condition('ReconcileError')?.status).toBe('False');
  });

  it('is reported before there is any replica set', () => {
    const agent = new Agent(new World(['n1']), {
      template: template('v1'),
      strategy: invalid,
    });
    expect(agent.wait(0).status).toMatchObject({
      observedGeneration: 1,
      desired: 0,
    });
    expect(agent.world.replicaSets).toEqual([]);
  });

  it("stops the canary's clock", () => {
    const agent = installed(2, { canary: { duration: '1m' } }).update('v2');
    agent.until('Canary running');
    agent
      .wait(20 * SECOND)
      .setStrategy(invalid)
      .wait(HOUR);
    agent.setStrategy({ rollingUpdate: { maxUnavailable: 1 } });
    expect(agent.until('Updating')).toBe(40 * SECOND);
  });
});

describe('a refusal by the API server', () => {
  it('is reported for a template, on both kinds, and costs no pod', () => {
    const agent = installed(2);
    const { uids } = agent;
    const message = 'spec.containers[0].volumeMounts[0].name: Not found';
    agent.world.refuse = () => message;
    agent.update('v2').wait(MINUTE);
    expect(agent.condition('ReconcileError', 'v2')?.message).toBe(message);
    expect(agent.view).toMatchObject({
      verdict: 'failed',
      cause: { reason: 'TemplateRefused', message },
    });
    expect(agent.uids).toEqual(uids);
    agent.world.refuse = () => undefined;
    agent.until('Up to date');
  });

  it('is reported for a replica set', () => {
    const agent = installed(2);
    agent.world.refusals = { replicaSetRefusal: 'forbidden' };
    expect(agent.update('v2').wait(0).view.cause).toEqual({
      reason: 'ReplicaSetRefused',
      message: 'forbidden',
    });
    agent.world.refusals = {};
    agent.until('Up to date');
  });
});

describe('the standard conditions', () => {
  it('follow a roll-out, and are never Ready for a generation that is not rolled out', () => {
    const agent = installed(3, { canary: { duration: '1m' } });
    expect(standardConditions(agent)).toEqual(['True', 'False', 'False']);
    agent.update('v2');
    let earlyReadings = 0;
    agent.world.watchers.push(() => {
      const looksReady =
        agent.status.observedGeneration === 2 &&
        agent.condition('Ready')?.status === 'True';
      if (looksReady && agent.nodesWith('v2').length < 3) earlyReadings++;
    });
    expect(standardConditions(agent.wait(0))).toEqual([
      'False',
      'True',
      'False',
    ]);
    agent.until('Up to date');
    expect(earlyReadings).toBe(0);
    agent.update('crash').until('Canary failed');
    expect(standardConditions(agent)).toEqual(['False', 'False', 'True']);
  });

  it('are Ready with no eligible node', () => {
    expect(standardConditions(installed(0))).toEqual([
      'True',
      'False',
      'False',
    ]);
  });
});

describe('revisions', () => {
  const images = (agent: Agent) =>
    agent.world.replicaSets.map(
      ({ spec }) => spec.template.spec.containers[0]?.image,
    );
  const rollOut = (agent: Agent, ...versions: string[]) => {
    for (const version of versions) agent.update(version).until('Up to date');
    return agent;
  };
  const undo = (agent: Agent, toRevision?: number) => {
    const plan = planRolloutUndo(
      agent.object,
      agent.world.replicaSets,
      toRevision,
    );
    if (!plan.applies) return plan.reason;
    agent.patch(plan.patch);
    return plan.message;
  };

  it('get one name however often their creation is decided, short enough for a label', () => {
    const name = `${'a'.repeat(51)}.${'b'.repeat(11)}`;
    const agent = new Agent(
      new World([]),
      { template: template('v1') },
      { name },
    );
    const [first, second] = [0, HOUR].map(
      now =>
        decideRollout(agent.world.snapshot(agent.object), now).createReplicaSet,
    );
    expect(first).toEqual(second);
    expect(first?.metadata?.name).toMatch(/^a{51}-[0-9a-f]{10}$/);
  });

  it('get another name when theirs is held by another template', () => {
    const agent = installed(1);
    agent.world.api.patch(agent.replicaSet('v1'), {
      spec: { template: template('edited') },
    });
    agent.until('Up to date');
    expect(images(agent)).toEqual(['edited', 'v1']);
  });

  it('are kept up to revisionHistoryLimit', () => {
    const agent = installed(1).patch({ spec: { revisionHistoryLimit: 2 } });
    rollOut(agent, 'v2', 'v3', 'v4', 'v5');
    expect(images(agent)).toEqual(['v3', 'v4', 'v5']);
    expect(agent.status.revisions?.map(({ number }) => number)).toEqual([
      3, 4, 5,
    ]);
  });

  it('are not deleted while they own a pod, even one that an override has outdated', () => {
    const agent = installed(3).patch({ spec: { revisionHistoryLimit: 0 } });
    const seen = agent.track();
    agent.addSetting('bigger', {}, { requests: { cpu: 1 } });
    agent.update('never-ready').wait(HOUR);
    expect(images(agent)).toEqual(['v1', 'never-ready']);
    expect(images(rollOut(agent, 'v2'))).toEqual(['v2']);
    expect(seen.fewestServing).toBe(2);
  });

  it('come back through undo, with nothing left of the later template', () => {
    const agent = installed(1);
    agent
      .update('v2', { nodeSelector: {}, hostNetwork: true })
      .until('Up to date');
    expect(undo(agent)).toMatch(/^Started going back to revision 1 /);
    expect(agent.object.spec.template).toEqual(template('v1'));
    agent.until('Up to date');
    expect(images(agent)).toEqual(['v1', 'v2']);
    expect(agent.view.latestRevision).toBe(3);
  });

  it('are undone to the last one that was active, past any that failed', () => {
    const agent = installed(2, { canary: { duration: '1m' } }).update('crash');
    agent.until('Canary failed');
    rollOut(agent, 'v2');
    expect(undo(agent)).toContain('revision 1');
    agent.until('Up to date');
    expect(undo(agent, 2)).toMatch(
      /has failed, so no node gets it until a retry$/,
    );
  });

  it('say why they cannot be undone', () => {
    const agent = installed(1);
    expect(undo(agent)).toBe('there is no earlier revision');
    expect(undo(agent, 7)).toBe('there is no revision 7; those kept are: 1');
    expect(undo(agent, 1)).toMatch(/^the spec already holds revision 1/);
    expect(undo(agent.update('v2'))).toMatch(/not yet seen/);
  });

  it('are taken over from a namesake that was deleted with its pods left running', () => {
    const first = installed(2);
    const { uids, world } = first;
    world.api.remove(first.object, 'orphan');
    const second = new Agent(world, {
      template: template('v1'),
      strategy: brisk(),
    });
    expect(second.wait(MINUTE).uids).toEqual(uids);
    expect(second.replicaSet('v1').metadata.ownerReferences?.[0]?.uid).toBe(
      second.object.metadata.uid,
    );
  });
});

describe('the PodTemplate', () => {
  it('follows the present template, and is written only when that changes', () => {
    const agent = installed(2, { canary: {} }).update('v2').wait(HOUR);
    expect(agent.world.api.list('PodTemplate')).toMatchObject([
      {
        metadata: {
          name: 'agent',
          labels: { 'cluster-autoscaler.kubernetes.io/daemonset-pod': 'true' },
          ownerReferences: [{ uid: agent.object.metadata.uid }],
        },
        template: template('v2'),
      },
    ]);
    expect(agent.world.count('update PodTemplate')).toBe(1);
  });

  it("is left alone when it is someone else's", () => {
    const world = new World(['n1']);
    world.api.create(
      { kind: 'PodTemplate', metadata: { name: 'agent', namespace: 'ops' } },
      0,
    );
    installed(world);
    expect(world.writes.filter(each => each.endsWith('PodTemplate'))).toEqual(
      [],
    );
  });
});
