import { isRecord } from '../../kube';
import type {
  ExtendedDaemonSet,
  ExtendedDaemonSetReplicaSet as ReplicaSet,
} from '../api/kinds';
import type { RevisionRecord } from '../api/statusSchemas';
import { canonicalTemplate } from '../revisions/canonicalForm';
import { replicaSetNamed, replicaSetsOf } from '../revisions/replicaSets';
import { nameRevision } from '../wording';
import {
  isStatusCurrent,
  STALE,
  type RolloutActionPlan,
} from './rolloutActions';

/** A merge patch that leaves exactly `to`: what only `from` has is nulled. */
function replacing(from: unknown, to: unknown): unknown {
  if (!isRecord(from) || !isRecord(to)) return to ?? null;
  return Object.fromEntries(
    Object.keys({ ...from, ...to }).map(key => [
      key,
      replacing(from[key], to[key]),
    ]),
  );
}

/** A revision with its replica set. */
export interface KeptRevision {
  revision: RevisionRecord;
  replicaSet: ReplicaSet;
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

/**
 * The revision of this number. Without one, the active revision if the spec holds another template,
 * and else the last one that was active. If there is none, the reason.
 */
export function findEarlierRevision(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  number: number | undefined,
): KeptRevision | string {
  const kept = keptRevisions(daemonSet, replicaSets);
  if (number !== undefined) {
    const numbers = kept.map(({ revision }) => revision.number).join(', ');
    return (
      kept.find(({ revision }) => revision.number === number) ??
      `there is no revision ${number}; those kept are: ${numbers || 'none'}`
    );
  }
  const present = canonicalTemplate(daemonSet.spec.template);
  const others = kept
    .filter(
      each => canonicalTemplate(each.replicaSet.spec.template) !== present,
    )
    .reverse();
  const active = daemonSet.status?.activeReplicaSet;
  return (
    others.find(({ revision }) => revision.replicaSet === active) ??
    others.find(({ revision }) => revision.wasActive && !revision.failure) ??
    'there is no earlier revision'
  );
}

/** The merge patch that puts an earlier revision's template back in the spec. */
export function planRolloutUndo(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  toRevision?: number,
): RolloutActionPlan {
  if (!isStatusCurrent(daemonSet)) return STALE;
  const found = findEarlierRevision(daemonSet, replicaSets, toRevision);
  if (typeof found === 'string') return { applies: false, reason: found };
  const { revision, replicaSet } = found;
  const { template } = replicaSet.spec;
  const name = nameRevision(revision);
  const present = daemonSet.spec.template;
  if (canonicalTemplate(template) === canonicalTemplate(present)) {
    const reason = `the spec already holds ${name}`;
    return { applies: false, reason, already: true, revision };
  }
  const caveat = revision.failure ? ', which has failed and needs a retry' : '';
  return {
    applies: true,
    patch: {
      // The patch is right only for the template that it was made from.
      metadata: { resourceVersion: daemonSet.metadata.resourceVersion },
      spec: { template: replacing(present, template) },
    },
    revision,
    message: `Went back to the template of ${name}${caveat}`,
  };
}
