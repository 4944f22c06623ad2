import { NotFoundError, ServiceUnavailableError } from '@backstage/errors';
import type { WatchCache } from '@mcad/client';
import type { ObjectAddress } from '@mcad/common';
import { keyOf, type KubeObject, type ResourceType } from '@mcad/core';
import type { Cluster, Half, Link } from '../clusters/Cluster';
import type { Clusters } from '../clusters/Clusters';

/** An object in the caches, and its cluster. */
export interface Located<T> {
  cluster: Cluster;
  link: Link;
  object: T;
}

/** One of the two kinds that the portal serves. */
export interface Kind<T extends KubeObject> {
  noun: string;
  type: ResourceType;
  half: Half;
  /** One for each API group that is served. */
  cachesOf(link: Link): WatchCache<T>[];
}

/** The cache that would hold the object at an address. */
export function cacheAt<T extends KubeObject>(
  link: Link,
  kind: Kind<T>,
  { group = kind.type.group }: ObjectAddress,
): WatchCache<T> | undefined {
  return kind.cachesOf(link).find(({ type }) => type.group === group);
}

/** The way to a cluster. Authorise first: the errors tell what exists. */
export function linkTo(
  clusters: Clusters,
  name: string,
): Omit<Located<never>, 'object'> {
  const cluster = clusters.get(name);
  if (!cluster) throw new NotFoundError(`There is no cluster "${name}".`);
  if (cluster.link) return { cluster, link: cluster.link };
  throw new ServiceUnavailableError(
    `The portal has no working credentials for the cluster ${name}. The overview says why.`,
  );
}

/** Finds an object. While its cluster is away, that it is not in the cache says nothing. */
export function locate<T extends KubeObject>(
  clusters: Clusters,
  kind: Kind<T>,
  at: ObjectAddress,
): Located<T> {
  const { cluster, link } = linkTo(clusters, at.cluster);
  const object = cacheAt(link, kind, at)?.get(keyOf({ metadata: at }));
  if (object) return { cluster, link, object };
  const [outage] = cluster.outage(kind.half);
  if (outage) throw new ServiceUnavailableError(outage.message);
  throw new NotFoundError(
    `There is no ${kind.noun} "${at.name}" in the namespace ${at.namespace} of ${at.cluster}.`,
  );
}

/** Lets the caller's next read show its own action, which the watch may not have brought yet. */
export async function catchUp<T extends KubeObject>(
  link: Link,
  kind: Kind<T>,
  at: ObjectAddress,
): Promise<void> {
  const cache = cacheAt(link, kind, at);
  if (!cache) return;
  const cached = cache.get(keyOf({ metadata: at }));
  try {
    const object = await link.client.find<T>(cache.type, at, {
      timeoutMs: 2000,
    });
    if (object) cache.noteWrite(object);
    else if (cached) cache.noteDelete(cached);
  } catch {
    // The action is done, and the watch will tell of it.
  }
}
