import type { Shortfall } from '../appwrapper/api';
import { formatAmount, parseQuantity, toQuantity } from '../kube';
import { describeAmount, type Resources } from '../placement';

/** @limit Resources that one reason to wait names as short. */
const MOST_SHORTFALLS = 8;
const LONGEST_NAME = 320;

/** The first resources of which there is less than is needed, in the order of their names. */
export function shortfallsOf(
  needed: Resources,
  available: Resources,
): Shortfall[] {
  return [...needed]
    .flatMap(([resource, amount]) => {
      const signed = available.get(resource) ?? 0n;
      const there = signed > 0n ? signed : 0n;
      if (amount <= there) return [];
      return {
        resource: resource.slice(0, LONGEST_NAME).toWellFormed(),
        needed: toQuantity(resource, amount),
        available: toQuantity(resource, there),
      };
    })
    .sort((a, b) => (a.resource < b.resource ? -1 : 1))
    .slice(0, MOST_SHORTFALLS);
}

/** `8 nvidia.com/gpu, with 2 free (6 short)`, where `free` is the word after the amount. */
export function describeShortfalls(
  shortfalls: readonly Shortfall[],
  free: string,
): string {
  return shortfalls
    .map(({ resource, ...quantities }) => {
      const needed = parseQuantity(quantities.needed) ?? 0n;
      const available = parseQuantity(quantities.available) ?? 0n;
      const there = formatAmount(resource, available);
      const gap = formatAmount(resource, needed - available);
      return `${describeAmount(resource, needed)}, with ${there} ${free} (${gap} short)`;
    })
    .join('; ');
}
