import {
  apiVersionOf,
  controllerOf,
  controllerReference,
  type KubeObject,
  type Manifest,
  type Pod,
} from '../../kube';
import {
  EXTENDED_DAEMON_SETS,
  ROLLOUT_REPLICA_SETS,
  type ExtendedDaemonSet,
  type ReplicaSet,
} from '../api/kinds';
import { AUTOSCALER_KEY, ROLLOUT_LABELS, STAMPS } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import { orderBy } from '../ordering';
import type { RolloutSnapshot } from '../snapshot';
import { canonicalTemplate, templateDigest } from './canonicalForm';
import { md5Hex, suffixedName } from './naming';

/** Where `kubectl apply` keeps the manifest that it last applied. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** The annotation that `kubectl rollout restart` sets. */
export const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

/** Whether an object carries the label that names this ExtendedDaemonSet. */
export function isLabelledFor(daemonSet: KubeObject, object: KubeObject) {
  const label = object.metadata.labels?.[ROLLOUT_LABELS.daemonSet];
  return label === daemonSet.metadata.name;
}

/** The replica sets that it owns, and the orphans of an earlier one of its name. Oldest first. */
export function replicaSetsOf(
  daemonSet: ExtendedDaemonSet,
  candidates: readonly ReplicaSet[],
): ReplicaSet[] {
  const { namespace, uid } = daemonSet.metadata;
  const own = candidates.filter(each => {
    const { metadata } = each;
    if (metadata.namespace !== namespace || metadata.deletionTimestamp) {
      return false;
    }
    const owner = controllerOf(each);
    return owner ? owner.uid === uid : isLabelledFor(daemonSet, each);
  });
  return orderBy(own, ({ metadata }) => [
    metadata.creationTimestamp,
    metadata.name,
  ]);
}

/** The replica set of this name. */
export function replicaSetNamed(
  replicaSets: readonly ReplicaSet[],
  name: string | undefined,
): ReplicaSet | undefined {
  return replicaSets.find(({ metadata }) => metadata.name === name);
}

/** The opaque name by which pods refer to a replica set's template. */
export function templateHashOf({ metadata, spec }: ReplicaSet): string {
  return spec.templateGeneration ?? metadata.uid;
}

/** A revision with its replica set. */
export interface KeptRevision {
  revision: RevisionRecord;
  replicaSet: ReplicaSet;
}

/** The record of the template that the controller saw last. */
export function latestRevision({ status }: ExtendedDaemonSet) {
  return status?.revisions?.at(-1);
}

/** The record of a replica set's latest revision. */
export function revisionIn(
  revisions: readonly RevisionRecord[] | undefined,
  replicaSet: string | undefined,
) {
  return revisions?.find(each => each.replicaSet === replicaSet);
}

/** What the verdicts found, unless that is about an earlier try of the template. */
export function evidenceOf({ replicaSet, revision }: KeptRevision) {
  const { evidence } = replicaSet.status ?? {};
  return evidence?.revision === revision.number ? evidence : undefined;
}

/** The revisions whose templates are still stored, oldest first. */
export function keptRevisions(
  daemonSet: ExtendedDaemonSet,
  candidates: readonly ReplicaSet[],
): KeptRevision[] {
  const replicaSets = replicaSetsOf(daemonSet, candidates);
  return (daemonSet.status?.revisions ?? []).flatMap(revision => {
    const replicaSet = replicaSetNamed(replicaSets, revision.replicaSet);
    return replicaSet ? [{ revision, replicaSet }] : [];
  });
}

/** The digest of a replica set's template. */
export const digestOf = ({ spec }: ReplicaSet) => templateDigest(spec.template);

/** The replica set of the present template. Of several, that of the latest revision. */
export function findTarget(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
): ReplicaSet | undefined {
  const wanted = templateDigest(daemonSet.spec.template);
  const { activeReplicaSet, canary } = daemonSet.status ?? {};
  return orderBy(replicaSets, ({ metadata: { name } }) => [
    name !== latestRevision(daemonSet)?.replicaSet,
    name !== activeReplicaSet,
    name !== canary?.replicaSet,
  ]).find(each => digestOf(each) === wanted);
}

/** The metadata of an object that an ExtendedDaemonSet owns, which takes on its labels and annotations. */
function childMetadata(
  daemonSet: ExtendedDaemonSet,
  child: { name: string; hash: string; labels: Record<string, string> },
) {
  const { namespace, labels, annotations = {} } = daemonSet.metadata;
  const inherited = Object.entries(annotations).filter(
    ([key]) => key !== LAST_APPLIED && key !== STAMPS.goodRevision,
  );
  return {
    name: child.name,
    namespace,
    labels: { ...labels, ...child.labels },
    annotations: {
      ...Object.fromEntries(inherited),
      [STAMPS.templateHash]: child.hash,
    },
    ownerReferences: [controllerReference(EXTENDED_DAEMON_SETS, daemonSet)],
  };
}

/** What a replica set is made from. One that was lost gets its name back, if that is free. */
export type Blueprint = Pick<ReplicaSet['spec'], 'template' | 'overrides'> & {
  name?: string;
};

/** A replica set to create. Its name is fixed, so creating it twice makes one. */
export function newReplicaSet(
  daemonSet: ExtendedDaemonSet,
  existing: readonly ReplicaSet[],
  { template, overrides, name: former }: Blueprint = daemonSet.spec,
): Manifest {
  const { name, namespace, uid } = daemonSet.metadata;
  const neighbours = existing.filter(e => e.metadata.namespace === namespace);
  const taken = new Set(neighbours.map(({ metadata }) => metadata.name));
  const hashes = new Set(neighbours.map(templateHashOf));
  const nameFor = (hash: string) => suffixedName(name, hash.slice(0, 10));
  const resources = JSON.stringify(overrides ?? {});
  let hash = md5Hex(`${uid}${canonicalTemplate(template)}${resources}`);
  while (taken.has(nameFor(hash)) || hashes.has(hash)) hash = md5Hex(hash);
  return {
    apiVersion: apiVersionOf(ROLLOUT_REPLICA_SETS),
    kind: ROLLOUT_REPLICA_SETS.kind,
    metadata: childMetadata(daemonSet, {
      name: former && !taken.has(former) ? former : nameFor(hash),
      hash,
      labels: { [ROLLOUT_LABELS.daemonSet]: name },
    }),
    spec: {
      selector: daemonSet.spec.selector,
      template,
      overrides,
      templateGeneration: hash,
    },
  };
}

/** Whether a pod was made from a replica set's template. */
export function runsTemplate(pod: Pod, replicaSet: ReplicaSet): boolean {
  const hash = pod.metadata.annotations?.[STAMPS.templateHash];
  return hash === templateHashOf(replicaSet);
}

/** Keeps a PodTemplate of the same name in step with the present template. Someone else's is left alone. */
export function podTemplateWrite(
  { daemonSet, podTemplate }: RolloutSnapshot,
  target: ReplicaSet,
) {
  const { name, uid } = daemonSet.metadata;
  const hash = templateHashOf(target);
  const isStale =
    !podTemplate ||
    (controllerOf(podTemplate)?.uid === uid &&
      podTemplate.metadata.annotations?.[STAMPS.templateHash] !== hash);
  if (!isStale) return undefined;
  const labels = { [AUTOSCALER_KEY]: 'true' };
  return {
    /** That of the object to replace. Undefined when there is none. */
    resourceVersion: podTemplate?.metadata.resourceVersion,
    manifest: {
      apiVersion: 'v1',
      kind: 'PodTemplate',
      metadata: childMetadata(daemonSet, { name, hash, labels }),
      template: daemonSet.spec.template,
    },
  };
}
