import { ONE } from '@mcad/core';
import { addResources, type Resources } from '@mcad/core/testing';
import type { NodeFailure } from './podLife';

/** Why a kubelet would refuse a pod with these requests beside those that it runs, if it would. */
export function refusal(
  requests: Resources,
  running: Iterable<Resources>,
  allocatable: Resources,
): NodeFailure | undefined {
  const used = new Map<string, bigint>();
  for (const each of running) addResources(used, each);
  for (const [resource, requested] of requests) {
    const taken = used.get(resource) ?? 0n;
    const capacity = allocatable.get(resource) ?? 0n;
    if (requested === 0n || taken + requested <= capacity) continue;
    // A kubelet counts CPU in thousandths and all else in units.
    const unit = resource === 'cpu' ? 1n : ONE;
    return {
      reason: `OutOf${resource}`,
      message:
        `Pod was rejected: Node didn't have enough resource: ${resource}, ` +
        `requested: ${requested / unit}, used: ${taken / unit}, capacity: ${capacity / unit}`,
    };
  }
  return undefined;
}
