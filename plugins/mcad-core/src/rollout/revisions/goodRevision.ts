// While the spec holds a template that is on trial or has failed, only a replica set has the good
// one, and only the status says which. A deletion or a restore loses those, so the ExtendedDaemonSet
// itself carries both in an annotation for that time.
import { z } from 'zod';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { STAMPS } from '../api/names';
import { replicaSetSpecSchema } from '../api/specSchemas';
import {
  daemonSetStatusSchema,
  type RevisionRecord,
  type RolloutStatus,
} from '../api/statusSchemas';
import { templateDigest } from './canonicalForm';
import { replicaSetNamed } from './replicaSets';

const { revisions, boundAnnotations } = daemonSetStatusSchema.shape;
const { template, overrides } = replicaSetSpecSchema.shape;
const record = revisions.unwrap().element;

const goodRevisionSchema = z.object({
  /** A copy of the object under another name starts afresh. */
  of: z.string(),
  good: z.object({ record, overrides, template }),
  /** Its template is the spec's, as long as the digest fits. */
  latest: z.object({ record, overrides, digest: z.string() }),
  boundAnnotations,
});

/** What it takes to go on without a status and without replica sets. */
export type GoodRevision = z.output<typeof goodRevisionSchema>;

/** Undefined if there is none, or it cannot be read. */
export function readGoodRevision({
  metadata: { name, annotations },
}: ExtendedDaemonSet): GoodRevision | undefined {
  const text = annotations?.[STAMPS.goodRevision];
  if (!text) return undefined;
  try {
    const kept = goodRevisionSchema.parse(JSON.parse(text));
    return kept.of === name ? kept : undefined;
  } catch {
    return undefined;
  }
}

/** Without the logs and the earlier tries, since annotations must stay small. */
function essentials(revision: RevisionRecord): RevisionRecord {
  const { number, replicaSet, startedAt, completedAt, wasActive } = revision;
  // In a fixed order of fields, since the text is compared.
  const failure = revision.failure && {
    reason: revision.failure.reason,
    message: revision.failure.message,
    time: revision.failure.time,
    promoted: revision.failure.promoted,
  };
  return { number, replicaSet, startedAt, completedAt, wasActive, failure };
}

/** The active revision, or if that has failed, the last one before it that did not. */
function findGood({
  revisions: records = [],
  activeReplicaSet,
}: RolloutStatus) {
  const sound = records.filter(({ failure }) => !failure).reverse();
  return (
    sound.find(({ replicaSet }) => replicaSet === activeReplicaSet) ??
    sound.find(({ wasActive, undoneAt }) => wasActive && !undoneAt)
  );
}

/** The annotation's value for this status: null to remove it, and undefined to leave it. */
function wantedValue(
  { metadata }: ExtendedDaemonSet,
  status: RolloutStatus,
  replicaSets: readonly ReplicaSet[],
): string | null | undefined {
  const [good, latest] = [findGood(status), status.revisions?.at(-1)];
  if (!good || !latest) return undefined;
  if (good === latest) return null;
  const specOf = ({ replicaSet }: RevisionRecord) =>
    replicaSetNamed(replicaSets, replicaSet)?.spec;
  const [before, after] = [specOf(good), specOf(latest)];
  if (!before || !after) return undefined;
  return JSON.stringify({
    of: metadata.name,
    good: {
      record: essentials(good),
      overrides: before.overrides,
      template: before.template,
    },
    latest: {
      record: essentials(latest),
      overrides: after.overrides,
      digest: templateDigest(after.template),
    },
    boundAnnotations: status.boundAnnotations,
  });
}

/** The merge patch that brings the annotation in line with a status, if it is not. */
export function goodRevisionPatch(
  daemonSet: ExtendedDaemonSet,
  status: RolloutStatus,
  replicaSets: readonly ReplicaSet[],
): object | undefined {
  const { annotations, resourceVersion } = daemonSet.metadata;
  const value = wantedValue(daemonSet, status, replicaSets);
  const stored = annotations?.[STAMPS.goodRevision] ?? null;
  if (value === undefined || value === stored) return undefined;
  return {
    metadata: {
      resourceVersion,
      annotations: { [STAMPS.goodRevision]: value },
    },
  };
}
