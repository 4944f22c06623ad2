// What the parent says of nodes that an update may have harmed.
import { parseDuration } from '../../kube';
import type { DamagedNode } from '../api/statusSchemas';
import { ROUNDING } from '../canary/judgeCanary';
import type { Observed } from '../fleet/observe';
import { readinessChangedAt } from '../pods/podState';
import { nextDeadline } from '../snapshot';
import { noteDamage } from '../verdicts/damage';
import { judgeUpdate } from '../verdicts/judgeUpdate';
import { countNodes } from '../wording';
import { stalled, type Progress } from './progress';
import type { Stage } from './stage';

function describe([first, ...others]: { node: string; why: string }[]) {
  const more = others.length ? ` (and ${countNodes(others.length)} more)` : '';
  return `${first?.node} ${first?.why}${more}`;
}

/** Names the first of the damaged nodes, with its trouble. */
function describeDamage(damaged: readonly DamagedNode[]): string {
  return describe(damaged.map(({ node, trouble }) => ({ node, why: trouble })));
}

/** An update is not complete while a node that it reached is in doubt. */
function withDoubts(observed: Observed, stage: Stage, progress: Progress) {
  const { latest, target, fleet } = stage;
  const isUpdating = ['Complete', 'RollingUpdate'].includes(progress.reason);
  if (!isUpdating || latest.completedAt) return progress;
  const tenure = { replicaSet: target, revision: latest, slots: fleet.slots };
  const { doubts, failure, deadline } = judgeUpdate(observed, tenure);
  if (!doubts.length && !failure) return progress;
  return {
    type: 'Reconciling',
    reason: 'RollingUpdate',
    message: `${progress.message}; ${failure?.message ?? describe(doubts)}`,
    deadline: nextDeadline([progress.deadline, deadline], observed.now),
  } as const;
}

/** Devices come back some time after the pod that brings them is ready. */
function recoveryEnds(
  observed: Observed,
  { fleet }: Stage,
  lost: DamagedNode[],
) {
  const { resources } = observed.strategy.safeguards.verdicts;
  const grace = (parseDuration(resources?.grace ?? '') ?? 0) + ROUNDING;
  const names = new Set(lost.map(({ node }) => node));
  const starts = fleet.slots.flatMap(({ node, pod }) =>
    pod && names.has(node.metadata.name) ? [readinessChangedAt(pod)] : [],
  );
  return Date.parse(starts.sort().at(-1) ?? '') + grace;
}

function withDamage(
  observed: Observed,
  stage: Stage,
  progress: Progress,
  damaged: DamagedNode[] = [],
): Progress {
  const lost = damaged.filter(({ resources }) => resources);
  if (damaged.length && progress.reason === 'CanaryFailed') {
    const message = `${progress.message}. Not restored: ${describeDamage(damaged)}`;
    return { ...progress, message };
  }
  if (progress.type !== 'Ready' || lost.length === 0) return progress;
  const message = `${progress.message}, but ${describeDamage(lost)}`;
  const deadline = recoveryEnds(observed, stage, lost);
  return observed.now < deadline
    ? { type: 'Reconciling', reason: 'RollingUpdate', message, deadline }
    : { ...stalled('NodesNotRestored', message), isComplete: true };
}

/** Adds to a stage's progress what its nodes say, and gives the record of those that are damaged. */
export function judgeAftermath(
  observed: Observed,
  stage: Stage,
  given: Progress,
): { progress: Progress; damagedNodes?: DamagedNode[] } {
  const { earlier, latest, active, target } = stage;
  const damagedNodes = noteDamage(
    observed,
    [...earlier, latest],
    [active, target],
  );
  const doubted = withDoubts(observed, stage, given);
  return {
    damagedNodes,
    progress: withDamage(observed, stage, doubted, damagedNodes),
  };
}
