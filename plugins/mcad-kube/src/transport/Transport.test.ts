import { PODS } from '../__fixtures__/resources';
import { base64, selfSigned } from '../__fixtures__/certificates';
import { connectionOf } from '../__fixtures__/kubeconfigs';
import {
  clientOf,
  startHttpProxy,
  startServer,
  startSocksProxy,
  type Exchange,
} from '../__fixtures__/servers';

const ref = { namespace: 'team', name: 'one' };
const ok = (exchange: Exchange) => exchange.json({});
const tls = selfSigned('server');
const trust = { ca: tls.cert };

describe('a request', () => {
  it('goes below the path prefix, on a connection that is used again', async () => {
    const server = await startServer(ok);
    const client = clientOf(`${server.url}/k8s/c-1`);
    for (let i = 0; i < 20; i++) await client.get(PODS, ref);
    expect(server.received[0]).toMatchObject({
      path: '/k8s/c-1/api/v1/namespaces/team/pods/one',
      headers: { 'user-agent': 'test' },
    });
    expect(server.sockets.size).toBeLessThanOrEqual(2);
  });

  it('leaves its connection open after a delete', async () => {
    const server = await startServer(ok);
    const client = clientOf(server.url);
    for (let i = 0; i < 20; i++) await client.delete(PODS, ref, { uid: 'u' });
    expect(server.sockets.size).toBeLessThanOrEqual(2);
  });

  it('is not held up by any number of watches', async () => {
    const server = await startServer(e => (e.query.watch ? e.open() : ok(e)));
    const client = clientOf(server.url);
    const options = { resourceVersion: '1', timeoutSeconds: 1, silenceMs: 1e6 };
    await Promise.all(
      Array.from({ length: 80 }, () => client.watch(PODS, options)),
    );
    expect(await client.get(PODS, ref)).toEqual({});
  });

  it('carries the impersonation of a kubeconfig', async () => {
    const server = await startServer(ok);
    const { connection } = await connectionOf({
      cluster: { server: server.url },
      user: {
        as: '李',
        'as-uid': '42',
        'as-groups': ['a', 'b'],
        'as-user-extra': { 'acme.com/Project': ['x', 'y'] },
      },
    });
    await clientOf(connection).get(PODS, ref);
    expect(server.received[0].request.headersDistinct).toMatchObject({
      'impersonate-user': [Buffer.from('李').toString('latin1')],
      'impersonate-uid': ['42'],
      'impersonate-group': ['a', 'b'],
      'impersonate-extra-acme.com%2f%50roject': ['x', 'y'],
    });
  });

  it.each([
    ['headers', () => {}],
    ['body', (exchange: Exchange) => exchange.response.write('{')],
  ])('times out waiting for the %s', async (_, answer) => {
    const server = await startServer(answer);
    await expect(
      clientOf(server.url, { timeoutMs: 50 }).get(PODS, ref),
    ).rejects.toMatchObject({
      kind: 'Timeout',
      message: `${server.url} did not answer within 0.05s`,
    });
  });

  it('ends with the reason of its signal', async () => {
    const server = await startServer();
    const aborter = new AbortController();
    const reason = new Error('enough');
    const answer = clientOf(server.url).get(PODS, ref, aborter);
    await server.next();
    aborter.abort(reason);
    await expect(answer).rejects.toBe(reason);
  });

  it('ends when the client is closed, and none follows', async () => {
    const server = await startServer();
    const client = clientOf(server.url);
    const answer = client.get(PODS, ref).catch(error => error);
    await server.next();
    await client.close();
    expect(await answer).toMatchObject({ message: 'the client was closed' });
    await expect(client.get(PODS, ref)).rejects.toThrow('was closed');
  });

  it('is reported by verb, resource and outcome', async () => {
    const server = await startServer(exchange =>
      exchange.body ? exchange.refuse(409) : exchange.json({ items: [] }),
    );
    const onRequest = jest.fn();
    const client = clientOf(server.url, { onRequest });
    await client.list(PODS);
    await client.patch(PODS, ref, {}, { subresource: 'status' }).catch(String);
    const seconds = expect.any(Number);
    expect(onRequest.mock.calls).toEqual([
      [
        {
          verb: 'list',
          resource: 'pods',
          isWrite: false,
          outcome: 'ok',
          seconds,
        },
      ],
      [
        {
          verb: 'patch',
          resource: 'pods/status',
          isWrite: true,
          outcome: 'Conflict',
          seconds,
        },
      ],
    ]);
  });

  it('names a server that is down', async () => {
    const server = await startServer();
    await server.stop();
    await expect(clientOf(server.url).get(PODS, ref)).rejects.toMatchObject({
      kind: 'Network',
      message: `cannot reach ${server.url}: the connection was refused`,
    });
  });

  it('names a server that is not an API server', async () => {
    const server = await startServer(e => e.response.end('<html>'));
    const client = clientOf(server.url);
    await expect(client.get(PODS, ref)).rejects.toThrow('not answer in JSON');
    expect(
      await client.request({ method: 'GET', path: '/', accept: 'text/plain' }),
    ).toBe('<html>');
  });
});

describe('a write', () => {
  it.each<[string, (exchange: Exchange) => void, object]>([
    ['a lost answer', e => e.response.destroy(), { kind: 'Network' }],
    ['a server error', e => e.refuse(500), { kind: 'Server' }],
    [
      'throttling',
      e => e.json({}, 429, { 'retry-after': '3' }),
      { kind: 'Throttled', retryAfterMs: 3000 },
    ],
  ])('is not repeated after %s', async (_, answer, error) => {
    const server = await startServer(answer);
    await expect(clientOf(server.url).delete(PODS, ref)).rejects.toMatchObject(
      error,
    );
    expect(server.received).toHaveLength(1);
  });

  it('is stopped by beforeWrite, while what changes nothing is not', async () => {
    const server = await startServer(ok);
    const lost = new Error('not the leader');
    const client = clientOf(server.url, {
      beforeWrite: () => {
        throw lost;
      },
    });
    await expect(client.create(PODS, 'team', {})).rejects.toBe(lost);
    await expect(client.replace(PODS, { metadata: ref })).rejects.toBe(lost);
    await expect(client.patch(PODS, ref, {})).rejects.toBe(lost);
    await expect(client.delete(PODS, ref)).rejects.toBe(lost);
    expect(server.received).toEqual([]);

    await client.get(PODS, ref);
    await client.create(PODS, 'team', {}, { dryRun: true });
    await client.can({ verb: 'get', group: '', resource: 'pods' });
    expect(server.received).toHaveLength(3);
  });

  it("is aborted by beforeWrite's signal, also while it waits for a connection", async () => {
    const server = await startServer();
    const lease = new AbortController();
    const client = clientOf(server.url, { beforeWrite: () => lease.signal });
    const writes = Array.from({ length: 70 }, () =>
      client.delete(PODS, ref).catch(error => error),
    );
    for (let i = 0; i < 64; i++) await server.next();
    lease.abort('lost');
    expect(await Promise.all(writes)).toEqual(Array(70).fill('lost'));

    const read = client.get(PODS, ref);
    const following = await server.next();
    expect(following.request.method).toBe('GET');
    ok(following);
    await read;
    expect(server.received).toHaveLength(65);
  });
});

describe('TLS', () => {
  const named = selfSigned('named', 'DNS:api.test,IP:127.0.0.9');

  it('refuses a certificate of another authority, unless told not to check', async () => {
    const { url: server } = await startServer(ok, { tls: named });
    await expect(clientOf({ server, trust }).get(PODS, ref)).rejects.toThrow(
      `cannot reach ${server}: its certificate is not signed by a trusted authority`,
    );
    await clientOf({ server, trust: { insecure: true } }).get(PODS, ref);
  });

  it('checks the name in tls-server-name', async () => {
    const { url: server } = await startServer(ok, { tls: named });
    const as = (serverName?: string) =>
      clientOf({ server, trust: { ca: named.cert, serverName } }).get(
        PODS,
        ref,
      );
    await as('api.test');
    await as('127.0.0.9');
    await expect(as()).rejects.toThrow('does not match');
    await expect(as('other.test')).rejects.toThrow('does not match');
  });

  it('says when the server does not speak it', async () => {
    const { port } = await startServer(ok);
    await expect(
      clientOf(`https://127.0.0.1:${port}`).get(PODS, ref),
    ).rejects.toThrow('it does not speak TLS');
  });
});

describe('a proxy', () => {
  it('of proxy-url gets its own password, and the server its token', async () => {
    const server = await startServer(ok, { tls });
    const proxy = await startHttpProxy(server.port);
    const { connection } = await connectionOf({
      cluster: {
        server: server.url,
        'certificate-authority-data': base64(tls.cert),
        'proxy-url': `http://me:p%40ss@127.0.0.1:${proxy.port}`,
      },
      user: { token: 'abc' },
    });
    await clientOf(connection).get(PODS, ref);
    expect(proxy.tunnels[0].url).toBe(`127.0.0.1:${server.port}`);
    expect(proxy.tunnels[0].headers['proxy-authorization']).toBe(
      `Basic ${base64('me:p@ss')}`,
    );
    expect(proxy.tunnels[0].headers.authorization).toBeUndefined();
    expect(server.received[0].headers.authorization).toBe('Bearer abc');
  });

  it.each([
    ['http', startHttpProxy],
    ['socks5', startSocksProxy],
  ])('may be %s, and the server is still checked', async (scheme, start) => {
    const server = await startServer(ok, { tls });
    const proxy = await start(server.port);
    const route = {
      server: server.url,
      proxyUrl: `${scheme}://127.0.0.1:${proxy.port}`,
    };
    await clientOf({ ...route, trust }).get(PODS, ref);
    expect(proxy.sockets.size).toBe(1);
    await expect(clientOf(route).get(PODS, ref)).rejects.toThrow('not signed');
    await expect(
      clientOf({ ...route, trust: { ...trust, serverName: 'other.test' } }).get(
        PODS,
        ref,
      ),
    ).rejects.toThrow('does not match');
  });

  it('that refuses is named, without its password', async () => {
    const { url: server } = await startServer(ok, { tls });
    const { port } = await startHttpProxy();
    const proxyUrl = `http://me:secret@127.0.0.1:${port}`;
    await expect(clientOf({ server, proxyUrl }).get(PODS, ref)).rejects.toThrow(
      `cannot reach ${server} through the proxy 127.0.0.1:${port}: Proxy response (407)`,
    );
  });
});
