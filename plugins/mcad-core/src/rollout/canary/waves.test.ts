import { installed } from '../__fixtures__/Agent';
import { MINUTE, nodeNames, template } from '../__fixtures__/manifests';
import { World } from '../__fixtures__/World';
import { planRolloutAction } from '../actions/planRolloutAction';
import { validateRollout } from '../api/validation';
import { planWaves } from './planWaves';

const atWave = (agent, wave) =>
  agent.until(
    () =>
      agent.status.canary?.wave === wave && agent.status.canary.healthySince,
  );
const MANUAL_WAVES = [1, 2].map(replicas => ({ replicas, manual: true }));

it('goes through the waves that the plan names, each for its own time', () => {
  const world = new World([]);
  nodeNames(8).forEach((name, n) =>
    world.putNode(name, {
      labels: { pool: n < 4 ? 'a' : 'b', zone: `z${n % 2}` },
    }),
  );
  const waves = [
    {
      replicas: 1,
      duration: '20s',
      nodeSelector: { matchLabels: { pool: 'b' } },
    },
    { replicas: '50%', nodeSelector: { matchLabels: { pool: 'a' } } },
    { replicas: '75%', duration: '5s' },
  ];
  const canary = { waves, duration: '10s', nodeAntiAffinityKeys: ['zone'] };
  const agent = installed(world, { canary }).update('v2');
  const plan = planWaves(world.snapshot(agent.object), world.now);
  expect(plan.map(wave => [wave.nodes.length, wave.duration])).toEqual([
    [1, 20_000],
    [3, 10_000],
    [6, 5000],
  ]);
  for (const { number, nodes, duration } of plan) {
    atWave(agent, number);
    expect(agent.nodesWith('v2')).toEqual(nodes);
    expect(agent.until(() => agent.status.canary?.wave !== number)).toBe(
      duration,
    );
  }
  agent.until('Up to date');
  expect(agent.events.filter(each => each === 'WaveStarted')).toHaveLength(2);
});

it('approves one wave of one revision for each request', () => {
  const agent = installed(3, { canary: { waves: MANUAL_WAVES } }).update('v2');
  agent.wait(MINUTE).act('advance').wait(MINUTE);
  expect(agent.status.canary).toMatchObject({ wave: 2, manualGate: true });
  expect(agent.condition('Ready').reason).toBe('AwaitingGate');
  expect(
    planRolloutAction(agent.object, 'advance', {
      seenRevision: 2,
      seenWave: 1,
    }),
  ).toMatchObject({
    applies: false,
    reason: expect.stringContaining('is at wave 2, not at wave 1'),
  });
  agent.update('v3').wait(MINUTE);
  expect(agent.status.canary.wave).toBe(1);
  expect(agent.nodesWith('v3')).toEqual(['n1']);
  expect(agent.nodesWith('v2')).toEqual([]);
});

it('does not end an approved wave while paused', () => {
  const agent = installed(3, { canary: { waves: MANUAL_WAVES } }).update('v2');
  agent.wait(MINUTE).act('pause').act('advance').wait(MINUTE);
  expect(agent.status.canary.wave).toBe(1);
  expect(agent.act('resume').wait(MINUTE).status.canary.wave).toBe(2);
});

const query = fields => ({
  verdicts: { prometheus: [{ name: 'up', query: 'up', ...fields }] },
});

it.each([
  [{ waves: [{ replicas: 0 }] }, 'waves[0].replicas'],
  [{ waves: [{ ...MANUAL_WAVES[0], duration: '1m' }] }, 'waves[0].duration'],
  [
    { validationMode: 'manual', waves: [{ replicas: 1, duration: '1m' }] },
    'waves[0].duration',
  ],
  [
    {
      waves: [{ replicas: 1 }, { replicas: 2 }],
      autoFail: { canaryTimeout: '15m' },
    },
    'autoFail.canaryTimeout',
  ],
  [query({}), 'verdicts.prometheus[0]'],
  [query({ min: 2, max: 1 }), 'verdicts.prometheus[0].min'],
  [query({ max: 1, interval: '1ms' }), 'verdicts.prometheus[0].interval'],
])('refuses %j', (canary, field) => {
  const spec = { template: template('v1'), strategy: { canary } };
  expect(validateRollout({ spec }).map(each => each.field)).toEqual([
    `spec.strategy.canary.${field}`,
  ]);
});
