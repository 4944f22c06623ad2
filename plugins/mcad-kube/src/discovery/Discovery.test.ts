import { JOBS, PODS } from '../__fixtures__/resources';
import { clientOf, startServer } from '../__fixtures__/servers';
import { Discovery } from './Discovery';

const jobs = { name: 'jobs', kind: 'Job', namespaced: true };

async function serving() {
  const served: Record<string, object[] | number> = {
    '/api/v1': [{ name: 'pods', kind: 'Pod', namespaced: true }],
    '/apis/batch/v1': [{ ...jobs, name: 'jobs/status' }, jobs],
  };
  const server = await startServer(exchange => {
    const resources = served[exchange.path] ?? 404;
    if (typeof resources === 'number') exchange.refuse(resources);
    else exchange.json({ resources });
  });
  const discovery = new Discovery(clientOf(server.url));
  return { served, asked: server.received, discovery };
}

describe('Discovery', () => {
  it('asks once for each API version', async () => {
    const { discovery, asked } = await serving();
    expect(
      await Promise.all([
        discovery.resolve('batch/v1', 'Job'),
        discovery.hasSubresource(JOBS, 'status'),
        discovery.hasSubresource(JOBS, 'scale'),
        discovery.resolve('v1', 'Pod'),
      ]),
    ).toEqual([JOBS, true, false, PODS]);
    await discovery.resolve('batch/v1', 'Job');
    expect(asked).toHaveLength(2);
  });

  it('finds a kind that is installed after a miss', async () => {
    const { discovery, served } = await serving();
    expect(await discovery.resolve('a.test/v1', 'Job')).toBeUndefined();
    served['/apis/a.test/v1'] = [jobs];
    expect(await discovery.resolve('a.test/v1', 'Job')).toBeDefined();
    expect(await discovery.resolve('a.test/v1', 'Run')).toBeUndefined();
    served['/apis/a.test/v1'] = [jobs, { ...jobs, kind: 'Run' }];
    expect(await discovery.resolve('a.test/v1', 'Run')).toBeDefined();
  });

  it('forgets, also an answer that is on its way', async () => {
    const { discovery, served } = await serving();
    const early = discovery.resolve('batch/v1', 'Job');
    discovery.forget('batch/v1');
    await early;
    delete served['/apis/batch/v1'];
    expect(await discovery.resolve('batch/v1', 'Job')).toBeUndefined();
  });

  it.each(['', '/v1', 'batch/', 'a/b/c', '../v1', 'v1?x', 'Batch/v1', 'v1\n'])(
    'does not ask about %j',
    async apiVersion => {
      const { discovery, asked } = await serving();
      expect(await discovery.resolve(apiVersion, 'Pod')).toBeUndefined();
      expect(asked).toEqual([]);
    },
  );

  it('does not take a passing error for an answer', async () => {
    const { discovery, served } = await serving();
    served['/apis/batch/v1'] = 503;
    await expect(discovery.resolve('batch/v1', 'Job')).rejects.toMatchObject({
      passing: true,
    });
    served['/apis/batch/v1'] = [jobs];
    expect(await discovery.resolve('batch/v1', 'Job')).toEqual(JOBS);
  });
});
