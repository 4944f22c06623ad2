import { isApiError, type KubeClient, type WatchCache } from '@mcad/kube';
import {
  podKeyOfWrapper,
  readWrapper,
  sharingSpec,
  typeOfWrapper,
  type AppWrapper,
  type ResourceType,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { writeStatus } from '../runtime/writeStatus';

/** kubectl's annotation is a second copy of the whole spec. */
export function withoutLastApplied(wrapper: AppWrapper): AppWrapper {
  const { 'kubectl.kubernetes.io/last-applied-configuration': _, ...kept } =
    wrapper.metadata.annotations ?? {};
  return { ...wrapper, metadata: { ...wrapper.metadata, annotations: kept } };
}

/** The wrappers of every group as one cache, by `wrapperKey`. */
export class WrapperCache {
  private readonly client: KubeClient;
  private readonly byGroup = new Map<string, WatchCache<AppWrapper>>();

  constructor({ caches, client }: Runtime, types: readonly ResourceType[]) {
    this.client = client;
    for (const type of types) {
      const cache = caches.add<AppWrapper>(type, {
        transform: (object, held) =>
          sharingSpec(withoutLastApplied(object), held),
        indexes: { pods: object => podKeyOfWrapper(readWrapper(object)) },
      });
      this.byGroup.set(type.group, cache);
    }
  }

  get(key: string): AppWrapper | undefined {
    // A namespace has no colon, though a name may.
    const [, group, inGroup = key] = /^([^/:]+):(.*)$/s.exec(key) ?? [];
    return this.byGroup.get(group ?? typeOfWrapper({}).group)?.get(inGroup);
  }

  list(): AppWrapper[] {
    return [...this.byGroup.values()].flatMap(cache => cache.list());
  }

  /** Those whose pods have this `wrapperKeyOfPod`. */
  ownersOf(podKey: string): AppWrapper[] {
    return [...this.byGroup.values()].flatMap(c => c.byIndex('pods', podKey));
  }

  onChange(
    listener: (previous?: AppWrapper, current?: AppWrapper) => void,
  ): () => void {
    const undo = [...this.byGroup.values()].map(c => c.onChange(listener));
    return () => undo.forEach(unsubscribe => unsubscribe());
  }

  /** As `writeStatus`. */
  write(object: AppWrapper, status: unknown): Promise<boolean> {
    return writeStatus(this.client, this.cacheOf(object), object, status);
  }

  /** Patches that very version. If it has changed or gone, the watch is about to say so. */
  async patchMetadata(object: AppWrapper, changes: object): Promise<void> {
    const cache = this.cacheOf(object);
    const { resourceVersion } = object.metadata;
    const body = { metadata: { resourceVersion, ...changes } };
    try {
      cache.noteWrite(
        await this.client.patch(cache.type, object.metadata, body),
      );
    } catch (error) {
      if (!isApiError(error, 'Conflict', 'NotFound')) throw error;
    }
  }

  private cacheOf(object: AppWrapper): WatchCache<AppWrapper> {
    const cache = this.byGroup.get(typeOfWrapper(object).group);
    if (!cache) throw new Error(`${object.apiVersion} is not watched`);
    return cache;
  }
}
