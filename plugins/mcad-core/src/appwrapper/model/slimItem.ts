import { slimMetadata } from '../../kube';
import { adapterFor, type ItemObject } from './kinds';

/** An item with only what the lifecycle reads. Its counts of pods, which change often, are left out. */
export function slimItem(object: ItemObject): ItemObject {
  const { conditions, reason, message, jobStatus, jobDeploymentStatus } =
    object.status ?? {};
  // Without the counts it looks idle, so only one that is keeps its start.
  const startTime = adapterFor(object).idleSince?.(object);
  return {
    metadata: slimMetadata(object.metadata),
    status: {
      conditions,
      reason,
      message,
      jobStatus,
      jobDeploymentStatus,
      startTime,
    },
  };
}
