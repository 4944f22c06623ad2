import { NAMESPACES, PRIORITY_CLASSES, type WatchCache } from '@mcad/kube';
import {
  MAX_PRIORITY_ANNOTATION,
  readPriorityCaps,
  slimMetadata,
  type KubeObject,
  type QueueContext,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';

const capOn = (namespace: KubeObject | undefined) =>
  namespace?.metadata.annotations?.[MAX_PRIORITY_ANNOTATION];

interface PriorityClass extends KubeObject {
  value: number;
}

/** The caps that admins have put on namespaces, and their PriorityClasses. */
export class PriorityCapCache {
  readonly namespaces: WatchCache;
  private readonly classes: WatchCache<PriorityClass>;
  private known?: QueueContext['caps'];

  constructor(private readonly runtime: Runtime) {
    this.namespaces = runtime.caches.add(NAMESPACES, {
      transform: ({ metadata }) => ({ metadata: slimMetadata(metadata) }),
    });
    this.classes = runtime.caches.add<PriorityClass>(PRIORITY_CLASSES);
    this.onChange(() => (this.known = undefined));
  }

  /** The same object until a cap or a class changes. */
  caps(): QueueContext['caps'] {
    if (this.known) return this.known;
    const { options, log } = this.runtime;
    this.known = {
      ...readPriorityCaps(this.namespaces.list(), options.maxPriority),
      classes: new Map(
        this.classes.list().map(each => [each.metadata.name, each.value]),
      ),
    };
    for (const namespace of this.known.malformed) {
      const cap = this.known.byNamespace.get(namespace);
      log.error(
        { namespace },
        `${MAX_PRIORITY_ANNOTATION} is no whole number, so priority is capped at ${cap}`,
      );
    }
    return this.known;
  }

  onChange(listener: () => void): () => void {
    const undo = [
      this.namespaces.onChange((previous, current) => {
        if (capOn(previous) !== capOn(current)) listener();
      }),
      this.classes.onChange((previous, current) => {
        if (previous?.value !== current?.value) listener();
      }),
    ];
    return () => undo.forEach(unsubscribe => unsubscribe());
  }
}
