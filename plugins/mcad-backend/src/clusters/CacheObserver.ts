import type { SignalTopic } from '@mcad/common';
import type { AppWrapper, ExtendedDaemonSet } from '@mcad/core';

/** Something that a page may show has changed, in a namespace or in a whole cluster. */
export interface TopicChange {
  topic: SignalTopic;
  cluster: string;
  namespace?: string;
}

/** A new version of an object. */
export type SeenObject =
  { wrapper: AppWrapper } | { rollout: ExtendedDaemonSet };

/** Is told what the caches learn. */
export interface CacheObserver {
  changed(change: TopicChange): void;
  saw(cluster: string, seen: SeenObject): void;
}
