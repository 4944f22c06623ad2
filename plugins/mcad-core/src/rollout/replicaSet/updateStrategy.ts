// What `OnDelete` and `maxSurge` change about replacing a pod.
import { chooseCanaryNodes } from '../canary/chooseCanaryNodes';
import type { Observed } from '../fleet/observe';
import type { Roles } from '../fleet/slots';
import { isServing } from '../pods/podState';
import { findTarget } from '../revisions/replicaSets';
import { nodesWithNewResources } from '../revisions/target';
import type { FilledSlot } from './task';

/** Whether the successor is created beside the node's pod, which is then not deleted for it. */
export function surgesOn({ strategy }: Observed, { pod, standIn }: FilledSlot) {
  return strategy.surges && !standIn && isServing(pod);
}

/** With `OnDelete` only a failed canary is taken back, and a node in a surge holds no third pod. */
export function mayReplace(observed: Observed, slot: FilledSlot): boolean {
  if (observed.strategy.onDelete) {
    return slot.content === 'ended' || observed.hasFailed(slot.pod);
  }
  return !surgesOn(observed, slot) || observed.podsOn(slot.node).length === 1;
}

/** With `OnDelete`, the nodes that the canary is about to take because their pod was deleted. */
function comingCanaries(observed: Observed, { active, canary }: Roles) {
  const { onDelete, canary: strategy } = observed.strategy;
  if (!onDelete || !strategy || !canary) return [];
  const wave = { number: observed.status.canary?.wave ?? 1 };
  const chosen = chooseCanaryNodes(
    observed,
    strategy,
    { active, canary },
    wave,
  );
  return chosen.nodes.filter(name => !canary.nodes.has(name));
}

/** The nodes that get no pod yet, because the parent's loop is about to give them another. */
export function undecidedNodes(observed: Observed, roles: Roles): Set<string> {
  const target = findTarget(observed.daemonSet, observed.replicaSets);
  const changed = target ? nodesWithNewResources(observed, target) : [];
  return new Set([
    ...comingCanaries(observed, roles),
    ...changed.map(({ metadata }) => metadata.name),
  ]);
}
