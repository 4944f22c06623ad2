import { hasPodEnded, type Node, type Pod } from '../../kube';
import { STAMPS } from '../api/names';
import { orderBy } from '../ordering';
import { hasOverrides } from '../pods/overrides';
import { bringsOldTrouble, isNativePod, isServing } from '../pods/podState';
import { digestOf, runsTemplate } from '../revisions/replicaSets';
import { assignRevision } from './assignRevision';
import { isAvailable, judgeHealth } from './health';
import { vacatedAt, type Observed } from './observe';
import type { Roles, RolloutFleet, Slot } from './slots';

/** Whether a pod is what a revision wants on a node, whoever made it. */
function isWanted(observed: Observed, { canary }: Roles, slot: Slot, pod: Pod) {
  const { node, replicaSet } = slot;
  const digest = pod.metadata.annotations?.[STAMPS.templateDigest];
  const isCanary = replicaSet === canary?.replicaSet;
  return (
    (runsTemplate(pod, replicaSet) || digest === digestOf(replicaSet)) &&
    hasOverrides(pod, observed.overridesOn(replicaSet, node)) &&
    !(isCanary && bringsOldTrouble(pod, canary.revision))
  );
}

/** The pods on one node, the one to keep first. */
function byWorth(observed: Observed, node: Node): Pod[] {
  return orderBy(observed.podsOn(node), pod => [
    observed.isLeaving(pod),
    !isAvailable(observed, pod),
    !isServing(pod),
    hasPodEnded(pod),
    isNativePod(pod),
    !pod.spec.nodeName,
    pod.metadata.creationTimestamp,
    pod.metadata.name,
  ]);
}

/** What a node has. In a surge the new pod is the node's, and the old one stays until that is available. */
function contentsOf(
  observed: Observed,
  roles: Roles,
  slot: Slot,
): Partial<Slot> {
  const { isLeaving, strategy } = observed;
  const own = byWorth(observed, slot.node);
  const [best] = own;
  if (!best) {
    const pod = observed.foreignByNode.get(slot.name)?.[0];
    return pod ? { pod, content: 'occupied' } : {};
  }
  if (isLeaving(best)) return { pod: best, content: 'leaving' };
  const wanted = (strategy.surges ? own : [best]).find(
    each => !isLeaving(each) && isWanted(observed, roles, slot, each),
  );
  const pod = wanted ?? best;
  const alive = wanted ? 'current' : 'outdated';
  const content = hasPodEnded(pod) ? 'ended' : alive;
  if (!strategy.surges) return { pod, content };
  const terminating = own.filter(({ metadata }) => metadata.deletionTimestamp);
  return {
    pod,
    content,
    predecessor: pod === best || isAvailable(observed, pod) ? undefined : best,
    isDoubled: own.length - terminating.length > 1,
    lingering: !wanted && isServing(pod) ? terminating[0] : undefined,
  };
}

/** Compares every node with the revision that it should run. */
export function surveyFleet(observed: Observed, roles: Roles): RolloutFleet {
  const slots: Slot[] = [];
  const kept = new Set<Pod | undefined>();
  for (const node of observed.nodes) {
    const assigned = assignRevision(observed, roles, node);
    if (!assigned) continue;
    const slot: Slot = {
      node,
      name: node.metadata.name,
      content: 'empty',
      health: 'down',
      vacatedAt: vacatedAt(assigned.replicaSet, node),
      ...assigned,
    };
    Object.assign(slot, contentsOf(observed, roles, slot));
    slots.push(Object.assign(slot, judgeHealth(observed, slot)));
    const { pod, predecessor, canStart } = slot;
    // A failed canary's pod goes even where no successor may start.
    if (canStart || !pod || !observed.hasFailed(pod)) kept.add(pod);
    kept.add(predecessor);
  }
  const surplus = [...observed.podsByNode.values()]
    .flat()
    .filter(pod => !kept.has(pod) && !observed.isLeaving(pod));
  return { slots, surplus };
}
