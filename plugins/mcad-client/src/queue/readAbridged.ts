// As much of a long queue as a screen can show, at a cost that does not grow with it.
import { WRAPPER_FIELDS, type AppWrapper, type QueueSummary } from '@mcad/core';
import { isApiError, type KubeClient } from '@mcad/kube';
import { askSources, readSource } from './listWrappers';
import type { ListedJobs, QueueSelection } from './reportQueue';
import { sourcesFor, USUAL_SOURCE } from './wrapperSources';

/** @limit Jobs in a cluster up to which `status` reads every one. */
const MOST_READ_WHOLE = 2000;
/** @limit Beyond that, wrappers that `status` reads of those that wait, that run, and that have finished. */
const MOST_OF_A_LIST = 500;
/** Each takes a request, and a screen has no lines for more. */
const MOST_LOOKED_UP = 24;

const { phase, trouble, firstSeen } = WRAPPER_FIELDS;
const ADMITTED = [
  'Creating',
  'Running',
  'Resetting',
  'Kept',
  'Removing',
  'Expanded',
];
/** A field selector has no "or". One that the controller has yet to see has no phase. */
const inNoneOf = (...phases: string[]) =>
  phases.map(each => `${phase}!=${each}`).join();

/** In the order of a job's life, so that one which moves on between two requests is not missed. */
const LISTS = [
  ['waiting', inNoneOf(...ADMITTED, 'Finished')],
  ['running', inNoneOf('', 'Queued', 'Finished')],
  ['finished', `${phase}=Finished`],
] as const;

export const isLong = (summary?: QueueSummary): summary is QueueSummary =>
  Object.values(summary?.counts ?? {}).reduce((a, b) => a + b, 0) >
  MOST_READ_WHOLE;

/** The selectors for those at the front of the queue that may be in the scope, and have not been read. */
function frontOf(
  { queue }: QueueSummary,
  { namespace, labelSelector }: QueueSelection,
  read: ReadonlyMap<string, unknown>,
): string[] {
  const tellsOwn = namespace && !labelSelector;
  return queue
    .filter(({ listedWith = '' }) => !tellsOwn || read.has(listedWith))
    .slice(0, MOST_LOOKED_UP)
    .filter(entry => entry.firstSeen && !read.has(entry.uid))
    .map(entry => `${firstSeen}=${entry.firstSeen}`);
}

/** Returns the lists that go on. */
async function readStarts(
  select: (fieldSelector: string) => Promise<number>,
): Promise<NonNullable<ListedJobs['moreThan']>> {
  const moreThan: ListedJobs['moreThan'] = {};
  for (const [list, fieldSelector] of LISTS) {
    if ((await select(fieldSelector)) === MOST_OF_A_LIST + 1)
      moreThan[list] = MOST_OF_A_LIST;
  }
  return moreThan;
}

/** The start of each list of wrappers, with the first in the queue and those in trouble. Other kinds have no such selectors, and are read whole. */
export async function readAbridged(
  client: KubeClient,
  scope: QueueSelection,
  summary: QueueSummary,
): Promise<ListedJobs> {
  const read = new Map<string, AppWrapper>();
  const select = async (fieldSelector: string) => {
    const { items } = await client.list<AppWrapper>(USUAL_SOURCE.type, {
      ...USUAL_SOURCE.request(scope),
      ...{ fieldSelector, fromCache: true },
      ...{ onePage: true, pageSize: MOST_OF_A_LIST + 1 },
    });
    for (const each of items) read.set(each.metadata.uid, each);
    return items.length;
  };
  let moreThan: ListedJobs['moreThan'];
  const others = await askSources(client, sourcesFor(scope), async source => {
    if (source !== USUAL_SOURCE) return readSource(client, source, scope);
    try {
      moreThan = await readStarts(select);
      return [];
    } catch (error) {
      // Kubernetes 1.30 has no such selectors.
      if (!isApiError(error, 'Invalid')) throw error;
      return readSource(client, source, scope);
    }
  });
  for (const each of others.found) read.set(each.metadata.uid, each);
  await Promise.all(
    [
      ...(moreThan?.waiting ? frontOf(summary, scope, read) : []),
      ...(moreThan?.running ? [`${LISTS[1][1]},${trouble}!=`] : []),
    ].map(select),
  );
  return { found: [...read.values()], refusal: others.refusal, moreThan };
}
