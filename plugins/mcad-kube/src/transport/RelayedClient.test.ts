import { PODS } from '../__fixtures__/resources';
import { startServer } from '../__fixtures__/servers';
import { RelayedClient } from './RelayedClient';

const WATCH = { resourceVersion: '7', timeoutSeconds: 30, silenceMs: 35_000 };
let client: RelayedClient;
afterEach(() => client.close());

async function relay() {
  const server = await startServer();
  client = new RelayedClient(
    { url: `${server.url}/proxy`, headers: async () => ({ cluster: 'east' }) },
    { userAgent: 'test' },
  );
  return server;
}

function answer({ response }, status: number, body: object) {
  response.writeHead(status).end(JSON.stringify(body));
}

describe('RelayedClient', () => {
  it("sends the relay's headers below its path", async () => {
    const server = await relay();
    const patched = client.patch(PODS, { namespace: 'a', name: 'p' }, {});
    const exchange = await server.next();
    answer(exchange, 200, { kind: 'Pod' });
    expect(await patched).toEqual({ kind: 'Pod' });
    expect(exchange.path).toBe('/proxy/api/v1/namespaces/a/pods/p');
    expect(exchange.request.headers).toMatchObject({
      cluster: 'east',
      'content-type': 'application/merge-patch+json',
    });
  });

  it.each([
    [404, { kind: 'Status', message: 'no pods' }, 'NotFound'],
    [404, { error: { message: 'no such cluster' } }, 'Network'],
    [403, { error: { message: 'Unauthorized' } }, 'Unauthorized'],
  ])('sorts %i with %j as %s', async (status, body, kind) => {
    const server = await relay();
    const failure = client.watch(PODS, WATCH).catch(error => error);
    answer(await server.next(), status, body);
    expect(await failure).toMatchObject({ kind });
  });

  it('opens a watch whose headers are held back, and ends it when the cluster is gone', async () => {
    const server = await relay();
    const opened = client.watch(PODS, WATCH);
    const watch = await server.next();
    answer(await server.next(), 200, { major: '1' });
    const events = (await opened)[Symbol.asyncIterator]();

    const event = { type: 'ADDED', object: { metadata: { name: 'p' } } };
    watch.response.write(`${JSON.stringify(event)}\n`);
    expect((await events.next()).value).toEqual(event);

    const ended = events.next().catch(error => error);
    const listed = client.list(PODS).catch(error => error);
    answer(await server.next(), 500, { error: { message: 'ECONNREFUSED' } });
    expect(await ended).toBe(await listed);
  });
});
