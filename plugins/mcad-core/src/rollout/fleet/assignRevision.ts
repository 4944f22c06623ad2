import {
  controllerOf,
  hasPodEnded,
  matchesSelector,
  type Node,
  type Pod,
} from '../../kube';
import { mayStay, whyNotStart } from '../../placement';
import type { ReplicaSet } from '../api/kinds';
import type { RevisionRecord } from '../api/statusSchemas';
import { isNodeDown } from './nodeState';
import type { Observed } from './observe';
import { standInFor } from './standIn';

/** The revisions that are in use. */
export interface Roles {
  active?: ReplicaSet;
  canary?: {
    replicaSet: ReplicaSet;
    revision: RevisionRecord;
    nodes: ReadonlySet<string>;
  };
}

/** The revision that a node should run. */
export interface Assignment {
  replicaSet: ReplicaSet;
  /** False when a taint lets no pod start, though one that is there may stay. */
  canStart: boolean;
  /** The revision that a new pod is made from, while the node's own is stopped. */
  standIn?: ReplicaSet;
}

/** Whether a revision's pod may start on a node. */
export function mayStartOn(
  observed: Observed,
  replicaSet: ReplicaSet,
  node: Node,
): boolean {
  return (
    matchesSelector(node.metadata.labels, observed.strategy.selector) &&
    whyNotStart(observed.rulesOf(replicaSet), node) === undefined
  );
}

/** Whether a pod runs on a node that was tainted later, as opposed to one that a new template gave up. */
function outlastsTaint(observed: Observed, node: Node, pod: Pod): boolean {
  if (!pod.spec.nodeName || hasPodEnded(pod) || observed.isLeaving(pod)) {
    return false;
  }
  const owner = controllerOf(pod)?.uid;
  const revision = observed.replicaSets.find(r => r.metadata.uid === owner);
  return !revision || !mayStartOn(observed, revision, node);
}

/** A node that only a stopped revision selects keeps the pod that it has, and gets no other. */
function startOn(
  observed: Observed,
  replicaSet: ReplicaSet,
  node: Node,
): Assignment {
  const standIn = standInFor(observed, replicaSet, node);
  const canStart = !standIn || mayStartOn(observed, standIn, node);
  return { replicaSet, canStart, standIn };
}

/** Gives a node its revision, or none if it should run no pod. Only that revision's rules judge it. */
export function assignRevision(
  observed: Observed,
  { active, canary }: Roles,
  node: Node,
): Assignment | undefined {
  const { name, labels } = node.metadata;
  const candidates = [canary?.nodes.has(name) && canary.replicaSet, active];
  for (const replicaSet of candidates) {
    if (!replicaSet) continue;
    if (mayStartOn(observed, replicaSet, node)) {
      return startOn(observed, replicaSet, node);
    }
    // A node that died for want of its pod must go on counting against the budget.
    const isLost = observed.vacatedAt(replicaSet, node) && isNodeDown(node);
    const staysOn =
      matchesSelector(labels, observed.strategy.selector) &&
      mayStay(observed.rulesOf(replicaSet), node) &&
      (isLost ||
        observed.podsByNode
          .get(name)
          ?.some(pod => outlastsTaint(observed, node, pod)));
    if (staysOn) return { replicaSet, canStart: false };
  }
  return undefined;
}
