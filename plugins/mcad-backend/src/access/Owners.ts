import type { RootConfigService } from '@backstage/backend-plugin-api';
import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';

interface Ownership {
  group: string;
  namespaces: string[];
  matcher: RegExp;
  clusters?: string[];
}

const NAMESPACE_PATTERN = /^[a-z0-9*-]+$/;

/** An entity reference in full and in lower case. A bare name is a group's. */
export function ownerRef(reference: string): string {
  return stringifyEntityRef(
    parseEntityRef(reference, { defaultKind: 'group' }),
  );
}

/** The admin's mapping of namespaces to groups. Nothing that a user can write adds to it. */
export class Owners {
  static fromConfig(config: RootConfigService): Owners {
    const entries = config.getOptionalConfigArray('mcad.owners') ?? [];
    return new Owners(
      entries.map((entry, index) => {
        const namespaces = entry.getStringArray('namespaces');
        const bad = namespaces.find(each => !NAMESPACE_PATTERN.test(each));
        if (bad !== undefined) {
          throw new Error(
            `mcad.owners[${index}].namespaces: "${bad}" is neither a namespace nor a pattern with *`,
          );
        }
        return {
          group: ownerRef(entry.getString('group')),
          namespaces,
          matcher: new RegExp(
            `^(${namespaces.join('|').replaceAll('*', '.*')})$`,
          ),
          clusters: entry.getOptionalStringArray('clusters'),
        };
      }),
    );
  }

  private constructor(private readonly entries: Ownership[]) {}

  /** The groups that own a namespace. */
  of(cluster: string, namespace: string): string[] {
    const groups = this.in(cluster)
      .filter(({ matcher }) => matcher.test(namespace))
      .map(({ group }) => group);
    return [...new Set(groups)];
  }

  /** The names and patterns that have an owner in a cluster. */
  namespacesIn(cluster: string): string[] {
    return this.in(cluster).flatMap(({ namespaces }) => namespaces);
  }

  private in(cluster: string) {
    return this.entries.filter(
      ({ clusters }) => clusters?.includes(cluster) ?? true,
    );
  }
}
