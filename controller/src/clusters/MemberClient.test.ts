import { once } from 'node:events';
import { createServer } from 'node:http';
import { PODS } from '@mcad/core';
import { MemberClient } from './MemberClient';

const TOKEN = 'hunter2-'.repeat(100);

const echo = createServer(({ headers }, response) =>
  response.writeHead(502).end(`no route for ${headers.authorization}`),
);
beforeAll(() => once(echo.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => echo.close());

async function failuresWith(get) {
  const server = `http://127.0.0.1:${echo.address().port}`;
  const client = new MemberClient(
    { server, credentials: { get } },
    { userAgent: 'test' },
  );
  const results = await Promise.allSettled([
    client.list(PODS),
    client.watch(PODS, {
      resourceVersion: '1',
      timeoutSeconds: 1,
      silenceMs: 1000,
    }),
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
