import { ROLLOUT_STATES } from '../api/names';
import type { RolloutStatus } from '../api/statusSchemas';
import { causeOf, explain } from '../conditions';
import type { RolloutEvent } from '../snapshot';
import { countNodes, listNames, nameRevision } from '../wording';
import type { RolloutStage } from './stage';

type EarlierStatus = Partial<RolloutStatus> | undefined;

/** An Event, if it has happened. */
function event(
  happened: unknown,
  reason: string,
  message: string,
): RolloutEvent[] {
  const type = reason === 'CanaryPaused' ? 'Warning' : 'Normal';
  return happened ? [{ type, reason, message }] : [];
}

function canaryEvents(before: EarlierStatus, { latest, canary }: RolloutStage) {
  if (!canary) return [];
  const { pause, status } = canary;
  const { wave = 1, waves, nodes = [] } = status;
  const name = nameRevision(latest);
  const isNew = before?.canary?.revision !== latest.number;
  const wasPaused = !isNew && before?.state === ROLLOUT_STATES.canaryPaused;
  const isNextWave = wave > (before?.canary?.wave ?? 1);
  const trying = `Trying ${name} on ${listNames(nodes) || 'no node'}`;
  const paused = `Paused the canary of ${name} ${pause && explain(pause)}`;
  const widened = `Wave ${wave} of ${waves} takes ${name} to ${countNodes(nodes.length)}`;
  return [
    event(isNew, 'CanaryStarted', trying),
    event(pause && !wasPaused, 'CanaryPaused', paused),
    event(
      !pause && wasPaused,
      'CanaryResumed',
      `Resumed the canary of ${name}`,
    ),
    event(isNextWave, 'WaveStarted', widened),
  ].flat();
}

/** A warning when a roll-out stalls, or its reason changes. A pause has an Event of its own. */
export function stallEvents(
  before: EarlierStatus,
  after: RolloutStatus,
): RolloutEvent[] {
  const cause = causeOf(after.conditions, 'Stalled');
  const isKnown =
    cause?.reason === causeOf(before?.conditions, 'Stalled')?.reason &&
    before?.observedGeneration === after.observedGeneration;
  if (!cause || isKnown || cause.reason === 'CanaryPaused') return [];
  return [{ type: 'Warning', ...cause }];
}

/** The Events for what changes between two statuses. */
export function parentEvents(
  before: EarlierStatus,
  after: RolloutStatus,
  stage: RolloutStage,
): RolloutEvent[] {
  const { latest, promoted, active, target } = stage;
  const name = nameRevision(latest);
  const isNew =
    before?.revisions?.at(-1)?.number !== latest.number ||
    before.activeReplicaSet !== after.activeReplicaSet;
  const starts = !promoted && isNew && active === target;
  const back = latest.restores
    ? `, which brings back revision ${latest.restores}`
    : '';
  const ends = !latest.completedAt && after.revisions?.at(-1)?.completedAt;
  return [
    canaryEvents(before, stage),
    event(promoted, 'CanaryPromoted', `Promoted ${name} to every node`),
    event(starts, 'RolloutStarted', `Rolling out ${name}${back}`),
    event(ends, 'RolloutComplete', `Rolled out ${name}`),
    stallEvents(before, after),
  ].flat();
}
