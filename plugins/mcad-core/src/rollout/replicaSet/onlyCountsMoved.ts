import { sameJson } from '../../kube';
import type { RevisionStatus } from '../api/statusSchemas';

const withoutCounts = (status: RevisionStatus) => ({
  ...status,
  current: 0,
  ready: 0,
  available: 0,
  conditions: status.conditions?.filter(({ type }) => type !== 'LastFullSync'),
});

/** Whether a new status records nothing but counts that are still on their way, and so can wait. */
export function onlyCountsMoved(
  stored: RevisionStatus | undefined,
  status: RevisionStatus,
): boolean {
  const { desired, current, ready } = status;
  const hasArrived = current === desired && ready === desired;
  return (
    stored !== undefined &&
    !hasArrived &&
    sameJson(withoutCounts(stored), withoutCounts(status))
  );
}
