import type { RootConfigService } from '@backstage/backend-plugin-api';
import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import { Places } from './Places';

/** An entity reference in full and in lower case. */
export function fullRef(reference: string, defaultKind: string): string {
  return stringifyEntityRef(parseEntityRef(reference, { defaultKind }));
}

/** The admin's mapping of namespaces to groups. Nothing that a user can write adds to it. */
export class Owners {
  static fromConfig(config: RootConfigService): Owners {
    const entries = config.getOptionalConfigArray('mcad.owners') ?? [];
    return new Owners(
      entries.map((entry, index) => ({
        group: fullRef(entry.getString('group'), 'group'),
        places: Places.fromConfig(entry, `mcad.owners[${index}]`),
      })),
    );
  }

  private constructor(
    private readonly entries: { group: string; places: Places }[],
  ) {}

  /** The groups that own a namespace. */
  of(cluster: string, namespace: string): string[] {
    const groups = this.entries
      .filter(({ places }) => places.has({ cluster, namespace }))
      .map(({ group }) => group);
    return [...new Set(groups)];
  }

  /** The names and patterns that have an owner in a cluster. */
  namespacesIn(cluster: string): string[] {
    return this.entries.flatMap(({ places }) => places.namespacesIn(cluster));
  }
}
