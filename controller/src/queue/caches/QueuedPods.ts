import type { WatchCache } from '@mcad/kube';
import {
  keyOf,
  queuedPodKey,
  sameJson,
  sharingSpec,
  wrappersOfPods,
  type AppWrapper,
  type Pod,
  type QueuedObject,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import { ProjectedWrappers } from './ProjectedWrappers';

const isSameEntry = (a: AppWrapper, b: AppWrapper) =>
  keyOf(a) === keyOf(b) && a.metadata.uid === b.metadata.uid;

/** The queued Pods, alone or in groups, as the wrappers that they stand for. */
export class QueuedPods extends ProjectedWrappers {
  protected readonly objects: WatchCache<QueuedObject>;
  /** By the `queuedPodKey` of their Pods. */
  private readonly entries = new Map<string, AppWrapper[]>();

  constructor({ caches: { pods }, client }: Runtime) {
    super(client);
    this.objects = pods as unknown as WatchCache<QueuedObject>;
    pods.onChange((was, is) => {
      const keys = [was, is].map(pod => pod && queuedPodKey(pod));
      for (const key of new Set(keys))
        if (key) this.review(key, pods.byIndex('queued', key));
    });
  }

  /** An entry takes the name of its first Pod. When that goes, the entry is told of as gone, and then as new. */
  private review(key: string, pods: Pod[]): void {
    const before = this.entries.get(key) ?? [];
    const earlier = (entry: AppWrapper) =>
      before.find(each => isSameEntry(each, entry));
    const after = wrappersOfPods(pods).map(entry => {
      const known = earlier(entry);
      // A verdict is for one very version, so another entry's change must not make a new one.
      return known && sameJson(known, entry)
        ? known
        : sharingSpec(entry, known);
    });
    if (after.length) this.entries.set(key, after);
    else this.entries.delete(key);
    for (const entry of before) {
      if (!after.some(each => isSameEntry(each, entry))) this.replace(entry);
    }
    for (const entry of after.filter(each => !before.includes(each)))
      this.replace(earlier(entry), entry);
  }
}
