import { base64, selfSigned } from '../__fixtures__/certificates';
import { folderWith } from '../__fixtures__/cleanUp';
import {
  connectionOf,
  kubeconfigOf,
  SERVER,
} from '../__fixtures__/kubeconfigs';
import { ConfigError } from './ConfigError';
import type { ConnectionOptions } from './Connection';
import { loadConnection } from './loadConnection';

const pair = selfSigned('one');

function load(content: string | Buffer, options: ConnectionOptions = {}) {
  const kubeconfig = folderWith({ config: content }).path('config');
  return loadConnection({ kubeconfig, env: {}, ...options });
}

describe('finding the configuration', () => {
  it('prefers the given file to KUBECONFIG, and that to ~/.kube/config', async () => {
    const { root, path } = folderWith({
      given: kubeconfigOf({}, 'given'),
      listed: kubeconfigOf({}, 'listed'),
      '.kube/config': kubeconfigOf({}, 'home'),
    });
    const env = { HOME: root, KUBECONFIG: path('listed') };
    const found = await Promise.all([
      loadConnection({ env, kubeconfig: path('given') }),
      loadConnection({ env }),
      loadConnection({ env: { HOME: root, KUBECONFIG: '' } }),
    ]);
    expect(found.map(each => each.contextName)).toEqual([
      'given',
      'listed',
      'home',
    ]);
  });

  it('merges a list: the first entry wins whole, and keeps its own folder', async () => {
    const { path } = folderWith({
      empty: '',
      'a/config': `
users: [{name: dev, user: {tokenFile: token}}]
current-context: ''`,
      'a/token': 'from-a\n',
      'b/config': kubeconfigOf({
        cluster: { 'certificate-authority': '../ca.pem' },
        user: { token: 'from-b', as: 'someone' },
      }),
      'ca.pem': pair.cert,
      later: kubeconfigOf({}, 'later'),
    });
    const files = ['missing', 'empty', 'a/config', 'b/config', 'later'];
    const connection = await loadConnection({
      env: { KUBECONFIG: `:${files.map(path).join(':')}` },
    });
    expect(connection).toMatchObject({
      contextName: 'dev',
      trust: { ca: pair.cert },
      impersonation: undefined,
    });
    expect(await connection.credentials?.get()).toEqual({
      authorization: 'Bearer from-a',
    });
  });

  it('says where it looked when there is nothing', async () => {
    const { root, path } = folderWith();
    const nothing = loadConnection({ env: { HOME: root } });
    await expect(nothing).rejects.toThrow(ConfigError);
    await expect(nothing).rejects.toThrow(
      `no cluster is configured: there is no kubeconfig at ${root}/.kube/config`,
    );
    await expect(
      loadConnection({ env: { KUBECONFIG: path('gone') } }),
    ).rejects.toThrow(`${path('gone')} (from KUBECONFIG)`);
  });

  it('needs the given file to be a file', async () => {
    const { root, path } = folderWith();
    await expect(
      loadConnection({ kubeconfig: path('gone'), env: {} }),
    ).rejects.toThrow(`${path('gone')}: there is no such file`);
    await expect(loadConnection({ kubeconfig: root, env: {} })).rejects.toThrow(
      'it is a directory',
    );
  });

  it('takes the namespace from the flag, the context, or the default', async () => {
    const text = kubeconfigOf({ context: { namespace: 'team' } });
    expect((await load(text, { namespace: 'flag' })).namespace).toBe('flag');
    expect((await load(text)).namespace).toBe('team');
    expect((await load(kubeconfigOf())).namespace).toBe('default');
  });

  it('lists the contexts when none is chosen, or an unknown one', async () => {
    const unset = kubeconfigOf().replace('current-context: dev', '');
    await expect(load(unset)).rejects.toThrow(/no current-context.*are: dev/);
    await expect(load(unset, { context: 'prod' })).rejects.toThrow(
      /no context "prod".*are: dev/,
    );
    expect((await load(unset, { context: 'dev' })).contextName).toBe('dev');
  });
});

describe('in a pod', () => {
  function pod(host = '127.0.0.1') {
    const folder = folderWith({
      token: 'pod-token',
      'ca.crt': pair.cert,
      namespace: 'mcad-system\n',
    });
    return {
      env: { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: '6443' },
      serviceAccountDirectory: folder.root,
    };
  }

  it('uses the service account', async () => {
    const connection = await loadConnection(pod());
    expect(connection).toMatchObject({
      server: SERVER,
      inCluster: true,
      namespace: 'mcad-system',
      trust: { ca: pair.cert },
    });
    expect(await connection.credentials?.get()).toEqual({
      authorization: 'Bearer pod-token',
    });
  });

  it('brackets an IPv6 address', async () => {
    expect((await loadConnection(pod('::1'))).server).toBe(
      'https://[::1]:6443',
    );
  });

  it("prefers a kubeconfig, but falls back on the pod's namespace", async () => {
    expect(await load(kubeconfigOf(), pod())).toMatchObject({
      inCluster: false,
      namespace: 'mcad-system',
    });
  });

  it('never puts its own cluster in the place of one that was named', async () => {
    await expect(load('', pod())).rejects.toThrow('no current-context');
    await expect(loadConnection({ ...pod(), context: 'prod' })).rejects.toThrow(
      'no context "prod"',
    );
  });

  it('names a token that is not mounted', async () => {
    const serviceAccountDirectory = folderWith().root;
    await expect(
      loadConnection({ ...pod(), serviceAccountDirectory }),
    ).rejects.toThrow(`${serviceAccountDirectory}/token`);
  });
});

describe('the forms of a file', () => {
  const plain = kubeconfigOf();
  const utf16 = Buffer.from(`\ufeff${plain}`, 'utf16le');

  it.each<[string, string | Buffer]>([
    ['CRLF and a byte-order mark', `\ufeff${plain.replaceAll('\n', '\r\n')}`],
    ['CR alone', plain.replaceAll('\n', '\r')],
    ['UTF-16, little-endian', utf16],
    ['UTF-16, big-endian', Buffer.from(utf16).swap16()],
    ['a second document', `---\n${plain}---\ncurrent-context: other\n`],
    ['a repeated key', `current-context: other\n${plain}`],
    ['nulls', kubeconfigOf({ user: { exec: null, 'as-groups': null } })],
    [
      'JSON with tabs',
      JSON.stringify(
        {
          'current-context': 'dev',
          users: null,
          clusters: [{ name: 'dev', cluster: { server: SERVER } }],
          contexts: [{ name: 'dev', context: { cluster: 'dev', user: '' } }],
        },
        null,
        '\t',
      ),
    ],
    [
      'anchors and merge keys',
      `base: &base {server: "${SERVER}"}\n${plain.replace(/server: .*/, '<<: *base')}`,
    ],
  ])('reads %s', async (_, content) => {
    expect(await load(content)).toMatchObject({
      server: SERVER,
      contextName: 'dev',
    });
  });

  it.each([
    [{ server: `${SERVER}/k8s/c-1/` }, `${SERVER}/k8s/c-1`],
    [{ server: '127.0.0.1:6443', 'insecure-skip-tls-verify': 'yes' }, SERVER],
    [{ server: 'localhost:8001' }, 'http://localhost:8001'],
  ])('reads the cluster %j', async (cluster, server) => {
    expect((await load(kubeconfigOf({ cluster }))).server).toBe(server);
  });

  it('has no credentials for a server without TLS', async () => {
    const { connection } = await connectionOf({
      cluster: { server: 'http://127.0.0.1:8001' },
      user: { token: 'secret' },
    });
    expect(connection.credentials).toBeUndefined();
  });

  it('lets flags override whom to impersonate', async () => {
    const text = kubeconfigOf({ user: { as: 'ann', 'as-groups': ['a'] } });
    expect((await load(text, { as: 'bob' })).impersonation).toEqual({
      user: 'bob',
      groups: ['a'],
    });
    expect((await load(text, { asGroups: ['b'] })).impersonation).toEqual({
      user: 'ann',
      groups: ['b'],
    });
  });
});

describe('a bad file', () => {
  const cluster = (fields: object) => kubeconfigOf({ cluster: fields });
  const user = (fields: object) => kubeconfigOf({ user: fields });
  const context = (fields: object) => kubeconfigOf({ context: fields });
  const ca = { 'certificate-authority-data': base64(pair.cert) };
  const cert = { 'client-certificate-data': base64(pair.cert) };
  const otherKey = { 'client-key-data': base64(selfSigned('two').key) };

  it.each([
    ['line 2 is not valid YAML', 'a: 1\ntoken: hunter2: x\n'],
    ['not valid YAML', 'clusters: *nowhere'],
    ['not a kubeconfig', 'hunter2'],
    ['not a kubeconfig: kind', 'kind: Pod'],
    ['clusters[0].cluster.server', cluster({ server: 6443 })],
    ['user "a": it is defined twice', 'users: [{name: a}, {name: a}]'],
    ['there is no cluster "x"', context({ cluster: 'x' })],
    ['there is no user "x"', context({ user: 'x' })],
    ['it names no cluster', context({ cluster: '' })],
    ['cluster "dev": it has no server', cluster({ server: '' })],
    ['not an http or https URL', cluster({ server: 'ftp://127.0.0.1' })],
    ['proxy-url is not', cluster({ 'proxy-url': 'ftp://me:hunter2@[::1]' })],
    ['no such file', cluster({ 'certificate-authority': 'gone.pem' })],
    ['no PEM certificate', cluster({ 'certificate-authority': 'config' })],
    ['not PEM', cluster({ 'certificate-authority-data': 'DATA+OMITTED' })],
    ['not both', cluster({ ...ca, 'certificate-authority': 'ca.pem' })],
    ['not both', cluster({ ...ca, 'insecure-skip-tls-verify': true })],
    ['its key go together', user(cert)],
    ['key cannot be used', user({ ...cert, ...otherKey })],
    ['user "dev": cannot read the token file', user({ tokenFile: 'gone' })],
    ['not one line', user({ token: 'hunter2\nmore' })],
    ['not both', user({ token: 'hunter2', username: 'me' })],
    ['needs a user to impersonate', user({ 'as-groups': ['a'] })],
    ['use an exec plugin', user({ 'auth-provider': { name: 'gcp' } })],
    ['exec.command is missing', user({ exec: {} })],
    ['exec.apiVersion must be', user({ exec: { command: 'login' } })],
  ])('is named with its cause, and no secret: %s', async (cause, content) => {
    const error = await load(content).catch(thrown => thrown);
    expect(error).toBeInstanceOf(ConfigError);
    expect(error.message).toMatch(/^\/\S+\/config: /);
    expect(error.message).toContain(cause);
    expect(error.message).not.toContain('hunter2');
  });
});
