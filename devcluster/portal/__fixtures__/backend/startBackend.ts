import { loadConnection } from '@mcad/client';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { freePort } from '../../../src/processes/ports';

/** The user whose requests bear a service's static token. */
export const SERVICE = 'a-static-token-for-tests';

/** Binds a role of the chart, and nothing else, to a new account. */
export async function portalAccount(cluster, role = 'mcad-portal') {
  const subject = {
    kind: 'ServiceAccount',
    namespace: 'default',
    name: role,
  };
  await cluster.apply([
    {
      apiVersion: 'v1',
      kind: subject.kind,
      metadata: { namespace: 'default', name: subject.name },
    },
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRoleBinding',
      metadata: { name: role },
      roleRef: {
        apiGroup: 'rbac.authorization.k8s.io',
        kind: 'ClusterRole',
        name: role,
      },
      subjects: [subject],
    },
  ]);
  const kubeconfig = await cluster.kubeconfigForServiceAccount(
    'default',
    subject.name,
  );
  const { server, trust, credentials } = await loadConnection({ kubeconfig });
  return {
    user: `system:serviceaccount:default:${role}`,
    kubeconfig,
    url: server,
    token: (await credentials.get()).authorization.replace('Bearer ', ''),
    caData: Buffer.from(trust.ca).toString('base64'),
  };
}

/** Backstage's packages stay outside, as they read files beside themselves. Run it from the repository's root. */
export function bundleBackend(name) {
  const file = resolve(`node_modules/.cache/mcad/${name}.cjs`);
  execFileSync(resolve('node_modules/.bin/esbuild'), [
    'devcluster/portal/__fixtures__/backend/main.ts',
    ...['--bundle', '--platform=node', '--log-level=error'],
    ...['--external:@backstage/*', '--external:express', `--outfile=${file}`],
  ]);
  return file;
}

/** One backend process, and its users. */
class Backend {
  private readonly tokens = new Map([[SERVICE, SERVICE]]);

  constructor(
    readonly process,
    readonly url,
    private readonly mainUrl = url,
  ) {}

  async token(user) {
    if (!this.tokens.has(user)) {
      const response = await fetch(
        `${this.mainUrl}/api/auth/test/refresh?user=${user}`,
      );
      this.tokens.set(user, (await response.json()).backstageIdentity.token);
    }
    return this.tokens.get(user);
  }

  /** A GET below `/api`, or with a body a POST. Without a user, it is a stranger's. */
  async api(user, path, body = undefined) {
    const response = await fetch(`${this.url}/api${path}`, {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      headers: {
        'content-type': 'application/json',
        ...(user && { authorization: `Bearer ${await this.token(user)}` }),
      },
    });
    return { status: response.status, body: await response.json() };
  }

  mcad = (user, path, body = undefined) => this.api(user, `/mcad${path}`, body);

  /** The entries of its log. */
  logged() {
    const lines = this.process.output().split('\n').slice(0, -1);
    return lines
      .filter(line => line.startsWith('{'))
      .map(line => JSON.parse(line));
  }
}

/** Starts a backend that ends with the cluster. With `main`, it is a second replica of that one's mcad. A `stock` one has Backstage's allow-all policy. */
export async function startBackend(
  cluster,
  { bundle, config, main = undefined, stock = false },
) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const directory = join(cluster.directory, 'databases');
  mkdirSync(directory, { recursive: true });
  const file = join(cluster.directory, `backstage-${port}.yaml`);
  const base = {
    app: { baseUrl: url },
    backend: {
      baseUrl: main?.url ?? url,
      listen: { host: '127.0.0.1', port },
      auth: {
        externalAccess: [
          { type: 'static', options: { token: SERVICE, subject: 'ci' } },
        ],
      },
      database: {
        client: 'better-sqlite3',
        connection: stock ? ':memory:' : { directory },
        plugin: { catalog: { connection: ':memory:' } },
      },
    },
    auth: { providers: { test: {} } },
    permission: { enabled: true },
    kubernetes: {
      serviceLocatorMethod: { type: 'multiTenant' },
      clusterLocatorMethods: [{ type: 'config', clusters: [] }],
    },
  };
  writeFileSync(file, JSON.stringify({ ...base, ...config }));
  const child = cluster.spawn(
    basename(file, '.yaml'),
    'node',
    [bundle, '--config', file],
    {
      env: {
        NODE_ENV: 'production',
        MAIN_REPLICA: main?.url ?? '',
        STOCK: stock ? 'true' : '',
      },
    },
  );
  await child.waitForOutput(/The backend has started/);
  return new Backend(child, url, main?.url);
}
