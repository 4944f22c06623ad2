import { hasPodEnded, type Node, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { STAMPS } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import { orderBy } from '../ordering';
import { hasOverrides } from '../pods/overrides';
import { isNativePod, isServing, restartsOf } from '../pods/podState';
import { templateHashOf } from '../revisions/replicaSets';
import { assignRevision, type Assignment, type Roles } from './assignRevision';
import { isAvailable, judgeHealth, type Health } from './health';
import type { Observed } from './observe';

/** What a node holds, compared with what it should. `occupied` is by a pod that is not ours. */
export type Content =
  'empty' | 'leaving' | 'occupied' | 'ended' | 'outdated' | 'current';

/** A node that should run a pod. */
export interface Slot extends Assignment {
  node: Node;
  pod?: Pod;
  /** The old pod that still serves beside it, with `maxSurge`. */
  predecessor?: Pod;
  /** It has a second pod from a surge, which is not yet being deleted. */
  isDoubled?: boolean;
  /** An earlier pod that is still terminating, and so keeps a surge from replacing this one. */
  lingering?: Pod;
  content: Content;
  health: Health;
  /** When time alone changes its health. */
  changesAt?: number;
  /** When its revision took its pod down, if no successor has been ready since. */
  vacatedAt?: string;
}

/** Every node that should run a pod, and the pods that should not run. */
export interface Fleet {
  slots: Slot[];
  surplus: Pod[];
}

/** Whether a pod was made from a replica set's template. */
export function runsTemplate(pod: Pod, replicaSet: ReplicaSet): boolean {
  const hash = pod.metadata.annotations?.[STAMPS.templateHash];
  return hash === templateHashOf(replicaSet);
}

/** Trouble from a pod's earlier life, such as before a retry, must not decide this canary. */
export function bringsOldTrouble(pod: Pod, revision: RevisionRecord): boolean {
  const { annotations, creationTimestamp } = pod.metadata;
  const madeFor = annotations?.[STAMPS.canaryRevision];
  const isEarlier = madeFor
    ? Number(madeFor) !== revision.number
    : creationTimestamp < revision.startedAt;
  return isEarlier && (!isServing(pod) || restartsOf(pod) > 0);
}

type Place = Pick<Slot, 'node' | 'replicaSet'>;

/** Whether a pod is what a revision wants on a node, whoever made it. */
function isWanted(
  observed: Observed,
  { canary }: Roles,
  { node, replicaSet }: Place,
  pod: Pod,
): boolean {
  const digest = pod.metadata.annotations?.[STAMPS.templateDigest];
  return (
    (runsTemplate(pod, replicaSet) ||
      digest === observed.digestOf(replicaSet)) &&
    hasOverrides(pod, observed.overridesOn(replicaSet, node)) &&
    !(
      replicaSet === canary?.replicaSet &&
      bringsOldTrouble(pod, canary.revision)
    )
  );
}

/** The pods on one node, the one to keep first. */
function byWorth(observed: Observed, pods: Pod[]): Pod[] {
  return orderBy(pods, pod => [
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

/** What a node holds. In a surge the new pod is the node's, and the old one stays until that is available. */
function contentsOf(
  observed: Observed,
  roles: Roles,
  place: Place,
): Pick<Slot, 'pod' | 'predecessor' | 'isDoubled' | 'lingering' | 'content'> {
  const { name } = place.node.metadata;
  const own = byWorth(observed, observed.podsByNode.get(name) ?? []);
  const [best] = own;
  if (!best) {
    const pod = observed.foreignByNode.get(name)?.[0];
    return { pod, content: pod ? 'occupied' : 'empty' };
  }
  if (observed.isLeaving(best)) return { pod: best, content: 'leaving' };
  const wanted = (observed.strategy.surges ? own : [best]).find(
    each => !observed.isLeaving(each) && isWanted(observed, roles, place, each),
  );
  const pod = wanted ?? best;
  const isNeeded = pod !== best && !isAvailable(observed, pod);
  const staying = own.filter(({ metadata }) => !metadata.deletionTimestamp);
  const isToSurge = observed.strategy.surges && !wanted && isServing(pod);
  const alive = wanted ? 'current' : 'outdated';
  return {
    pod,
    predecessor: isNeeded ? best : undefined,
    isDoubled: observed.strategy.surges && staying.length > 1,
    lingering: isToSurge
      ? own.find(each => !staying.includes(each))
      : undefined,
    content: hasPodEnded(pod) ? 'ended' : alive,
  };
}

/** Compares every node with the revision that it should run. */
export function surveyFleet(observed: Observed, roles: Roles): Fleet {
  const slots: Slot[] = [];
  const kept = new Set<Pod | undefined>();
  for (const node of observed.nodes) {
    const assignment = assignRevision(observed, roles, node);
    if (!assignment) continue;
    const { replicaSet, canStart } = assignment;
    const slot = {
      node,
      ...assignment,
      ...contentsOf(observed, roles, { node, replicaSet }),
      vacatedAt: observed.vacatedAt(replicaSet, node),
    };
    slots.push({ ...slot, ...judgeHealth(observed, slot) });
    const { pod, predecessor } = slot;
    // A failed canary's pod goes even where no successor may start.
    if (canStart || !pod || !observed.hasFailed(pod)) kept.add(pod);
    kept.add(predecessor);
  }
  const placed = [...observed.podsByNode.values()].flat();
  return {
    slots,
    surplus: placed.filter(pod => !kept.has(pod) && !observed.isLeaving(pod)),
  };
}

/** Whether a node runs the pod that it should, and that pod is ready. */
export function isSettled({ content, health }: Slot): boolean {
  return content === 'current' && health === 'serving';
}

/** The names of the slots' nodes. */
export function nodeNames(slots: readonly Slot[]): string[] {
  return slots.map(({ node }) => node.metadata.name);
}
