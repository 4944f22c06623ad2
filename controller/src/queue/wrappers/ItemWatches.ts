import { PODS, type WatchCache } from '@mcad/kube';
import {
  apiVersionOf,
  APP_WRAPPERS,
  controllerOf,
  sameJson,
  slimItem,
  WRAPPER_UID_LABEL,
  type ItemObject,
  type ResourceType,
  type Wrapper,
  type WrapperObservation,
} from '@mcad/core';
import type { Caches } from '../../runtime/Caches';
import { wrapperKey } from '../wrapperKey';

export type ItemSighting = WrapperObservation['sightings'][number];

const keyOfType = (type: ResourceType) => `${apiVersionOf(type)} ${type.kind}`;

/** Many changes are to fields that are not kept. */
function isSameButForVersion(was?: ItemObject, is?: ItemObject): boolean {
  if (!was || !is) return false;
  const { resourceVersion } = is.metadata;
  return sameJson(
    { ...was, metadata: { ...was.metadata, resourceVersion } },
    is,
  );
}

interface LastState {
  object: ItemObject;
  /** False when only a fresh list showed that it had gone, so that `object` may be old. */
  watched: boolean;
}

export interface ItemListener {
  /** The wrapper with this key and UID, if it is following its items. */
  follows(key: string, uid: string): boolean;
  wake(key: string): void;
}

/** Watches the items that wrappers have made. A kind's watch starts when it is first needed. */
export class ItemWatches {
  private readonly caches = new Map<string, WatchCache<ItemObject>>();
  private readonly undo: (() => void | Promise<void>)[] = [];
  /** A job may finish and be deleted between two looks. By wrapper UID, then kind and name. */
  private readonly lastStates = new Map<string, Map<string, LastState>>();
  private readonly awaiting = new Set<string>();

  constructor(
    private readonly shared: Caches,
    private readonly listener: ItemListener,
  ) {
    this.follow(PODS, shared.pods as unknown as WatchCache<ItemObject>);
  }

  /** What the watch knows of one item. That it holds none proves nothing: it may lag. */
  lookAt(wrapper: Wrapper, type: ResourceType, name: string): ItemSighting {
    const cache = this.cacheOf(type);
    const object = cache.get(`${wrapper.namespace}/${name}`);
    if (object) return { is: 'present', object };
    if (!cache.synced) {
      this.awaiting.add(wrapperKey(wrapper.object));
      return { is: 'awaited' };
    }
    return { is: 'unknown', last: this.lastState(wrapper, type, name)?.object };
  }

  /** How an item that has been deleted was last seen. */
  lastState(wrapper: Wrapper, type: ResourceType, name: string) {
    return this.lastStates.get(wrapper.uid)?.get(`${type.kind}/${name}`);
  }

  /** Takes in the answer to a create or a look-up. False if the watch does not cover it. */
  note(type: ResourceType, object: ItemObject): boolean {
    this.cacheOf(type).noteWrite(object);
    return object.metadata.labels?.[WRAPPER_UID_LABEL] !== undefined;
  }

  forget(wrapperUid: string): void {
    this.lastStates.delete(wrapperUid);
  }

  /** Ends another subscription along with these. */
  endOnStop(unsubscribe: () => void): void {
    this.undo.push(unsubscribe);
  }

  async stop(): Promise<void> {
    await Promise.all(this.undo.map(undo => undo()));
  }

  private cacheOf(type: ResourceType): WatchCache<ItemObject> {
    const known = this.caches.get(keyOfType(type));
    if (known) return known;
    const cache = this.shared.create(type, {
      labelSelector: WRAPPER_UID_LABEL,
      transform: slimItem,
    });
    this.follow(type, cache);
    this.undo.push(() => cache.stop());
    cache.start();
    void cache.whenSynced().then(() => {
      for (const key of this.awaiting) this.listener.wake(key);
      this.awaiting.clear();
    });
    return cache;
  }

  private follow(type: ResourceType, cache: WatchCache<ItemObject>): void {
    this.caches.set(keyOfType(type), cache);
    const unsubscribe = cache.onChange((previous, current) => {
      const object = current ?? previous;
      const owner = object && controllerOf(object);
      if (!object || owner?.kind !== APP_WRAPPERS.kind) return;
      const key = wrapperKey({
        apiVersion: owner.apiVersion,
        metadata: { namespace: object.metadata.namespace, name: owner.name },
      });
      if (!current && this.listener.follows(key, owner.uid)) {
        const states = this.lastStates.get(owner.uid) ?? new Map();
        states.set(`${type.kind}/${object.metadata.name}`, {
          object,
          watched: cache.connected,
        });
        this.lastStates.set(owner.uid, states);
      }
      if (!isSameButForVersion(previous, current)) this.listener.wake(key);
    });
    this.undo.push(unsubscribe);
  }
}
