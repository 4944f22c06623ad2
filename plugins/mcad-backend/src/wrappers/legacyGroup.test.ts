import { setTimeout as sleep } from 'node:timers/promises';
import { FakeCluster } from '../__fixtures__/FakeCluster';
import { wrapper } from '../__fixtures__/objects';
import { GRANT_ALL, startPortal } from '../__fixtures__/startPortal';

const OLD = '/wrappers/both/a/mcad.ibm.com:train';
const both = new FakeCluster({
  appwrappers: [wrapper('a/train')],
  legacy: [
    {
      ...wrapper('a/train', { metadata: { uid: 'old' } }),
      apiVersion: 'mcad.ibm.com/v1beta1',
    },
  ],
});
const plain = new FakeCluster({ appwrappers: [wrapper('a/train')] });
const legacyRequests = ({ requests }) =>
  requests.filter(({ url }) => url.pathname.includes('mcad.ibm.com'));
let portal;

beforeAll(async () => {
  await Promise.all([both.start(), plain.start()]);
  const clusters = Object.entries({ both, plain }).map(
    ([name, { kubeconfig }]) => ({ name, kubeconfig }),
  );
  portal = await startPortal({
    mcad: { clusters, grants: GRANT_ALL },
  });
  while ((await portal.call(OLD)).status !== 200) await sleep(10);
});
afterAll(async () => {
  await portal?.stop();
  [both, plain].forEach(cluster => cluster.stop());
});

it('lists both wrappers of one name, and gives each a page', async () => {
  const { body } = await portal.call('/wrappers?cluster=both');
  expect(body.items.map(({ group }) => group).sort()).toEqual([
    'mcad.ibm.com',
    undefined,
  ]);
  expect((await portal.call(OLD)).body.wrapper.uid).toBe('old');
  expect((await portal.call('/wrappers/both/a/train')).body.wrapper.uid).toBe(
    'uid-train',
  );
  expect((await portal.call('/wrappers/both/a/other.group:train')).status).toBe(
    400,
  );
});

it('acts on the one that is meant', async () => {
  expect((await portal.call(`${OLD}/actions`, { action: 'hold' })).status).toBe(
    200,
  );
  const patches = both.requests.filter(({ method }) => method === 'PATCH');
  expect(patches.map(({ url }) => url.pathname)).toEqual([
    '/apis/mcad.ibm.com/v1beta1/namespaces/a/appwrappers/train',
  ]);
});

it('asks once where the group is not served, and makes no notice of that', async () => {
  expect(
    (await portal.call('/wrappers/plain/a/mcad.ibm.com:train')).status,
  ).toBe(404);
  expect((await portal.call('/wrappers?cluster=plain')).body).toMatchObject({
    total: 1,
    notices: [],
  });
  expect(legacyRequests(plain)).toHaveLength(1);
});
