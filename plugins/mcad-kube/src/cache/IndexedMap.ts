/** What a cache holds for one object. */
export interface CacheEntry<T> {
  key: string;
  uid: string;
  version: bigint;
  object: T;
  /** The index buckets that it belongs to. */
  buckets: string[];
}

/** The bucket of the objects that have this value in this index. */
export const bucketOf = (index: string, value: string) => `${index}\0${value}`;

/** Entries by key and by bucket. */
export class IndexedMap<T> {
  private readonly byKey = new Map<string, CacheEntry<T>>();
  /** Most buckets never have a second entry, and a Map for each would outweigh it. */
  private readonly byBucket = new Map<string, CacheEntry<T> | Map<string, T>>();

  get size(): number {
    return this.byKey.size;
  }

  get(key: string): CacheEntry<T> | undefined {
    return this.byKey.get(key);
  }

  entries(): Iterable<CacheEntry<T>> {
    return this.byKey.values();
  }

  inBucket(bucket: string): T[] {
    const members = this.byBucket.get(bucket);
    if (members instanceof Map) return [...members.values()];
    return members ? [members.object] : [];
  }

  set(entry: CacheEntry<T>): void {
    this.leaveBuckets(entry.key);
    this.byKey.set(entry.key, entry);
    for (const bucket of entry.buckets) {
      const held = this.byBucket.get(bucket);
      const members =
        held instanceof Map ? held : held && new Map([[held.key, held.object]]);
      this.byBucket.set(bucket, members?.set(entry.key, entry.object) ?? entry);
    }
  }

  delete(key: string): void {
    this.leaveBuckets(key);
    this.byKey.delete(key);
  }

  private leaveBuckets(key: string) {
    for (const bucket of this.byKey.get(key)?.buckets ?? []) {
      const members = this.byBucket.get(bucket);
      if (members instanceof Map) members.delete(key);
      const hasOthers = members instanceof Map && members.size > 0;
      if (!hasOthers) this.byBucket.delete(bucket);
    }
  }
}
