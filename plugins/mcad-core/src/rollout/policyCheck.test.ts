import { Agent } from './__fixtures__/Agent';
import { brisk, MINUTE, SECOND, template } from './__fixtures__/manifests';
import { World } from './__fixtures__/World';

const REQUIRED = { required: true, trustEarlier: false };

function deployed() {
  const world = new World(['n1', 'n2']);
  const spec = { template: template('v1'), strategy: brisk() };
  return new Agent(world, spec).wait(MINUTE);
}

/** As a change to the policy wakes the loops. */
function setPolicy(agent: Agent, policy: World['policy']) {
  agent.world.policy = policy;
  agent.world.settle();
  return agent;
}

const bindPolicy = (agent: Agent, trustEarlier = false) =>
  setPolicy(agent, {
    ...REQUIRED,
    trustEarlier,
    inForceSince: agent.world.now + 2 * SECOND,
  }).wait(MINUTE);

const change = (agent: Agent, image: string) =>
  agent.patch({ spec: { template: template(image) } });

describe('the admission policy', () => {
  it('holds every roll-out while it is missing, and restarts nothing when it is back', () => {
    const agent = setPolicy(deployed(), REQUIRED);
    const { uids } = agent;
    agent.world.putNode('n3');
    expect(agent.wait(MINUTE).uids).toEqual(uids);
    expect(agent.condition('Stalled')).toMatchObject({
      status: 'True',
      reason: 'PolicyMissing',
    });

    expect(bindPolicy(agent).uids).toEqual(expect.arrayContaining(uids));
    expect(agent.status).toMatchObject({ ready: 3 });
    expect(agent.view.verdict).toBe('done');
  });

  it('lets a deployed template be changed once it is in force', () => {
    const agent = change(bindPolicy(deployed()), 'v2').wait(MINUTE);
    expect(agent.nodesWith('v2')).toEqual(['n1', 'n2']);
  });

  it('holds a template from before it until the spec changes, whatever the annotations do', () => {
    const agent = bindPolicy(change(setPolicy(deployed(), REQUIRED), 'v2'));
    agent.patch({ metadata: { annotations: { a: 'b' } } }).wait(MINUTE);
    expect(agent.condition('Stalled')).toMatchObject({
      status: 'True',
      reason: 'PredatesPolicy',
    });
    expect(agent.world.replicaSets).toHaveLength(1);

    agent.patch({ spec: { revisionHistoryLimit: 3 } }).wait(MINUTE);
    expect(agent.nodesWith('v2')).toEqual(['n1', 'n2']);
  });

  it('judges again when it was replaced while no controller ran', () => {
    const agent = bindPolicy(change(bindPolicy(deployed()), 'v2'));
    expect(agent.condition('Stalled')?.reason).toBe('PredatesPolicy');
  });

  it('remembers what an admin trusted, after the flag is gone', () => {
    const agent = bindPolicy(deployed(), true);
    const { inForceSince } = agent.world.policy ?? {};
    setPolicy(change(agent, 'v2'), { ...REQUIRED, inForceSince });
    expect(agent.wait(MINUTE).nodesWith('v2')).toHaveLength(2);
  });

  it('is lifted by an admin', () => {
    const trusted = bindPolicy(change(deployed(), 'v2'), true);
    const unguarded = setPolicy(change(deployed(), 'v2'), {
      ...REQUIRED,
      required: false,
    });
    expect(trusted.nodesWith('v2')).toHaveLength(2);
    expect(unguarded.wait(MINUTE).nodesWith('v2')).toHaveLength(2);
  });
});

it('leaves a node alone during the back-off after a refusal, and goes on reporting it', () => {
  const agent = deployed();
  const { world, uids } = agent;
  world.refuse = () => 'denied';
  world.putNode('n2', { taints: [{ key: 'gone', effect: 'NoExecute' }] });

  agent.wait(0);
  world.refuse = () => undefined;
  expect(agent.wait(20 * SECOND).uids).toEqual(uids);
  expect(agent.condition('ReconcileError')).toMatchObject({
    status: 'True',
    message: 'denied',
  });
  expect(agent.wait(MINUTE).uids).toHaveLength(1);
});
