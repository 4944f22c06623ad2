import {
  viewWrappers,
  type AppWrapper,
  type KubeObject,
  type WrapperView,
} from '@mcad/core';
import { isApiError, type KubeClient } from '@mcad/kube';
import { readSummary, summaryIn } from './controllerState';
import { sortWrapperRefusal } from './refusals';
import {
  sourcesFor,
  USUAL_SOURCE,
  type WrapperSelection,
  type WrapperSource,
} from './wrapperSources';

/**
 * Asks these sources side by side. One that is not served or not allowed gives nothing.
 * `refusal` is for a caller who may not read the first, which is the one that is most meant.
 */
export async function askSources<T>(
  client: KubeClient,
  sources: readonly WrapperSource[],
  ask: (source: WrapperSource) => Promise<T[]>,
): Promise<{ found: T[]; refusal?: Error }> {
  let refusal: Error | undefined;
  const answers = sources.map((source, index) =>
    ask(source).catch(async (error: Error) => {
      if (!isApiError(error, 'Forbidden', 'NotFound')) throw error;
      if (source === USUAL_SOURCE) await sortWrapperRefusal(client, error);
      if (index === 0 && error.kind === 'Forbidden') refusal = error;
      return [];
    }),
  );
  const found = (await Promise.all(answers)).flat();
  return { found, refusal };
}

type SourceQuery = WrapperSelection & { fromCache?: boolean };

export async function readSource(
  client: KubeClient,
  source: WrapperSource,
  { fromCache, ...selection }: SourceQuery,
): Promise<AppWrapper[]> {
  const { items } = await client.list<KubeObject>(source.type, {
    ...source.request(selection),
    fromCache,
  });
  return source.read(items, selection);
}

/** What the caller may list, with the refusal if that leaves out the usual group. */
export const readSources = (client: KubeClient, selection: SourceQuery) =>
  askSources(client, sourcesFor(selection), source =>
    readSource(client, source, selection),
  );

/** Those of all sources. It fails for a caller who may not list the usual group. */
export async function readWrappers(
  client: KubeClient,
  selection: WrapperSelection,
): Promise<AppWrapper[]> {
  const { found, refusal } = await readSources(client, selection);
  if (refusal) throw refusal;
  return found;
}

/** For a person's list: one who may not list wrappers is refused only if there is nothing else to show. */
export async function readListed(
  client: KubeClient,
  selection: WrapperSelection,
): Promise<AppWrapper[]> {
  const { found, refusal } = await readSources(client, selection);
  if (refusal && !found.length) throw refusal;
  return found;
}

/**
 * Wrappers in the queue's order, with their positions where those are known.
 *
 * @throws QueueError when mcad is not installed.
 */
export async function listWrappers(
  client: KubeClient,
  selection: WrapperSelection = {},
): Promise<WrapperView[]> {
  const [wrappers, summary] = await Promise.all([
    readListed(client, selection),
    readSummary(client),
  ]);
  return viewWrappers(wrappers, summaryIn(summary));
}
