import type { Node } from '../../kube';
import { unlisted, type Resources } from '../../placement';

/** A node, as the scheduler is told of it. */
export interface NodeCapacity {
  node: Node;
  allocatable: Resources;
  /** What jobs could have of it if none ran: the rest is its agents'. */
  forJobs: Resources;
  /** What its agents, and the pods of no workload, leave. */
  available: Resources;
}

export interface NodeInfo extends NodeCapacity {
  name: string;
  /** An autoscaler has yet to add it. */
  isPlanned?: boolean;
  /** Below zero where more is assumed than there is. */
  free: Map<string, bigint>;
}

/** Added to what is free on some nodes. */
export interface ExtraCapacity {
  has(info: NodeInfo): boolean;
  get(info: NodeInfo): Resources | undefined;
  keys(): Iterable<NodeInfo>;
}

/** Of one node. What it has of a host port is listed only once that is taken, as less than none. */
export function amountOn(free: Resources, resource: string): bigint {
  const listed = free.get(resource) ?? 0n;
  return listed > 0n ? listed : listed + unlisted(resource);
}

/** How many more pods of one size fit. */
export function slotsFor(free: Resources, requests: Resources): number {
  if (!covers(free, requests)) return 0;
  let slots = Infinity;
  for (const [resource, amount] of requests) {
    if (amount > 0n)
      slots = Math.min(slots, Number(amountOn(free, resource) / amount));
  }
  return slots;
}

export function covers(available: Resources, needed: Resources): boolean {
  for (const [resource, amount] of needed) {
    if (amount > 0n && amount > amountOn(available, resource)) return false;
  }
  return true;
}

/** As `covers` of their sum, which it spares making. */
export function coversWith(
  free: Resources,
  more: Resources | undefined,
  needed: Resources,
): boolean {
  if (!more) return covers(free, needed);
  for (const [resource, amount] of needed) {
    const sum = (free.get(resource) ?? 0n) + (more.get(resource) ?? 0n);
    if (amount > 0n && amount > (sum > 0n ? sum : sum + unlisted(resource)))
      return false;
  }
  return true;
}

/** kube-scheduler's default score looks at CPU and memory. The rest only breaks ties. */
export function emptiness(
  { allocatable }: NodeInfo,
  free: Resources,
  requests: Resources,
): number {
  const share = (resource: string) =>
    Number(free.get(resource) ?? 0n) / Number(allocatable.get(resource) || 1n);
  let score = share('cpu') + share('memory');
  for (const resource of requests.keys()) score += share(resource) / 1000;
  return score;
}
