import { installed } from '../__fixtures__/Agent';
import { MINUTE } from '../__fixtures__/manifests';
import { planRolloutAction } from '../actions/planRolloutAction';
import { authorNote } from '../requests';
import { describeAction } from './describeAction';
import { explainRollout } from './explainRollout';
import { rolloutIncidents } from './rolloutIncidents';
import { viewRollout } from './viewRollout';

const WAVES = [2, '50%'].map(replicas => ({ replicas, manual: true }));
const atGate = () =>
  installed(10, { canary: { waves: WAVES } })
    .update('v2')
    .wait(5 * MINUTE);

function viewOf({ object, world, pods }, more = {}) {
  const details = {
    replicaSets: world.replicaSets,
    pods,
    nodes: world.api.list('Node'),
  };
  return viewRollout(object, world.now, { ...details, ...more });
}
const effectOf = (agent, action) => describeAction(viewOf(agent), action);
const actAs = (agent, author, action) =>
  agent
    .annotate(authorNote(action, agent.status.revisions.at(-1), author))
    .act(action)
    .wait(MINUTE);

it('says how many nodes an advance touches, and that the last one reaches the fleet', () => {
  const agent = atGate();
  expect(effectOf(agent, 'advance')).toMatch(
    /wave 2 starts: it replaces the agent on 3 nodes, for 5 in all\.$/,
  );
  expect(
    agent
      .act('advance')
      .wait(10 * MINUTE)
      .nodesWith('v2'),
  ).toHaveLength(5);

  const last = effectOf(agent, 'advance');
  expect(last).toMatch(
    /^This is the last wave.*whole fleet, and replaces the agent on 5 nodes of 10\.$/,
  );
  expect(explainRollout(agent.view).waysOn[0]).toEqual({
    text: last,
    command: 'advance',
  });
  agent.act('advance').until('Up to date');
});

it('says so of the other actions too', () => {
  const agent = atGate();
  expect(effectOf(agent, 'pause')).toContain('stays on its 2 nodes');
  expect(effectOf(agent, 'promote')).toContain('on 8 nodes of 10');
  expect(effectOf(agent, 'fail')).toContain('revision 1 comes back on 2 nodes');
  agent.act('fail').wait(MINUTE);
  expect(effectOf(agent, 'retry')).toContain(
    'as a new revision, first on 2 nodes',
  );
  expect(agent.act('retry').wait(MINUTE).nodesWith('v2')).toHaveLength(2);
});

it('promises no replacement under OnDelete', () => {
  const agent = installed(4, { type: 'OnDelete', canary: {} })
    .update('v2')
    .wait(MINUTE);
  expect(effectOf(agent, 'promote')).toContain(
    'on 4 nodes of 4, each when its pod is deleted',
  );
});

it('refuses to pause what is up to date, and names what would hold the next template', () => {
  expect(planRolloutAction(installed(2).object, 'pause')).toEqual({
    applies: false,
    reason: expect.stringMatching(/nothing to pause.*canary freeze/),
  });
});

it('runs no clock while the controller is down', () => {
  const agent = installed(3, { canary: {} }).update('v2').wait(MINUTE);
  expect(viewOf(agent).canary.clockRunning).toBe(true);
  const view = viewOf(agent, { unattended: true });
  expect(view.canary).toMatchObject({
    clockRunning: false,
    promotesAt: undefined,
  });
  expect(explainRollout(view).waitsFor).toMatch(
    /^The controller, which seems to be down/,
  );
});

it('names who paused or failed a revision, and nobody for the next', () => {
  const agent = actAs(atGate(), 'user:default/ada', 'pause');
  expect(rolloutIncidents(agent.object)).toMatchObject([
    {
      isManual: true,
      message:
        'The canary of revision 2 is paused (ManuallyPaused): Paused on request by ada',
    },
  ]);
  actAs(agent, 'bob', 'fail')
    .act('retry')
    .wait(MINUTE)
    .act('fail')
    .wait(MINUTE);
  expect(rolloutIncidents(agent.object).map(each => each.message)).toEqual([
    'The canary of revision 2 failed (Manually failed): Failed on request by bob',
    'The canary of revision 3 failed (Manually failed): Failed on request',
  ]);
});

it('names who paused an update', () => {
  const agent = actAs(installed(5).update('v2').wait(0), 'ada', 'pause');
  expect(agent.view.summary).toMatch(/^Paused by ada at/);
});

it('tells of an automatic pause with its revision and reason', () => {
  const agent = installed(3, { canary: {} }).update('crash');
  agent.until('Canary paused');
  expect(rolloutIncidents(agent.object)).toMatchObject([
    {
      isManual: false,
      message: expect.stringMatching(
        /^The canary of revision 2 is paused \(\w+\): Pod .* restarted/,
      ),
    },
  ]);
});
