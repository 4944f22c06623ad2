// What the parent says of nodes that an update may have harmed.
import type { DamagedNode } from '../api/statusSchemas';
import type { Observed } from '../fleet/observe';
import { readinessChangedAt } from '../pods/podState';
import { nextDeadline, ROUNDING } from '../snapshot';
import { judgeUpdate } from '../verdicts/judgeUpdate';
import { resourceGrace } from '../verdicts/safeguards';
import { countNodes } from '../wording';
import { reconciling, stalled, type RolloutProgress } from './progress';
import type { RolloutStage } from './stage';

/** Names the first of the nodes, with its trouble. */
function describe([first, ...others]: { node: string; trouble: string }[]) {
  const more = others.length ? ` (and ${countNodes(others.length)} more)` : '';
  return `${first?.node} ${first?.trouble}${more}`;
}

/** An update is not complete while a node that it reached is in doubt. */
export function withDoubts(
  observed: Observed,
  { latest, target, fleet }: RolloutStage,
  progress: RolloutProgress,
): RolloutProgress {
  const isUpdating = ['Complete', 'RollingUpdate'].includes(progress.reason);
  if (!isUpdating || latest.completedAt) return progress;
  const active = { replicaSet: target, revision: latest, slots: fleet.slots };
  const { doubts, failure, deadline } = judgeUpdate(observed, active);
  if (!doubts.length && !failure) return progress;
  const message = `${progress.message}; ${failure?.message ?? describe(doubts)}`;
  const next = nextDeadline(observed.now, progress.deadline, deadline);
  return { ...reconciling('RollingUpdate', message), deadline: next };
}

/** Nor is it while a node lacks devices, which come back some time after the pod that brings them is ready. */
export function withDamage(
  { strategy, now }: Observed,
  { fleet }: RolloutStage,
  progress: RolloutProgress,
  damaged: DamagedNode[] = [],
): RolloutProgress {
  if (damaged.length && progress.reason === 'CanaryFailed') {
    const message = `${progress.message}. Not restored: ${describe(damaged)}`;
    return { ...progress, message };
  }
  const lost = damaged.filter(({ resources }) => resources);
  if (progress.type !== 'Ready' || lost.length === 0) return progress;
  const names = new Set(lost.map(({ node }) => node));
  const starts = fleet.slots.flatMap(({ name, pod }) =>
    pod && names.has(name) ? readinessChangedAt(pod) : [],
  );
  const grace = resourceGrace(strategy.safeguards) + ROUNDING;
  const deadline = Date.parse(starts.sort().at(-1) ?? '') + grace;
  const message = `${progress.message}, but ${describe(lost)}`;
  return now < deadline
    ? { ...reconciling('RollingUpdate', message), deadline }
    : { ...stalled('NodesNotRestored', message), isComplete: true };
}
