// Finds what a restore has brought back of a wrapper's objects, and settles each as core says.
import {
  apiVersionOf,
  childTypesOf,
  isConfiguration,
  isRestoredSince,
  planReclaim,
  readRestored,
  RESTORE_LABEL,
  tiesOfObject,
  tiesOfWrapper,
  type AppWrapper,
  type Reclaim,
  type ResourceType,
  type RestoredObject,
  type VolumeClaim,
  type Wrapper,
} from '@mcad/core';
import { ignoring, PODS, type WatchCache } from '@mcad/kube';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Runtime } from '../../runtime/Component';
import { wrapperKey } from '../wrapperKey';
import type { WrapperLoopParts } from './WrapperLoopParts';

/** A kind that cannot be listed holds nobody up for longer. */
const LONGEST_LISTING_MS = 30_000;

interface RestoredWrapper {
  namespace: string;
  ties: string[];
  /** What keeps it from starting. */
  obstacle?: string;
}

/** No watch starts until there is a restored wrapper. */
export class RestoredObjects {
  private readonly watches = new Map<
    string,
    Promise<WatchCache<RestoredObject>>
  >();
  /** By `wrapperKey`. */
  private readonly known = new Map<string, RestoredWrapper>();
  /** The keys of the wrappers that have each tie. */
  private readonly tied = new Map<string, Set<string>>();

  constructor(
    private readonly runtime: Runtime,
    private readonly parts: WrapperLoopParts,
    private readonly queue: { add(key: string): void },
  ) {}

  /** Undefined unless an admission policy has seen to it that only a restore marked it so. */
  of(wrapper: Wrapper): { obstacle?: string } | undefined {
    const { object } = wrapper;
    const { caches } = this.parts;
    const policy = object.queued
      ? caches.queuedTracePolicy
      : caches.tracePolicy;
    const since = policy ? (policy.inForceSince() ?? Infinity) : 0;
    if (!isRestoredSince(wrapper, since)) return undefined;
    return { obstacle: this.known.get(wrapperKey(object))?.obstacle };
  }

  forget(object: AppWrapper): void {
    const key = wrapperKey(object);
    for (const tie of this.known.get(key)?.ties ?? []) {
      this.tied.get(tie)?.delete(key);
      if (!this.tied.get(tie)?.size) this.tied.delete(tie);
    }
    this.known.delete(key);
  }

  async reclaim(wrapper: Wrapper): Promise<void> {
    const { object, namespace } = wrapper;
    if (!this.of(wrapper) || this.parts.hub) return;
    const key = wrapperKey(object);
    const known: RestoredWrapper = { namespace, ties: tiesOfWrapper(wrapper) };
    this.forget(object);
    this.known.set(key, known);
    for (const tie of known.ties)
      this.tied.set(tie, (this.tied.get(tie) ?? new Set<string>()).add(key));
    const found = await this.find(wrapper, known.ties);
    const [filling] = (await this.watch(PODS)).byIndex('filling', namespace);
    const plan = planReclaim(
      wrapper,
      [...found.keys()],
      filling?.metadata.name,
    );
    known.obstacle = plan.obstacle;
    for (const change of plan.changes)
      await this.send(found.get(change.object) ?? PODS, change);
  }

  private async find(wrapper: Wrapper, ties: string[]) {
    const { namespace, items, record } = wrapper;
    const types = await this.parts.kinds.typesOf(wrapper);
    const found = new Map<RestoredObject, ResourceType>();
    const addFrom = async (type: ResourceType, itemName?: string) => {
      const cache = await this.watch(type);
      const named = cache.get(`${namespace}/${itemName}`);
      for (const each of ties.flatMap(tie => cache.byIndex('tie', tie)))
        found.set(each, type);
      if (named) found.set(named, type);
    };
    for (const [index, { manifest }] of items.entries()) {
      const [type, itemName] = [types[index], manifest.metadata?.name];
      if (!type?.namespaced) continue;
      // A child may be known only by its parent, so it is deleted first.
      for (const child of childTypesOf(manifest)) await addFrom(child);
      if (!isConfiguration(manifest)) await addFrom(type, itemName);
      // These may not be listed, and matter only to a start.
      else if (itemName && record.phase !== 'Finished') {
        const ref = { namespace, name: itemName };
        const options = { metadataOnly: true };
        const live = await this.runtime.client.find(type, ref, options);
        if (live) found.set(readRestored(type, live), type);
      }
    }
    await addFrom(PODS);
    return found;
  }

  private async send(type: ResourceType, { object, ownerReferences }: Reclaim) {
    const { client } = this.runtime;
    const { apiVersion, kind } = object;
    const { uid, resourceVersion } = object.metadata;
    if (!ownerReferences) {
      // In the foreground, it stays in sight until its pods are gone.
      const propagation = isConfiguration({ apiVersion, kind })
        ? undefined
        : 'Foreground';
      await client
        .delete(type, object.metadata, { uid, propagation })
        .catch(ignoring('NotFound', 'Conflict'));
      return;
    }
    // After a conflict the turn fails and comes again, so that it does not start without the claim.
    const claim = await client.patch<VolumeClaim>(type, object.metadata, {
      metadata: { resourceVersion, ownerReferences },
    });
    this.parts.claims.claims.noteWrite(claim);
    (await this.watch(type)).noteWrite(readRestored(type, claim));
  }

  private watch(type: ResourceType): Promise<WatchCache<RestoredObject>> {
    const key = `${apiVersionOf(type)} ${type.kind}`;
    const watch = this.watches.get(key) ?? this.startWatch(type);
    this.watches.set(key, watch);
    return watch;
  }

  private async startWatch(type: ResourceType) {
    const cache = this.runtime.caches.create<RestoredObject>(type, {
      labelSelector: RESTORE_LABEL,
      transform: object => readRestored(type, object),
      indexes: {
        tie: tiesOfObject,
        filling: each => (each.isFilling ? each.metadata.namespace : undefined),
      },
    });
    cache.onChange((was, is) => {
      const object = is ?? was;
      for (const tie of object ? tiesOfObject(object) : [])
        for (const key of this.tied.get(tie) ?? []) this.queue.add(key);
      if (!was?.isFilling || is?.isFilling) return;
      for (const [key, { namespace }] of this.known)
        if (namespace === was.metadata.namespace) this.queue.add(key);
    });
    this.parts.watches.endOnStop(() => void cache.stop());
    cache.start();
    const patience = sleep(LONGEST_LISTING_MS, undefined, { ref: false });
    await Promise.race([cache.whenSynced(), patience]);
    return cache;
  }
}
