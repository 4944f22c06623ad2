import { COPY_LABELS, keyOf } from '@mcad/core';
import { HUB_FINALIZER, MOVE_ANNOTATION } from '@mcad/core/testing';
import { ApiError } from '@mcad/kube';
import { FakeHub, placedOn, until } from './__fixtures__/FakeHub';

jest.mock('./MemberLink', () => ({
  MemberLink: require('./__fixtures__/FakeLink').FakeLink,
}));

let rig;
beforeEach(async () => {
  rig = new FakeHub();
  await rig.hub.start(new AbortController().signal);
});
afterEach(() => rig.stop());

const recordOf = name => rig.wrappers.get(`team/${name}`).status.mcad;
const forbidden = () => Promise.reject(new ApiError('Forbidden', 'not here'));

it('serves one member while every request to another hangs', async () => {
  const [east, west] = [await rig.join('east'), await rig.join('west')];
  west.hang();
  for (let i = 0; i < 50; i++) rig.wrappers.put(placedOn('west', `w${i}`));
  await until(() => west.client.create.mock.calls.length > 0);

  rig.wrappers.put(placedOn('east', 'meanwhile'));

  await until(
    () => east.wrappers.get('team/meanwhile')?.spec.suspend === false,
  );
  expect(west.wrappers.list()).toEqual([]);
});

it('takes back a copy that a member will not let it release', async () => {
  const east = await rig.join('east');
  east.client.patch.mockImplementation(forbidden);

  rig.wrappers.put(placedOn('east', 'train'));

  await until(() => recordOf('train').phase === 'Queued');
  expect(recordOf('train').refusals).toMatchObject([
    { member: 'east', message: expect.stringContaining('not here') },
  ]);
  expect(east.wrappers.list()).toEqual([]);
});

it('lets an operator move the work of a cluster that a name no longer leads to', async () => {
  const east = await rig.join('east');
  rig.wrappers.put(placedOn('east', 'train'));
  await until(() => recordOf('train').placement.copyUid);

  east.become('rebuilt');

  await until(() => recordOf('train').placement.unknownSince);
  await until(() => rig.members.get('east').status.state === 'Invalid');
  expect(rig.members.get('east').status).toMatchObject({
    message: expect.stringContaining('kubectl mcad clusters evacuate east'),
    unreachableSince: expect.any(String),
  });

  rig.changeMember('east', { annotations: { [MOVE_ANNOTATION]: 'true' } });
  await until(() => recordOf('train').phase === 'Queued');
  east.tell();
  await until(() => rig.members.get('east').status.state === 'Ready');
  expect(rig.members.get('east').status.clusterId).toBe('rebuilt');
});

it("lets a member go though someone there has given a wrapper the hub's marks", async () => {
  const east = await rig.join('east');
  east.client.delete.mockImplementation(forbidden);
  const metadata = { namespace: 'other', name: 'fake', uid: 'fake' };
  const finalizers = () => rig.members.get('east').metadata.finalizers;
  expect(finalizers()).toEqual([HUB_FINALIZER]);

  east.wrappers.put({
    metadata: {
      ...metadata,
      labels: { [COPY_LABELS.hub]: 'hub' },
      annotations: { 'mcad.dev/copy-of': keyOf({ metadata }) },
    },
    spec: {},
  });
  rig.changeMember('east', { deletionTimestamp: 'now' });

  await until(() => finalizers().length === 0);
  expect(east.client.delete).toHaveBeenCalled();
});

it('has a restored wrapper follow the copy that runs, and not one that only keeps its data', async () => {
  const [east, west] = [await rig.join('east'), await rig.join('west')];
  const { metadata, spec } = placedOn('', 'train');
  const copy = (uid, suspend, mcad) => ({
    metadata: {
      ...metadata,
      uid,
      labels: { [COPY_LABELS.hub]: 'hub', [COPY_LABELS.original]: 'former' },
      annotations: { 'mcad.dev/copy-of': 'team/train' },
    },
    spec: { ...spec, suspend },
    status: { controllerfirstdispatchtimestamp: 'earlier', mcad },
  });
  const isTakenOn = ({ wrappers }) =>
    wrappers.get('team/train').metadata.labels[COPY_LABELS.original] ===
    'train';
  const claims = [{ name: 'data' }];
  rig.wrappers.put(
    { metadata, spec },
    {
      labels: { 'velero.io/restore-name': 'r' },
      creationTimestamp: '2020-01-01T00:00:00Z',
    },
  );

  east.wrappers.put(
    copy('kept', true, { phase: 'Queued', attempts: 2, claims }),
  );

  await until(() => isTakenOn(east));
  expect(recordOf('train')).toMatchObject({
    phase: 'Queued',
    attempts: 2,
    dataOn: { member: 'east' },
  });
  expect(east.wrappers.get('team/train').spec.suspend).toBe(true);

  west.wrappers.put(copy('live', false, { phase: 'Running', items: [] }));

  await until(() => isTakenOn(west));
  expect(recordOf('train').placement).toMatchObject({ copyUid: 'live' });
  expect(east.client.delete).not.toHaveBeenCalled();
});
