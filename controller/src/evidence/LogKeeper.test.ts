import { APP_WRAPPERS, failedRuns, keyOf, otherRuns } from '@mcad/core';
import { KEPT_BYTES } from '@mcad/core/testing';
import { ApiError } from '@mcad/kube';
import { LogKeeper } from './LogKeeper';

const object = { metadata: { namespace: 'a', name: 'train', uid: 'u' } };
const owner = { type: APP_WRAPPERS, object, attempt: 1 };
const CRASHED = {
  terminated: {
    exitCode: 1,
    finishedAt: '2026-01-01T00:00:00Z',
    message: 'last words',
  },
};

function pod(name, container = { state: CRASHED }, nodeName = 'n1') {
  return {
    metadata: { namespace: 'a', name, uid: name },
    spec: { nodeName, containers: [{ name: 'main' }] },
    status: {
      containerStatuses: [{ name: 'main', restartCount: 0, ...container }],
    },
  };
}

const leaderships = [];
afterEach(() => leaderships.splice(0).forEach(leading => leading.abort()));

/** `kubelet` answers each read of a log. Keepers that share `stored` are one controller, restarted. */
function start(kubelet, pods, stored = new Map()) {
  const specs = new Map();
  const client = {
    request: jest.fn(async request => kubelet(request)),
    create: jest.fn(async (_type, _namespace, body) => {
      specs.set(body.metadata.name, body.spec);
      return body;
    }),
    patch: jest.fn(async (_type, ref, { metadata, spec }) => {
      specs.set(ref.name, {
        ...specs.get(ref.name),
        ...JSON.parse(JSON.stringify(spec)),
      });
      return {
        metadata: {
          ...stored.get(keyOf({ metadata: ref })).metadata,
          ...metadata,
        },
      };
    }),
  };
  const cache = {
    get: key => stored.get(key),
    byIndex: () => [...stored.values()],
    noteWrite: each => stored.set(keyOf(each), each),
  };
  const caches = {
    add: () => cache,
    pods: { get: key => pods.find(each => keyOf(each) === key) },
  };
  const log = { warn: jest.fn() };
  const keeper = new LogKeeper({ client, caches, log });
  const leading = new AbortController();
  leaderships.push(leading);
  void keeper.lead(leading.signal);
  const keep = (runs = failedRuns(pods)) => keeper.keep(owner, runs)?.done;
  return { keeper, keep, client, log, stored, kept: () => [...specs.values()] };
}

it('keeps a log once, also across a restart', async () => {
  const pods = [pod('p')];
  const first = start(() => 'boom\n', pods);
  await Promise.all([first.keep(), first.keep()]);
  const second = start(() => 'boom\n', pods, first.stored);

  expect(first.kept()).toMatchObject([
    { text: 'boom\n', terminationMessage: 'last words', exitCode: 1 },
  ]);
  expect(first.client.request).toHaveBeenCalledTimes(1);
  expect(second.keep()).toBeUndefined();
  expect(second.client.request).not.toHaveBeenCalled();
});

it('keeps the very end of a log whose lines are over the limit', async () => {
  const { keep, kept } = start(
    ({ query }) =>
      query.tailLines > 20
        ? 'x'.repeat(query.limitBytes)
        : `${'y'.repeat(99_000)}\rthe end\n`,
    [pod('p')],
  );
  await keep();
  expect(kept()[0].text).toBe('the end\n');
  expect(kept()[0].text.length).toBeLessThan(KEPT_BYTES);
});

it('reads the previous log of a container that restarts during the read', async () => {
  const pods = [pod('p')];
  const { keep, kept } = start(({ query }) => {
    pods[0] = pod('p', {
      state: { running: {} },
      lastState: CRASHED,
      restartCount: 1,
    });
    return query.previous ? 'crash\n' : 'starting\n';
  }, pods);
  await keep();
  expect(kept()).toMatchObject([{ text: 'crash\n' }]);
});

it.each([
  [
    'a log that is reclaimed',
    () => 'unable to retrieve container logs for containerd://1',
    'was gone',
  ],
  [
    'a pod that is gone',
    () => Promise.reject(new ApiError('NotFound', 'no')),
    'was gone',
  ],
  [
    'a kubelet that is away',
    () => Promise.reject(new ApiError('Timeout', 'no answer')),
    'no answer',
  ],
])(
  'keeps the facts of %s, and says why there is no text',
  async (_, kubelet, why) => {
    const { keep, kept } = start(kubelet, [pod('p')]);
    await keep();
    expect(kept()).toMatchObject([
      { exitCode: 1, problem: expect.stringContaining(why) },
    ]);
    expect(kept()[0].text).toBeUndefined();
  },
);

it('lets a kubelet that hangs hold up one delete for two seconds, and no other node', async () => {
  const stuck = Array.from({ length: 40 }, (_, n) =>
    pod(`stuck-${n}`, undefined, 'dead'),
  );
  const well = pod('well');
  const { keeper, kept } = start(
    ({ path }) => (path.includes('stuck') ? new Promise(() => {}) : 'boom\n'),
    [...stuck, well],
  );
  const keep = each =>
    keeper.keep(
      {
        ...owner,
        object: { metadata: { ...object.metadata, uid: each.metadata.uid } },
      },
      failedRuns([each]),
    );
  const now = jest.spyOn(Date, 'now').mockReturnValue(1000);

  expect(stuck.map(keep)[0].until).toBe(3000);
  await keep(well).done;
  expect(kept()).toMatchObject([{ pod: 'well' }]);
  now.mockReturnValue(3000);
  expect(keep(stuck[0])).toBeUndefined();
  now.mockRestore();
});

it('adds what a container wrote as it stopped', async () => {
  const pods = [pod('p', { state: { running: {} } })];
  let text = 'step 9\n';
  const { keeper, keep, kept } = start(() => text, pods);
  await keep(otherRuns(pods, 'Stopped', 0));
  text += 'checkpoint saved\n';
  pods.splice(
    0,
    1,
    ...['p', 'other'].map(name =>
      pod(name, { state: { terminated: { exitCode: 0 } } }),
    ),
  );

  keeper.complete(owner, otherRuns(pods, 'Stopped', 0));
  await keep([]);

  expect(kept()).toMatchObject([{ pod: 'p', text, exitCode: 0 }]);
});

it('gives up on a log that the server refuses, without quoting it', async () => {
  const { keep, client, log } = start(() => 'secret\n', [pod('p')]);
  client.create.mockRejectedValue(new ApiError('Invalid', 'denied: "secret"'));
  await keep();

  expect(keep()).toBeUndefined();
  expect(log.warn).toHaveBeenCalledTimes(1);
  expect(JSON.stringify(log.warn.mock.calls)).not.toContain('secret');
});
