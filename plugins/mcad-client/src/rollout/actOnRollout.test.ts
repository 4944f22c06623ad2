import { AGENT, inCanary, rolloutServer } from './__fixtures__/rolloutServer';
import { actOnRollout } from './actOnRollout';

const serve = (reads: object[], patches: (object | number)[] = [{}]) =>
  rolloutServer({
    'GET extendeddaemonsets/agent': reads,
    'PATCH extendeddaemonsets/agent': patches,
  });

describe('actOnRollout', () => {
  it('writes the request and its author on the version that it judged', async () => {
    const { client, writes } = await serve([inCanary({ version: '7' })]);
    expect(
      await actOnRollout(client, AGENT, 'promote', { author: 'ada' }),
    ).toMatchObject({ changed: true, revision: 2 });
    expect(writes().map(({ body }) => body)).toEqual([
      {
        metadata: {
          resourceVersion: '7',
          annotations: {
            'mcad.dev/promote': 'agent-2#2',
            'mcad.dev/last-action': expect.stringContaining('"ada"'),
          },
        },
      },
    ]);
  });

  it('tries again after a conflict', async () => {
    const reads = [inCanary(), inCanary({ version: '2' })];
    const { client, writes } = await serve(reads, [409, {}]);
    await actOnRollout(client, AGENT, 'fail');
    expect(writes()[1].body).toMatchObject({
      metadata: { resourceVersion: '2' },
    });
  });

  it.each([{ revision: 3 }, { uid: 'uid-2' }])(
    'does not follow a conflict to %j',
    async change => {
      const reads = [inCanary(), inCanary(change)];
      const { client, writes } = await serve(reads, [409, {}]);
      await expect(
        actOnRollout(client, AGENT, 'promote'),
      ).rejects.toMatchObject({ name: 'ActionRefused', kind: 'Changed' });
      expect(writes()).toHaveLength(1);
    },
  );

  it('does not promote a canary that has been paused since the person looked', async () => {
    const seen = { state: 'Awaiting promotion', cause: 'none' };
    const reads = [inCanary(), inCanary({ reason: 'CanaryPaused' })];
    const { client, writes } = await serve(reads, [409, {}]);
    await expect(
      actOnRollout(client, AGENT, 'promote', { seen }),
    ).rejects.toMatchObject({
      kind: 'Changed',
      message: expect.stringContaining('is now Canary paused'),
    });
    expect(writes()).toHaveLength(1);
  });

  it('freezes whichever revision comes', async () => {
    const reads = [inCanary(), inCanary({ revision: 3 })];
    const { client } = await serve(reads, [409, {}]);
    expect(await actOnRollout(client, AGENT, 'freeze')).toMatchObject({
      revision: 3,
    });
  });

  it('waits for the status of a new spec, and then refuses whoever saw the old one', async () => {
    const reads = () => [
      inCanary({ generation: 2 }),
      inCanary({ revision: 3 }),
    ];
    const [blind, seeing] = [await serve(reads()), await serve(reads())];
    expect(await actOnRollout(blind.client, AGENT, 'pause')).toMatchObject({
      revision: 3,
    });
    await expect(
      actOnRollout(seeing.client, AGENT, 'pause', { seenRevision: 2 }),
    ).rejects.toMatchObject({ kind: 'Changed' });
    expect(seeing.writes()).toEqual([]);
  });

  it('gives up on a controller that does not answer', async () => {
    const { client } = await serve([inCanary({ generation: 2 })]);
    await expect(
      actOnRollout(client, AGENT, 'promote', { patienceMs: 0 }),
    ).rejects.toThrow('cannot promote agent: the controller has not yet seen');
  });

  it('writes nothing for what is already so, or does not apply', async () => {
    const annotations = { 'mcad.dev/pause-canary': 'agent-2#2' };
    const { client, writes } = await serve([inCanary({ annotations })]);
    expect(await actOnRollout(client, AGENT, 'pause')).toMatchObject({
      changed: false,
      revision: 2,
    });
    await expect(actOnRollout(client, AGENT, 'retry')).rejects.toMatchObject({
      kind: 'NotApplicable',
      message: 'cannot retry agent: revision 2 (agent-2) has not failed',
    });
    expect(writes()).toEqual([]);
  });
});
