import { readFileSync, rmSync } from 'node:fs';
import type { TLSSocket } from 'node:tls';
import { base64, selfSigned } from '../__fixtures__/certificates';
import { connectionOf } from '../__fixtures__/kubeconfigs';
import { clientOf, startServer } from '../__fixtures__/servers';

const serving = selfSigned('server');
const API_VERSION = 'client.authentication.k8s.io/v1';

/** A server that answers with who called, unless they have been revoked. */
async function signIn(user: object, files = {}, cluster = {}) {
  const revoked = new Set<unknown>();
  const server = await startServer(
    exchange => {
      const peer = (exchange.request.socket as TLSSocket).getPeerCertificate();
      const caller = exchange.headers.authorization ?? peer.subject?.CN;
      if (revoked.has(caller)) exchange.refuse(401);
      else exchange.json({ caller });
    },
    { tls: { ...serving, requestCert: true, rejectUnauthorized: false } },
  );
  const { connection, folder } = await connectionOf(
    {
      cluster: {
        server: server.url,
        'certificate-authority-data': base64(serving.cert),
        ...cluster,
      },
      user,
    },
    files,
  );
  const client = clientOf(connection);
  const whoAmI = async (timeoutMs?: number) => {
    const request = { method: 'POST', path: '/', timeoutMs } as const;
    return (await client.request<{ caller: string }>(request)).caller;
  };
  return { server, folder, revoked, whoAmI };
}

const skipAhead = (milliseconds: number) =>
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + milliseconds);

describe('stored credentials', () => {
  it.each([
    [{ token: 'abc' }, 'Bearer abc'],
    [{ token: 'abc', tokenFile: 'token' }, 'Bearer from-file'],
    [{ token: 'abc', tokenFile: 'gone' }, 'Bearer abc'],
    [{ token: 'abc', exec: { command: './never-run' } }, 'Bearer abc'],
    [{ username: 'me', password: 'pw' }, `Basic ${base64('me:pw')}`],
    [
      { 'auth-provider': { name: 'oidc', config: { 'id-token': 'id' } } },
      'Bearer id',
    ],
  ])('of %j are sent', async (user, header) => {
    const { whoAmI } = await signIn(user, { token: 'from-file\n' });
    expect(await whoAmI()).toBe(header);
  });

  it('are read again after a 401, and after a minute', async () => {
    const { whoAmI, folder, revoked } = await signIn(
      { tokenFile: 'token' },
      { token: 'one' },
    );
    folder.write('token', 'two');
    revoked.add('Bearer one');
    expect(await whoAmI()).toBe('Bearer two');
    folder.write('token', 'three');
    skipAhead(61_000);
    expect(await whoAmI()).toBe('Bearer three');
  });

  it('stay in use while their file is missing', async () => {
    const { whoAmI, folder } = await signIn(
      { tokenFile: 'token' },
      { token: 'one' },
    );
    rmSync(folder.path('token'));
    skipAhead(61_000);
    expect(await whoAmI()).toBe('Bearer one');
  });

  it('are not sent twice when they have not changed', async () => {
    const { whoAmI, revoked, server } = await signIn({ token: 'abc' });
    revoked.add('Bearer abc');
    await expect(whoAmI()).rejects.toMatchObject({ kind: 'Unauthorized' });
    expect(server.received).toHaveLength(1);
  });

  it('present a rotated client certificate', async () => {
    const [ann, bob] = [selfSigned('ann'), selfSigned('bob')];
    const { whoAmI, folder, revoked } = await signIn(
      { 'client-certificate': 'cert', 'client-key': 'key' },
      ann,
    );
    expect(await whoAmI()).toBe('ann');
    folder.write('cert', bob.cert);
    folder.write('key', bob.key);
    revoked.add('ann');
    expect(await whoAmI()).toBe('bob');
  });
});

describe('an exec plugin', () => {
  const plugin = (more = {}) => ({
    exec: {
      apiVersion: API_VERSION,
      command: './bin/login',
      interactiveMode: 'Never',
      ...more,
    },
  });
  const script = (body: string) => ({ 'bin/login': `#!/bin/sh\n${body}` });
  const output = (status: object, apiVersion = API_VERSION) =>
    `cat <<END\n${JSON.stringify({ apiVersion, kind: 'ExecCredential', status }).replaceAll('\\', '\\\\')}\nEND`;
  const counting = (status = {}) =>
    script(
      `echo >> "$0.runs"; n=$(grep -c '' "$0.runs")\n${output({ token: 'run-$n', ...status })}`,
    );

  it('runs once for many requests, and once more when they are refused', async () => {
    const { whoAmI, revoked } = await signIn(plugin(), counting());
    const many = () => Promise.all([whoAmI(), whoAmI(), whoAmI()]);
    expect(await many()).toEqual(Array(3).fill('Bearer run-1'));
    revoked.add('Bearer run-1');
    expect(await many()).toEqual(Array(3).fill('Bearer run-2'));
  });

  it('gets one second chance', async () => {
    const { whoAmI, revoked, server } = await signIn(plugin(), counting());
    revoked.add('Bearer run-1').add('Bearer run-2');
    await expect(whoAmI()).rejects.toMatchObject({ status: 401 });
    expect(server.received).toHaveLength(2);
  });

  it('runs again when its token has expired', async () => {
    const expirationTimestamp = new Date(Date.now() + 3_600_000).toISOString();
    const { whoAmI } = await signIn(
      plugin(),
      counting({ expirationTimestamp }),
    );
    await whoAmI();
    expect(await whoAmI()).toBe('Bearer run-1');
    skipAhead(3_600_001);
    expect(await whoAmI()).toBe('Bearer run-2');
  });

  it('may give a client certificate', async () => {
    const { cert, key } = selfSigned('ann');
    const { whoAmI } = await signIn(
      plugin(),
      script(output({ clientCertificateData: cert, clientKeyData: key })),
    );
    expect(await whoAmI()).toBe('ann');
  });

  it('gets its arguments, its variables and the cluster', async () => {
    const extension = { audience: 'mcad' };
    const { whoAmI, folder, server } = await signIn(
      plugin({
        args: ['a b'],
        env: [{ name: 'PROFILE', value: 'gpu' }],
        provideClusterInfo: true,
      }),
      script(
        `printenv KUBERNETES_EXEC_INFO > "$0.info"\n${output({ token: '$1/$PROFILE' })}`,
      ),
      {
        extensions: [{ name: 'client.authentication.k8s.io/exec', extension }],
      },
    );
    expect(await whoAmI()).toBe('Bearer a b/gpu');
    expect(
      JSON.parse(readFileSync(folder.path('bin/login.info'), 'utf8')),
    ).toEqual({
      apiVersion: API_VERSION,
      kind: 'ExecCredential',
      spec: {
        interactive: false,
        cluster: {
          server: server.url,
          'certificate-authority-data': base64(serving.cert),
          config: extension,
        },
      },
    });
  });

  it.each([
    ['code 3: please sign in', script('echo please sign in >&2; exit 3')],
    ['it is not installed: Ask your admin.', {}],
    ['its output is not an ExecCredential in JSON', script('echo hello')],
    ['neither a token nor a client certificate', script(output({}))],
    ['it answered in v0', script(output({ token: 'a' }, 'v0'))],
    ['its key go together', script(output({ clientKeyData: 'key' }))],
  ])('is reported when it fails: %s', async (cause, files) => {
    const { whoAmI, server } = await signIn(
      plugin({ installHint: 'Ask your admin.' }),
      files,
    );
    await expect(whoAmI()).rejects.toMatchObject({
      kind: 'Unauthorized',
      message: expect.stringContaining(cause),
    });
    expect(server.received).toEqual([]);
  });

  it('is not waited for beyond its exit, though a child keeps its output open', async () => {
    const { whoAmI, folder } = await signIn(
      plugin(),
      script(
        `tail -n 0 -f "$0" &\necho $! > "$0.child"\n${output({ token: 'abc' })}`,
      ),
    );
    const caller = await whoAmI();
    const child = Number(readFileSync(folder.path('bin/login.child'), 'utf8'));
    expect(process.kill(child)).toBe(true);
    expect(caller).toBe('Bearer abc');
  });

  it("does not outlast a request's time-out when it hangs", async () => {
    const { whoAmI } = await signIn(plugin(), script('exec tail -f "$0"'));
    await expect(whoAmI(50)).rejects.toMatchObject({ kind: 'Timeout' });
  });
});
