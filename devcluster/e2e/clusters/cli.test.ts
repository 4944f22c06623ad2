// A member's life through the real `kubectl mcad`. Each test goes on from the one before.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  HUB_ACCOUNT_LABEL,
  JOBS,
  KubeClient,
  loadConnection,
} from '@mcad/client';
import { APP_WRAPPERS, MEMBER_CLUSTERS, namespacedType } from '@mcad/core';
import { eventually, joinKubeconfigs } from '../../src';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { job, wrappedJob } from '../__fixtures__/wrappers';

const SECRETS = namespacedType('v1', 'Secret', 'secrets');
const SECRET = { namespace: 'mcad-system', name: 'mcad-member-east' };
const RBAC = 'rbac.authorization.k8s.io';

const hub = useMcad({
  controller: { args: ['--dispatcher'] },
  concurrent: true,
});
const east = useMcad({ nodes: gpuNodes(1, 4), logs: true, concurrent: true });
const kubeconfigs = {};
const printed = [];
const credentials = new Set();
const clients = [];

async function run(line, { as = 'admin', input = undefined } = {}) {
  const result = await hub.cluster.kubectl(['mcad', ...line.split(' ')], {
    kubeconfig: kubeconfigs[as],
    input: input && JSON.stringify(input),
  });
  printed.push(result.stdout, result.stderr);
  return result;
}

async function output(line, options?) {
  const { code, stdout, stderr } = await run(line, options);
  expect(code ? `${code}: ${stderr}` : 'ok').toBe('ok');
  return stdout;
}

const fails = async (line, code, words, options?) =>
  expect(await run(line, options)).toMatchObject({
    code,
    stderr: expect.stringContaining(words),
  });

/** A client with the credentials that the hub has now. */
async function hubsAccount() {
  const { data } = await hub.client.get(SECRETS, SECRET);
  const text = Buffer.from(data.kubeconfig, 'base64').toString();
  const { token } = JSON.parse(text).users[0].user;
  credentials.add(data.kubeconfig).add(token).add(btoa(token));
  const kubeconfig = join(hub.cluster.directory, 'account.kubeconfig');
  await writeFile(kubeconfig, text);
  const connection = await loadConnection({ kubeconfig, env: {} });
  clients.push(new KubeClient(connection, { userAgent: 'test' }));
  return clients.at(-1);
}

const tryToWrap = (account, namespace) =>
  account
    .create(APP_WRAPPERS, namespace, wrappedJob('try', { namespace }), {
      dryRun: true,
    })
    .then(
      () => 'allowed',
      error => error.kind,
    );

async function accountParts() {
  const kinds = 'sa,secret,clusterrole,clusterrolebinding,rolebinding';
  const { stdout } = await east.cluster.kubectl([
    'get',
    kinds,
    '-A',
    '-l',
    HUB_ACCOUNT_LABEL,
    '-o',
    'name',
  ]);
  return stdout.split('\n').filter(Boolean);
}

const binding = (user, role, namespace?) => ({
  apiVersion: `${RBAC}/v1`,
  kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
  metadata: { name: user, namespace },
  roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
  subjects: [{ apiGroup: RBAC, kind: 'User', name: user }],
});

/** It may manage an account's parts, but may not give them rights that it lacks itself. */
const JUNIOR = {
  apiVersion: `${RBAC}/v1`,
  kind: 'ClusterRole',
  metadata: { name: 'junior' },
  rules: [
    {
      apiGroups: ['', RBAC, 'admissionregistration.k8s.io'],
      resources: [
        'namespaces',
        'secrets',
        'serviceaccounts',
        'clusterroles',
        'clusterrolebindings',
        'rolebindings',
        'validatingadmissionpolicies',
      ],
      verbs: ['get', 'list', 'create', 'patch', 'delete'],
    },
  ],
};

beforeAll(async () => {
  await Promise.all(
    [hub, east].map(async ({ cluster }) => {
      await Promise.all(
        ['team-a', 'team-b'].map(n => cluster.createNamespace(n)),
      );
      await cluster.apply([
        binding('ada', 'edit', 'team-a'),
        JUNIOR,
        binding('jo', 'junior'),
      ]);
    }),
  );
  const ada = { user: 'ada', namespace: 'team-a' };
  kubeconfigs.adaOnHub = await hub.cluster.kubeconfigFor(ada);
  const people = {
    admin: { hub: hub.cluster.kubeconfig, east: east.cluster.kubeconfig },
    jo: {
      hub: hub.cluster.kubeconfig,
      east: await east.cluster.kubeconfigFor({ user: 'jo' }),
    },
    ada: {
      hub: kubeconfigs.adaOnHub,
      'prod-7': await east.cluster.kubeconfigFor(ada),
    },
  };
  for (const [name, files] of Object.entries(people))
    kubeconfigs[name] = await joinKubeconfigs(
      join(hub.cluster.directory, `${name}.joined`),
      files,
    );
  await Promise.all([
    hub.summaryReaches({ members: [] }),
    east.summaryReaches({}),
  ]);
});
afterAll(() => Promise.all(clients.map(client => client.close())));

it('makes nothing in a dry run, or when a check fails', async () => {
  const [plan] = await Promise.all([
    output('clusters add east --namespaces team-a --dry-run'),
    fails('clusters add east', 1, '--namespaces A,B, or --any-namespace'),
    fails(
      'clusters add east --namespaces nope',
      1,
      'kubectl --context east create namespace nope',
    ),
    fails('clusters add hub --namespaces team-a', 1, 'is the hub itself'),
    fails(
      'clusters add east --member-context prod-7 --namespaces team-a',
      1,
      'which you lack: memberclusters',
      { as: 'ada' },
    ),
    fails('clusters --context east', 1, 'east is not a hub'),
  ]);

  expect(plan).toContain('hub: membercluster/east created (dry run)');
  expect(await accountParts()).toEqual([]);
  expect(await hub.client.find(SECRETS, SECRET)).toBeUndefined();
});

it('says what it made when it fails half-way, and finishes when run again', async () => {
  const line = 'clusters add east --namespaces team-a --label region=east';
  const { code, stderr } = await run(line, { as: 'jo' });
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /not currently held.*So far:\s+member: ServiceAccount mcad-hub-east-\w+ created/s,
  );

  expect(await output(line)).toMatch(
    /serviceaccount\S+ in mcad-system unchanged.*east is ready/s,
  );
});

it('says in a dry run what would change, and what would not', async () => {
  const stored = () => hub.client.get(SECRETS, SECRET);
  const before = [await stored(), await accountParts()];
  const line = 'clusters add east --dry-run --namespaces team-a';

  const [same, wider] = await Promise.all([
    output(line),
    output(`${line},team-b`),
  ]);

  // Each run makes a token of its own.
  const changed = plan =>
    plan
      .split('\n')
      .filter(each => /(created|configured|deleted) \(dry run\)/.test(each))
      .map(each => each.split('/')[0]);
  expect(changed(same)).toEqual([
    'east: secret',
    'hub: secret',
    'east: secret',
  ]);
  expect(same).toContain('hub: membercluster/east unchanged (dry run)');
  expect(wider).toContain('hub: membercluster/east configured (dry run)');
  expect([await stored(), await accountParts()]).toEqual(before);
  expect(
    (await hub.client.get(MEMBER_CLUSTERS, { name: 'east' })).spec.namespaces,
  ).toEqual(['team-a']);
});

it('makes an account that can write only in the namespaces named', async () => {
  const account = await hubsAccount();

  await eventually(async () =>
    expect(await tryToWrap(account, 'team-a')).toBe('allowed'),
  );
  for (const namespace of ['team-b', 'default', 'mcad-system']) {
    expect(await tryToWrap(account, namespace)).toBe('Forbidden');
    await expect(
      account.create(JOBS, namespace, job('direct')),
    ).rejects.toMatchObject({ kind: 'Forbidden' });
  }
  await expect(
    account.list(SECRETS, { namespace: 'team-a' }),
  ).rejects.toMatchObject({ kind: 'Forbidden' });
});

it("runs a job there, and shows it and its log to the job's owner", async () => {
  const train = job('train', { gpus: 3 });
  train.spec.template.spec.containers[0].command = [
    'sh',
    '-c',
    'echo epoch 1; sleep 3600',
  ];
  const as = 'ada';
  await hub.summaryReaches({
    members: [{ state: 'Ready', room: { nodes: { open: 1 } } }],
  });
  expect(await output('fit -f -', { as, input: train })).toContain(
    'train would probably start now on east.',
  );
  await output('submit -f -', { as, input: train });
  await hub.runs('team-a/train');
  await output('hold train', { as });
  await hub.waits('team-a/train', 'Suspended');
  expect(await output('logs train --attempt 1', { as })).toBe('epoch 1\n');
  await output('release train', { as });
  await hub.runs('team-a/train');
  await hub.submit(wrappedJob('tune', { gpus: 4, namespace: 'team-a' }));
  await hub.waits('team-a/tune', 'InsufficientResources');
  await hub.summaryReaches({
    members: [{ wrappers: 1, room: { used: { 'nvidia.com/gpu': '3' } } }],
  });

  const [status, members, explained, described, log] = await Promise.all([
    ...[
      'status',
      'clusters',
      'explain tune',
      'describe train',
      'logs train',
    ].map(line => output(line, { as })),
    fails('logs train', 1, 'Name one with --member-context', {
      as: 'adaOnHub',
    }),
    fails('logs train --member-context hub', 1, 'leads to another cluster', {
      as,
    }),
  ]);
  expect(status).toMatch(/● train +east +1\/1/);
  expect(members).toMatch(/^east +Ready +1 +3 of 4 /m);
  expect(explained).toMatch(/✗ east +InsufficientResources: Needs 4/);
  expect(described).toMatch(/Member: +east.*Its pods are on the member east/s);
  expect(log).toBe('epoch 1\n');
});

it('renews the token and changes the namespaces, but strands no work', async () => {
  const earlier = await hubsAccount();
  await fails(
    'clusters add east --namespaces team-b',
    1,
    '1 wrapper (team-a/train)',
  );

  await output('clusters add east --namespaces team-a,team-b -o yaml');
  const renewed = await hubsAccount();
  await eventually(async () =>
    expect(await tryToWrap(renewed, 'team-b')).toBe('allowed'),
  );
  await output('clusters add east --namespaces team-a');

  const latest = await hubsAccount();
  await eventually(async () =>
    expect(await tryToWrap(latest, 'team-b')).toBe('Forbidden'),
  );
  expect(await earlier.connection.credentials.get()).not.toEqual(
    await latest.connection.credentials.get(),
  );
  expect(
    (await accountParts()).filter(part => part.startsWith('secret/')),
  ).toHaveLength(1);
  expect(await hub.client.get(MEMBER_CLUSTERS, { name: 'east' })).toMatchObject(
    {
      metadata: { labels: { region: 'east' } },
      spec: { namespaces: ['team-a'] },
    },
  );
});

it('cordons it, and moves no work off a member that is in sight', async () => {
  expect(await output('clusters cordon east')).toContain('east cordoned');
  await hub.waits('team-a/tune', 'NoMember');
  await hub.delete('team-a/tune');

  await fails('clusters uncordon west east', 1, 'The members are: east.');
  // The hub may still be changing over to its new token.
  await eventually(async () => {
    expect(await output('clusters -o jsonpath={.items[0].stage}')).toBe(
      'Ready',
    );
    await fails('clusters evacuate east --dry-run', 1, 'can still reach it');
  });
});

it('removes it only when its work has ended, with all that was made for it', async () => {
  await fails('clusters remove east', 1, 'still has 1 wrapper (team-a/train)');
  await fails('clusters remove east --wait --timeout 0', 4, 'stays cordoned');

  const removal = output('clusters remove east --wait');
  await hub.delete('team-a/train');

  expect(await removal).toContain('hub: membercluster/east deleted');
  expect(await accountParts()).toEqual([]);
  expect(await hub.client.find(SECRETS, SECRET)).toBeUndefined();
  expect((await east.client.list(APP_WRAPPERS)).items).toEqual([]);
});

it('has printed no credential', () => {
  const text = printed.join('\n');

  expect(credentials.size).toBe(9);
  for (const each of credentials) expect(text).not.toContain(each);
  expect(text).not.toMatch(/eyJ[\w-]{20}|PRIVATE KEY/);
});
