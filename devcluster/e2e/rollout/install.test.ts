// One cluster goes through a real `helm install`, upgrades and an uninstall, in this order.
import { ADMISSION_POLICIES, POLICY_BINDINGS } from '@mcad/client';
import {
  EXTENDED_DAEMON_SETS,
  POLICY_NAMES,
  policyInForceSince,
  ROLLOUT_ANNOTATIONS,
  ROLLOUT_REPLICA_SETS,
} from '@mcad/core';
import {
  eventually,
  spawnController,
  startController,
  startDevCluster,
} from '../../src';
import { Agent, agentNodes, holding, setting } from '../__fixtures__/rollouts';
import { REPOSITORY } from '../__fixtures__/useMcad';

const CHART = `${REPOSITORY}/controller/chart`;
const POLICY = { name: POLICY_NAMES.rollouts };
const RBAC = 'rbac.authorization.k8s.io';

let cluster;
let controller;
let agent;

async function helm(verb, ...args) {
  const home = ['CACHE', 'CONFIG', 'DATA'].map(kind => [
    `HELM_${kind}_HOME`,
    `${cluster.directory}/helm`,
  ]);
  const process = cluster.spawn(
    `helm-${Date.now()}`,
    'helm',
    [verb, 'mcad', ...args, '--namespace=mcad-system'],
    {
      env: Object.fromEntries(home),
    },
  );
  const { code } = await process.exited;
  if (code !== 0) throw new Error(process.output());
}

async function restart(...args) {
  controller?.process.kill();
  await controller?.process.exited;
  controller = await startController(cluster, {
    args: ['--leader-elect=false', ...args],
  });
}

async function rolloutPolicyIsInForce() {
  const { client } = cluster;
  const since = policyInForceSince(
    await client.get(ADMISSION_POLICIES, POLICY),
    await client.get(POLICY_BINDINGS, POLICY),
  );
  await eventually(() => expect(Date.now()).toBeGreaterThanOrEqual(since));
}

/** A user with these roles and rules in `default`. Gives a kubectl that tries writes without storing them. */
async function person(user, roles, rules = []) {
  const bindings = [
    ...roles.map(name => ({ kind: 'ClusterRole', name })),
    { kind: 'Role', name: user },
  ].map(roleRef => ({
    kind: 'RoleBinding',
    metadata: { name: `${user}-${roleRef.name}` },
    roleRef: { apiGroup: RBAC, ...roleRef },
    subjects: [{ kind: 'User', name: user }],
  }));
  const objects = [
    { kind: 'Role', metadata: { name: user }, rules },
    ...bindings,
  ];
  await cluster.apply(
    objects.map(each => ({ apiVersion: `${RBAC}/v1`, ...each })),
  );
  const kubeconfig = await cluster.kubeconfigFor({ user });
  // RBAC takes a moment to learn of a binding, so each answer is waited for.
  return (answer, args, object = undefined) =>
    eventually(async () => {
      const input = JSON.stringify(object);
      const { stdout, stderr } = await cluster.kubectl(
        [...args, '--dry-run=server'],
        { kubeconfig, input },
      );
      expect(stdout + stderr).toMatch(answer);
    });
}

const ALLOWED = /server dry run|patched/;
const CREATE = ['create', '--filename=-'];
const patch = (object, body, ...more) => [
  'patch',
  object,
  '--type=merge',
  `--patch=${JSON.stringify(body)}`,
  ...more,
];
const annotate = annotations =>
  patch('eds/agent', { metadata: { annotations } });
const MIGRATE = annotate({ [ROLLOUT_ANNOTATIONS.oldDaemonSet]: 'native' });
const pods = (...verbs) => ({ apiGroups: [''], resources: ['pods'], verbs });

const installed = async kinds =>
  (await cluster.kubectl(['get', kinds, '--output=name'])).stdout;
const expectAllCrds = async () =>
  expect((await installed('crds')).trim().split('\n')).toHaveLength(11);
const GRANTS =
  'clusterroles,clusterrolebindings,validatingadmissionpolicies,validatingadmissionpolicybindings';

beforeAll(async () => {
  cluster = await startDevCluster({ nodes: agentNodes(1) });
  await helm('install', CHART, '--create-namespace');
  await cluster.kubectl([
    'wait',
    'crds',
    '--all',
    '--for=condition=Established',
    '--timeout=60s',
  ]);
  await Promise.all([restart(), rolloutPolicyIsInForce()]);
  agent = new Agent(cluster, 'agent');
  await agent.install('v1');
});
afterAll(() => cluster?.stop());

describe('the policy and the roles', () => {
  it('let an operator steer, and no more', async () => {
    const expectAnswer = await person('operator', ['mcad-rollout-operator']);
    const { oldDaemonSet: _, ...steering } = ROLLOUT_ANNOTATIONS;

    await expectAnswer(
      /may not create pods/,
      patch('eds/agent', { spec: { template: { spec: { hostPID: true } } } }),
    );
    await expectAnswer(
      ALLOWED,
      annotate(
        Object.fromEntries(Object.values(steering).map(key => [key, 'true'])),
      ),
    );
    await expectAnswer(/may not create pods/, MIGRATE);
    await expectAnswer(
      /may not write the annotation/,
      annotate({ 'mcad.dev/good-revision': '{}' }),
    );
  });

  it('ask for the right to delete pods for Settings and migration', async () => {
    const expectAnswer = await person(
      'maker',
      ['mcad-rollout-editor'],
      [pods('create')],
    );

    await expectAnswer(
      ALLOWED,
      CREATE,
      new Agent(cluster, 'other').manifest('v1'),
    );
    await expectAnswer(
      /may not delete pods/,
      CREATE,
      setting('big', 'agent', {}, '1'),
    );
    await expectAnswer(/may not delete pods/, MIGRATE);
  });

  it('let a user with `edit` do all that, but write no status or replica set', async () => {
    const expectAnswer = await person('editor', ['edit']);
    const { activeReplicaSet } = await agent.completes();

    await expectAnswer(ALLOWED, CREATE, setting('big', 'agent', {}, '1'));
    await expectAnswer(ALLOWED, MIGRATE);
    await expectAnswer(
      /cannot \w+ resource "extendeddaemonsets\/status"/,
      patch('eds/agent', { status: { ready: 9 } }, '--subresource=status'),
    );
    await expectAnswer(
      /cannot patch/,
      patch(`ers/${activeReplicaSet}`, { metadata: { labels: { a: 'b' } } }),
    );
  });

  it('guard replica sets, and let a garbage collector orphan one', async () => {
    const rule = {
      apiGroups: ['datadoghq.com'],
      resources: ['*'],
      verbs: ['*'],
    };
    const expectAnswer = await person('collector', [], [rule]);
    const { activeReplicaSet: name } = await agent.completes();
    const { metadata, ...stored } = await cluster.client.get(
      ROLLOUT_REPLICA_SETS,
      { ...agent.ref, name },
    );
    const change = body => patch(`ers/${name}`, body);
    const stranger = { ...metadata.ownerReferences[0], uid: 'another' };

    await expectAnswer(/may not create pods/, CREATE, {
      ...stored,
      metadata: { name: 'copy' },
    });
    await expectAnswer(
      /may not create pods/,
      change({ spec: { templateGeneration: 'x' } }),
    );
    await expectAnswer(
      /may not create pods/,
      change({ metadata: { labels: { a: 'b' } } }),
    );
    await expectAnswer(
      /may not create pods/,
      change({ metadata: { ownerReferences: [stranger] } }),
    );
    await expectAnswer(
      ALLOWED,
      change({ metadata: { ownerReferences: null } }),
    );
  });

  it('stop roll-outs while missing, and then hold only what was not deployed', async () => {
    const [edited, trusted] = ['edited', 'trusted'].map(
      name => new Agent(cluster, name),
    );
    const stalled = reason => holding('Stalled', { reason });
    await edited.install('v1');
    const uids = await agent.uids();

    await cluster.client.delete(POLICY_BINDINGS, POLICY);
    await agent.expectStatus(stalled('PolicyMissing'));
    await controller.process.waitForOutput(
      /nothing will be rolled out: .*Binding mcad-rollouts is missing/,
    );
    await edited.apply('unchecked');
    await trusted.apply('unchecked');
    await helm('upgrade', CHART);

    await agent.completes();
    expect(await agent.uids()).toEqual(uids);
    await edited.expectStatus(stalled('PredatesPolicy'));
    await edited.expectImages('v1');
    await edited.install('v2');
    await trusted.expectStatus(stalled('PredatesPolicy'));
    await trusted.expectImages();
    await restart('--trust-existing-rollouts');
    await trusted.completes({ ready: 1 });
  });
});

describe('either half', () => {
  const metrics = async () => (await fetch(controller.metricsUrl)).text();

  it('runs without the queue', async () => {
    await helm('upgrade', CHART, '--set=queue.enabled=false');

    expect(await installed(GRANTS)).not.toMatch(
      /mcad-.*(queue|appwrappers)|mcad-(submitter|viewer)/,
    );
    await expectAllCrds();
    await restart('--enable-queue=false');
    await agent.install('v2');
    expect(await metrics()).not.toContain('mcad_appwrappers_count');
  });

  it('runs without roll-outs, and otherwise names the rights that they lack', async () => {
    await helm(
      'upgrade',
      CHART,
      '--reset-values',
      '--set=rollouts.enabled=false',
    );

    expect(await installed(GRANTS)).not.toContain('rollout');
    await expectAllCrds();
    await restart('--enable-rollouts=false');
    expect(await metrics()).toContain('mcad_appwrappers_count');
    expect(await metrics()).not.toContain('eds_');
    const whole = await spawnController(cluster);
    expect((await whole.exited).code).toBe(1);
    expect(whole.output()).toContain('may not patch extendeddaemonsets/status');
  });

  it('cannot both be left out', async () => {
    await expect(
      helm(
        'upgrade',
        CHART,
        '--set=queue.enabled=false,rollouts.enabled=false',
      ),
    ).rejects.toThrow('both false');
    const idle = await spawnController(cluster, {
      args: ['--enable-queue=false', '--enable-rollouts=false'],
    });
    expect((await idle.exited).code).toBe(2);
  });
});

it('keeps the CRDs and the pods through an uninstall', async () => {
  await helm('upgrade', CHART, '--reset-values');
  await helm('uninstall');

  expect((await installed(GRANTS)).match(/mcad.*/g)).toEqual([
    'mcad-keep',
    'mcad-keep',
  ]);
  await expectAllCrds();
  expect(
    await cluster.client.find(EXTENDED_DAEMON_SETS, agent.ref),
  ).toBeDefined();
  await agent.expectImages('v2');
});
