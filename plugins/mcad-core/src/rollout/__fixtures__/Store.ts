import { isRecord, sameJson, toTimestamp, type KubeObject } from '../../kube';

const idOf = ({ kind, metadata }: KubeObject) =>
  `${kind}/${metadata.namespace}/${metadata.name}`;

/** As on the wire, and frozen so that a decision that changes its input throws. */
function stored<T>(object: T): T {
  return JSON.parse(JSON.stringify(object), (_, value) => Object.freeze(value));
}

/** RFC 7386. */
function mergePatch(target: unknown, patch: unknown): any {
  if (!isRecord(patch)) return patch;
  const result = isRecord(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (value !== undefined) result[key] = mergePatch(result[key], value);
  }
  return result;
}

/** The objects of an API server, or of a cache of one. */
export class Store {
  version = 0;
  private objects = new Map<string, KubeObject>();

  list<T extends KubeObject>(kind: string): T[] {
    return [...this.objects.values()].filter(each => each.kind === kind) as T[];
  }

  current<T extends KubeObject>(object: T): T | undefined {
    return this.objects.get(idOf(object)) as T | undefined;
  }

  /** Whether a write with this object's `resourceVersion` would be accepted. */
  isCurrent(object: KubeObject): boolean {
    const { resourceVersion } = object.metadata;
    return this.current(object)?.metadata.resourceVersion === resourceVersion;
  }

  /** Returns undefined if the name is taken. */
  create<T extends KubeObject>(manifest: any, now: number): T | undefined {
    if (this.current(manifest)) return undefined;
    const metadata = {
      uid: `uid-${this.version}`,
      creationTimestamp: toTimestamp(now),
      ...manifest.metadata,
    };
    return this.update({ ...manifest, metadata });
  }

  update<T extends KubeObject & { spec?: unknown }>(object: T): T {
    const before = this.current(object);
    if (before && sameJson(before, object)) return before;
    const generation =
      (before?.metadata.generation ?? 0) +
      Number(!sameJson(before?.spec, object.spec));
    const resourceVersion = String(++this.version);
    const metadata = { ...object.metadata, resourceVersion, generation };
    const after = stored({ ...object, metadata });
    this.objects.set(idOf(after), after);
    return after;
  }

  patch<T extends KubeObject>(object: T, patch: unknown): T {
    return this.update(mergePatch(this.current(object), patch));
  }

  /** Removes an object, and what has no other owner as garbage collection would. */
  remove(object: KubeObject, policy: 'cascade' | 'orphan' = 'cascade') {
    this.objects.delete(idOf(object));
    this.version++;
    for (const each of [...this.objects.values()]) {
      const owners = this.current(each)?.metadata.ownerReferences ?? [];
      const left = owners.filter(({ uid }) => uid !== object.metadata.uid);
      if (left.length === owners.length) continue;
      const ownerReferences = left.length ? left : null;
      if (policy === 'cascade' && !ownerReferences) this.remove(each);
      else this.patch(each, { metadata: { ownerReferences } });
    }
  }

  /** Catches up with another store, on one object or on all. */
  copyFrom(source: Store, object?: KubeObject) {
    if (!object) {
      this.objects = new Map(source.objects);
      return;
    }
    const latest = source.current(object);
    if (latest) this.objects.set(idOf(object), latest);
    else this.objects.delete(idOf(object));
  }
}
