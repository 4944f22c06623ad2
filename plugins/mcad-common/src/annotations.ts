/** The annotations of Backstage's Kubernetes plugin that tie an entity to its work. */
export const ENTITY_ANNOTATIONS = {
  id: 'backstage.io/kubernetes-id',
  namespace: 'backstage.io/kubernetes-namespace',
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
