import { PODS } from '../__fixtures__/resources';
import type { ApiObject } from '../objects';
import { cleanUp } from '../__fixtures__/cleanUp';
import { clientOf, startServer, type Exchange } from '../__fixtures__/servers';
import { WatchCache, type WatchCacheOptions } from './WatchCache';

/** `a@5` is the pod `a` at version 5. `a'@7` has the same name and another UID. */
function pod(text: string, labels = {}): ApiObject {
  const [uid, resourceVersion] = text.split('@');
  const name = uid.replaceAll("'", '');
  return {
    metadata: {
      namespace: 'team',
      name,
      uid,
      resourceVersion,
      labels,
      creationTimestamp: '2026-01-01T00:00:00Z',
    },
  };
}

const show = (object?: ApiObject) =>
  object ? `${object.metadata.uid}@${object.metadata.resourceVersion}` : '-';

function answerList(exchange: Exchange, version: number, items: ApiObject[]) {
  expect(exchange.query.watch).toBeUndefined();
  exchange.json({ metadata: { resourceVersion: String(version) }, items });
}

async function started(options: WatchCacheOptions<ApiObject> = {}) {
  const server = await startServer();
  const errors: Error[] = [];
  const cache = new WatchCache(clientOf(server.url), PODS, {
    onError: error => errors.push(error),
    ...options,
  });
  const changes: string[] = [];
  const connections: boolean[] = [];
  cache.onChange((from, to) => changes.push(`${show(from)} ${show(to)}`));
  cache.onConnectionChange(connected => connections.push(connected));
  cleanUp(() => cache.stop());
  cache.start();

  /** Ends a watch. Once the next one is asked for, all that it sent has been applied. */
  const renew = async (watch: Exchange) => {
    watch.response.end();
    return (await server.next()).open();
  };
  const list = async (version: number, ...items: ApiObject[]) => {
    answerList(await server.next(), version, items);
    return (await server.next()).open();
  };
  const held = () => cache.list().map(show).sort();
  return { server, cache, errors, changes, connections, renew, list, held };
}

const connectionChange = (cache: WatchCache) =>
  new Promise(resolve => cache.onConnectionChange(resolve));

describe('following the server', () => {
  it('has none of an optional type while that is not served, before and after it is', async () => {
    const { server, cache, errors, list, held } = await started({
      optional: true,
    });
    const notServed = async () =>
      (await server.next()).response.writeHead(404).end();
    await notServed();
    await cache.whenSynced();
    expect(cache).toMatchObject({ connected: true, size: 0 });

    await Promise.all([cache.refresh(), list(5, pod('a@1'))]);
    expect(held()).toEqual(['a@1']);

    await Promise.all([cache.refresh(), notServed()]);
    expect([held(), errors, cache.connected]).toEqual([[], [], true]);
  });

  it('transforms only what is new in a later list', async () => {
    const transform = jest.fn(object => object);
    const { cache, list, held } = await started({ transform });
    await list(5, pod('a@1'), pod('b@2'));
    await Promise.all([cache.refresh(), list(7, pod('a@1'), pod('b@6'))]);
    expect(held()).toEqual(['a@1', 'b@6']);
    expect(transform).toHaveBeenCalledTimes(3);
  });

  it('is synced only when the last page is in, and transforms page by page', async () => {
    const transform = jest.fn(object => object);
    const { server, cache, changes } = await started({ transform });
    (await server.next()).json({
      metadata: { resourceVersion: '5', continue: 'more' },
      items: [pod('a@1')],
    });
    const second = await server.next();
    expect(transform).toHaveBeenCalledTimes(1);
    expect(cache).toMatchObject({ synced: false, connected: false, size: 0 });

    answerList(second, 5, [pod('b@2')]);
    await cache.whenSynced();
    expect(cache).toMatchObject({ synced: true, connected: true, size: 2 });
    expect(changes).toEqual(['- a@1', '- b@2']);
    expect((await server.next()).query).toMatchObject({
      watch: 'true',
      resourceVersion: '5',
      allowWatchBookmarks: 'true',
    });
  });

  it('applies events, and renews from the last bookmark without a flicker', async () => {
    const { list, renew, changes, connections } = await started();
    const watch = await list(5, pod('a@1'));
    watch.event('ADDED', pod('b@6'));
    watch.event('MODIFIED', pod('a@7'));
    watch.event('DELETED', pod('a@8'));
    watch.event('BOOKMARK', { metadata: { resourceVersion: '20' } });
    expect((await renew(watch)).query.resourceVersion).toBe('20');
    expect(changes).toEqual(['- a@1', '- b@6', 'a@1 a@7', 'a@8 -']);
    expect(connections).toEqual([true]);
  });

  it('gives listed, watched and noted objects one shape', async () => {
    const { list, renew, cache } = await started();
    const managed = (text: string) => ({
      metadata: { ...pod(text).metadata, managedFields: [{}] },
    });
    const typed = { apiVersion: 'v1', kind: 'Pod' };
    const watch = await list(5, managed('a@1'));
    watch.event('ADDED', { ...typed, ...managed('b@6') });
    await renew(watch);
    const written = managed('c@7');
    cache.noteWrite(written);
    expect(cache.list()).toEqual(
      ['a@1', 'b@6', 'c@7'].map(text => ({ ...typed, ...pod(text) })),
    );
    expect(written).toEqual(managed('c@7'));
  });

  it('keeps its indexes', async () => {
    const { list, renew, cache } = await started({
      indexes: { app: object => object.metadata.labels?.app },
    });
    const x = { app: 'x' };
    const watch = await list(5, pod('a@1', x), pod('b@2', x), pod('c@3'));
    expect(cache.byIndex('app', 'x').map(show)).toEqual(['a@1', 'b@2']);
    watch.event('MODIFIED', pod('a@6', { app: 'y' }));
    watch.event('DELETED', pod('b@7'));
    await renew(watch);
    expect(cache.byIndex('app', 'x')).toEqual([]);
    expect(cache.byIndex('app', 'y').map(show)).toEqual(['a@6']);
    expect(() => cache.byIndex('node', 'x')).toThrow('no index node');
  });

  it('shows a transform the version that it holds, and spares it the echo of a write', async () => {
    const transform = jest.fn(object => object);
    const { list, renew, cache } = await started({ transform });
    const watch = await list(5, pod('a@1'));
    cache.noteWrite(pod('a@6'));
    watch.event('MODIFIED', pod('a@6'));
    watch.event('MODIFIED', pod('a@7'));
    await renew(watch);
    const calls = transform.mock.calls.map(call =>
      call.filter(Boolean).map(show),
    );
    expect(calls).toEqual([['a@1'], ['a@6', 'a@1'], ['a@7', 'a@6']]);
  });

  it('outlives a listener or a transform that throws', async () => {
    const { list, cache, errors, held, changes } = await started({
      transform: object => {
        if (object.metadata.name === 'bad') throw new Error('transform');
        return object;
      },
    });
    const unsubscribe = cache.onChange(() => {
      throw new Error('listener');
    });
    await list(5, pod('bad@1'), pod('a@2'));
    unsubscribe();
    cache.noteWrite(pod('a@6'));
    expect(errors.map(e => e.message)).toEqual(['transform', 'listener']);
    expect(held()).toEqual(['a@6']);
    expect(changes).toEqual(['- a@2', 'a@2 a@6']);
  });

  it('announces in order what a listener itself changes', async () => {
    const { list, cache, changes } = await started();
    cache.onChange(() => cache.noteWrite(pod('b@9')));
    await list(5, pod('a@1'), pod('b@2'));
    expect(changes).toEqual(['- a@1', '- b@2', 'b@2 b@9']);
  });
});

describe('recovering', () => {
  const causes = [{ reason: 'ResourceVersionTooLarge' }];

  it.each([
    ['has expired', { code: 410 }],
    ['is too large', { code: 504, details: { causes } }],
  ])('relists when its version %s', async (_, status) => {
    const { list, cache, changes, errors, connections } = await started();
    const before = ['same@1', 'changed@2', 'gone@3', 'again@4'];
    const watch = await list(5, ...before.map(text => pod(text)));
    const same = cache.get('team/same');
    changes.length = 0;

    watch.event('ERROR', status);
    await list(20, pod('same@1'), pod('changed@11'), pod("again'@12"));
    expect(changes).toEqual([
      'gone@3 -',
      'changed@2 changed@11',
      'again@4 -',
      "- again'@12",
    ]);
    expect(cache.get('team/same')).toBe(same);
    expect(errors).toEqual([]);
    expect(connections).toEqual([true]);
  });

  it('believes a server whose versions have gone back', async () => {
    const { list, renew, cache, held } = await started();
    const watch = await list(50, pod('a@40'), pod('b@45'), pod('c@2'));
    cache.noteDelete(pod('c@2'));
    watch.event('ERROR', {
      code: 504,
      details: { causes: [{ reason: 'ResourceVersionTooLarge' }] },
    });
    const next = await list(5, pod('a@3'), pod('c@2'));
    next.event('MODIFIED', pod('a@6'));
    await renew(next);
    expect(held()).toEqual(['a@6', 'c@2']);
  });

  it('resumes a broken watch without a list', async () => {
    const { server, list, renew, connections } = await started();
    const watch = await renew(await list(5));
    watch.response.destroy();
    const resumed = await server.next();
    expect(resumed.query.resourceVersion).toBe('5');
    await renew(resumed.open());
    expect(connections).toEqual([true, false, true]);
  });

  it('keeps its objects while the server is away, and catches up', async () => {
    const refused = Promise.withResolvers<void>();
    const { server, list, cache, held } = await started({
      onError: error => error.message.includes('refused') && refused.resolve(),
    });
    await list(5, pod('a@1'));
    await server.stop();
    await refused.promise;
    expect(cache).toMatchObject({ connected: false, synced: true, size: 1 });

    const back = connectionChange(cache);
    await startServer(
      e => (e.query.watch ? e.open() : answerList(e, 9, [pod('b@8')])),
      { port: server.port },
    );
    expect(await back).toBe(true);
    expect(held()).toEqual(['b@8']);
  });

  it('notices a silent watch', async () => {
    const { server, list, errors, cache } = await started({ silenceMs: 50 });
    await list(5);
    expect((await server.next()).query.watch).toBe('true');
    expect(cache.connected).toBe(false);
    expect(errors).toMatchObject([{ kind: 'Timeout' }]);
  });

  it('gives up sooner on a watch that does not bring our own write', async () => {
    const { server, list, errors, cache } = await started();
    const watch = await list(5);
    const told = new Promise(resolve => cache.onChange(resolve));
    watch.response.write(
      `${JSON.stringify({ type: 'ADDED', object: pod('a@6') })}\n`,
    );
    await told;

    cache.noteWrite(pod('a@7'));

    expect((await server.next()).query.resourceVersion).toBe('6');
    expect(errors).toMatchObject([
      { message: 'the watch of pods has fallen silent' },
    ]);
  });

  it('keeps trying while it is forbidden or the type is not served', async () => {
    const { server, list, errors, cache } = await started();
    (await server.next()).refuse(403);
    (await server.next()).refuse(404);
    await list(5);
    expect(cache.synced).toBe(true);
    expect(errors).toMatchObject([{ kind: 'Forbidden' }, { kind: 'NotFound' }]);
  });
});

describe('notes', () => {
  it('are not rolled back by a lagging watch, nor announced twice', async () => {
    const { list, renew, cache, changes } = await started();
    const watch = await list(5, pod('a@1'));
    cache.noteWrite(pod('a@10'));
    cache.noteWrite(pod('a@8'));
    watch.event('MODIFIED', pod('a@9'));
    watch.event('MODIFIED', pod('a@10'));
    watch.event('MODIFIED', pod('a@11'));
    await renew(watch);
    expect(changes).toEqual(['- a@1', 'a@1 a@10', 'a@10 a@11']);
  });

  it('are not rolled back by an older list', async () => {
    const { server, list, cache, held } = await started();
    await list(5, pod('a@1'), pod('b@2'));
    const refreshed = cache.refresh();
    const relist = await server.next();
    cache.noteWrite(pod('a@8'));
    cache.noteWrite(pod('c@9'));
    cache.noteDelete(pod('b@2'));
    answerList(relist, 7, [pod('a@6'), pod('b@2')]);
    await refreshed;
    expect(held()).toEqual(['a@8', 'c@9']);
  });

  it('do not bring back what was deleted', async () => {
    const { list, renew, cache, held } = await started();
    const watch = await list(5, pod('a@1'), pod('b@2'));
    watch.event('DELETED', pod('a@7'));
    await renew(watch);
    cache.noteWrite(pod('a@6'));
    cache.noteWrite(pod('unlisted@4'));
    cache.noteDelete(pod('b@2'));
    cache.noteWrite(pod('b@8'));
    expect(held()).toEqual([]);
  });

  it('of a deletion hold against the watch, for that UID only', async () => {
    const { list, renew, cache, changes } = await started();
    const watch = await list(5, pod('a@1'));
    cache.noteDelete(pod('a@1'));
    watch.event('MODIFIED', pod('a@6'));
    watch.event('DELETED', pod('a@7'));
    watch.event('ADDED', pod("a'@8"));
    await renew(watch);
    cache.noteDelete(pod('a@1'));
    expect(changes).toEqual(['- a@1', 'a@1 -', "- a'@8"]);
  });

  it("of a new object outlast the deletion of its name's last holder", async () => {
    const { list, renew, cache, changes } = await started();
    const watch = await list(5, pod('a@1'));
    cache.noteWrite(pod("a'@9"));
    watch.event('MODIFIED', pod('a@6'));
    watch.event('DELETED', pod('a@7'));
    await renew(watch);
    expect(changes).toEqual(['- a@1', 'a@1 -', "- a'@9"]);
  });

  it('keep out what the selectors leave out, until it returns', async () => {
    const { list, renew, cache, changes } = await started({
      labelSelector: 'app',
    });
    const app = { app: 'x' };
    const watch = await list(5, pod('a@1', app));
    cache.noteWrite(pod('other@6'));
    cache.noteWrite(pod('a@8'));
    watch.event('MODIFIED', pod('a@7', app));
    watch.event('DELETED', pod('a@8', app));
    watch.event('ADDED', pod('a@9', app));
    await renew(watch);
    expect(changes).toEqual(['- a@1', 'a@1 -', '- a@9']);
  });
});

describe('refresh', () => {
  it('waits for a list that began after it, through failures', async () => {
    const { server, cache, held } = await started();
    const earlier = await server.next();
    const seen = cache.refresh().then(held);
    answerList(earlier, 5, [pod('a@1')]);
    (await server.next()).refuse(500);
    const later = await server.next();
    expect(later.query.resourceVersion).toBeUndefined();
    answerList(later, 7, [pod('a@6')]);
    expect(await seen).toEqual(['a@6']);
  });

  it('gives up on a stop, as does whenSynced', async () => {
    const { server, cache, errors } = await started();
    await server.next();
    const waits = [cache.refresh(), cache.whenSynced()];
    await cache.stop();
    await Promise.all([...waits, cache.refresh()]);
    expect(cache.synced).toBe(false);
    expect(errors).toEqual([]);
  });
});
