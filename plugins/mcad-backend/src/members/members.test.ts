import { setTimeout as sleep } from 'node:timers/promises';
import { FakeCluster } from '../__fixtures__/FakeCluster';
import { meta, RUNNING, wrapper } from '../__fixtures__/objects';
import { startPortal } from '../__fixtures__/startPortal';

const HEALTH = { state: 'Ready', wrappers: 3 };
const TOKEN = 'hunter2-hunter2';
const KUBECONFIG = btoa(`users: [{ user: { token: ${TOKEN} } }]`);
const placement = { member: 'east', clusterId: 'id', id: '1', copyUid: 'c' };
const named = name => ({ ...meta(`/${name}`), namespace: undefined });

const summary = more => ({
  metadata: named('default'),
  status: { nodes: {}, taintedPools: [], queue: [], ...more },
});
const hub = new FakeCluster({
  queuestatuses: [summary({ members: [{ name: 'east', ...HEALTH }] })],
  secrets: [
    {
      metadata: meta('mcad-system/keys-of-east'),
      data: { kubeconfig: KUBECONFIG },
    },
  ],
  appwrappers: [
    wrapper('team/train', {
      status: { ...RUNNING, mcad: { ...RUNNING.mcad, placement } },
    }),
  ],
  memberclusters: [
    {
      metadata: named('east'),
      spec: { kubeconfigSecret: 'keys-of-east', namespaces: ['other-team'] },
      status: HEALTH,
    },
  ],
});
const plain = new FakeCluster({ queuestatuses: [summary({})] });
let portal;

const clusters = async () => (await portal.call('/clusters')).body.clusters;

beforeAll(async () => {
  await Promise.all([hub.start(), plain.start()]);
  const both = Object.entries({ hub, plain }).map(([name, { kubeconfig }]) => ({
    name,
    kubeconfig,
  }));
  portal = await startPortal({ mcad: { clusters: both } });
  while (!(await clusters())[0].members?.[0].uid) await sleep(10);
});
afterAll(async () => {
  await portal?.stop();
  [hub, plain].forEach(cluster => cluster.stop());
});

it("gives a hub's members, without their Secrets or namespaces", async () => {
  const [{ members }] = await clusters();

  expect(members).toMatchObject([
    { name: 'east', stage: 'Ready', wrappers: 3 },
  ]);
  expect(JSON.stringify(members)).not.toMatch(/keys-of-east|other-team/);
});

it('asks no other cluster for members', async () => {
  expect((await clusters())[1].members).toBeUndefined();
  expect(
    plain.requests.filter(({ url }) => url.pathname.includes('member')),
  ).toEqual([]);
});

it('refuses a cordon and an evacuation without a grant, and records both', async () => {
  const act = async action =>
    (await portal.call('/members/hub/east/actions', { action })).status;

  expect((await clusters())[0].members[0].actions[0]).toMatchObject({
    action: 'cordon',
    applies: true,
    allowed: false,
  });
  expect([await act('cordon'), await act('evacuate')]).toEqual([403, 403]);
  expect(portal.audited).toMatchObject([
    { eventId: 'member-action', error: 'NotAllowedError' },
    { eventId: 'member-action', error: 'NotAllowedError' },
  ]);
});

it("never reads a member's credentials, and has none in any answer about a hub", async () => {
  const train = '/wrappers/hub/team/train';
  const answers = [];
  for (const path of [
    '/clusters',
    '/wrappers',
    train,
    `${train}/pods/work/log`,
  ])
    answers.push(await portal.call(path));

  expect(answers.map(({ status }) => status).slice(0, 3)).toEqual([
    200, 200, 200,
  ]);
  expect(JSON.stringify(answers[2].body.wrapper)).toContain('"east"');
  const shown = JSON.stringify([answers, portal.audited]);
  for (const secret of [TOKEN, KUBECONFIG, 'keys-of-east'])
    expect(shown).not.toContain(secret);
  expect(
    hub.requests.filter(({ url }) => url.pathname.includes('secrets')),
  ).toEqual([]);
});
