import {
  apiVersionOf,
  keyOf,
  type ApiObject,
  type ApiResource,
} from '../objects';
import { ApiError } from '../transport/ApiError';
import type { KubeClient } from '../transport/KubeClient';
import type { ObjectList, ObjectRef, WatchEvent } from '../transport/options';
import { bucketOf, type CacheEntry } from './IndexedMap';
import { ListWatch, type ListWatchOptions } from './ListWatch';
import { ObjectStore, type ChangeListener, type Revision } from './ObjectStore';
import { selectionMatcher } from './selectionMatcher';

/** What a `WatchCache` holds, and how. */
export interface WatchCacheOptions<T> extends ListWatchOptions {
  /**
   * Gives what is kept of an object. `held` is what the cache has under that name. If it
   * throws, that version is reported and skipped.
   */
  transform?: (object: T, held?: T) => T;
  /** For `byIndex`. An object with no value is left out of the index. */
  indexes?: Record<string, (object: T) => string | string[] | undefined>;
  /** Told of each failed list or watch, and of what a transform or a listener throws. */
  onError?: (error: Error) => void;
}

function parseVersion(resourceVersion: string): bigint {
  if (/^\d+$/.test(resourceVersion)) return BigInt(resourceVersion);
  throw new ApiError(
    'Server',
    `the resourceVersion "${resourceVersion}" is not a number`,
  );
}

function revisionOf(object: ApiObject): Revision {
  const { uid, resourceVersion } = object.metadata;
  return { key: keyOf(object), uid, version: parseVersion(resourceVersion) };
}

function subscribe<Listener>(listeners: Set<Listener>, listener: Listener) {
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
  };
}

/**
 * A live copy of the objects of one type. While the server is away it keeps what it has.
 * The objects that it gives are shared: never change them.
 *
 * Objects reach `transform` with `apiVersion` and `kind`, and without `managedFields`. One that was
 * deleted and created again is two changes. After a broken watch, unchanged objects keep their
 * identity. A refusal goes to `onError`, and is tried every 5 s or after `Retry-After`.
 */
export class WatchCache<T extends ApiObject = ApiObject> {
  private readonly store: ObjectStore<T>;
  private readonly source: ListWatch<T, CacheEntry<T> | undefined>;
  private readonly selects: (object: ApiObject) => boolean;
  private readonly changeListeners = new Set<ChangeListener<T>>();
  private readonly connectionListeners = new Set<(up: boolean) => void>();
  private readonly firstList = Promise.withResolvers<void>();
  private isSynced = false;
  private isConnected = false;

  constructor(
    client: KubeClient,
    readonly type: ApiResource,
    private readonly options: WatchCacheOptions<T> = {},
  ) {
    this.selects = selectionMatcher(type, options);
    this.store = new ObjectStore((previous, current) => {
      for (const listener of this.changeListeners) {
        this.contain(() => listener(previous, current));
      }
    });
    this.source = new ListWatch(client, type, options, {
      convert: (object: T) => this.heldAs(object) ?? this.toEntry(object),
      listed: list => this.applyList(list),
      watching: () => this.setConnected(true),
      changed: event => this.applyEvent(event),
      failed: error => {
        this.setConnected(false);
        this.report(error);
      },
    });
  }

  /** Whether the whole first list is in. It stays true. */
  get synced(): boolean {
    return this.isSynced;
  }

  /** False before the first list, and from a failure until a watch is open again. */
  get connected(): boolean {
    return this.isConnected;
  }

  /** False before the first list, and while an `optional` type is not served. */
  get served(): boolean {
    return this.source.isServed;
  }

  get size(): number {
    return this.store.contents.size;
  }

  /** Begins to list and watch, and keeps trying until `stop`. */
  start(): void {
    this.source.start();
  }

  /** Ends the watch for good, and resolves what waits in `whenSynced` and `refresh`. */
  async stop(): Promise<void> {
    await this.source.stop();
    this.firstList.resolve();
  }

  /** Resolves when the first list is in, or on `stop`. It never rejects: see `onError`. */
  whenSynced(): Promise<void> {
    return this.firstList.promise;
  }

  /** Resolves when a consistent list that began after this call is in, or on `stop`. */
  refresh(): Promise<void> {
    return this.source.relist();
  }

  /** The object with this `keyOf`. */
  get(key: string): T | undefined {
    return this.store.contents.get(key)?.object;
  }

  list(): T[] {
    return Array.from(this.store.contents.entries(), ({ object }) => object);
  }

  /** The objects that have this value in one of the `indexes`. */
  byIndex(name: string, value: string): T[] {
    if (!this.options.indexes?.[name]) {
      throw new Error(`the cache of ${this.type.plural} has no index ${name}`);
    }
    return this.store.contents.inBucket(bucketOf(name, value));
  }

  /** Tells of each change once it is in the cache. Returns the way to unsubscribe. */
  onChange(listener: ChangeListener<T>): () => void {
    return subscribe(this.changeListeners, listener);
  }

  /** Tells of each change of `connected`. Returns the way to unsubscribe. */
  onConnectionChange(listener: (connected: boolean) => void): () => void {
    return subscribe(this.connectionListeners, listener);
  }

  /** Takes in the whole object that a write or a GET answered with, unless the cache knows better. */
  noteWrite(object: T): void {
    if (!this.selects(object)) {
      // The watch would never tell of this object again, so it must not stay.
      const { key, uid, version } = revisionOf(object);
      this.store.notedDeparture(key, uid, version);
      return;
    }
    const entry = this.toEntry(object);
    if (entry && this.store.notedUpdate(entry)) this.source.expectEvent();
  }

  /** The object with this UID is gone, and not merely terminating. */
  noteDelete(object: { metadata: ObjectRef & { uid: string } }): void {
    this.store.notedDeparture(keyOf(object), object.metadata.uid);
  }

  private applyList(list: ObjectList<CacheEntry<T> | undefined>) {
    this.store.replace(
      list.items.filter(entry => entry !== undefined),
      parseVersion(list.resourceVersion),
    );
    if (this.isSynced) return;
    this.isSynced = true;
    this.setConnected(true);
    this.firstList.resolve();
  }

  private applyEvent({ type, object }: WatchEvent<T>) {
    const isNews =
      type === 'DELETED' || (type !== 'BOOKMARK' && !this.holds(object));
    const entry = isNews ? this.toEntry(object) : undefined;
    if (type === 'DELETED') {
      this.store.watchedDeletion(revisionOf(object), entry?.object);
    } else if (entry) {
      this.store.watchedUpdate(entry);
    } else {
      this.store.advance(parseVersion(object.metadata.resourceVersion));
    }
  }

  /** The watch repeats what our own writes were answered with. */
  private holds(object: T): boolean {
    const { key, version } = revisionOf(object);
    return (this.store.contents.get(key)?.version ?? -1n) >= version;
  }

  /** A later list repeats nearly all, and would hold each object twice until it is in. */
  private heldAs(object: T): CacheEntry<T> | undefined {
    const { uid, resourceVersion } = object.metadata;
    const held = this.store.contents.get(keyOf(object));
    const isSame = held?.uid === uid && `${held.version}` === resourceVersion;
    return isSame ? held : undefined;
  }

  private toEntry(raw: T): CacheEntry<T> | undefined {
    return this.contain(() => {
      const { transform, indexes = {} } = this.options;
      const { managedFields: _, ...metadata } =
        raw.metadata as T['metadata'] & {
          managedFields?: unknown;
        };
      const whole = {
        ...raw,
        apiVersion: apiVersionOf(this.type),
        kind: this.type.kind,
        metadata,
      };
      const object = transform ? transform(whole, this.get(keyOf(raw))) : whole;
      const buckets = Object.entries(indexes).flatMap(([name, valueOf]) => {
        const values = [valueOf(object) ?? []].flat();
        return values.map(value => bucketOf(name, value));
      });
      return { ...revisionOf(raw), object, buckets: buckets.slice() };
    });
  }

  private setConnected(connected: boolean) {
    if (connected === this.isConnected) return;
    this.isConnected = connected;
    for (const listener of this.connectionListeners) {
      this.contain(() => listener(connected));
    }
  }

  /** One bad object or listener must not stop the cache. */
  private contain<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.report(error as Error);
      return undefined;
    }
  }

  private report(error: Error) {
    try {
      this.options.onError?.(error);
    } catch {
      // There is nobody left to tell.
    }
  }
}
