import type { KubeClient } from '@mcad/kube';
import { inCanary, rolloutServer } from './__fixtures__/rolloutServer';
import { readOverview, watchOverview } from './overview';

const list = (...items: object[]) => [
  { items, metadata: { resourceVersion: '1' } },
];
const QUEUE = { 'GET appwrappers': list(), 'WATCH appwrappers': [{}] };
const ROLLOUTS = {
  'GET extendeddaemonsets': list(inCanary()),
  'WATCH extendeddaemonsets': [{}],
};
const BOTH_KINDS = ['AppWrapper', 'ExtendedDaemonSet'];

async function firstWatched(client: KubeClient) {
  const reports = watchOverview(client, {}, new AbortController().signal);
  const { value } = await reports.next();
  await reports.return();
  return value;
}

describe.each([
  ['readOverview', readOverview],
  ['watchOverview', firstWatched],
])('%s', (_name, read) => {
  it.each([
    ['both halves', { ...QUEUE, ...ROLLOUTS }, BOTH_KINDS, [true, 1]],
    ['forbidden roll-outs', QUEUE, BOTH_KINDS, [true, undefined]],
    ['forbidden wrappers', ROLLOUTS, BOTH_KINDS, [true, 1]],
    ['only the queue', QUEUE, ['AppWrapper'], [true, undefined]],
    ['only roll-outs', ROLLOUTS, ['ExtendedDaemonSet'], [false, 1]],
  ])('shows what there is with %s', async (_, answers, kinds, expected) => {
    const { client } = await rolloutServer(answers, kinds);
    const overview = (await read(client)) || undefined;
    expect([Boolean(overview?.queue), overview?.rollouts?.length]).toEqual(
      expected,
    );
  });

  it('fails with neither', async () => {
    const { client } = await rolloutServer({}, []);
    await expect(read(client)).rejects.toThrow('mcad is not installed');
  });
});
