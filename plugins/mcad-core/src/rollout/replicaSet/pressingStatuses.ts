import { sameJson } from '../../kube';
import type { RevisionStatus } from '../api/statusSchemas';
import type { RolloutPodsDecision } from './decideRolloutPods';

const withoutCounts = (status: RevisionStatus) => ({
  ...status,
  current: 0,
  ready: 0,
  available: 0,
  conditions: status.conditions?.filter(({ type }) => type !== 'LastFullSync'),
});

function onlyCountsMoved(stored: RevisionStatus, status: RevisionStatus) {
  return sameJson(withoutCounts(stored), withoutCounts(status));
}

const recordsOf = ({ takingDown = [], vacated = [] }: RevisionStatus) => [
  ...takingDown,
  ...vacated.map(({ node, since }) => `${node} ${since}`),
];

/** An entry that stays on record too long can hold a delete back, but never allows one. */
function onlyRecordsShrank(stored: RevisionStatus, status: RevisionStatus) {
  const known = new Set(recordsOf(stored));
  const { takingDown, vacated, waitingForBudget } = status;
  return (
    recordsOf(status).every(entry => known.has(entry)) &&
    onlyCountsMoved(
      { ...stored, takingDown, vacated, waitingForBudget },
      status,
    )
  );
}

/** The statuses to store before any pod is touched. The others tell of progress, and can wait. */
export function pressingStatuses({
  statuses,
  createPods,
  deletePods,
}: RolloutPodsDecision): RolloutPodsDecision['statuses'] {
  const touchesPods = createPods.length + deletePods.length > 0;
  const canWait = touchesPods ? onlyCountsMoved : onlyRecordsShrank;
  return statuses.filter(({ replicaSet: { status: stored }, status }) => {
    const { desired, current, ready } = status;
    const hasArrived = current === desired && ready === desired;
    return !stored || hasArrived || !canWait(stored, status);
  });
}
