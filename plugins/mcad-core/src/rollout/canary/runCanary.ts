import { toTimestamp, trueCondition } from '../../kube';
import { CANARY_PAUSED } from '../api/names';
import type { CanaryProgress, RolloutCondition } from '../api/statusSchemas';
import { causeOf, conditionsFor } from '../conditions';
import type { Observed } from '../fleet/observe';
import { surveyFleet } from '../fleet/surveyFleet';
import { waveToken } from '../requests';
import { nextDeadline, ROUNDING } from '../snapshot';
import { waveCount, waveDuration, type CanaryStrategy } from '../strategy';
import type { CanaryWave } from '../verdicts/weighVerdicts';
import { chooseCanaryNodes } from './chooseCanaryNodes';
import { advanceClock, timeToPromotion } from './healthyClock';
import { judgeCanary } from './judgeCanary';

/** A new template that is tried beside the active one. */
type CanaryTrial = Omit<CanaryWave, 'wave' | 'fleet'>;

/** Where a canary stands after this reconcile. */
export type CanaryRun = ReturnType<typeof runWave>;

function quietUntil(
  conditions: RolloutCondition[],
  { promotion }: CanaryStrategy,
) {
  const restart = trueCondition(conditions, 'PodRestarting')?.lastUpdateTime;
  const quiet = promotion?.noRestartsDuration;
  if (!restart || !quiet) return undefined;
  return toTimestamp(Date.parse(restart) + ROUNDING + quiet);
}

/** How much longer a wave lasts, as far as its clock and a person's approval go. */
function timeLeft(trial: CanaryTrial, status: CanaryProgress, now: number) {
  const { strategy, requests, revision } = trial;
  const { wave = 1, healthySince } = status;
  const isApproved =
    strategy.waves && requests.advance === waveToken(revision, wave);
  const needed = waveDuration(strategy, wave) ?? (isApproved ? 0 : Infinity);
  return healthySince ? timeToPromotion(status, needed, now) : Infinity;
}

/** The wave on record, if the record is of this revision. The spec may since have lost some. */
function storedWave({ status: { canary } }: Observed, trial: CanaryTrial) {
  if (canary?.revision !== trial.revision.number) return undefined;
  return Math.min(canary.wave ?? 1, waveCount(trial.strategy));
}

/** Chooses a wave's nodes, counts its healthy time and decides whether it has passed. */
function runWave(observed: Observed, trial: CanaryTrial, wave: number) {
  const { strategy, requests, replicaSet, revision } = trial;
  const { now, active } = observed;
  const stored = observed.status.canary;
  const rolesOn = (names: string[] | undefined) => ({
    active,
    canary: { replicaSet, revision, nodes: new Set(names) },
  });
  // A fix goes to the nodes of the canary that it replaces.
  const { nodes, wanted } = chooseCanaryNodes(
    observed,
    strategy,
    rolesOn(stored?.nodes),
    { number: wave },
  );
  const fleet = surveyFleet(observed, rolesOn(nodes));

  // The other loop reports a pause or a failure. One that it is about to report already stops the clock.
  const { slots, verdicts, ...coming } = judgeCanary(observed, {
    ...trial,
    wave,
    fleet,
  });
  const conditions = conditionsFor(replicaSet, revision);
  const pause = causeOf(conditions, CANARY_PAUSED) ?? requests.canaryPause;
  const isHeld =
    Boolean(pause ?? coming.pause ?? coming.failure) ||
    requests.frozen ||
    slots.length < wanted;
  const clock = storedWave(observed, trial) === wave ? { ...stored } : {};
  const duration = waveDuration(strategy, wave);
  const manualGate = duration === undefined || undefined;
  const status: CanaryProgress = {
    replicaSet: replicaSet.metadata.name,
    revision: revision.number,
    nodes,
    wantedNodes: wanted,
    ...(strategy.waves && { wave, waves: waveCount(strategy), manualGate }),
    ...advanceClock(clock, { slots, isHeld }, now),
    quietUntil: quietUntil(coming.conditions, strategy),
  };
  const left = timeLeft(trial, status, now);
  return {
    status,
    fleet,
    /** The canary's own nodes. */
    slots,
    pause,
    duration,
    /** Why a verdict keeps a wave that is otherwise over from ending. */
    hold: left === 0 ? verdicts.hold : undefined,
    hasPassed: left === 0 && !verdicts.hold,
    promote: !coming.failure && requests.promote,
    deadline: nextDeadline(now, now + left, verdicts.deadline),
  };
}

/** Runs the canary's present wave. One that passes starts the next, and the last promotes it. */
export function runCanary(observed: Observed, trial: CanaryTrial): CanaryRun {
  const wave = storedWave(observed, trial) ?? 1;
  const run = runWave(observed, trial, wave);
  if (!run.hasPassed || run.promote) return run;
  return wave < waveCount(trial.strategy)
    ? runWave(observed, trial, wave + 1)
    : { ...run, promote: true };
}
