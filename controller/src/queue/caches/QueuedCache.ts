import type { WatchCache } from '@mcad/kube';
import {
  asWrapperIn,
  isManaged,
  keyOf,
  sharingSpec,
  whyNotQueued,
  type AppWrapper,
  type QUEUED_KINDS,
  type QueuedObject,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import { isKueues } from './isKueues';
import { ProjectedWrappers } from './ProjectedWrappers';
import { withoutLastApplied } from './StoredWrappers';

/** A namespace may get its label at any time, so what would then be queued is kept whole. */
function slimUnlessQueued(object: QueuedObject): QueuedObject {
  if (!whyNotQueued(object, true)) return withoutLastApplied(object);
  const { name, namespace, uid, resourceVersion, creationTimestamp } =
    object.metadata;
  return {
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
  };
}

/** The queued objects of one kind, as the wrappers that they stand for. */
export class QueuedCache extends ProjectedWrappers {
  protected readonly objects: WatchCache<QueuedObject>;
  private readonly yieldsToKueue: boolean;

  constructor(
    { caches, client, options: flags }: Runtime,
    { type }: (typeof QUEUED_KINDS)[number],
    private readonly namespaces: WatchCache,
  ) {
    super(client);
    this.yieldsToKueue = flags.externalQueue;
    const options = {
      transform: slimUnlessQueued,
      indexes: {
        namespace: ({ metadata, spec }: QueuedObject) =>
          spec && metadata.namespace,
      },
    };
    const isBuiltIn = !type.group.includes('.');
    this.objects = isBuiltIn
      ? caches.add(type, options)
      : caches.addDispensable(type, options);
    this.objects.onChange((was, is) => {
      const object = is ?? was;
      if (object) this.review(keyOf(object));
    });
    namespaces.onChange((was, is) => {
      if (is && isManaged(is) !== (!!was && isManaged(was)))
        this.reviewAll(this.objects.byIndex('namespace', is.metadata.name));
    });
  }

  private reviewAll(objects: QueuedObject[]): void {
    for (const object of objects) this.review(keyOf(object));
  }

  private project(object: QueuedObject): AppWrapper | undefined {
    if (this.yieldsToKueue && isKueues(object)) return undefined;
    const namespace = this.namespaces.get(object.metadata.namespace ?? '');
    return asWrapperIn(object, {
      isNamespaceManaged: namespace && isManaged(namespace),
    });
  }

  private review(key: string): void {
    const object = this.objects.get(key);
    const previous = this.get(key);
    const projected = object && this.project(object);
    const current = projected && sharingSpec(projected, previous);
    if (previous || current) this.replace(previous, current);
  }
}
