// For how long a wrapper can take up capacity: its time limit, and what comes before and after that.
import { memoizeByObject } from '../../kube';
import { valueAt, type Wrapper } from '../model';

const DEFAULT_GRACE_SECONDS = 30;

/** How long its pods may take to stop once they are told to. */
export const stoppingTime = memoizeByObject(({ items, policy }: Wrapper) => {
  const graces = items.flatMap(({ manifest, inferred }) =>
    inferred.map(({ path = [] }) =>
      valueAt(manifest, [...path, 'spec', 'terminationGracePeriodSeconds']),
    ),
  );
  const seconds = (graces.length ? graces : [undefined]).map(grace =>
    typeof grace === 'number' ? grace : DEFAULT_GRACE_SECONDS,
  );
  return Math.min(Math.max(0, ...seconds) * 1000, policy.forceAfter);
});

/** What earlier attempts have left of its time limit. */
export const timeLeft = ({ policy, record }: Wrapper): number =>
  Math.max(0, policy.timeLimit - (record.ranSeconds ?? 0) * 1000);

/** When a wrapper that runs in reserved capacity must begin to leave it. */
export function endOfGap(wrapper: Wrapper): number {
  const goneBy = wrapper.record.backfill?.goneBy;
  return goneBy ? Date.parse(goneBy) - stoppingTime(wrapper) : Infinity;
}
