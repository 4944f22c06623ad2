import { mockServices, TestDatabases } from '@backstage/backend-test-utils';
import { failed, wrapper } from '../__fixtures__/objects';
import { Owners } from '../access/Owners';
import { CLAIM_MS, IncidentStore } from './IncidentStore';
import { Notifier } from './Notifier';

const databases = TestDatabases.create({ ids: ['SQLITE_3'] });
const config = mockServices.rootConfig({
  data: { mcad: { owners: [{ group: 'team', namespaces: ['a'] }] } },
});
const send = jest.fn();
const getEntitiesByRefs = jest.fn();
const failure = (key: string, ago = 0) => ({
  wrapper: wrapper(key, {
    env: [{ name: 'KEY', value: 'very-secret' }],
    status: failed(
      'Refused: very-secret',
      new Date(Date.now() - ago).toISOString(),
    ),
  }),
});
let database;

const replica = async () =>
  (await Notifier.create({
    auth: mockServices.auth(),
    catalog: { getEntitiesByRefs },
    config,
    database,
    logger: mockServices.logger.mock(),
    notifications: { send },
    owners: Owners.fromConfig(config),
  }))!;

async function show(sightings, ...notifiers: Notifier[]) {
  for (const notifier of notifiers)
    sightings.forEach(each => notifier.saw('east', each));
  await Promise.all(notifiers.map(notifier => notifier.settled()));
  await Promise.all(notifiers.map(notifier => notifier.stop()));
}

beforeEach(async () => {
  send.mockReset();
  getEntitiesByRefs
    .mockReset()
    .mockResolvedValue({ items: [{ relations: [{ type: 'hasMember' }] }] });
  database = mockServices.database({ knex: await databases.init('SQLITE_3') });
});

describe('Notifier', () => {
  it('sends once from two replicas and after a restart, without secrets', async () => {
    const seen = failure('a/job');
    await show([seen, seen], await replica(), await replica());
    await show([seen], await replica());
    expect(send.mock.calls).toMatchObject([
      [
        {
          recipients: { entityRef: ['group:default/team'] },
          payload: {
            description: 'Refused: <redacted>',
            link: '/mcad/wrappers/east/a/job',
          },
        },
      ],
    ]);
  });

  it('sends again when the same wrapper fails again', async () => {
    await show([failure('a/job', 60_000), failure('a/job')], await replica());
    expect(send).toHaveBeenCalledTimes(2);
  });

  it('says nothing of old failures, or where there is no owner', async () => {
    await show(
      [failure('a/old', 25 * 3_600_000), failure('b/job')],
      await replica(),
    );
    expect(send).not.toHaveBeenCalled();
  });

  it('waits until the catalog knows the group', async () => {
    const sent = Promise.withResolvers<void>();
    send.mockImplementation(sent.resolve);
    getEntitiesByRefs.mockResolvedValueOnce({ items: [undefined] });
    const notifier = await replica();
    notifier.saw('east', failure('a/job'));
    await notifier.settled();
    expect(send).not.toHaveBeenCalled();
    await sent.promise;
    await notifier.stop();
    expect(send).toHaveBeenCalledTimes(1);
  });

  it('tries again when sending fails', async () => {
    const sent = Promise.withResolvers<void>();
    send
      .mockRejectedValueOnce(new Error('503'))
      .mockImplementation(sent.resolve);
    const notifier = await replica();
    notifier.saw('east', failure('a/job'));
    await sent.promise;
    await notifier.stop();
    expect(send).toHaveBeenCalledTimes(2);
  });
});

describe('IncidentStore', () => {
  it('passes on the claim of a replica that died', async () => {
    const store = await IncidentStore.open(database);
    const now = Date.now();
    expect(await store.claim('x', now)).toBe('ours');
    expect(await store.claim('x', now + CLAIM_MS)).toBe('taken');
    expect(await store.claim('x', now + CLAIM_MS + 1)).toBe('ours');
  });
});
