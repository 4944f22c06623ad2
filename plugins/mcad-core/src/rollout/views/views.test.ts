import { Agent, installed } from '../__fixtures__/Agent';
import { MINUTE, node, SECOND, template } from '../__fixtures__/manifests';
import { World } from '../__fixtures__/World';
import { planRolloutAction } from '../actions/planRolloutAction';
import { ROLLOUT_ACTIONS, type RolloutAction } from '../actions/rolloutActions';
import { ROLLOUT_ANNOTATIONS } from '../api/names';
import { rolloutDiff, rolloutHistory } from './rolloutHistory';
import { rolloutMetrics } from './rolloutMetrics';
import { viewRolloutPods } from './rolloutPods';
import { viewRollout } from './viewRollout';

const UPDATE_PAUSED = { [ROLLOUT_ANNOTATIONS.rollingUpdatePaused]: 'true' };

function inCanary(image = 'v2', state = 'Canary running'): Agent {
  const agent = installed(3, { canary: { duration: '1m' } }).update(image);
  agent.until(state);
  return agent;
}

describe('a view', () => {
  it('shows a canary from the ExtendedDaemonSet alone, with a clock that runs between writes', () => {
    const { object, world } = inCanary();
    expect(viewRollout(object, world.now + 15 * SECOND)).toMatchObject({
      state: 'Canary running',
      verdict: 'in progress',
      summary: expect.stringMatching(
        /^The canary of revision 2 .* is ready on 1 node, and must stay so for 1m$/,
      ),
      counts: { desired: 3, ready: 3, upToDate: 1 },
      revisions: [
        { number: 1, role: 'active' },
        { number: 2, role: 'canary' },
      ],
      canary: {
        nodes: [{ name: 'n1' }],
        timeLeft: 45 * SECOND,
        clockRunning: true,
      },
    });
  });

  it('adds images and pods when it is given them', () => {
    expect(inCanary('unpullable', 'Canary paused').view).toMatchObject({
      cause: { reason: 'ImagePullBackOff' },
      revisions: [
        { images: ['v1'], pods: { ready: 2 } },
        { images: ['unpullable'] },
      ],
      canary: {
        nodes: [
          {
            pod: {
              revision: 2,
              canary: true,
              ready: false,
              state: 'ImagePullBackOff',
              unreadyContainers: ['agent'],
            },
          },
        ],
      },
    });
  });

  it('shows a pause and a freeze that have nothing to hold yet', () => {
    const { view } = installed(1).annotate(UPDATE_PAUSED).act('freeze').wait(0);
    expect(view).toMatchObject({ verdict: 'done', paused: true, frozen: true });
  });

  it('takes no verdict from a stale status', () => {
    const pending = {
      state: 'Pending',
      verdict: 'in progress',
      cause: undefined,
    };
    expect(
      new Agent(new World([]), { template: template('v1') }).view,
    ).toMatchObject(pending);
    expect(installed(1).update('v2').view).toMatchObject(pending);
    expect(inCanary('crash', 'Canary failed').update('v3').view).toMatchObject(
      pending,
    );
    expect(inCanary('crash', 'Canary failed').act('retry').view).toMatchObject(
      pending,
    );
  });

  it('lists pods by node, without their replica sets too', () => {
    const { object, pods } = inCanary('unschedulable', 'Stalled');
    const nodes = [node('n1'), node('n2', { ready: 'False' })];
    expect(viewRolloutPods(object, { pods, nodes })).toMatchObject([
      { node: 'n1', nodeReady: true, state: 'Unschedulable' },
      { node: 'n2', nodeReady: false, state: 'Running' },
      { node: 'n3', nodeReady: undefined },
    ]);
  });
});

describe('an action', () => {
  const answer = ({ object }: Agent, action: RolloutAction, seen?: number) => {
    const plan = planRolloutAction(object, action, { seenRevision: seen });
    return (plan.applies ? plan.message : plan.reason).replace(
      / \(agent-\w+\)/,
      '',
    );
  };

  it.each<[string, () => Agent, string]>([
    ['at rest', () => installed(1), 'freeze'],
    ['in a canary', inCanary, 'pause promote fail freeze'],
    [
      'in a paused canary',
      () => inCanary('crash', 'Canary paused'),
      'resume promote fail freeze',
    ],
    [
      'after a failure',
      () => inCanary('crash', 'Canary failed'),
      'retry freeze',
    ],
    [
      'when paused and frozen',
      () => installed(1).annotate(UPDATE_PAUSED).act('freeze'),
      'resume unfreeze',
    ],
    ['on a stale status', () => inCanary().update('v3'), 'freeze'],
  ])('is offered only where it applies: %s', (_, setUp, actions) => {
    expect(setUp().view.actions.join(' ')).toBe(actions);
  });

  it('names its revision, or says why it does not apply', () => {
    const agent = inCanary();
    expect(ROLLOUT_ACTIONS.map(action => answer(agent, action))).toEqual([
      'Paused the canary of revision 2',
      'revision 2 is not paused',
      'the canary of revision 2 has no waves; promote it',
      'Promoted revision 2',
      'Failed the canary of revision 2',
      'revision 2 has not failed',
      'Froze the roll-out at revision 2',
      'it is not frozen at revision 2',
    ]);
    expect(answer(installed(1), 'promote')).toBe(
      'no canary is running: revision 1 is the active one',
    );
    expect(answer(agent.act('fail'), 'promote')).toMatch(
      /already being failed$/,
    );
    expect(answer(agent.wait(0), 'promote')).toMatch(/has failed; retry it/);
  });

  it.each<[string, () => Agent, string]>([
    ['at rest', () => installed(1), 'resume unfreeze'],
    ['when frozen', () => installed(1).act('freeze'), 'freeze'],
    [
      'after a promotion',
      () => inCanary().act('promote').wait(0),
      'resume promote unfreeze',
    ],
    [
      'after a failure',
      () => inCanary('crash', 'Canary failed'),
      'fail unfreeze',
    ],
  ])('knows when it is already so: %s', (_, setUp, actions) => {
    const { object } = setUp();
    const done = ROLLOUT_ACTIONS.filter(action => {
      const plan = planRolloutAction(object, action);
      return !plan.applies && plan.already;
    });
    expect(done.join(' ')).toBe(actions);
  });

  it('is refused when a newer revision has come since the person looked', () => {
    const agent = inCanary().update('v3').wait(0);
    expect(answer(agent, 'promote', 2)).toBe(
      'revision 2 is not the latest, which is revision 3',
    );
  });

  it('does nothing when its patch lands after a newer revision', () => {
    const agent = inCanary();
    const plan = planRolloutAction(agent.object, 'promote');
    agent
      .update('v3')
      .wait(0)
      .patch(plan.applies ? plan.patch : {});
    expect(agent.wait(30 * SECOND).status.state).toBe('Canary');
  });
});

describe('the history', () => {
  it('says what became of each revision', () => {
    const agent = inCanary('crash', 'Canary failed');
    agent.update('never-ready').wait(MINUTE);
    agent
      .annotate({ 'kubernetes.io/change-cause': 'the fix' })
      .update('v2')
      .until('Up to date');
    expect(rolloutHistory(agent.object, agent.world.replicaSets)).toMatchObject(
      [
        { number: 1, role: 'superseded' },
        { number: 2, role: 'failed', failure: { reason: 'StartError' } },
        { number: 3, role: 'abandoned' },
        {
          number: 4,
          role: 'active',
          changeCause: 'the fix',
          completedAt: expect.any(String),
        },
      ],
    );
  });

  it('gives the active template and the new one for a diff, without noise', () => {
    const agent = inCanary().update('v3', { hostNetwork: false });
    expect(rolloutDiff(agent.object, agent.world.replicaSets)).toEqual({
      applies: true,
      from: {
        title: expect.stringContaining('revision 1'),
        template: template('v1'),
      },
      to: { title: 'the spec', template: template('v3') },
    });
    const alone = installed(1);
    expect(rolloutDiff(alone.object, alone.world.replicaSets).applies).toBe(
      false,
    );
  });
});

describe('the metrics', () => {
  const samples = ({ object, world }: Agent, name: string) =>
    rolloutMetrics([object], world.replicaSets).find(
      gauge => gauge.name === name,
    )?.samples;
  const values = (agent: Agent, name: string) =>
    samples(agent, name)?.map(({ value }) => value);

  it('follow a canary that pauses and fails', () => {
    const agent = inCanary('crash', 'Canary paused');
    const replicaset = agent.status.canary?.replicaSet;
    expect(samples(agent, 'eds_status_canary_paused')).toEqual([
      {
        value: 1,
        labels: {
          namespace: 'ops',
          name: 'agent',
          replicaset,
          paused_reason: 'StartError',
        },
      },
    ]);
    expect(values(agent, 'eds_status_canary_node_number')).toEqual([1]);
    expect(values(agent, 'ers_status_ready')).toEqual([2, 0]);
    agent.until('Canary failed');
    expect(values(agent, 'eds_status_canary_activated')).toEqual([0]);
    expect(values(agent, 'ers_status_canary_failed')).toEqual([0, 1]);
  });

  it('show an update that is stuck', () => {
    const agent = installed(3).update('never-ready').wait(MINUTE);
    expect(values(agent, 'ers_rolling_update_stuck')).toEqual([0, 1]);
  });

  it("give an object's labels under names that Prometheus takes, with their values", () => {
    const labels = { 'app.kubernetes.io/name': 'x', '3scale': 'y', name: 'z' };
    expect(
      samples(installed(1).patch({ metadata: { labels } }), 'eds_labels')?.[0]
        ?.labels,
    ).toEqual({
      app_kubernetes_io_name: 'x',
      _3scale: 'y',
      namespace: 'ops',
      name: 'agent',
    });
  });
});
