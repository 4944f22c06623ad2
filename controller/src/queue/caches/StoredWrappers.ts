import { isApiError, type KubeClient, type WatchCache } from '@mcad/kube';
import {
  podKeyOfWrapper,
  readWrapper,
  shareStrings,
  sharingSpec,
  type AppWrapper,
  type KubeObject,
  type ResourceType,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import type { WrapperListener, WrapperStore } from '../../runtime/WrapperStore';
import { writeStatus } from '../../runtime/writeStatus';

/** kubectl's annotation is a second copy of the whole spec. */
export function withoutLastApplied<T extends KubeObject>(object: T): T {
  const { 'kubectl.kubernetes.io/last-applied-configuration': _, ...kept } =
    object.metadata.annotations ?? {};
  return { ...object, metadata: { ...object.metadata, annotations: kept } };
}

export async function patchMetadata<T extends KubeObject>(
  client: KubeClient,
  cache: WatchCache<T>,
  { metadata }: KubeObject,
  changes: object,
): Promise<void> {
  const { resourceVersion } = metadata;
  const body = { metadata: { resourceVersion, ...changes } };
  try {
    cache.noteWrite(await client.patch<T>(cache.type, metadata, body));
  } catch (error) {
    if (!isApiError(error, 'Conflict', 'NotFound')) throw error;
  }
}

/** Thousands may wait or have finished, mostly in the same words. The other versions are soon replaced. */
function toKeep(object: AppWrapper, held?: AppWrapper): AppWrapper {
  const kept = sharingSpec(withoutLastApplied(object), held);
  const { metadata, spec, status } = kept;
  if (spec !== held?.spec) shareStrings(spec);
  if (['Queued', 'Finished'].includes(status?.mcad?.phase ?? ''))
    shareStrings([metadata, status]);
  return kept;
}

/** The AppWrappers of one group. */
export class StoredWrappers implements WrapperStore {
  private readonly client: KubeClient;
  private readonly cache: WatchCache<AppWrapper>;

  constructor({ caches, client }: Runtime, type: ResourceType) {
    this.client = client;
    this.cache = caches.add<AppWrapper>(type, {
      transform: toKeep,
      indexes: { pods: object => podKeyOfWrapper(readWrapper(object)) },
    });
  }

  get(key: string): AppWrapper | undefined {
    return this.cache.get(key);
  }

  list(): AppWrapper[] {
    return this.cache.list();
  }

  ownersOf(podKey: string): AppWrapper[] {
    return this.cache.byIndex('pods', podKey);
  }

  onChange(listener: WrapperListener): () => void {
    return this.cache.onChange(listener);
  }

  write(object: AppWrapper, status: unknown): Promise<boolean> {
    return writeStatus(this.client, this.cache, object, status);
  }

  patchMetadata(object: AppWrapper, changes: object): Promise<void> {
    return patchMetadata(this.client, this.cache, object, changes);
  }
}
