/** What it takes to address one kind of object on an API server. */
export interface ResourceType {
  /** Empty for the core group. */
  group: string;
  version: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

/** Splits `batch/v1` or `v1` into its group and version. */
export function parseApiVersion(apiVersion: string): {
  group: string;
  version: string;
} {
  const slash = apiVersion.indexOf('/');
  return {
    group: apiVersion.slice(0, Math.max(slash, 0)),
    version: apiVersion.slice(slash + 1),
  };
}

/** The `apiVersion` that objects of this type carry. */
export function apiVersionOf({ group, version }: ResourceType): string {
  return group ? `${group}/${version}` : version;
}

/** Describes a kind whose objects live in a namespace. */
export function namespacedType(
  apiVersion: string,
  kind: string,
  plural: string,
): ResourceType {
  return { ...parseApiVersion(apiVersion), kind, plural, namespaced: true };
}

/** Describes a kind whose objects belong to the whole cluster. */
export function clusterType(
  apiVersion: string,
  kind: string,
  plural: string,
): ResourceType {
  return { ...parseApiVersion(apiVersion), kind, plural, namespaced: false };
}
