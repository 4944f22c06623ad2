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

function onlyPodCountsMoved(stored: RevisionStatus, status: RevisionStatus) {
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
    onlyPodCountsMoved(
      { ...stored, takingDown, vacated, waitingForBudget },
      status,
    )
  );
}

/** A successor's node is on record already, and its creation is charged with the next status. */
function onlySuccessorsCame(stored: RevisionStatus, status: RevisionStatus) {
  const isOther = ({ type }: { type: string }) => type !== 'PodCreation';
  const uncharged = (each: RevisionStatus) => ({
    ...each,
    allowance: undefined,
    conditions: each.conditions?.filter(isOther),
  });
  return onlyRecordsShrank(uncharged(stored), uncharged(status));
}

function ruleFor({ createPods, deletePods }: RolloutPodsDecision) {
  if (deletePods.length || createPods.some(each => !each.isSuccessor)) {
    return onlyPodCountsMoved;
  }
  return createPods.length ? onlySuccessorsCame : onlyRecordsShrank;
}

/** The statuses to store before any pod is touched. The others tell of progress, and can wait. */
export function pressingStatuses(
  decision: RolloutPodsDecision,
): RolloutPodsDecision['statuses'] {
  const canWait = ruleFor(decision);
  return decision.statuses.filter(
    ({ replicaSet: { status: stored }, status }) => {
      const { desired, current, ready } = status;
      const hasArrived = current === desired && ready === desired;
      return !stored || hasArrived || !canWait(stored, status);
    },
  );
}
