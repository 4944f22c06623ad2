import type { RolloutReport } from '@mcad/client';
import { Readable } from 'node:stream';
import { DONE, FAILED, rolloutReport } from '../__fixtures__/rollouts';
import { awaitVerdict } from './awaitVerdict';

async function follow(...reports: RolloutReport[]) {
  const write = jest.fn();
  const last = await awaitVerdict(Readable.from(reports), { write });
  return { verdict: last?.rollout.verdict, lines: write.mock.calls.flat() };
}

describe('awaitVerdict', () => {
  it('prints a line only when it changes, and stops at the verdict', async () => {
    const lost: RolloutReport = {
      ...rolloutReport(),
      notices: [{ reason: 'Disconnected', message: 'Lost\u0007' }],
    };
    expect(
      await follow(
        rolloutReport(),
        rolloutReport({ actions: ['pause'] }),
        lost,
        rolloutReport(FAILED),
        rolloutReport(DONE),
      ),
    ).toEqual({
      verdict: 'failed',
      lines: [
        '● Canary running: The canary is ready on 1 node\n',
        '! Lost\\u0007\n',
        '✗ Canary failed: The canary failed (OOMKilled)\n',
      ],
    });
  });

  it('has no verdict when the reports end first', async () => {
    expect((await follow(rolloutReport())).verdict).toBe('in progress');
  });
});
