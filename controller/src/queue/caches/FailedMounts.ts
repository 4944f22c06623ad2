import { slimMetadata, type KubeObject, type Pod } from '@mcad/core';
import { EVENTS, type WatchCache } from '@mcad/kube';
import type { Caches } from '../../runtime/Caches';

interface MountEvent extends KubeObject {
  involvedObject: { name?: string; uid?: string };
  message?: string;
}

/** The Events in which kubelets say that they cannot mount a volume. A pod's status does not say it. */
export class FailedMounts {
  private readonly events: WatchCache<MountEvent>;

  constructor(private readonly caches: Caches) {
    this.events = caches.add<MountEvent>(EVENTS, {
      fieldSelector: 'reason=FailedMount',
      transform: ({ metadata, involvedObject: { name, uid }, message }) => ({
        metadata: slimMetadata(metadata),
        involvedObject: { name, uid },
        message,
      }),
      indexes: { pod: ({ involvedObject }) => involvedObject.uid },
    });
  }

  /** Only its own namespace speaks for a pod. */
  of({ metadata: { uid, namespace } }: Pod): string[] {
    return this.events
      .byIndex('pod', uid)
      .filter(({ metadata }) => metadata.namespace === namespace)
      .flatMap(({ message }) => message ?? []);
  }

  /** Tells of each pod that an Event is about. Returns the way to unsubscribe. */
  onChange(listener: (pod: Pod) => void): () => void {
    return this.events.onChange((was, is) => {
      const { metadata, involvedObject } = is ?? was ?? {};
      const key = `${metadata?.namespace}/${involvedObject?.name}`;
      const pod = this.caches.pods.get(key);
      if (pod) listener(pod);
    });
  }
}
