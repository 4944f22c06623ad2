import { sameJson, trueCondition } from '../../kube';
import type { RolloutStatus } from '../api/statusSchemas';

/** These two give the counts in words. */
const COUNTING = ['Ready', 'Reconciling'];

const withoutCounts = (status: RolloutStatus) => ({
  ...status,
  current: 0,
  ready: 0,
  available: 0,
  upToDate: 0,
  conditions: status.conditions?.map(each =>
    COUNTING.includes(each.type) ? [each.type, each.status, each.reason] : each,
  ),
});

/** Whether a parent's status only tells that an update has come further, and so can wait. */
export function onlyCountsMoved(
  stored: RolloutStatus | undefined,
  status: RolloutStatus,
): boolean {
  return (
    stored !== undefined &&
    !status.canary &&
    trueCondition(status.conditions, 'Reconciling') !== undefined &&
    sameJson(withoutCounts(stored), withoutCounts(status))
  );
}
