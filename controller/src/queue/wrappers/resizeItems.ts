import type {
  ResourceType,
  Wrapper,
  WrapperStep,
  WriteStatus,
} from '@mcad/core';
import { isApiError, type KubeClient } from '@mcad/kube';

/** Gives a wrapper's items their recorded size. Resolves to the status that is to follow. */
export async function resizeItems(
  client: KubeClient,
  { namespace, record }: Wrapper,
  types: readonly (ResourceType | undefined)[],
  { patches, done, refused }: Extract<WrapperStep, { do: 'resize' }>,
): Promise<WriteStatus> {
  for (const { index, child, operations } of patches) {
    const own = types[index];
    if (!own) return refused('the cluster no longer serves its kind');
    const type = child
      ? { ...own, kind: child.kind, plural: `${child.kind.toLowerCase()}s` }
      : own;
    const name = child?.name ?? record.items?.[index]?.name ?? '';
    try {
      await client.patch(type, { namespace, name }, operations, {
        strategy: 'json',
        metadataOnly: true,
      });
    } catch (error) {
      if (isApiError(error, 'Invalid', 'Forbidden') && !error.passing)
        return refused(error.message);
      // One that has gone makes no more pods.
      if (!isApiError(error, 'NotFound')) throw error;
    }
  }
  return done;
}
