// What `OnDelete` and `maxSurge` change about replacing a pod.
import type { Pod } from '../../kube';
import { chooseCanaryNodes } from '../canary/chooseCanaryNodes';
import type { Roles } from '../fleet/assignRevision';
import type { Observed } from '../fleet/observe';
import type { Slot } from '../fleet/surveyFleet';
import { isServing } from '../pods/podState';
import { findTarget } from '../revisions/replicaSets';
import { nodesWithNewResources } from '../revisions/target';

type Filled = Slot & { pod: Pod };

/** Whether the successor is created beside the node's pod, which is then not deleted for it. */
export function surgesOn(
  { strategy }: Observed,
  { pod, standIn }: Slot,
): boolean {
  return strategy.surges && !standIn && pod !== undefined && isServing(pod);
}

/** With `OnDelete` only a failed canary is taken back, and a node in a surge holds no third pod. */
export function mayReplace(observed: Observed, slot: Filled): boolean {
  const { node, pod, content } = slot;
  if (observed.strategy.onDelete) {
    return content === 'ended' || observed.hasFailed(pod);
  }
  const pods = observed.podsByNode.get(node.metadata.name) ?? [];
  return !surgesOn(observed, slot) || pods.length === 1;
}

/** With `OnDelete`, the nodes that the canary is about to take because their pod was deleted. */
function comingCanaries(observed: Observed, { active, canary }: Roles) {
  const { strategy, daemonSet } = observed;
  if (!strategy.onDelete || !strategy.canary || !canary) return [];
  const step = { number: daemonSet.status?.canary?.wave ?? 1 };
  return chooseCanaryNodes(
    observed,
    strategy.canary,
    { active, canary },
    step,
  ).nodes.filter(name => !canary.nodes.has(name));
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
