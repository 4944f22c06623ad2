import type { WatchCache } from '@mcad/kube';
import {
  apiVersionOf,
  QUEUED_KINDS,
  QUEUED_TYPES,
  type AppWrapper,
  type ResourceType,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import type { WrapperListener, WrapperStore } from '../../runtime/WrapperStore';
import { QueuedCache } from './QueuedCache';
import { QueuedPods } from './QueuedPods';
import { StoredWrappers } from './StoredWrappers';
import { keyPrefixOf } from '../wrapperKey';

/** The wrappers of every group and the queued objects of every kind as one cache, by `wrapperKey`. */
export class WrapperCache implements WrapperStore {
  private readonly sources = new Map<string, WrapperStore>();

  /** Without `namespaces`, no object is queued. */
  constructor(
    runtime: Runtime,
    types: readonly ResourceType[],
    namespaces?: WatchCache,
  ) {
    for (const type of types) this.add(type, new StoredWrappers(runtime, type));
    if (!namespaces) return;
    for (const kind of QUEUED_KINDS) {
      const source =
        kind.type === QUEUED_TYPES.Pod
          ? new QueuedPods(runtime)
          : new QueuedCache(runtime, kind, namespaces);
      this.add(kind.type, source);
    }
  }

  get(key: string): AppWrapper | undefined {
    // A namespace has no colon, though a name may.
    const [, prefix = '', inSource = key] = /^([^/:]+:)(.*)$/s.exec(key) ?? [];
    return this.sources.get(prefix)?.get(inSource);
  }

  list(): AppWrapper[] {
    return [...this.sources.values()].flatMap(source => source.list());
  }

  ownersOf(podKey: string): AppWrapper[] {
    return [...this.sources.values()].flatMap(each => each.ownersOf(podKey));
  }

  onChange(listener: WrapperListener): () => void {
    const undo = [...this.sources.values()].map(s => s.onChange(listener));
    return () => undo.forEach(unsubscribe => unsubscribe());
  }

  write(...args: Parameters<WrapperStore['write']>): Promise<boolean> {
    return this.sourceOf(args[0]).write(...args);
  }

  patchMetadata(object: AppWrapper, changes: object): Promise<void> {
    return this.sourceOf(object).patchMetadata(object, changes);
  }

  private add(type: ResourceType, source: WrapperStore): void {
    const typed = { apiVersion: apiVersionOf(type), kind: type.kind };
    this.sources.set(keyPrefixOf(typed), source);
  }

  private sourceOf(object: AppWrapper): WrapperStore {
    const source = this.sources.get(keyPrefixOf(object));
    if (!source) throw new Error(`${object.apiVersion} is not watched`);
    return source;
  }
}
