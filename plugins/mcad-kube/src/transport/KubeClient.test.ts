import { JOBS, NODES, PODS } from '../__fixtures__/resources';
import { clientOf, startServer } from '../__fixtures__/servers';

const ref = { namespace: 'team', name: 'one' };

async function recording() {
  const server = await startServer(exchange => exchange.json({ items: [] }));
  return { client: clientOf(server.url), sent: server.received };
}

describe('paths', () => {
  it('follow the group and the scope, and are escaped', async () => {
    const { client, sent } = await recording();
    await client.get(JOBS, { namespace: 'team', name: 'a b?c#d' });
    await client.get(NODES, ref);
    await client.list(PODS);
    await client.create(PODS, undefined, { metadata: ref });
    expect(sent.map(each => each.path)).toEqual([
      '/apis/batch/v1/namespaces/team/jobs/a%20b%3Fc%23d',
      '/api/v1/nodes/one',
      '/api/v1/pods',
      '/api/v1/namespaces/team/pods',
    ]);
  });

  it.each(['', '.', '..', 'a/b', '%2e%2e', '\ud800', 7 as never])(
    'refuse %j, and send nothing',
    async bad => {
      const { client, sent } = await recording();
      const outcomes = await Promise.allSettled([
        client.delete(PODS, { ...ref, name: bad }),
        client.find(PODS, { ...ref, namespace: bad }),
        client.list(PODS, { namespace: bad }),
        client.patch(PODS, ref, {}, { subresource: bad }),
        client.get({ ...JOBS, version: bad }, ref),
      ]);
      expect(outcomes).toMatchObject(
        Array(5).fill({ reason: { kind: 'Invalid' } }),
      );
      expect(sent).toEqual([]);
    },
  );

  it('need a namespace for a namespaced object', async () => {
    const { client } = await recording();
    await expect(client.get(PODS, { name: 'one' })).rejects.toThrow(
      'a namespace is needed',
    );
  });
});

describe('find', () => {
  it('gives undefined only for a 404', async () => {
    const server = await startServer(e => e.refuse(Number(e.path.slice(-3))));
    const client = clientOf(server.url);
    expect(await client.find(NODES, { name: '404' })).toBeUndefined();
    await expect(client.find(NODES, { name: '403' })).rejects.toThrow(
      'no: 403',
    );
  });
});

describe('list', () => {
  const page = (name: string, next?: string) => ({
    metadata: { resourceVersion: '9', continue: next },
    items: [{ metadata: { name } }],
  });

  it('reads every page with the same selectors', async () => {
    const server = await startServer(e =>
      e.json(e.query.continue ? page('b') : page('a', 'x+y=')),
    );
    const list = await clientOf(server.url).list(JOBS, {
      labelSelector: 'app in (a, b)',
    });
    expect(list).toEqual({
      resourceVersion: '9',
      items: ['a', 'b'].map(name => ({
        apiVersion: 'batch/v1',
        kind: 'Job',
        metadata: { name },
      })),
    });
    expect(server.received[1].query).toEqual({
      labelSelector: 'app in (a, b)',
      limit: '500',
      continue: 'x+y=',
    });
  });

  it('starts again in one page when its snapshot expires', async () => {
    const server = await startServer(e => {
      if (e.query.continue) e.refuse(410);
      else e.json(e.query.limit ? page('old', 'next') : page('new'));
    });
    expect((await clientOf(server.url).list(PODS)).items).toMatchObject([
      { metadata: { name: 'new' } },
    ]);
  });

  it('does not take another answer for an empty list', async () => {
    const server = await startServer(e => e.json({ hello: 'world' }));
    await expect(clientOf(server.url).list(PODS)).rejects.toMatchObject({
      kind: 'Server',
    });
  });
});

describe('writes', () => {
  it('send the options of a create', async () => {
    const { client, sent } = await recording();
    await client.create(
      PODS,
      'team',
      { unknown: 1 },
      { dryRun: true, metadataOnly: true, fieldValidation: 'Strict' },
    );
    expect(sent[0]).toMatchObject({
      query: { dryRun: 'All', fieldValidation: 'Strict' },
      headers: { accept: expect.stringContaining('PartialObjectMetadata') },
      body: { apiVersion: 'v1', kind: 'Pod', unknown: 1 },
    });
  });

  it.each([
    [undefined, 'merge-patch+json', {}],
    ['json', 'json-patch+json', {}],
    ['strategic', 'strategic-merge-patch+json', {}],
    ['apply', 'apply-patch+yaml', { fieldManager: 'mcad' }],
  ] as const)('patch with the strategy %s', async (strategy, type, query) => {
    const { client, sent } = await recording();
    await client.patch(PODS, ref, {}, { strategy });
    expect(sent[0].headers['content-type']).toBe(`application/${type}`);
    expect(sent[0].query).toEqual(query);
  });

  it('replace a status without sending the spec', async () => {
    const { client, sent } = await recording();
    const job = { metadata: { ...ref, resourceVersion: '5' }, spec: { a: 1 } };
    await client.replaceStatus(JOBS, job, { active: 1 });
    expect(sent[0].path).toMatch(/\/jobs\/one\/status$/);
    expect(sent[0].body).toEqual([
      { op: 'replace', path: '/metadata/resourceVersion', value: '5' },
      { op: 'add', path: '/status', value: { active: 1 } },
    ]);
  });

  it('delete by UID, and with what the object owns', async () => {
    const { client, sent } = await recording();
    await client.delete(JOBS, ref, { uid: 'u', gracePeriodSeconds: 0 });
    expect(sent[0].body).toMatchObject({
      preconditions: { uid: 'u' },
      propagationPolicy: 'Background',
      gracePeriodSeconds: 0,
    });
  });
});
