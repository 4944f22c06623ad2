/** The annotations of Backstage's Kubernetes plugin that tie an entity to its work. */
export const ENTITY_ANNOTATIONS = {
  /** Annotation that you set on a catalog entity: shows the wrappers and roll-outs that have a label of this name and value. */
  id: 'backstage.io/kubernetes-id',
  /** Annotation that you set on a catalog entity: shows only those in this namespace. By itself, all that are in it. */
  namespace: 'backstage.io/kubernetes-namespace',
  /** Annotation that you set on a catalog entity: shows those whose own labels match, in place of the id. */
  labelSelector: 'backstage.io/kubernetes-label-selector',
} as const;

/** Parameters for either list. They narrow it, and grant nothing. */
export interface EntityFilter {
  namespace?: string;
  labelSelector?: string;
}

/**
 * What an entity's annotations select, or undefined if it has none of them. As in the
 * Kubernetes plugin, a label selector takes the place of the id.
 */
export function entityFilter(
  annotations: Record<string, string> = {},
): EntityFilter | undefined {
  const read = (key: string) => annotations[key]?.trim() || undefined;
  const id = read(ENTITY_ANNOTATIONS.id);
  const namespace = read(ENTITY_ANNOTATIONS.namespace);
  const labelSelector =
    read(ENTITY_ANNOTATIONS.labelSelector) ??
    (id && `${ENTITY_ANNOTATIONS.id}=${id}`);
  return namespace || labelSelector ? { namespace, labelSelector } : undefined;
}
