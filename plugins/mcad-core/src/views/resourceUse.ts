import { formatAmount } from '../kube';
import { readResources, resourceLabel } from '../placement';
import type { QueueSummary } from '../queuestatus/api';

export interface ResourceUse {
  resource: string;
  /** `CPU`, `GPU`, or else the resource's own name. */
  label: string;
  /** Quantities. */
  used: string;
  capacity: string;
  /** `6 of 8`, `12Gi of 64Gi`. */
  words: string;
  /** From 0 to 1. */
  fraction: number;
}

const LEADING_RESOURCES = ['nvidia.com/gpu', 'cpu', 'memory'];
/** Every node has these, and they are rarely what a job waits for. */
const SHOWN_ONLY_WHEN_SCARCE = /^(pods|ephemeral-storage|hugepages-.*)$/;

function rank(resource: string): number {
  const index = LEADING_RESOURCES.indexOf(resource);
  return index < 0 ? LEADING_RESOURCES.length : index;
}

/** How much of each resource is used, the scarce kinds first. */
export function viewUse(
  pool: Pick<QueueSummary, 'capacity' | 'used'>,
): ResourceUse[] {
  const used = readResources(pool.used);
  return [...readResources(pool.capacity)]
    .map(([resource, capacity]) => {
      const taken = used.get(resource) ?? 0n;
      return {
        resource,
        label: resourceLabel(resource),
        used: pool.used[resource] ?? '0',
        capacity: pool.capacity[resource] ?? '0',
        words: `${formatAmount(resource, taken)} of ${formatAmount(resource, capacity)}`,
        fraction: Number(taken) / Number(capacity),
      };
    })
    .filter(
      ({ resource, fraction }) =>
        fraction >= 0.5 || !SHOWN_ONLY_WHEN_SCARCE.test(resource),
    )
    .sort((a, b) => rank(a.resource) - rank(b.resource));
}
