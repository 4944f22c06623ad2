// Anything that caps what workloads use together. A new kind of limit only has to yield charges.
import type { Resources } from '../../placement';

export interface Limit {
  /** Equal for the same account. */
  key: string;
  name: string;
  quota: Resources;
  /** A soft one may be passed, by borrowing. */
  hard: boolean;
  /** Without a tree, nobody is evicted for it. */
  tree?: { name: string; root?: Limit };
}

/** What a workload takes of one limit. No amount is zero. */
export interface Charge {
  limit: Limit;
  amounts: Resources;
}

/** How much of each limit is used, now or in some future. */
export interface LimitUsage {
  used(limit: Limit, resource: string): bigint;
}

/** Below zero where more is used than its quota. */
export const quotaLeft = (use: LimitUsage, limit: Limit, resource: string) =>
  (limit.quota.get(resource) ?? 0n) - use.used(limit, resource);

export function allQuotaLeft(use: LimitUsage, { limit, amounts }: Charge) {
  return new Map(
    [...amounts.keys()].map(each => [each, quotaLeft(use, limit, each)]),
  );
}

/** Only what is asked for counts: being over in GPUs holds up no job that needs none. */
export function hasQuota(use: LimitUsage, limit: Limit, amounts: Resources) {
  for (const [resource, amount] of amounts) {
    if (amount > quotaLeft(use, limit, resource)) return false;
  }
  return true;
}

export const exceeds = (use: LimitUsage, { limit, amounts }: Charge): boolean =>
  limit.hard && !hasQuota(use, limit, amounts);

export const isWithinLimits = (use: LimitUsage, charges: readonly Charge[]) =>
  !charges.some(charge => exceeds(use, charge));

export function takenOf(
  { charges }: { charges: readonly Charge[] },
  { key }: Limit,
  resource: string,
): bigint {
  let taken = 0n;
  for (const { limit, amounts } of charges)
    if (limit.key === key) taken += amounts.get(resource) ?? 0n;
  return taken;
}

/** False when a charge would still exceed its limit, whichever `count` of these were gone. */
export function couldFree(
  use: LimitUsage,
  { limit, amounts }: Charge,
  users: readonly { charges: readonly Charge[] }[],
  count: number,
): boolean {
  if (!limit.hard) return true;
  return [...amounts].every(([resource, amount]) => {
    const lack = amount - quotaLeft(use, limit, resource);
    return (
      lack <= 0n ||
      users.some(each => takenOf(each, limit, resource) * BigInt(count) >= lack)
    );
  });
}

/** Amounts by node or by limit. It holds no zero, so that equal sums are equal. */
export class Totals<Key> extends Map<Key, Map<string, bigint>> {
  add(key: Key, amounts: Resources, times: number): void {
    const known = this.get(key);
    const total = known ?? new Map<string, bigint>();
    const factor = BigInt(times);
    for (const [resource, amount] of amounts) {
      const sum = (total.get(resource) ?? 0n) + amount * factor;
      if (sum === 0n) total.delete(resource);
      else total.set(resource, sum);
    }
    if (total.size === 0) this.delete(key);
    else if (!known) this.set(key, total);
  }
}
