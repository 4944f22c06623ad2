import { apiPaths } from '@mcad/common';
import { FakeCluster } from '../__fixtures__/FakeCluster';
import { meta, wrapper } from '../__fixtures__/objects';
import { GRANT_ALL, startPortal } from '../__fixtures__/startPortal';

const AT = { cluster: 'east', namespace: 'a', name: 'train' };
const time = '2026-01-05T10:00:00Z';
const ended = { endedAt: time, reason: 'ItemFailed', message: 'It failed.' };
const earlierAttempts = [{ ...ended, member: 'west', copyUid: 'copy' }, ended];
const train = {
  ...wrapper('a/train'),
  status: { mcad: { phase: 'Queued', attempts: 2, earlierAttempts } },
};
const spec = {
  attempt: 2,
  cause: 'Failed',
  pod: 'p',
  container: 'main',
  time,
  run: 0,
  text: 'last words\n',
};
const east = new FakeCluster({
  appwrappers: [train],
  keptlogs: [{ metadata: meta('a/train-2-x'), spec }],
});
let portal;

beforeAll(async () => {
  await east.start();
  const clusters = [{ name: 'east', kubeconfig: east.kubeconfig }];
  portal = await startPortal({ mcad: { clusters, grants: GRANT_ALL } });
});
afterAll(async () => {
  await portal.stop();
  east.stop();
});

it("gives an attempt's log on its own route, and in no page", async () => {
  const { body } = await portal.call(apiPaths.attemptLog(AT, 2));
  const page = await portal.call(apiPaths.wrapper(AT));

  expect(body).toEqual({ logs: [spec] });
  const asked = east.requests.filter(({ url }) =>
    url.pathname.endsWith('/namespaces/a/keptlogs'),
  );
  expect(asked.map(({ url }) => url.searchParams.get('labelSelector'))).toEqual(
    [`mcad.dev/owner-uid=${train.metadata.uid},mcad.dev/attempt=2`],
  );
  expect(JSON.stringify(page.body)).not.toContain('last words');
});

it.each([
  [0, 400, 'attempt: '],
  ['1,a=b', 400, 'attempt: '],
  [3, 404, 'has had no attempt 3'],
  [1, 404, 'on the member west'],
])('answers attempt %s with %d', async (attempt, status, words) => {
  expect(await portal.call(apiPaths.attemptLog(AT, attempt))).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining(words) } },
  });
});
