import { toTimestamp, trueCondition } from '../../kube';
import type { ExtendedDaemonSetReplicaSet as ReplicaSet } from '../api/kinds';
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
import type { Requests } from '../requests';
import type { CanaryStrategy } from '../strategy';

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

/** Chooses the canary's nodes, counts its healthy time and decides whether to promote it. */
export function runCanary(observed: Observed, trial: Trial): CanaryRun {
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
  );
  const fleet = surveyFleet(observed, rolesOn(nodes));
  const slots = fleet.slots.filter(slot => slot.replicaSet === replicaSet);

  // The other loop gives the verdict. One that it is about to give already bars the promotion.
  const conditions = conditionsFor(replicaSet, revision);
  const ended = noteEndedPods(replicaSet, revision, slots, now);
  const coming = judgeCanary({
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
  const clock = stored?.revision === revision.number ? stored : {};
  const status = {
    replicaSet: replicaSet.metadata.name,
    revision: revision.number,
    nodes,
    wantedNodes: wanted,
    ...advanceClock(clock, { slots, isHeld }, now),
    quietUntil: quietUntil(coming, strategy),
  };
  const left =
    strategy.promotion && status.healthySince
      ? timeToPromotion(status, strategy.promotion.duration, now)
      : Infinity;
  const promote = !coming.failure && (requests.promote || left === 0);
  return { status, fleet, slots, pause, promote, deadline: now + left };
}
