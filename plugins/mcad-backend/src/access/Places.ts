import type { RootConfigService } from '@backstage/backend-plugin-api';

const NAMESPACE_PATTERN = /^[a-z0-9*-]+$/;

/** A namespace in a cluster, or with none, the cluster as a whole. */
export interface GrantPlace {
  cluster: string;
  namespace?: string;
}

/** The `namespaces` and `clusters` of one entry in the configuration. */
export class Places {
  /** `key` is the entry's, for errors. */
  static fromConfig(entry: RootConfigService, key: string): Places {
    const namespaces = entry.getOptionalStringArray('namespaces');
    if (!namespaces) {
      throw new Error(`${key}.namespaces is missing; ['*'] stands for all`);
    }
    const bad = namespaces.find(each => !NAMESPACE_PATTERN.test(each));
    if (bad !== undefined) {
      throw new Error(
        `${key}.namespaces: "${bad}" is neither a namespace nor a pattern with *`,
      );
    }
    return new Places(namespaces, entry.getOptionalStringArray('clusters'));
  }

  private readonly matcher: RegExp;

  constructor(
    private readonly namespaces: string[],
    private readonly clusters?: string[],
  ) {
    this.matcher = new RegExp(
      `^(${namespaces.join('|').replaceAll('*', '.*')})$`,
    );
  }

  /** Only `*` gives a cluster as a whole. */
  has({ cluster, namespace }: GrantPlace): boolean {
    const names = this.namespacesIn(cluster);
    if (!namespace) return names.includes('*');
    return names.length > 0 && this.matcher.test(namespace);
  }

  /** The names and patterns that hold in a cluster. */
  namespacesIn(cluster: string): string[] {
    return (this.clusters?.includes(cluster) ?? true) ? this.namespaces : [];
  }
}
