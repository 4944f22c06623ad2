import { ROLLOUT_STATES } from '../api/names';
import type { RolloutStatus } from '../api/statusSchemas';
import { causeOf, explain } from '../conditions';
import type { RolloutEvent } from '../snapshot';
import { countNodes, listNames, nameRevision } from '../wording';
import type { RolloutStage } from './stage';

type EarlierStatus = Partial<RolloutStatus> | undefined;

const normal = (reason: string, message: string): RolloutEvent => ({
  type: 'Normal',
  reason,
  message,
});

function waveEvents(before: EarlierStatus, { latest, canary }: RolloutStage) {
  const { wave = 1, waves, nodes = [] } = canary?.status ?? {};
  if (wave <= (before?.canary?.wave ?? 1)) return [];
  const message = `Wave ${wave} of ${waves} takes ${nameRevision(latest)} to ${countNodes(nodes.length)}`;
  return [normal('WaveStarted', message)];
}

function canaryEvents(before: EarlierStatus, { latest, canary }: RolloutStage) {
  if (!canary) return [];
  const name = nameRevision(latest);
  const isNew = before?.canary?.revision !== latest.number;
  const wasPaused = !isNew && before?.state === ROLLOUT_STATES.canaryPaused;
  const events: RolloutEvent[] = [];
  if (isNew) {
    const nodes = listNames(canary.status.nodes ?? []) || 'no node';
    events.push(normal('CanaryStarted', `Trying ${name} on ${nodes}`));
  }
  if (canary.pause && !wasPaused) {
    const message = `Paused the canary of ${name} ${explain(canary.pause)}`;
    events.push({ type: 'Warning', reason: 'CanaryPaused', message });
  }
  if (!canary.pause && wasPaused) {
    events.push(normal('CanaryResumed', `Resumed the canary of ${name}`));
  }
  return events;
}

function updateEvents(
  before: EarlierStatus,
  after: RolloutStatus,
  stage: RolloutStage,
) {
  const name = nameRevision(stage.latest);
  const previous = before?.revisions?.at(-1);
  const isNew =
    previous?.number !== stage.latest.number ||
    before?.activeReplicaSet !== after.activeReplicaSet;
  const events: RolloutEvent[] = [];
  if (stage.promoted) {
    events.push(normal('CanaryPromoted', `Promoted ${name} to every node`));
  } else if (isNew && stage.active === stage.target) {
    const { restores } = stage.latest;
    const back = restores ? `, which brings back revision ${restores}` : '';
    events.push(normal('RolloutStarted', `Rolling out ${name}${back}`));
  }
  if (!stage.latest.completedAt && after.revisions?.at(-1)?.completedAt) {
    events.push(normal('RolloutComplete', `Rolled out ${name}`));
  }
  return events;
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
  return [
    ...canaryEvents(before, stage),
    ...waveEvents(before, stage),
    ...updateEvents(before, after, stage),
    ...stallEvents(before, after),
  ];
}
