import { isRecord, sameJson } from '../../kube';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { ROLLOUT_ANNOTATIONS } from '../api/names';
import { canonicalTemplate } from '../revisions/canonicalForm';
import { isKnownGood, wasHealthy } from '../revisions/history';
import {
  keptRevisions,
  replicaSetNamed,
  replicaSetsOf,
  type KeptRevision,
} from '../revisions/replicaSets';
import { countNodes, nameRevision } from '../wording';
import {
  isStatusCurrent,
  STALE,
  type RolloutActionPlan,
  type RolloutRefusal,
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

/**
 * The revision of this number. Without one, the active revision if the spec holds another template,
 * and else the last one that was active; never one that failed or was undone. If there is none, the reason.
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
      kept.find(({ revision }) =>
        [revision, ...(revision.tries ?? [])].some(
          each => each.number === number,
        ),
      ) ??
      `there is no revision ${number}; those kept are: ${numbers || 'none'}`
    );
  }
  const present = canonicalTemplate(daemonSet.spec.template);
  const latest = daemonSet.status?.revisions?.at(-1);
  const others = kept
    .filter(
      each =>
        each.revision !== latest ||
        canonicalTemplate(each.replicaSet.spec.template) !== present,
    )
    .reverse();
  const good = others.filter(({ revision }) => isKnownGood(revision));
  const active = daemonSet.status?.activeReplicaSet;
  return (
    good.find(({ revision }) => revision.replicaSet === active) ??
    good[0] ??
    whyNone(others)
  );
}

function whyNone([last]: KeptRevision[]): string {
  if (!last) return 'there is no earlier revision';
  const { number, failure, undoneAt } = last.revision;
  const fate = undoneAt ? 'was undone' : 'was never promoted';
  return `no earlier revision is known to be good: revision ${number} ${failure ? 'failed' : fate}. To go to it all the same, use kubectl mcad canary undo --to-revision ${number}`;
}

/** A change of the template, with what it would do in words for a dry run. */
export type TemplatePlan =
  | RolloutRefusal
  | (Extract<RolloutActionPlan, { applies: true }> & { preview: string });

/** The hold that will outlast a change of the template, to follow a sentence. */
export function describeHold({ metadata }: ExtendedDaemonSet): string {
  const isSet = (key: string) => metadata.annotations?.[key] === 'true';
  if (isSet(ROLLOUT_ANNOTATIONS.frozen)) {
    return '. It is frozen, so no pod changes until it is unfrozen';
  }
  return isSet(ROLLOUT_ANNOTATIONS.rollingUpdatePaused)
    ? '. The update is paused, and waits until it is resumed'
    : '';
}

function describeOrder({ spec }: ExtendedDaemonSet): string {
  return spec.strategy?.type === 'OnDelete'
    ? 'each when its pod is deleted'
    : 'broken pods first';
}

/** What the controller will do once this template is in the spec. */
function effectOf(
  daemonSet: ExtendedDaemonSet,
  { revision, replicaSet }: KeptRevision,
): string {
  const { spec, status } = daemonSet;
  if (revision.failure)
    return 'It has failed, so no node gets it until a retry';
  const others = (status?.desired ?? 0) - (replicaSet.status?.current ?? 0);
  const nodes = countNodes(Math.max(0, others));
  const isActive = revision.replicaSet === status?.activeReplicaSet;
  if (isActive && others <= 0) return 'Every node has it already';
  const hold = describeHold(daemonSet);
  return isActive || wasHealthy(revision) || !spec.strategy?.canary
    ? `It goes to ${nodes} with no canary, ${describeOrder(daemonSet)}${hold}`
    : `It is not known to be healthy, so it gets a canary before it goes to ${nodes}; promote skips that${hold}`;
}

/** Resources are not in the spec, so those that have changed since a revision stay. To follow a sentence. */
function describeResources(
  { status }: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  { spec: { overrides: before } }: ReplicaSet,
): string {
  const latest = status?.revisions?.at(-1)?.replicaSet;
  const present = replicaSetNamed(replicaSets, latest)?.spec.overrides;
  return before && present && !sameJson(before, present)
    ? '. Settings and node annotations stay as they are now, and a change to them that has not passed yet is tried as a revision of its own'
    : '';
}

/** The merge patch that puts an earlier revision's template back in the spec. */
export function planRolloutUndo(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  toRevision?: number,
): TemplatePlan {
  if (!isStatusCurrent(daemonSet)) return STALE;
  const found = findEarlierRevision(daemonSet, replicaSets, toRevision);
  if (typeof found === 'string') return { applies: false, reason: found };
  const { revision, replicaSet } = found;
  const { template } = replicaSet.spec;
  const name = nameRevision(revision);
  const present = daemonSet.spec.template;
  if (canonicalTemplate(template) === canonicalTemplate(present)) {
    if (revision !== daemonSet.status?.revisions?.at(-1)) {
      const reason = `only the resources of some nodes have changed since ${name}, and those are not in the spec. Change the Setting or node annotation back`;
      return { applies: false, reason };
    }
    const reason = `the spec already holds ${name}`;
    return { applies: false, reason, already: true, revision };
  }
  const own = replicaSetsOf(daemonSet, replicaSets);
  const effect =
    effectOf(daemonSet, found) + describeResources(daemonSet, own, replicaSet);
  return {
    applies: true,
    patch: {
      // The patch is right only for the template that it was made from.
      metadata: { resourceVersion: daemonSet.metadata.resourceVersion },
      spec: { template: replacing(present, template) },
    },
    revision,
    message: `Started going back to ${name}. ${effect}`,
    preview: `Would go back to ${name}. ${effect}`,
  };
}
