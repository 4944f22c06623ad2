import type { ApiResource } from '../objects';
import { ApiError } from './ApiError';
import type { ObjectRef, RawRequest } from './options';

/** Names come from what users wrote, so none may lead to another path. */
function segment(value: unknown, what: string): string {
  if (value === undefined) throw new ApiError('Invalid', `a ${what} is needed`);
  if (
    typeof value !== 'string' ||
    /^\.{0,2}$|[/%]/.test(value) ||
    !value.isWellFormed()
  ) {
    throw new ApiError(
      'Invalid',
      `${JSON.stringify(value)} is not a valid ${what}`,
    );
  }
  return encodeURIComponent(value);
}

/** Where a version of an API group is served. */
export function groupPath(api: { group: string; version: string }): string {
  const root = api.group ? `/apis/${segment(api.group, 'group')}` : '/api';
  return `${root}/${segment(api.version, 'version')}`;
}

/** Where objects of a type are created. A cluster-scoped type ignores the namespace. */
export function collectionPath(type: ApiResource, namespace?: string): string {
  const scope = type.namespaced
    ? `/namespaces/${segment(namespace, 'namespace')}`
    : '';
  return `${groupPath(type)}${scope}/${segment(type.plural, 'resource')}`;
}

/** Where objects of a type are listed: in one namespace, or in all. */
export function listPath(type: ApiResource, namespace?: string): string {
  const namespaced = type.namespaced && namespace !== undefined;
  return collectionPath({ ...type, namespaced }, namespace);
}

/** The path of one object or its subresource, and the name that metrics give it. */
export function objectTarget(
  type: ApiResource,
  ref: ObjectRef,
  subresource?: string,
): Pick<RawRequest, 'path' | 'resource'> {
  const suffix =
    subresource === undefined ? '' : `/${segment(subresource, 'subresource')}`;
  return {
    path: `${collectionPath(type, ref.namespace)}/${segment(ref.name, 'name')}${suffix}`,
    resource: type.plural + suffix,
  };
}

/** A request's path with its query. */
export function withQuery({ path, query = {} }: RawRequest): string {
  if (!path.startsWith('/')) {
    throw new ApiError('Invalid', `the path ${path} does not start with /`);
  }
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    if (value !== undefined) search.set(key, String(value));
  }
  if (!search.size) return path;
  return `${path}${path.includes('?') ? '&' : '?'}${search}`;
}
