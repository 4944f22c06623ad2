import type { Pod } from '../../kube';
import { STAMPS } from '../api/names';
import { isServing, readinessChangedAt } from '../pods/podState';
import { isNodeDown, nodeReadiness, sicknessOf } from './nodeState';
import type { Observed } from './observe';
import type { Slot } from './slots';

const UNSCHEDULED_PATIENCE = 10 * 60_000;
/** How long a sick node that gave up a pod holds back the next, unless it evicts the successor first. */
const SICK_PATIENCE = 2 * 60_000;

type SlotHealth = Pick<Slot, 'health' | 'changesAt'>;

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

/** The counts that the statuses of both kinds have. */
export function countPods(observed: Observed, slots: Slot[], pods: Pod[]) {
  const ignored = slots.filter(s => ['stuck', 'excused'].includes(s.health));
  return {
    desired: slots.length,
    current: pods.length,
    ready: pods.filter(isServing).length,
    available: pods.filter(pod => isAvailable(observed, pod)).length,
    ignoredUnresponsiveNodes: ignored.length,
  };
}

/** When the update that is under way reached a node. */
export function reachedAt({ pod, replicaSet, vacatedAt }: Slot) {
  const update = pod?.metadata.annotations?.[STAMPS.update];
  const isOfUpdate = update && update === replicaSet.status?.updatingSince;
  return vacatedAt ?? (isOfUpdate ? pod.metadata.creationTimestamp : undefined);
}

/** The health of a node that is up, and has no ready pod. */
function withoutPod(slot: Slot, now: number): SlotHealth {
  const sickness = sicknessOf(slot.node);
  if (!sickness) {
    const changesAt = slot.pod && stuckTime(slot.pod);
    const health = now >= (changesAt ?? Infinity) ? 'stuck' : 'down';
    return { health, changesAt };
  }
  // To excuse a node that fell sick under the update would let a version that fills disks walk through the fleet.
  const reached = reachedAt(slot);
  if (reached && sickness.since > reached) return { health: 'lost' };
  if (!slot.vacatedAt || slot.content === 'ended') return { health: 'excused' };
  const changesAt = Date.parse(slot.vacatedAt) + SICK_PATIENCE;
  return { health: now < changesAt ? 'down' : 'excused', changesAt };
}

/** A node's health, and when time alone changes it. */
export function judgeHealth(observed: Observed, slot: Slot): SlotHealth {
  const { now } = observed;
  const { node, pod, content } = slot;
  if (slot.vacatedAt && isNodeDown(node)) return { health: 'lost' };
  if (nodeReadiness(node) !== 'True') {
    return { health: reachedAt(slot) ? 'lost' : 'excused' };
  }
  if (!slot.canStart && content !== 'current') return { health: 'excused' };
  if (pod && content !== 'leaving' && isServing(pod)) {
    const changesAt = availableAt(observed, pod);
    return now >= changesAt
      ? { health: 'serving' }
      : { health: 'down', changesAt };
  }
  return withoutPod(slot, now);
}
