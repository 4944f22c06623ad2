// Going on after a replica set was deleted, or the objects were restored without their status.
import { sameJson } from '../../kube';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { ROLLOUT_LABELS } from '../api/names';
import {
  daemonSetStatusSchema,
  type RevisionRecord,
  type RolloutStatus,
} from '../api/statusSchemas';
import type { Observed } from '../fleet/observe';
import { orderBy } from '../ordering';
import { nodeNameOf } from '../pods/podState';
import { templateDigest } from './canonicalForm';
import { readGoodRevision, type GoodRevision } from './goodRevision';
import {
  digestOf,
  findTarget,
  replicaSetNamed,
  runsTemplate,
  type Blueprint,
} from './replicaSets';

/** What has to happen before a reconcile can decide. Empty when nothing was lost. */
export interface Recovery {
  /** A replica set to make again. */
  recreate?: Blueprint;
  /** The ExtendedDaemonSet with the status to go on from. */
  daemonSet?: ExtendedDaemonSet;
}

function withStatus(
  daemonSet: ExtendedDaemonSet,
  known: Partial<RolloutStatus>,
) {
  const stored = daemonSet.status ?? daemonSetStatusSchema.parse({});
  return { daemonSet: { ...daemonSet, status: { ...stored, ...known } } };
}

/** It has another name if the old one was still taken when it was made again. */
function findAgain(observed: Observed, wanted: Blueprint) {
  const digest = templateDigest(wanted.template);
  const alike = observed.replicaSets.filter(each => digestOf(each) === digest);
  return (
    replicaSetNamed(alike, wanted.name) ??
    alike.find(
      ({ spec: { overrides = wanted.overrides } }) =>
        !wanted.overrides || sameJson(overrides, wanted.overrides),
    )
  );
}

/** The kept revisions that are needed: the good one if no other is active, and that of the spec. */
function neededOf(observed: Observed, kept: GoodRevision) {
  const { daemonSet, status, latest, active } = observed;
  const { template } = daemonSet.spec;
  const { number, replicaSet: name } = kept.latest.record;
  const isLatest =
    kept.latest.digest === templateDigest(template) &&
    (latest?.number ?? number) === number;
  const hasActive = active || (isLatest && name === status.activeReplicaSet);
  const good = { ...kept.good, name: kept.good.record.replicaSet } as Blueprint;
  return {
    good: hasActive ? undefined : good,
    latest: isLatest ? { ...kept.latest, template, name } : undefined,
  };
}

/** A canary that was under way keeps the nodes that it has. */
function canaryOf({ pods }: Observed, { replicaSet, failure }: RevisionRecord) {
  const nodes = pods
    .filter(p => p.metadata.labels?.[ROLLOUT_LABELS.replicaSet] === replicaSet)
    .flatMap(pod => nodeNameOf(pod) ?? []);
  return failure ? undefined : { replicaSet, nodes };
}

function fromAnnotation(observed: Observed, kept: GoodRevision): Recovery {
  const { daemonSet, status } = observed;
  const { good, latest } = neededOf(observed, kept);
  const names = new Map<string | undefined, string>();
  for (const wanted of [good, latest]) {
    if (!wanted) continue;
    const found = findAgain(observed, wanted);
    if (!found) return { recreate: wanted };
    const isOther = ![...names.values()].includes(found.metadata.name);
    if (isOther) names.set(wanted.name, found.metadata.name);
  }
  const rename = (name = '') => names.get(name) ?? name;
  if (!good && rename(latest?.name) === (latest?.name ?? '')) return {};
  const known = status.revisions?.length
    ? status
    : {
        revisions: [kept.good.record, kept.latest.record],
        boundAnnotations: kept.boundAnnotations,
        canary: canaryOf(observed, kept.latest.record),
      };
  return withStatus(daemonSet, {
    ...known,
    activeReplicaSet: rename(good?.name ?? status.activeReplicaSet),
    revisions: known.revisions?.map(record => ({
      ...record,
      replicaSet: rename(record.replicaSet),
    })),
  });
}

/** Without the annotation, as when only the manifest is applied again, what is left tells which was active. */
function fromRemains({ daemonSet, replicaSets, pods }: Observed): Recovery {
  const promoted = pods.filter(
    p => !p.metadata.labels?.[ROLLOUT_LABELS.canary],
  );
  const podsOf = (replicaSet: ReplicaSet) =>
    promoted.filter(pod => runsTemplate(pod, replicaSet)).length;
  const target = findTarget(daemonSet, replicaSets);
  const isActive = ({ status }: ReplicaSet) => status?.status === 'active';
  const [active] = orderBy(
    replicaSets.filter(each => isActive(each) || podsOf(each) > 0),
    each => [!isActive(each), each !== target, -podsOf(each)],
  );
  return active
    ? withStatus(daemonSet, { activeReplicaSet: active.metadata.name })
    : {};
}

/** Finds the good revision again, so that no loss makes a template on trial the active one. */
export function recover(observed: Observed): Recovery {
  const kept = readGoodRevision(observed.daemonSet);
  if (kept) return fromAnnotation(observed, kept);
  return observed.status.activeReplicaSet ? {} : fromRemains(observed);
}
