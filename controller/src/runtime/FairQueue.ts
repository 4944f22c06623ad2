export const namespaceOf = (key: string) => key.slice(0, key.indexOf('/') + 1);

/** Keys in order of arrival within each namespace. The namespaces take turns. */
export class FairQueue {
  private readonly byNamespace = new Map<string, Set<string>>();

  get isEmpty(): boolean {
    return this.byNamespace.size === 0;
  }

  has(key: string): boolean {
    return this.byNamespace.get(namespaceOf(key))?.has(key) ?? false;
  }

  add(key: string): void {
    const namespace = namespaceOf(key);
    const keys = this.byNamespace.get(namespace) ?? new Set();
    this.byNamespace.set(namespace, keys.add(key));
  }

  delete(key: string): void {
    const namespace = namespaceOf(key);
    const keys = this.byNamespace.get(namespace);
    if (keys?.delete(key) && !keys.size) this.byNamespace.delete(namespace);
  }

  /** The next key, of a namespace that passes the test. */
  take(mayGo = (_namespace: string) => true): string | undefined {
    const first = this.firstThat(mayGo);
    if (!first) return undefined;
    const [namespace, keys] = first;
    const [key = ''] = keys;
    keys.delete(key);
    this.byNamespace.delete(namespace);
    if (keys.size) this.byNamespace.set(namespace, keys);
    return key;
  }

  private firstThat(mayGo: (namespace: string) => boolean) {
    for (const entry of this.byNamespace) if (mayGo(entry[0])) return entry;
    return undefined;
  }
}
