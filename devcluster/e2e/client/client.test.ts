import {
  Discovery,
  KubeClient,
  loadConnection,
  NODES,
  PODS,
  WatchCache,
  type ConnectionOptions,
  type WatchCacheOptions,
} from '@mcad/client';
import { keyOf, namespacedType, type KubeObject } from '@mcad/core';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { eventually, startDevCluster, type DevCluster } from '../../src';

const CONFIG_MAPS = namespacedType('v1', 'ConfigMap', 'configmaps');
const SECRETS = namespacedType('v1', 'Secret', 'secrets');
const ACCOUNTS = namespacedType('v1', 'ServiceAccount', 'serviceaccounts');
const WIDGETS = namespacedType('test.mcad.dev/v1', 'Widget', 'widgets');

const WIDGET_CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'widgets.test.mcad.dev' },
  spec: {
    group: WIDGETS.group,
    scope: 'Namespaced',
    names: { kind: WIDGETS.kind, plural: WIDGETS.plural },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: {
          openAPIV3Schema: {
            type: 'object',
            'x-kubernetes-preserve-unknown-fields': true,
          },
        },
      },
    ],
  },
};

interface Stored extends KubeObject {
  data?: Record<string, string>;
  spec?: object;
  status?: object;
}

let cluster: DevCluster;
let admin: KubeClient;
const afterTest: (() => Promise<void>)[] = [];

beforeAll(async () => {
  cluster = await startDevCluster();
  admin = cluster.client;
});
afterEach(async () => {
  for (const step of afterTest.splice(0).reverse()) await step();
});
afterAll(() => cluster?.stop());

async function connect(options: ConnectionOptions) {
  const connection = await loadConnection({ env: {}, ...options });
  const client = new KubeClient(connection, { userAgent: 'e2e' });
  afterTest.push(() => client.close());
  return client;
}

function startCache(type = CONFIG_MAPS, options?: WatchCacheOptions<Stored>) {
  const cache = new WatchCache<Stored>(admin, type, options);
  afterTest.push(() => cache.stop());
  cache.start();
  return cache;
}

const createConfigMap = (name: string, labels = {}) =>
  admin.create<Stored>(CONFIG_MAPS, 'default', { metadata: { name, labels } });

const names = (objects: KubeObject[]) =>
  objects.map(({ metadata }) => metadata.name).sort();

describe('credentials', () => {
  const pathOf = (name: string) => join(cluster.directory, name);
  const userOf = (path: string) =>
    parse(readFileSync(path, 'utf8')).users[0].user;

  function kubeconfigWith(user: object) {
    const config = parse(readFileSync(cluster.kubeconfig, 'utf8'));
    config.users[0].user = user;
    writeFileSync(pathOf('edited.kubeconfig'), stringify(config));
    return { kubeconfig: pathOf('edited.kubeconfig') };
  }

  async function tokenFor(name: string): Promise<string> {
    await admin.create(ACCOUNTS, 'default', { metadata: { name } });
    return userOf(await cluster.kubeconfigForServiceAccount('default', name))
      .token;
  }

  async function whoIs(client: KubeClient) {
    const review = await client.request<{ status: { userInfo: object } }>({
      method: 'POST',
      path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
      body: {},
    });
    return review.status.userInfo;
  }

  it('impersonate the same user as kubectl does', async () => {
    const options = kubeconfigWith({
      ...userOf(cluster.kubeconfig),
      as: 'zoë',
      'as-uid': '42',
      'as-groups': ['research', 'gpu'],
      'as-user-extra': { 'acme.com/project': ['a', 'b'] },
    });
    const user = await whoIs(await connect(options));
    const { stdout } = await cluster.kubectl(
      ['auth', 'whoami', '-o', 'json'],
      options,
    );
    expect(user).toMatchObject({ username: 'zoë', uid: '42' });
    expect(user).toEqual(JSON.parse(stdout).status.userInfo);
  });

  it("have only the impersonated user's rights", async () => {
    const ann = await connect({ kubeconfig: cluster.kubeconfig, as: 'ann' });
    const access = { verb: 'list', group: '', resource: 'nodes' };
    expect(await admin.can(access)).toBe(true);
    expect(await ann.can(access)).toBe(false);
    await expect(ann.list(NODES)).rejects.toMatchObject({
      kind: 'Forbidden',
      message: expect.stringContaining('User "ann" cannot list'),
    });
  });

  it('follow a tokenFile that is rotated', async () => {
    writeFileSync(pathOf('token'), 'no-longer-valid');
    const client = await connect(kubeconfigWith({ tokenFile: 'token' }));
    await expect(whoIs(client)).rejects.toMatchObject({ kind: 'Unauthorized' });
    writeFileSync(pathOf('token'), await tokenFor('rotated'));
    expect(await whoIs(client)).toMatchObject({
      username: 'system:serviceaccount:default:rotated',
    });
  });

  it('come from an exec plugin', async () => {
    const apiVersion = 'client.authentication.k8s.io/v1';
    const bob = userOf(await cluster.kubeconfigFor({ user: 'bob' }));
    const pem = (field: string) => atob(bob[field]);
    const status = {
      clientCertificateData: pem('client-certificate-data'),
      clientKeyData: pem('client-key-data'),
    };
    const output = JSON.stringify({
      apiVersion,
      kind: 'ExecCredential',
      status,
    });
    const exec = {
      apiVersion,
      command: process.execPath,
      args: ['-p', 'process.env.OUTPUT'],
      env: [{ name: 'OUTPUT', value: output }],
      interactiveMode: 'Never',
    };
    expect(await whoIs(await connect(kubeconfigWith({ exec })))).toMatchObject({
      username: 'bob',
    });
  });

  it("come from a pod's service account", async () => {
    const mount = mkdtempSync(pathOf('mount-'));
    writeFileSync(join(mount, 'token'), await tokenFor('in-pod'));
    writeFileSync(join(mount, 'ca.crt'), admin.connection.trust!.ca!);
    const { hostname, port } = new URL(cluster.server);
    const client = await connect({
      env: { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port },
      serviceAccountDirectory: mount,
    });
    expect(await whoIs(client)).toMatchObject({
      username: 'system:serviceaccount:default:in-pod',
    });
  });
});

describe('requests', () => {
  it('list through every page', async () => {
    const all = Array.from({ length: 7 }, (_, i) => `page-${i}`);
    await Promise.all(all.map(name => createConfigMap(name, { paged: 'yes' })));
    const { items } = await admin.list(CONFIG_MAPS, {
      labelSelector: 'paged',
      pageSize: 3,
    });
    expect(names(items)).toEqual(all);
    expect(items[0]).toMatchObject({ apiVersion: 'v1', kind: 'ConfigMap' });
    expect((await cluster.audit()).map(({ uri }) => uri)).toContainEqual(
      expect.stringMatching(/labelSelector=paged.*continue=/),
    );
  });

  it("leave out a Secret's data when asked for metadata only", async () => {
    const ref = { namespace: 'default', name: 'password' };
    const options = { metadataOnly: true };
    const secret = { metadata: ref, stringData: { password: 'hunter2' } };
    const created = await admin.create(SECRETS, 'default', secret, options);
    expect(Object.keys(created).sort()).toEqual([
      'apiVersion',
      'kind',
      'metadata',
    ]);
    expect(await admin.get(SECRETS, ref, options)).toEqual(created);
    await expect(
      admin.create(SECRETS, 'default', secret, options),
    ).rejects.toMatchObject({ kind: 'AlreadyExists' });
    expect(
      await admin.find(SECRETS, { ...ref, name: 'none' }, options),
    ).toBeUndefined();
  });

  it('are refused in the words of the server', async () => {
    const metadata = { name: 'bad' };
    await expect(
      admin.create(PODS, 'default', { metadata, spec: {} }),
    ).rejects.toMatchObject({
      kind: 'Invalid',
      causes: [{ field: 'spec.containers' }],
    });
    await expect(
      admin.create(
        CONFIG_MAPS,
        'default',
        { metadata, typo: 1 },
        { fieldValidation: 'Strict' },
      ),
    ).rejects.toThrow('unknown field "typo"');
  });

  it('store nothing in a dry run', async () => {
    const metadata = { namespace: 'default', name: 'dry' };
    await admin.create(CONFIG_MAPS, 'default', { metadata }, { dryRun: true });
    expect(await admin.find(CONFIG_MAPS, metadata)).toBeUndefined();
  });

  it('patch in every strategy, and refuse a stale replacement', async () => {
    const first = await createConfigMap('patched');
    const { name, namespace } = first.metadata;
    const patch = admin.patch.bind(admin, CONFIG_MAPS, { name, namespace });
    await patch({ data: { a: '1' } });
    await patch({ data: { b: '2' } }, { strategy: 'strategic' });
    await patch([{ op: 'remove', path: '/data/a' }], { strategy: 'json' });
    expect(
      await patch(
        { apiVersion: 'v1', kind: 'ConfigMap', data: { c: '3' } },
        { strategy: 'apply' },
      ),
    ).toHaveProperty('data', { b: '2', c: '3' });
    await expect(admin.replace(CONFIG_MAPS, first)).rejects.toMatchObject({
      kind: 'Conflict',
    });
  });

  it('delete only the object with the given UID', async () => {
    const { metadata } = await createConfigMap('doomed');
    await expect(
      admin.delete(CONFIG_MAPS, metadata, { uid: 'another' }),
    ).rejects.toMatchObject({ kind: 'Conflict' });
    await admin.delete(CONFIG_MAPS, metadata, { uid: metadata.uid });
    await expect(admin.delete(CONFIG_MAPS, metadata)).rejects.toMatchObject({
      kind: 'NotFound',
    });
  });
});

describe('a custom resource', () => {
  it('is discovered and cached once its CRD is there, and has its status replaced whole', async () => {
    const discovery = new Discovery(admin);
    const resolve = () => discovery.resolve('test.mcad.dev/v1', 'Widget');
    const onError = jest.fn();
    const cache = startCache(WIDGETS, { onError });
    expect(await resolve()).toBeUndefined();
    await eventually(() => expect(onError).toHaveBeenCalled());

    await cluster.apply(WIDGET_CRD);
    await eventually(async () => expect(await resolve()).toEqual(WIDGETS));
    expect(await discovery.hasSubresource(WIDGETS, 'status')).toBe(true);
    await cache.whenSynced();

    const widget = { metadata: { name: 'one' }, spec: { size: 1 } };
    const created = await admin.create(WIDGETS, 'default', widget);
    const first = await admin.replaceStatus(WIDGETS, created, { a: 1 });
    const second = await admin.replaceStatus<Stored>(WIDGETS, first, { b: 2 });
    expect([second.spec, second.status]).toEqual([{ size: 1 }, { b: 2 }]);
    await eventually(() =>
      expect(cache.get('default/one')?.status).toEqual({ b: 2 }),
    );
    await expect(admin.replaceStatus(WIDGETS, first, {})).rejects.toMatchObject(
      { kind: 'Conflict' },
    );
    await admin.delete(WIDGETS, second.metadata);
    await expect(
      admin.replaceStatus(WIDGETS, second, {}),
    ).rejects.toMatchObject({ kind: 'NotFound' });
  });
});

describe('a watch cache', () => {
  it('gives an object the same shape whether it was listed or watched', async () => {
    const watching = startCache();
    await watching.whenSynced();
    const written = await admin.create(CONFIG_MAPS, 'default', {
      metadata: { name: 'shape' },
      data: { text: '李🚀'.repeat(50_000) },
    });
    const listing = startCache(CONFIG_MAPS, { pageSize: 2 });
    await listing.whenSynced();
    const listed = listing.get(keyOf(written));
    expect(listed?.metadata).not.toHaveProperty('managedFields');
    await eventually(() =>
      expect(watching.get(keyOf(written))).toEqual(listed),
    );
  });

  it('only moves forward while its own writes race the watch and relists', async () => {
    const cache = startCache(CONFIG_MAPS, { labelSelector: 'raced' });
    const seen: (string | undefined)[] = [];
    cache.onChange((_, current) => seen.push(current?.data?.n));
    await cache.whenSynced();
    const { metadata } = await createConfigMap('raced');
    const steps = Array.from({ length: 40 }, (_, n) => String(n));
    const relists = [];
    for (const n of steps) {
      if (n.endsWith('5')) relists.push(cache.refresh());
      const change = { metadata: { labels: { raced: '' } }, data: { n } };
      cache.noteWrite(await admin.patch(CONFIG_MAPS, metadata, change));
    }
    await admin.delete(CONFIG_MAPS, metadata);
    cache.noteDelete({ metadata });
    await Promise.all([...relists, cache.refresh()]);
    expect(seen).toEqual([...steps, undefined]);
  });

  it.each(['SIGKILL', 'SIGTERM'] as const)(
    'outlives an API server that is stopped with %s',
    async signal => {
      const label = signal.toLowerCase();
      const create = (name: string) =>
        createConfigMap(`${label}-${name}`, { [label]: '' });
      const [kept, gone] = [await create('kept'), await create('gone')];
      const cache = startCache(CONFIG_MAPS, { labelSelector: label });
      await cache.whenSynced();
      const held = cache.get(keyOf(kept));

      await cluster.stopApiServer(signal);
      await eventually(() => expect(cache.connected).toBe(false));
      expect(cache.size).toBe(2);

      await cluster.startApiServer();
      await admin.delete(CONFIG_MAPS, gone.metadata);
      const added = await create('added');
      await eventually(() => {
        expect(names(cache.list())).toEqual(names([kept, added]));
        expect(cache.connected).toBe(true);
      });
      expect(cache.get(keyOf(kept))).toBe(held);
    },
  );
});
