import type { V1ObjectMeta } from '@kubernetes/client-node';

/** What it takes to address one kind of object, as discovery tells it. */
export interface ApiResource {
  /** Empty for the core group. */
  group: string;
  version: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

type AlwaysSet = 'name' | 'uid' | 'resourceVersion';
type Times = 'creationTimestamp' | 'deletionTimestamp';

/** An object of any kind as the API server sends it, so with its times as text. */
export interface ApiObject {
  apiVersion?: string;
  kind?: string;
  metadata: Omit<V1ObjectMeta, Times | 'managedFields'> &
    Record<AlwaysSet | 'creationTimestamp', string> & {
      deletionTimestamp?: string;
    };
}

export function apiVersionOf({ group, version }: ApiResource): string {
  return group ? `${group}/${version}` : version;
}

export function keyOf(object: {
  metadata: { name: string; namespace?: string };
}): string {
  const { namespace, name } = object.metadata;
  return namespace ? `${namespace}/${name}` : name;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
