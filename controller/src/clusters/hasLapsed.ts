import type { LeaseObject } from '@mcad/kube';

/** Allows for a clock that differs from the hub's. */
const LONG_LAPSED_MS = 10 * 60_000;
const DEFAULT_LEASE_SECONDS = 15;

/**
 * Whether a member's controller has stopped renewing its Lease. `unchangedFor` is by the hub's own
 * clock. A standby gets as long again to take over.
 */
export function hasLapsed(
  { spec = {} }: LeaseObject,
  unchangedFor: number,
  now: number,
): boolean {
  const duration = (spec.leaseDurationSeconds ?? DEFAULT_LEASE_SECONDS) * 1000;
  const age = now - Date.parse(spec.renewTime ?? '');
  return (
    unchangedFor > (spec.holderIdentity ? 2 * duration : 0) ||
    (unchangedFor > 0 && age > LONG_LAPSED_MS)
  );
}
