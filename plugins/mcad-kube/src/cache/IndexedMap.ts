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
  private readonly byBucket = new Map<string, Map<string, T>>();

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
    return [...(this.byBucket.get(bucket)?.values() ?? [])];
  }

  set(entry: CacheEntry<T>): void {
    this.leaveBuckets(entry.key);
    this.byKey.set(entry.key, entry);
    for (const bucket of entry.buckets) {
      const members = this.byBucket.get(bucket) ?? new Map<string, T>();
      this.byBucket.set(bucket, members.set(entry.key, entry.object));
    }
  }

  delete(key: string): void {
    this.leaveBuckets(key);
    this.byKey.delete(key);
  }

  private leaveBuckets(key: string) {
    for (const bucket of this.byKey.get(key)?.buckets ?? []) {
      const members = this.byBucket.get(bucket);
      members?.delete(key);
      if (!members?.size) this.byBucket.delete(bucket);
    }
  }
}
