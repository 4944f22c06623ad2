import type { SignalTopic } from '@mcad/common';
import type { AppWrapper, ExtendedDaemonSet } from '@mcad/core';

/** Something that a page may show has changed, in a namespace or in a whole cluster. */
export interface Change {
  topic: SignalTopic;
  cluster: string;
  namespace?: string;
}

/** A new version of an object. */
export type Sighting = { wrapper: AppWrapper } | { rollout: ExtendedDaemonSet };

/** Is told what the caches learn. */
export interface Observer {
  changed(change: Change): void;
  saw(cluster: string, sighting: Sighting): void;
}
