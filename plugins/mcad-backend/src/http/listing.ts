// What the two lists share: whose rows count, the common filters, sorting and paging.
import { selectionMatcher } from '@mcad/client';
import { rolloutQuerySchema, type ListPage, type Placed } from '@mcad/common';
import { keyOf, type KubeObject } from '@mcad/core';
import type { z } from 'zod';
import type { Grant } from '../access/Grant';
import type { Owners } from '../access/Owners';
import type { Clusters } from '../clusters/Clusters';
import type { Link } from '../clusters/Link';
import type { ServedKind } from './locate';

/** The parameters of either list. */
type ListQuery = Omit<z.output<typeof rolloutQuerySchema>, 'sort' | 'state'>;

/** Who asks for a list, and what there is to list. */
export interface ListContext {
  clusters: Clusters;
  owners: Owners;
  grant: Grant;
}

/** An object that the caller may read. */
export interface ListEntry<T> extends Placed {
  object: T;
  link: Link;
}

/** What rows are sorted by, most significant first. */
export type SortKey = (string | number)[];

/** What the caller may read, by cluster and namespace. */
function readable<T extends KubeObject>(
  { clusters, owners, grant }: ListContext,
  kind: ServedKind<T>,
) {
  return clusters.list().flatMap(({ name: cluster, link }) => {
    if (!link) return [];
    const all = kind.cachesOf(link).flatMap(cache => cache.list());
    return [...Map.groupBy(all, ({ metadata }) => metadata.namespace ?? '')]
      .filter(([namespace]) => grant.covers({ cluster, namespace }))
      .map(([namespace, objects]) => ({
        cluster,
        namespace,
        owners: owners.of(cluster, namespace),
        objects,
        link,
      }));
  });
}

function matcher<T extends KubeObject>(kind: ServedKind<T>, query: ListQuery) {
  const { cluster, namespace, labelSelector } = query;
  const owner = query.owner?.toLowerCase();
  const search = query.search?.trim().toLowerCase();
  const selects = selectionMatcher(kind.typeAt({}), {
    namespace,
    labelSelector,
  });
  return ({ object, cluster: within, owners }: ListEntry<T>) =>
    (!cluster || within === cluster) &&
    (!owner || owners.includes(owner)) &&
    (!search || keyOf(object).includes(search)) &&
    selects(object);
}

const distinct = (values: string[]) => [...new Set(values)].sort();

/** The objects of a kind that the grant covers and the filters keep. A filter only ever narrows. */
export function select<T extends KubeObject>(
  context: ListContext,
  kind: ServedKind<T>,
  query: ListQuery,
) {
  const all = readable(context, kind);
  const inReach = context.clusters
    .list()
    .filter(({ name }) => context.grant.reaches(name));
  return {
    entries: all
      .flatMap(({ cluster, owners, link, objects }) =>
        objects.map(object => ({ cluster, owners, link, object })),
      )
      .filter(matcher(kind, query)),
    facets: {
      clusters: distinct([
        ...inReach.map(({ name }) => name),
        ...all.map(({ cluster }) => cluster),
      ]),
      namespaces: distinct(all.map(({ namespace }) => namespace)),
      owners: distinct(all.flatMap(({ owners }) => owners)),
    },
    notices: inReach
      .filter(({ name }) => name === (query.cluster ?? name))
      .flatMap(cluster => cluster.outage(kind.feature)),
  };
}

/** The sort keys that both kinds have. */
export function commonKey(
  sort: 'name' | 'namespace' | 'cluster' | 'createdAt',
  { cluster, object: { metadata } }: ListEntry<KubeObject>,
): SortKey {
  const { name, namespace = '', creationTimestamp: createdAt } = metadata;
  return [{ name, namespace, cluster, createdAt }[sort]];
}

function compareKeys(a: SortKey, b: SortKey): number {
  for (let index = 0; index < a.length; index++) {
    const left = a[index] ?? '';
    const right = b[index] ?? '';
    if (left !== right) return left < right ? -1 : 1;
  }
  return 0;
}

/** The start of the sorted list. Of a long one, most items are compared only once. */
function firstInOrder<T>(
  items: Iterable<T>,
  count: number,
  compare: (a: T, b: T) => number,
): T[] {
  const kept: T[] = [];
  let last: T | undefined;
  for (const item of items) {
    if (last && compare(item, last) > 0) continue;
    if (kept.push(item) < 2 * count) continue;
    kept.sort(compare).length = count;
    last = kept.at(-1);
  }
  return kept.sort(compare).slice(0, count);
}

/** One page of entries. Ties go by address, so that no row is on two pages. */
export function pageOf<T extends KubeObject>(
  entries: ListEntry<T>[],
  sortKeyOf: (entry: ListEntry<T>) => SortKey,
  { order, offset, limit }: ListQuery,
): Omit<ListPage<ListEntry<T>>, 'facets' | 'notices'> {
  const sign = order === 'asc' ? 1 : -1;
  const keyed = (limit ? entries : []).values().map(entry => {
    const { name, namespace = '', uid } = entry.object.metadata;
    return {
      entry,
      key: [...sortKeyOf(entry), name, namespace, entry.cluster, uid],
    };
  });
  const items = firstInOrder(
    keyed,
    offset + limit,
    (a, b) => sign * compareKeys(a.key, b.key),
  )
    .slice(offset)
    .map(({ entry }) => entry);
  return { items, total: entries.length, offset, limit };
}

/** How often each word occurs. */
export function tally<Word extends string>(
  words: Word[],
): Partial<Record<Word, number>> {
  const counts: Partial<Record<Word, number>> = {};
  for (const word of words) counts[word] = (counts[word] ?? 0) + 1;
  return counts;
}
