const namespaceOf = (key: string) => key.slice(0, key.indexOf('/') + 1);

/** Keys in order of arrival within each namespace. The namespaces take turns. */
export class FairLine {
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

  take(): string | undefined {
    const [first] = this.byNamespace;
    if (!first) return undefined;
    const [namespace, keys] = first;
    const [key = ''] = keys;
    keys.delete(key);
    this.byNamespace.delete(namespace);
    if (keys.size) this.byNamespace.set(namespace, keys);
    return key;
  }
}
