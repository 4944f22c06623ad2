import { toTimestamp, trueCondition } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { CANARY_PAUSED } from '../api/names';
import type { CanaryStatus, RevisionRecord } from '../api/statusSchemas';
import { conditionsFor } from '../canary/canaryConditions';
import { chooseCanaryNodes } from '../canary/chooseCanaryNodes';
import { noteEndedPods } from '../canary/endedPods';
import { advanceClock, timeToPromotion } from '../canary/healthyClock';
import { judgeCanary, ROUNDING, type Verdict } from '../canary/judgeCanary';
import { causeOf, type Cause } from '../conditions';
import type { Observed } from '../fleet/observe';
import { surveyFleet, type Fleet, type Slot } from '../fleet/surveyFleet';
import { waveToken, type Requests } from '../requests';
import { nextDeadline } from '../snapshot';
import type { CanaryStrategy } from '../strategy';
import { weighVerdicts } from '../verdicts/weighVerdicts';

/** A new template that is tried beside the active one. */
export interface Trial {
  strategy: CanaryStrategy;
  requests: Requests;
  active?: ReplicaSet;
  replicaSet: ReplicaSet;
  revision: RevisionRecord;
}

/** Where a canary stands after this pass. */
export interface CanaryRun {
  status: CanaryStatus;
  fleet: Fleet;
  /** The canary's own nodes. */
  slots: Slot[];
  pause?: Cause;
  /** The healthy time that this wave needs. Undefined if a person ends it. */
  duration?: number;
  /** Why a verdict keeps a wave that is otherwise over from ending. */
  hold?: string;
  promote: boolean;
  deadline?: number;
}

function quietUntil({ conditions }: Verdict, { promotion }: CanaryStrategy) {
  const restart = trueCondition(conditions, 'PodRestarting')?.lastUpdateTime;
  if (!restart || !promotion?.noRestartsDuration) return undefined;
  return toTimestamp(
    Date.parse(restart) + ROUNDING + promotion.noRestartsDuration,
  );
}

/** How much longer a wave lasts, as far as its clock and its gate go. */
function timeLeft(trial: Trial, status: CanaryStatus, now: number) {
  const { strategy, requests, revision } = trial;
  const { wave = 1 } = status;
  const { duration } = strategy.waves?.[wave - 1] ?? strategy.promotion ?? {};
  const isOpen =
    strategy.waves && requests.advance === waveToken(revision, wave);
  const needed = duration ?? (isOpen ? 0 : Infinity);
  const left = status.healthySince
    ? timeToPromotion(status, needed, now)
    : Infinity;
  return { duration, left };
}

/** The wave on record, if the record is of this revision. The spec may since have lost some. */
function storedWave(stored: CanaryStatus | undefined, trial: Trial) {
  if (stored?.revision !== trial.revision.number) return undefined;
  return Math.min(stored.wave ?? 1, trial.strategy.waves?.length ?? 1);
}

function waveStatus({ waves }: CanaryStrategy, wave: number) {
  if (!waves) return {};
  const manualGate = waves[wave - 1]?.duration === undefined || undefined;
  return { wave, waves: waves.length, manualGate };
}

/** Chooses a wave's nodes, counts its healthy time and decides whether it has passed. */
function runWave(observed: Observed, trial: Trial, wave: number) {
  const { strategy, requests, active, replicaSet, revision } = trial;
  const { now } = observed;
  const stored = observed.daemonSet.status?.canary;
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
  const slots = fleet.slots.filter(slot => slot.replicaSet === replicaSet);

  // The other loop gives the verdict. One that it is about to give already bars the promotion.
  const conditions = conditionsFor(replicaSet, revision);
  const ended = noteEndedPods(replicaSet, revision, slots, now);
  const isResumed = requests.canaryResumed;
  const hearing = { replicaSet, revision, wave, fleet, isResumed };
  const weighed = weighVerdicts(observed, hearing);
  const coming = judgeCanary({
    weighed,
    maxUnready: observed.strategy.safeguards.maxUnready,
    strategy,
    requests,
    conditions,
    slots,
    ended,
    now,
  });
  const pause = causeOf(conditions, CANARY_PAUSED) ?? requests.canaryPause;
  const isHeld =
    Boolean(pause ?? coming.pause ?? coming.failure) ||
    requests.frozen ||
    slots.length < wanted;
  const clock = storedWave(stored, trial) === wave ? { ...stored } : {};
  const status = {
    replicaSet: replicaSet.metadata.name,
    revision: revision.number,
    nodes,
    wantedNodes: wanted,
    ...waveStatus(strategy, wave),
    ...advanceClock(clock, { slots, isHeld }, now),
    quietUntil: quietUntil(coming, strategy),
  };
  const { duration, left } = timeLeft(trial, status, now);
  const run: CanaryRun = {
    status,
    fleet,
    slots,
    pause,
    duration,
    hold: left === 0 ? weighed.hold : undefined,
    promote: !coming.failure && requests.promote,
    deadline: nextDeadline([now + left, weighed.deadline], now),
  };
  return { run, hasPassed: left === 0 && !weighed.hold };
}

/** Runs the canary's present wave. One that passes starts the next, and the last promotes it. */
export function runCanary(observed: Observed, trial: Trial): CanaryRun {
  const wave = storedWave(observed.daemonSet.status?.canary, trial) ?? 1;
  const { run, hasPassed } = runWave(observed, trial, wave);
  if (!hasPassed || run.promote) return run;
  return wave < (trial.strategy.waves?.length ?? 1)
    ? runWave(observed, trial, wave + 1).run
    : { ...run, promote: true };
}
