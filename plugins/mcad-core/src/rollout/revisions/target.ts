// Which replica set stands for what is asked now: the spec's template, with the resources that
// Settings and node annotations give it.
import { sameJson, type Node } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { mayStartOn } from '../fleet/assignRevision';
import { vacatedAt, type Observed } from '../fleet/observe';
import { orderBy } from '../ordering';
import { isSameOverride } from '../pods/overrides';
import { templateDigest } from './canonicalForm';
import { wasHealthy } from './history';
import {
  digestOf,
  keptRevisions,
  revisionIn,
  type Blueprint,
} from './replicaSets';

/** Settings that are applied together with a new ExtendedDaemonSet are part of its first install. */
const INSTALL_MS = 60_000;

/** The nodes on which other resources are asked for than a revision has kept. */
export function nodesWithNewResources(
  observed: Observed,
  replicaSet: ReplicaSet,
): Node[] {
  const { askedOverrides, overridesOn, podsByNode } = observed;
  const { overrides = askedOverrides } = replicaSet.spec;
  if (sameJson(overrides, askedOverrides)) return [];
  return observed.nodes.filter(
    node =>
      !isSameOverride(
        overridesOn(replicaSet, node),
        overridesOn(replicaSet, node, askedOverrides),
      ) &&
      (podsByNode.has(node.metadata.name) ||
        mayStartOn(observed, replicaSet, node)),
  );
}

function isInstalling({ latest, now }: Observed): boolean {
  if (latest?.number !== 1 || latest.completedAt) return false;
  return now < Date.parse(latest.startedAt) + INSTALL_MS;
}

/** Whether to give a revision the resources that are asked for would replace no agent. */
function isHarmless(observed: Observed, replicaSet: ReplicaSet): boolean {
  const hasAgent = (node: Node) =>
    observed.podsByNode.has(node.metadata.name) ||
    observed.replicaSets.some(each => vacatedAt(each, node));
  return (
    isInstalling(observed) ||
    !nodesWithNewResources(observed, replicaSet).some(hasAgent)
  );
}

/** Whether the resources that are asked for have proved themselves, with any template. */
function areProven(observed: Observed): boolean {
  return keptRevisions(observed.daemonSet, observed.replicaSets).some(
    ({ revision, replicaSet }) =>
      wasHealthy(revision) &&
      replicaSet.spec.overrides &&
      isHarmless(observed, replicaSet),
  );
}

/** The replica set for the present template and resources, unless one has to be made. */
export function chooseTarget(observed: Observed): ReplicaSet | undefined {
  const { daemonSet, replicaSets, status, active } = observed;
  const recordOf = ({ metadata }: ReplicaSet) =>
    revisionIn(status.revisions, metadata.name);
  const digest = templateDigest(daemonSet.spec.template);
  const candidates = orderBy(
    replicaSets.filter(each => digestOf(each) === digest),
    each => [
      each !== active,
      each.metadata.name !== status.canary?.replicaSet,
      -(recordOf(each)?.number ?? 0),
    ],
  );
  // The way back to an earlier template takes along the resources that have passed since.
  // Any others are left behind, and get a revision of their own in the next reconcile.
  const isWayBack = (each: ReplicaSet) => {
    const record = recordOf(each);
    if (!active || candidates.includes(active) || record?.failure) return false;
    return (record && wasHealthy(record)) || areProven(observed);
  };
  return (
    candidates.find(e => nodesWithNewResources(observed, e).length === 0) ??
    candidates.find(each => isHarmless(observed, each)) ??
    candidates.find(isWayBack)
  );
}

/** What the replica set for the present template and resources is made from. */
export function targetBlueprint(observed: Observed): Blueprint {
  const { daemonSet, askedOverrides: overrides } = observed;
  return { template: daemonSet.spec.template, overrides };
}

/** The replica sets that are to keep the resources that are asked for now, with no new revision. */
export function dueForPinning(
  observed: Observed,
  { active, target }: { active?: ReplicaSet; target: ReplicaSet },
): ReplicaSet[] {
  const follows =
    active &&
    active !== target &&
    (!active.spec.overrides ||
      (sameJson(active.spec.overrides, target.spec.overrides) &&
        isHarmless(observed, active)));
  return (follows ? [target, active] : [target]).filter(
    each =>
      !each.spec.overrides ||
      (nodesWithNewResources(observed, each).length > 0 &&
        (isHarmless(observed, each) || areProven(observed))),
  );
}
