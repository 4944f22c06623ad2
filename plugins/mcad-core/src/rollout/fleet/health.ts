import type { Pod } from '../../kube';
import { STAMPS } from '../api/names';
import { isServing, readinessChangedAt } from '../pods/podState';
import { isNodeDown, nodeReadiness, sicknessOf } from './nodeState';
import type { Observed } from './observe';
import type { Slot } from './surveyFleet';

const UNSCHEDULED_PATIENCE = 10 * 60_000;
/** How long a sick node that gave up a pod holds back the next, unless it evicts the successor first. */
const SICK_PATIENCE = 2 * 60_000;

/**
 * What a node means to the budget:
 * - `down` lacks a pod that has been ready for `minReadySeconds`, and counts;
 * - `stuck` has a pod that cannot be scheduled or removed, and counts beyond `maxPodSchedulerFailure`;
 * - `lost` went down or fell sick after its old pod was taken down, and counts against that revision;
 * - `excused` was down or sick before its update, or cannot take a new pod.
 */
export type Health = 'serving' | 'down' | 'stuck' | 'lost' | 'excused';

type Facts = Omit<Slot, 'health' | 'changesAt'>;
type Standing = Pick<Slot, 'health' | 'changesAt'>;

function stuckTime({ metadata, spec }: Pod): number | undefined {
  if (metadata.deletionTimestamp) {
    const grace = (metadata.deletionGracePeriodSeconds ?? 0) * 1000;
    // Timestamps are in whole seconds, and one without any grace is past at once.
    return Date.parse(metadata.deletionTimestamp) + Math.max(grace, 1000);
  }
  return spec.nodeName
    ? undefined
    : Date.parse(metadata.creationTimestamp) + UNSCHEDULED_PATIENCE;
}

/** Without `minReadySeconds` no clock is read, since a node's may run ahead. */
function availableAt({ strategy: { minReady } }: Observed, pod: Pod): number {
  return minReady && Date.parse(readinessChangedAt(pod)) + minReady;
}

/** Whether a pod has been ready for `minReadySeconds`. */
export function isAvailable(observed: Observed, pod: Pod): boolean {
  return isServing(pod) && observed.now >= availableAt(observed, pod);
}

/** When the update that is under way reached a node. */
export function reachedAt({ pod, replicaSet, vacatedAt }: Facts) {
  const update = pod?.metadata.annotations?.[STAMPS.update];
  const isOfUpdate = update && update === replicaSet.status?.updatingSince;
  return vacatedAt ?? (isOfUpdate ? pod.metadata.creationTimestamp : undefined);
}

/** To excuse a node that fell sick under the update would let a version that fills disks walk through the fleet. */
function whileSick(slot: Facts, since: string, now: number): Standing {
  const reached = reachedAt(slot);
  if (reached && since > reached) return { health: 'lost' };
  if (!slot.vacatedAt || slot.content === 'ended') return { health: 'excused' };
  const changesAt = Date.parse(slot.vacatedAt) + SICK_PATIENCE;
  return { health: now < changesAt ? 'down' : 'excused', changesAt };
}

function whileUp(observed: Observed, slot: Facts): Standing {
  const { now } = observed;
  const { node, pod, content } = slot;
  if (pod && content !== 'leaving' && isServing(pod)) {
    return isAvailable(observed, pod)
      ? { health: 'serving' }
      : { health: 'down', changesAt: availableAt(observed, pod) };
  }
  const sickness = sicknessOf(node);
  if (sickness) return whileSick(slot, sickness.since, now);
  const changesAt = pod && stuckTime(pod);
  return {
    health: now >= (changesAt ?? Infinity) ? 'stuck' : 'down',
    changesAt,
  };
}

/** A node's health, and when time alone changes it. */
export function judgeHealth(observed: Observed, slot: Facts): Standing {
  const { node } = slot;
  if (slot.vacatedAt && isNodeDown(node)) return { health: 'lost' };
  if (nodeReadiness(node) !== 'True') {
    return { health: reachedAt(slot) ? 'lost' : 'excused' };
  }
  if (!slot.canStart && slot.content !== 'current') {
    return { health: 'excused' };
  }
  return whileUp(observed, slot);
}
