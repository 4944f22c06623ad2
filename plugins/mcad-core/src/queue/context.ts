// What a pass needs to know besides wrappers, pods and nodes.
import type { AdmitBy } from '../appwrapper/lifecycle';
import type { Fleet } from '../clusters/fleet/Fleet';
import type { Manifest, PolicyState, ResourceQuota } from '../kube';
import type { QuotaForest } from '../quota/forest';
import type { PriorityCaps } from '../quota/priorityCaps';
import type { FirstSeen } from './order';

export interface QueueSettings {
  admitBy: AdmitBy;
  preemption: boolean;
  dynamicPriority: boolean;
  /** After how many milliseconds of waiting room is held for a wrapper. Without it, never. */
  reserveAfter?: number;
  /** Nothing passes the first wrapper that could ever fit. It is there to compare with. */
  strictOrder?: boolean;
  /** When admitting by quota, how many milliseconds new pods get to find their nodes. */
  nodeWait?: number;
}

/** Give the same `forest` and `caps` for as long as they hold: new ones make a pass start afresh. */
export interface QueueContext {
  settings: QueueSettings;
  forest: QuotaForest;
  caps: PriorityCaps;
  resourceQuotas: readonly ResourceQuota[];
  policy: PolicyState;
  /** Whether the cluster is known to serve an item's kind, in namespaces. */
  isServed(manifest: Manifest): boolean;
  firstSeen: FirstSeen;
  /** On a hub, the members. Their nodes and pods take the place of its own. */
  fleet?: Fleet;
}

/** A queue with no quota and no flags. */
export const PLAIN_QUEUE: Pick<QueueContext, 'settings' | 'forest' | 'caps'> = {
  settings: { admitBy: 'capacity', preemption: false, dynamicPriority: false },
  forest: { trees: [], problems: [] },
  caps: { byNamespace: new Map(), malformed: [] },
};
