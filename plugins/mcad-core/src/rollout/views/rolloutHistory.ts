import { refuse } from '../actions/rolloutActions';
import {
  differInOverrides,
  findEarlierRevision,
} from '../actions/templateActions';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import type { RevisionRecord } from '../api/statusSchemas';
import { orderBy } from '../ordering';
import { tidyTemplate } from '../revisions/canonicalForm';
import {
  findTarget,
  keptRevisions,
  replicaSetNamed,
  replicaSetsOf,
  revisionIn,
} from '../revisions/replicaSets';
import { nameRevision } from '../wording';

/** A revision for people. The optional fields need its replica set. */
export interface RevisionView extends Omit<RevisionRecord, 'tries'> {
  /** `abandoned` is a canary that another template replaced, and `undone` was left for an earlier one. */
  role: 'active' | 'canary' | 'failed' | 'undone' | 'superseded' | 'abandoned';
  images?: string[];
  changeCause?: string;
  pods?: { desired: number; current: number; ready: number };
}

function roleOf(
  { status }: ExtendedDaemonSet,
  { replicaSet, failure, wasActive, undoneAt }: RevisionRecord,
): RevisionView['role'] {
  if (replicaSet === status?.activeReplicaSet) return 'active';
  if (replicaSet === status?.canary?.replicaSet) return 'canary';
  if (failure) return 'failed';
  if (undoneAt) return 'undone';
  return wasActive ? 'superseded' : 'abandoned';
}

function detailsOf({ metadata, spec, status }: ReplicaSet) {
  const { desired = 0, current = 0, ready = 0 } = status ?? {};
  return {
    images: spec.template.spec.containers.flatMap(each => each.image ?? []),
    changeCause: metadata.annotations?.['kubernetes.io/change-cause'],
    pods: { desired, current, ready },
  };
}

/** A roll-out's revisions, oldest first. */
export function rolloutHistory(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[] = [],
): RevisionView[] {
  const own = replicaSetsOf(daemonSet, replicaSets);
  const views = (daemonSet.status?.revisions ?? []).flatMap(stored => {
    const { tries = [], ...record } = stored;
    const replicaSet = replicaSetNamed(own, record.replicaSet);
    const details = replicaSet && detailsOf(replicaSet);
    // The replica set's pods are those of its template's latest revision.
    const past = tries.map((each): RevisionView => ({
      ...each,
      ...details,
      pods: undefined,
      replicaSet: record.replicaSet,
      role: each.failure ? 'failed' : 'undone',
    }));
    const role = roleOf(daemonSet, record);
    return [...past, { ...record, role, ...details }];
  });
  return orderBy(views, ({ number }) => [number]);
}

/** The template that `undo` would go back to, or that of `fromRevision`, beside the one in the spec. */
export function rolloutDiff(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  fromRevision?: number,
) {
  const undoing = findEarlierRevision(daemonSet, replicaSets, fromRevision);
  // With no good revision to go back to, the last change is still worth seeing.
  const before = keptRevisions(daemonSet, replicaSets).at(-2);
  const found =
    typeof undoing === 'string' && !fromRevision
      ? (before ?? undoing)
      : undoing;
  if (typeof found === 'string') return refuse(found);
  const target = findTarget(daemonSet, replicaSetsOf(daemonSet, replicaSets));
  const record = revisionIn(daemonSet.status?.revisions, target?.metadata.name);
  const differ = differInOverrides(found.replicaSet, target);
  const side = (
    title: string,
    { spec }: Pick<ReplicaSet, 'spec'>,
    of?: ReplicaSet,
  ) => ({
    title,
    /** With its keys in order, and without fields that mean nothing. */
    template: tidyTemplate(spec.template),
    /** Its Settings and node annotations, if the other side has different ones. */
    overrides: differ ? of?.spec.overrides : undefined,
  });
  return {
    applies: true as const,
    from: side(
      nameRevision(found.revision),
      found.replicaSet,
      found.replicaSet,
    ),
    to: side(record ? nameRevision(record) : 'the spec', daemonSet, target),
  };
}
