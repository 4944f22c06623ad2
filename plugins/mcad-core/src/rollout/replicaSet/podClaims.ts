// A running pod changes hands, and never restarts, when it is adopted, outlives its replica set or
// already is what the next revision wants.
import { controllerOf, type OwnerReference, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { ROLLOUT_LABELS, STAMPS } from '../api/names';
import type { Observed } from '../fleet/observe';
import { runsTemplate, type Slot } from '../fleet/surveyFleet';
import { podOwners } from '../pods/newPod';
import { isNativePod } from '../pods/podState';
import { templateHashOf } from '../revisions/replicaSets';
import type { Duty } from './duties';

/** A pass stays short, and the next one claims more. */
const MOST_CLAIMS = 250;

type Changes = Record<string, string | null>;

/** A merge patch for a pod's metadata. */
export interface PodClaim {
  pod: Pod;
  patch: {
    metadata: {
      uid: string;
      resourceVersion?: string;
      labels?: Changes;
      annotations?: Changes;
      ownerReferences?: OwnerReference[];
    };
  };
}

function changes(stored: Changes | undefined, wanted: Changes) {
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

function ofCurrent(observed: Observed, duty: Duty, slot: Slot, pod: Pod) {
  const { replicaSet, canaryRevision } = duty;
  const { hash, uncertain } = observed.overridesOn(replicaSet, slot.node);
  return {
    labels: changes(pod.metadata.labels, {
      [ROLLOUT_LABELS.replicaSet]: replicaSet.metadata.name,
      [ROLLOUT_LABELS.canary]: canaryRevision === undefined ? null : 'true',
    }),
    annotations: changes(pod.metadata.annotations, {
      [STAMPS.templateHash]: templateHashOf(replicaSet),
      [STAMPS.templateDigest]: observed.digestOf(replicaSet),
      ...(!uncertain && { [STAMPS.overridesHash]: hash }),
    }),
    ownerReferences: ownersFor(observed, pod, replicaSet),
  };
}

/** An outdated pod may run for long, and one without a controller would stop a drain. */
function ofOutdated(observed: Observed, { replicaSet }: Duty, pod: Pod) {
  const { replicaSets } = observed;
  const maker = replicaSets.find(each => runsTemplate(pod, each));
  const owner = replicaSets.find(
    ({ metadata }) => metadata.uid === controllerOf(pod)?.uid,
  );
  return {
    annotations:
      maker &&
      changes(pod.metadata.annotations, {
        [STAMPS.templateDigest]: observed.digestOf(maker),
      }),
    ownerReferences: ownersFor(observed, pod, owner ?? maker ?? replicaSet),
  };
}

function claim(observed: Observed, duty: Duty, slot: Slot): PodClaim[] {
  const { pod, content } = slot;
  if (!pod || isNativePod(pod)) return [];
  if (content !== 'current' && content !== 'outdated') return [];
  const fields =
    content === 'current'
      ? ofCurrent(observed, duty, slot, pod)
      : ofOutdated(observed, duty, pod);
  if (!Object.values(fields).some(Boolean)) return [];
  const { uid, resourceVersion } = pod.metadata;
  // A list is patched whole, so it must not have changed.
  const version = fields.ownerReferences && { resourceVersion };
  return [{ pod, patch: { metadata: { uid, ...version, ...fields } } }];
}

/** The pods whose owners, labels or stamps do not yet say what they are. */
export function podClaims(observed: Observed, duties: Duty[]): PodClaim[] {
  return duties
    .flatMap(duty => {
      const doomed = new Set<Pod | undefined>(duty.plan?.remove);
      return duty.slots
        .filter(({ pod }) => !doomed.has(pod))
        .flatMap(slot => claim(observed, duty, slot));
    })
    .slice(0, MOST_CLAIMS);
}
