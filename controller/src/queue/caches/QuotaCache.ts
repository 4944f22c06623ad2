import type { WatchCache } from '@mcad/kube';
import {
  readForest,
  sameJson,
  type QuotaForest,
  type QuotaSubtree,
  type ResourceType,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';

const bearingOnTrees = (object: QuotaSubtree | undefined) =>
  object && [object.spec, object.metadata.labels];

/** The QuotaSubtrees of every group, and the trees that they make. */
export class QuotaCache {
  readonly caches: WatchCache<QuotaSubtree>[];
  private readonly adminNamespaces: string[];
  private known?: QuotaForest;

  constructor({ caches, options }: Runtime, types: readonly ResourceType[]) {
    this.adminNamespaces = options.quotaNamespaces;
    this.caches = types.map(type => caches.add<QuotaSubtree>(type));
    this.onChange((previous, current) => {
      const { namespace = '' } = (current ?? previous)?.metadata ?? {};
      const counts = this.adminNamespaces.includes(namespace);
      if (
        counts &&
        !sameJson(bearingOnTrees(previous), bearingOnTrees(current))
      ) {
        this.known = undefined;
      }
    });
  }

  /** The same object until a tree changes, which no edit in a user's namespace can cause. */
  forest(): QuotaForest {
    const counts = ({ metadata }: QuotaSubtree) =>
      this.adminNamespaces.includes(metadata.namespace ?? '');
    this.known ??= readForest(
      this.caches.flatMap(cache => cache.list()).filter(counts),
      this.adminNamespaces,
    );
    return this.known;
  }

  /** The forest that speaks for one object, also if that is ignored. */
  forestOf(object: QuotaSubtree): QuotaForest {
    return this.adminNamespaces.includes(object.metadata.namespace ?? '')
      ? this.forest()
      : readForest([object], this.adminNamespaces);
  }

  onChange(
    listener: (previous?: QuotaSubtree, current?: QuotaSubtree) => void,
  ): () => void {
    const undo = this.caches.map(cache => cache.onChange(listener));
    return () => undo.forEach(unsubscribe => unsubscribe());
  }
}
