import { Queue, summarizeQueue } from '@mcad/core';
import { selectionMatcher } from '@mcad/kube';
import { clientOf, startServer } from '../__fixtures__/servers';
import { readQueue } from './readQueue';
import { watchQueue } from './watchQueue';

const NOW = '2026-01-01T00:00:00Z';
const generictemplate = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'pod' },
  spec: { containers: [{ name: 'main', image: 'work' }] },
};

let made = 0;
const many = (count: number, namespace: string, phase: string, more = {}) =>
  Array.from({ length: count }, (_, index): any => ({
    metadata: {
      namespace,
      name: `${phase.toLowerCase()}-${`${index}`.padStart(4, '0')}`,
      uid: `uid-${++made}`,
      resourceVersion: '1',
      creationTimestamp: NOW,
    },
    spec: { resources: { GenericItems: [{ generictemplate }] } },
    status: {
      controllerfirsttimestamp: `2026-01-01T00:00:00.${100_000 + made}Z`,
      mcad: { phase, ...more },
    },
  }));

const [large, other] = [
  many(700, 'large', 'Queued'),
  many(40, 'other', 'Queued'),
];
// The last by name of `large` is its first in the queue, behind all of `other`.
for (const { spec } of other) spec.priority = 9;
large[699].spec.priority = 5;
const running = many(600, 'large', 'Running');
running[599].status.mcad.trouble = { reason: 'OOMKilled' };
const ended = { ending: { result: 'Completed', reason: 'ItemsCompleted' } };
const WRAPPERS = [
  ...many(700, 'large', 'Finished', ended),
  ...large,
  ...running,
  ...many(2, 'other', 'Finished', ended),
  ...other,
];

function summaryOf(wrappers: any[]) {
  const queue = new Queue();
  for (const each of wrappers) queue.noteWrapper(each.metadata.uid, each);
  const firstSeen = ({ object }: any) => object.status.controllerfirsttimestamp;
  const context = { ...queue.feed.context, firstSeen };
  return summarizeQueue(queue, queue.schedule(context, Date.parse(NOW)));
}
const status = summaryOf(WRAPPERS);

async function cluster({ hasSelectors = true } = {}) {
  const state = { sent: 0 };
  const { url } = await startServer(exchange => {
    const { path, query } = exchange;
    if (path.includes('queuestatuses')) return exchange.json({ status });
    if (!/codeflare.*appwrappers/.test(path)) return exchange.refuse(404);
    if (query.fieldSelector && !hasSelectors) return exchange.refuse(400);
    const namespace = /namespaces\/([^/]+)/.exec(path)?.[1];
    const all = WRAPPERS.filter(
      selectionMatcher({ namespaced: true } as any, { ...query, namespace }),
    );
    const isLimited = query.resourceVersionMatch === 'NotOlderThan';
    const items = isLimited ? all.slice(0, Number(query.limit)) : all;
    state.sent += items.length;
    const more = items.length < all.length ? 'more' : undefined;
    return exchange.json({ items, metadata: { continue: more } });
  });
  return { client: clientOf(url), state };
}

const ABRIDGED = { abridged: true, fromCache: true };
const ALL_CUT = { waiting: 500, running: 500, finished: 500 };

it("finds a namespace's first in the queue and those in trouble, beyond the start of its lists", async () => {
  const { client, state } = await cluster();
  const { queue, moreThan, notices } = await readQueue(client, {
    ...ABRIDGED,
    namespace: 'large',
  });
  expect(queue.waiting.slice(0, 2)).toMatchObject([
    { name: 'queued-0699', position: 41 },
    { name: 'queued-0000', position: 42 },
  ]);
  expect(queue.running.filter(each => each.trouble)).toMatchObject([
    { name: 'running-0599' },
  ]);
  expect(queue.finished).toEqual([]);
  expect(moreThan).toEqual(ALL_CUT);
  expect(notices.map(({ reason }) => reason)).toEqual(['Abridged']);
  expect(state.sent).toBe(3 * 501 + 2);
});

it('begins with the front of the whole queue, also in a watch', async () => {
  const { client } = await cluster();
  const reports = watchQueue(client, ABRIDGED, new AbortController().signal);
  const { value } = await reports.next();
  await reports.return();
  expect(value?.moreThan).toEqual(ALL_CUT);
  expect(value?.queue.waiting.slice(0, 24).map(each => each.position)).toEqual(
    Array.from({ length: 24 }, (_, index) => index + 1),
  );
});

it.each([
  ['a namespace with short lists', 'other', true],
  ['a server that has no such selectors', 'large', false],
])('leaves nothing out for %s', async (_, namespace, hasSelectors) => {
  const { client } = await cluster({ hasSelectors });
  const whole = await readQueue(client, { namespace });
  const { queue, notices } = await readQueue(client, {
    ...ABRIDGED,
    namespace,
  });
  expect([queue, notices]).toEqual([whole.queue, whole.notices]);
});
