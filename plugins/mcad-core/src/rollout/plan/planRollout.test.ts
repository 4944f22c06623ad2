import { installed } from '../__fixtures__/Agent';
import { MINUTE, template } from '../__fixtures__/manifests';
import { explainRollout } from '../views/explainRollout';
import { planRollout } from './planRollout';

const WAVES = [
  { replicas: 1, duration: '5m' },
  { replicas: '50%', duration: '10m' },
];

function plan(agent, image, jobs = []) {
  const { object: stored, world, pods } = agent;
  const { replicaSets, now, api } = world;
  const manifest = {
    metadata: { name: 'agent', namespace: 'ops' },
    spec: { ...stored.spec, template: template(image) },
  };
  const work = { pods: jobs, wrappers: [] };
  return planRollout(
    {
      manifest,
      stored,
      pods,
      replicaSets,
      nodes: api.list('Node'),
      settings: [],
      work,
    },
    now,
  );
}

const jobOn = nodeName => ({
  metadata: { namespace: 'ml', name: 'train', labels: { job: 'yes' } },
  spec: { nodeName, containers: [] },
});
const busyNodes = policy => ({
  policy,
  podSelector: { matchLabels: { job: 'yes' } },
});

it('adds up the waves, and the roll-out takes no less', () => {
  const agent = installed(6, { canary: { waves: WAVES } });
  const { waves, rest, length } = plan(agent, 'v2');

  expect(waves.map(({ nodes }) => nodes)).toEqual([['n1'], ['n2', 'n3']]);
  expect(rest).toEqual(['n4', 'n5', 'n6']);
  expect(length).toMatchObject({ atLeast: 15 * MINUTE, unknowns: [] });
  agent.update('v2').until('Canary running');
  expect(explainRollout(agent.view).waysOn[0].text).toContain('Wave 2 starts');
  expect(agent.until('Up to date')).toBeGreaterThanOrEqual(length.atLeast);
});

it('counts the grace for lost resources, where a wave is shorter', () => {
  const verdicts = { resources: { grace: '8m' } };
  const agent = installed(6, { canary: { waves: WAVES, verdicts } });

  expect(plan(agent, 'v2').length.atLeast).toBe(18 * MINUTE);
  agent.update('v2').until('Canary running');
  expect(agent.until('Up to date')).toBeGreaterThanOrEqual(18 * MINUTE);
});

it('counts the slow start', () => {
  const agent = installed(4, {
    reconcileFrequency: '10s',
    rollingUpdate: { slowStartAdditiveIncrease: 1 },
  });

  expect(plan(agent, 'v2')).toMatchObject({
    change: 'update',
    length: { atLeast: 30_000 },
  });
});

it('says that the end of a job is unknown, if it is waited for', () => {
  const agent = installed(2, { busyNodes: busyNodes('Wait'), canary: {} });

  expect(plan(agent, 'v2', [jobOn('n1')])).toMatchObject({
    waves: [{ nodes: ['n2'] }],
    busy: [{ name: 'n1', jobs: [{ kind: 'Pod', name: 'train' }] }],
    length: { unknowns: ['when the jobs on n1 end'] },
    warnings: [],
  });
});

it('warns of jobs that are not waited for, and of too few nodes', () => {
  const agent = installed(2, {
    busyNodes: busyNodes('PreferIdle'),
    canary: { replicas: 3 },
  });

  expect(plan(agent, 'v2', [jobOn('n1')]).warnings).toEqual([
    expect.stringContaining('under running jobs'),
    expect.stringContaining('needs 1 more'),
  ]);
});

it('tells a canary under way from its fix, a way back, and one that has failed', () => {
  const agent = installed(3, { canary: {} });
  agent.update('v2').until('Canary running');

  expect(plan(agent, 'v2')).toMatchObject({
    change: 'under way',
    waves: [{ nodes: [] }],
    rest: ['n2', 'n3'],
  });
  expect(plan(agent, 'v3').summary).toContain('ends the canary of revision 2');
  expect(plan(agent, 'v1')).toMatchObject({ change: 'update', rest: ['n1'] });
  agent.act('fail').until('Canary failed');
  expect(plan(agent, 'v2')).toMatchObject({ change: 'failed', rest: [] });
  expect(explainRollout(agent.view).waysOn.map(way => way.command)).toContain(
    'retry',
  );
});

describe('a plan for an update strategy', () => {
  it('counts minReadySeconds for each batch', () => {
    const agent = installed(6, { rollingUpdate: { maxSurge: 2 } });
    const { length } = plan(
      agent.patch({ spec: { minReadySeconds: 60 } }),
      'v2',
    );
    expect(length.atLeast).toBe(3 * MINUTE);
    expect(length.basis).toContain('3m of minReadySeconds');
  });

  it('says that OnDelete waits for a person', () => {
    const { length, warnings } = plan(installed(3, { type: 'OnDelete' }), 'v2');
    expect(length.unknowns).toEqual(['when the pods are deleted']);
    expect(warnings).toEqual([
      expect.stringContaining('only when you delete its pod'),
    ]);
  });
});
