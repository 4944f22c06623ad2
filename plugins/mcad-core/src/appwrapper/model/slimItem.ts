import { pick, slimMetadata } from '../../kube';
import { adapterFor, type ItemObject } from './kinds';

/** An item with only what the lifecycle reads. The counts of pods that change often are left out. */
export function slimItem(object: ItemObject): ItemObject {
  const status = pick(
    object.status ?? {},
    'conditions',
    'reason',
    'message',
    'failed',
    'jobStatus',
    'jobDeploymentStatus',
  );
  // Without the counts it looks idle, so only one that is keeps its start.
  const startTime = adapterFor(object).idleSince?.(object);
  return {
    metadata: slimMetadata(object.metadata),
    status: { ...status, startTime },
  };
}
