import { NAMESPACES, type WatchCache } from '@mcad/kube';
import {
  MAX_PRIORITY_ANNOTATION,
  readPriorityCaps,
  slimMetadata,
  type KubeObject,
  type QueueContext,
} from '@mcad/core';
import type { Runtime } from '../runtime/Component';

const capOn = (namespace: KubeObject | undefined) =>
  namespace?.metadata.annotations?.[MAX_PRIORITY_ANNOTATION];

/** The caps that admins have put on namespaces. */
export class PriorityCapCache {
  private readonly namespaces: WatchCache;
  private known?: QueueContext['caps'];

  constructor(private readonly runtime: Runtime) {
    this.namespaces = runtime.caches.add(NAMESPACES, {
      transform: ({ metadata }) => ({ metadata: slimMetadata(metadata) }),
    });
    this.onChange(() => (this.known = undefined));
  }

  /** The same object until a cap changes. */
  caps(): QueueContext['caps'] {
    if (this.known) return this.known;
    const { options, log } = this.runtime;
    this.known = readPriorityCaps(this.namespaces.list(), options.maxPriority);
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
    return this.namespaces.onChange((previous, current) => {
      if (capOn(previous) !== capOn(current)) listener();
    });
  }
}
