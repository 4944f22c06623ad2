import { AGENT, inCanary, rolloutServer } from './__fixtures__/rolloutServer';
import { watchRollout } from './watchRollout';

const POLLING_TIMEOUT_MS = 60_000;

describe('watchRollout', () => {
  it(
    'follows it with only the right to get, through an outage, until it is deleted',
    async () => {
      const paused = inCanary({ version: '2', reason: 'CanaryPaused' });
      const { client } = await rolloutServer({
        'GET extendeddaemonsets/agent': [inCanary(), 503, paused, 404],
      });
      const seen: string[][] = [];
      const follow = async () => {
        const { signal } = new AbortController();
        for await (const report of watchRollout(client, AGENT, signal)) {
          seen.push([report.rollout.state, report.notices[0].reason]);
        }
      };
      await expect(follow()).rejects.toMatchObject({ reason: 'NotFound' });
      expect(seen).toEqual([
        ['Awaiting promotion', 'ReplicaSetsForbidden'],
        ['Awaiting promotion', 'Disconnected'],
        ['Canary paused', 'ReplicaSetsForbidden'],
      ]);
    },
    POLLING_TIMEOUT_MS,
  );
});
