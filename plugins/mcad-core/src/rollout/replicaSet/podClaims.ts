// A running pod changes hands, and never restarts, when it is adopted, outlives its replica set or
// already is what the next revision wants.
import { controllerOf, type Node, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { ROLLOUT_LABELS, STAMPS } from '../api/names';
import type { Observed } from '../fleet/observe';
import { podOwners } from '../pods/newPod';
import { isNativePod } from '../pods/podState';
import {
  digestOf,
  runsTemplate,
  templateHashOf,
} from '../revisions/replicaSets';
import type { RolePlan } from './planRoles';

/** A reconcile stays short, and the next one claims more. */
const MOST_CLAIMS = 250;

type StringMapPatch = Record<string, string | null>;

function changes(stored: StringMapPatch | undefined, wanted: StringMapPatch) {
  const differing = Object.entries(wanted).filter(
    ([key, value]) => (stored?.[key] ?? null) !== value,
  );
  return differing.length ? Object.fromEntries(differing) : undefined;
}

function ownersFor({ daemonSet }: Observed, pod: Pod, replicaSet: ReplicaSet) {
  const { ownerReferences: stored = [] } = pod.metadata;
  const wanted = podOwners(daemonSet, replicaSet);
  if (wanted.every(({ uid }) => stored.some(each => each.uid === uid))) {
    return undefined;
  }
  const kinds = wanted.map(({ kind }) => kind);
  return [...wanted, ...stored.filter(({ kind }) => !kinds.includes(kind))];
}

function ofCurrent(observed: Observed, plan: RolePlan, node: Node, pod: Pod) {
  const { replicaSet, canaryRevision } = plan;
  const { hash, uncertain } = observed.overridesOn(replicaSet, node);
  return {
    labels: changes(pod.metadata.labels, {
      [ROLLOUT_LABELS.replicaSet]: replicaSet.metadata.name,
      [ROLLOUT_LABELS.canary]: canaryRevision === undefined ? null : 'true',
    }),
    annotations: changes(pod.metadata.annotations, {
      [STAMPS.templateHash]: templateHashOf(replicaSet),
      [STAMPS.templateDigest]: digestOf(replicaSet),
      ...(!uncertain && { [STAMPS.overridesHash]: hash }),
    }),
    ownerReferences: ownersFor(observed, pod, replicaSet),
  };
}

/** An outdated pod may run for long, and one without a controller would stop a drain. */
function ofOutdated(observed: Observed, { replicaSet }: RolePlan, pod: Pod) {
  const { replicaSets } = observed;
  const maker = replicaSets.find(each => runsTemplate(pod, each));
  const owner = replicaSets.find(
    e => e.metadata.uid === controllerOf(pod)?.uid,
  );
  const stamps = maker && { [STAMPS.templateDigest]: digestOf(maker) };
  return {
    annotations: stamps && changes(pod.metadata.annotations, stamps),
    ownerReferences: ownersFor(observed, pod, owner ?? maker ?? replicaSet),
  };
}

function claimsOf(observed: Observed, plan: RolePlan) {
  const doomed = new Set(plan.remove);
  return plan.slots.flatMap(({ node, pod, content }) => {
    if (!pod || doomed.has(pod) || isNativePod(pod)) return [];
    if (content !== 'current' && content !== 'outdated') return [];
    const fields =
      content === 'current'
        ? ofCurrent(observed, plan, node, pod)
        : ofOutdated(observed, plan, pod);
    if (!Object.values(fields).some(Boolean)) return [];
    const { uid, resourceVersion } = pod.metadata;
    // A list is patched whole, so it must not have changed.
    const version = fields.ownerReferences && { resourceVersion };
    return { pod, patch: { metadata: { uid, ...version, ...fields } } };
  });
}

/** The pods whose owners, labels or stamps do not yet say what they are, each with a merge patch. */
export function podClaims(observed: Observed, plans: RolePlan[]) {
  return plans.flatMap(plan => claimsOf(observed, plan)).slice(0, MOST_CLAIMS);
}
