import { seenOfWrapper, viewWrapper } from '@mcad/core';
import { rolloutServer } from '../rollout/__fixtures__/rolloutServer';
import { actOnWrapper } from './actOnWrapper';
import { actOnWrappers } from './actOnWrappers';

const REF = { namespace: 'ml', name: 'train' };
const DELETE = { action: 'delete' };
const JOB = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'j' } };
const stored = (resourceVersion, mcad, spec = {}) => ({
  apiVersion: 'workload.codeflare.dev/v1beta1',
  metadata: { ...REF, uid: 'uid', resourceVersion },
  spec: { resources: { GenericItems: [{ generictemplate: JOB }] }, ...spec },
  status: { mcad },
});
const WAITING = stored('1', { phase: 'Queued' });
const STARTED = stored('2', { phase: 'Creating', attempts: 1 });
const seen = seenOfWrapper(viewWrapper(WAITING));

const serve = (reads, deletes = [{}]) =>
  rolloutServer({
    'GET appwrappers/train': reads,
    'DELETE appwrappers/train': deletes,
  });

it.each([
  [STARTED, 'it was Waiting, and is now Starting'],
  [
    stored('2', { phase: 'Queued', attempts: 1 }),
    'the number of its attempts was 0, and is now 1',
  ],
  [
    stored('2', { phase: 'Queued', claims: [{ name: 'data' }] }),
    'the number of its volume claims was 0, and is now 1',
  ],
  [
    stored('2', { phase: 'Queued' }, { priority: 3 }),
    'its priority was 0, and is now 3',
  ],
])('says what has changed, and writes nothing (%#)', async (now, change) => {
  const { client, writes } = await serve([now]);

  await expect(
    actOnWrapper(client, REF, DELETE, { seen }),
  ).rejects.toMatchObject({
    kind: 'Changed',
    message: `It has changed since you looked: ${change}.`,
  });
  expect(writes()).toEqual([]);
});

it('spares a wrapper that starts between the read and the delete', async () => {
  const { client, writes } = await serve([WAITING, STARTED], [409, {}]);

  await expect(
    actOnWrapper(client, REF, DELETE, { seen }),
  ).rejects.toMatchObject({ kind: 'Changed' });
  expect(writes().map(({ body }) => body.preconditions)).toEqual([
    { uid: 'uid', resourceVersion: '1' },
  ]);
});

it('takes a new reason to wait for no change', async () => {
  const waiting = { reason: 'QuotaExceeded', message: 'Over quota.' };
  const { client } = await serve([stored('2', { phase: 'Queued', waiting })]);

  expect(await actOnWrapper(client, REF, DELETE, { seen })).toEqual({
    message: 'It is deleted.',
  });
});

it('says which claims go with a wrapper', async () => {
  const claims = [{ name: 'data' }, { name: 'cache' }];
  const held = stored('1', { phase: 'Queued', attempts: 1, claims });
  const { client } = await serve([held]);

  const { value } = await actOnWrappers(client, [held], DELETE).next();

  expect(value).toMatchObject({
    outcome: 'changed',
    claims: ['data', 'cache'],
    warning:
      'The wrapper is deleted. The volume claims data, cache are deleted too, with their data.',
  });
});
