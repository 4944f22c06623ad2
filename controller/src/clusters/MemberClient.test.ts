import { once } from 'node:events';
import { createServer } from 'node:http';
import { NODES, PODS } from '@mcad/kube';
import { MemberClient } from './MemberClient';

const TOKEN = 'hunter2-'.repeat(100);

const echo = createServer(({ headers, url }, response) => {
  const message = `no route for ${headers.authorization}`;
  if (!url.includes('/nodes')) return response.writeHead(502).end(message);
  const events = [
    { type: 'ADDED', object: { metadata: { name: 'first' } } },
    {
      type: 'ERROR',
      object: { code: 410, message, details: { causes: [{ message }] } },
    },
  ];
  return response.end(events.map(each => JSON.stringify(each)).join('\n'));
});
beforeAll(() => once(echo.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => echo.close());

const WATCH = { resourceVersion: '1', timeoutSeconds: 1, silenceMs: 1000 };

function clientWith(get) {
  const server = `http://127.0.0.1:${echo.address().port}`;
  return new MemberClient(
    { server, credentials: { get } },
    { userAgent: 'test' },
  );
}

async function failuresWith(get) {
  const client = clientWith(get);
  const results = await Promise.allSettled([
    client.list(PODS),
    client.watch(PODS, WATCH),
  ]);
  await client.close();
  return results.map(({ reason }) => [reason.message, reason.cause]);
}

it('hides a token that a proxy echoes, though only its start is quoted', async () => {
  const hidden = [
    'the server answered with status 502: no route for Bearer [hidden]',
    undefined,
  ];

  expect(
    await failuresWith(async () => ({ authorization: `Bearer ${TOKEN}` })),
  ).toEqual([hidden, hidden]);
});

it('hides a token in an error that comes in the middle of a watch', async () => {
  const client = clientWith(async () => ({ authorization: `Bearer ${TOKEN}` }));
  const events = (await client.watch(NODES, WATCH))[Symbol.asyncIterator]();
  const first = await events.next();
  const error = await events.next().catch(thrown => thrown);
  await client.close();

  const message = 'no route for Bearer [hidden]';
  expect(first.value.type).toBe('ADDED');
  expect(error).toMatchObject({
    kind: 'Expired',
    message,
    causes: [{ message }],
  });
  expect(error.stack).not.toContain('hunter2');
});

it('repeats nothing that a credential plugin says', async () => {
  const hidden = [
    'its credential plugin or file gave no credentials',
    undefined,
  ];

  expect(await failuresWith(() => Promise.reject(new Error(TOKEN)))).toEqual([
    hidden,
    hidden,
  ]);
});
