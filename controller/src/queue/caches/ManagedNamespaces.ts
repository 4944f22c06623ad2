import { isManaged, managedAmong, type KubeObject } from '@mcad/core';
import type { WatchCache } from '@mcad/kube';

const hasLabel = (namespace?: KubeObject) =>
  namespace !== undefined && isManaged(namespace);

/** The namespaces that admins have labelled, in which every pod uses quota. */
export class ManagedNamespaces {
  private known?: ReadonlySet<string>;

  constructor(private readonly namespaces: WatchCache) {
    this.onChange(() => (this.known = undefined));
  }

  /** The same set until a label changes. */
  names(): ReadonlySet<string> {
    return (this.known ??= managedAmong(this.namespaces.list()));
  }

  onChange(listener: () => void): () => void {
    return this.namespaces.onChange((previous, current) => {
      if (hasLabel(previous) !== hasLabel(current)) listener();
    });
  }
}
