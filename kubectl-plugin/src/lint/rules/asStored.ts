import { withoutNulls, type KubeObject, type Manifest } from '@mcad/core';

/** A well-formed manifest as the API server would store it. `order` stands for its age. */
export function asStored<T extends KubeObject>(
  manifest: Manifest,
  namespace = 'default',
  order = 0,
): T {
  const { status: _, metadata, ...rest } = withoutNulls(manifest) as Manifest;
  return {
    ...rest,
    metadata: {
      ...metadata,
      name: metadata?.name || `${metadata?.generateName ?? ''}${order}`,
      namespace: metadata?.namespace || namespace,
      uid: String(order),
      resourceVersion: '1',
      creationTimestamp: new Date(order * 1000).toISOString(),
    },
  } as unknown as T;
}
