import { IndexedMap, type CacheEntry } from './IndexedMap';

/** An addition has no `previous`, and a deletion no `current`. */
export type ChangeListener<T> = (
  previous: T | undefined,
  current: T | undefined,
) => void;

/** Which object, at which version. */
export type Revision = Pick<CacheEntry<unknown>, 'key' | 'uid' | 'version'>;

/** Far more than can depart while a watch lags. */
const REMEMBERED_DEPARTURES = 10_000;
const FOR_GOOD = 2n ** 64n;

/**
 * Merges two sources that race: the server's history (lists and watch events, in order),
 * and notes, which are answers to our own requests and may be ahead of it or behind.
 */
export class ObjectStore<T> {
  readonly contents = new IndexedMap<T>();
  /** The history has been applied up to this version. */
  private position = 0n;
  /** By UID, the version up to which a note says that an object is not ours to hold. */
  private readonly departed = new Map<string, bigint>();
  private readonly changes: Parameters<ChangeListener<T>>[] = [];
  private announcing = false;

  constructor(private readonly listener: ChangeListener<T>) {}

  /** Applies a whole list, and only then announces what it changed. */
  replace(entries: CacheEntry<T>[], version: bigint): void {
    // Versions go back when etcd is restored, and then nothing that we knew holds.
    const rewound = version < this.position;
    if (rewound) this.departed.clear();
    const listed = new Map(entries.map(entry => [entry.key, entry]));
    for (const held of this.contents.entries()) {
      if (held.version > version && !rewound) listed.delete(held.key);
      else if (!listed.has(held.key)) this.remove(held);
    }
    for (const entry of listed.values()) {
      if (!this.hasDeparted(entry)) this.put(entry);
    }
    this.position = version;
    this.announce();
  }

  /** The watch has nothing more to say up to this version. */
  advance(version: bigint): void {
    if (version > this.position) this.position = version;
  }

  watchedUpdate(entry: CacheEntry<T>): void {
    this.advance(entry.version);
    this.putIfNewer(entry);
  }

  watchedDeletion(revision: Revision, finalState: T | undefined): void {
    this.advance(revision.version);
    const held = this.contents.get(revision.key);
    if (!held || held.version > revision.version) return;
    this.remove(held, held.uid === revision.uid ? finalState : undefined);
    this.announce();
  }

  /** False if the history has already told of this version, and of any deletion since. */
  notedUpdate(entry: CacheEntry<T>): boolean {
    if (entry.version <= this.position) return false;
    this.putIfNewer(entry);
    return true;
  }

  /** The object is gone, or with a `version`, was outside the selection at that version. */
  notedDeparture(key: string, uid: string, version = FOR_GOOD): void {
    if (version <= this.position) return;
    this.rememberDeparture(uid, version);
    const held = this.contents.get(key);
    if (held?.uid !== uid || held.version > version) return;
    this.remove(held);
    this.announce();
  }

  private rememberDeparture(uid: string, version: bigint) {
    if (version > (this.departed.get(uid) ?? 0n)) {
      this.departed.set(uid, version);
    }
    for (const oldest of this.departed.keys()) {
      if (this.departed.size <= REMEMBERED_DEPARTURES) break;
      this.departed.delete(oldest);
    }
  }

  private hasDeparted({ uid, version }: Revision): boolean {
    return version <= (this.departed.get(uid) ?? -1n);
  }

  private putIfNewer(entry: CacheEntry<T>) {
    const held = this.contents.get(entry.key);
    if (held && held.version >= entry.version) return;
    if (this.hasDeparted(entry)) return;
    if (held && held.uid !== entry.uid) {
      this.rememberDeparture(held.uid, FOR_GOOD);
    }
    this.put(entry);
    this.announce();
  }

  private put(entry: CacheEntry<T>) {
    const held = this.contents.get(entry.key);
    const previous = held?.uid === entry.uid ? held : undefined;
    if (previous?.version === entry.version) return;
    if (held && !previous) this.remove(held);
    this.contents.set(entry);
    this.changes.push([previous?.object, entry.object]);
  }

  private remove(held: CacheEntry<T>, finalState = held.object) {
    this.contents.delete(held.key);
    this.changes.push([finalState, undefined]);
  }

  /** What a listener itself changes is announced after what came before it. */
  private announce() {
    if (this.announcing) return;
    this.announcing = true;
    for (const change of this.changes) this.listener(...change);
    this.changes.length = 0;
    this.announcing = false;
  }
}
