// The actions that change the template, and so take the right to create pods.
import { isRecord, sameJson, toTimestamp } from '../../kube';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { ROLLOUT_ANNOTATIONS } from '../api/names';
import { templateDigest } from '../revisions/canonicalForm';
import { isKnownGood, wasHealthy } from '../revisions/history';
import {
  digestOf,
  keptRevisions,
  latestRevision,
  replicaSetNamed,
  replicaSetsOf,
  RESTARTED_AT,
  type KeptRevision,
} from '../revisions/replicaSets';
import { readStrategy } from '../strategy';
import { countNodes, nameRevision } from '../wording';
import {
  alreadySo,
  isStatusCurrent,
  refuse,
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

/** Whether both have pinned Settings and node annotations, and not the same. */
export function differInOverrides(a: ReplicaSet, b: ReplicaSet | undefined) {
  const [was, is] = [a.spec.overrides, b?.spec.overrides];
  return was !== undefined && is !== undefined && !sameJson(was, is);
}

/** Puts an earlier revision's template back in the spec. */
export function planRolloutUndo(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  toRevision?: number,
): RolloutActionPlan {
  if (!isStatusCurrent(daemonSet)) return STALE;
  const found = findEarlierRevision(daemonSet, replicaSets, toRevision);
  if (typeof found === 'string') return refuse(found);
  const { revision, replicaSet } = found;
  const name = nameRevision(revision);
  const present = daemonSet.spec.template;
  if (digestOf(replicaSet) === templateDigest(present)) {
    const reason = `only the resources of some nodes have changed since ${name}, and those are not in the spec. Change the Setting or node annotation back`;
    return revision === latestRevision(daemonSet)
      ? alreadySo(`the spec already holds ${name}`, revision)
      : refuse(reason);
  }
  const effect =
    effectOf(daemonSet, found) +
    describeResources(daemonSet, replicaSets, found);
  return {
    ...changeTemplate(daemonSet, replacing(present, replicaSet.spec.template)),
    revision,
    message: `Started going back to ${name}. ${effect}`,
    preview: `Would go back to ${name}. ${effect}`,
  };
}

function describePace(daemonSet: ExtendedDaemonSet): string {
  const { onDelete, surges } = readStrategy(daemonSet).strategy ?? {};
  if (onDelete) return 'each when it is deleted';
  return `within ${surges ? 'maxSurge' : 'maxUnavailable'}`;
}

/** Replaces every pod. That makes a revision like any other, since a tag or a ConfigMap may have changed. */
export function planRolloutRestart(
  daemonSet: ExtendedDaemonSet,
  now: number,
): RolloutActionPlan {
  const { spec, status } = daemonSet;
  if (!status || !isStatusCurrent(daemonSet)) return STALE;
  const revision = latestRevision(daemonSet);
  if (!revision) return refuse('it has no revision yet');
  const name = nameRevision(revision);
  if (revision.failure && revision.replicaSet !== status.activeReplicaSet) {
    return refuse(
      `the spec holds ${name}, which has failed; undo or retry it first`,
    );
  }
  if (status.canary) {
    return refuse(
      `the canary of ${name} is under way; promote or undo it first`,
    );
  }
  const stamp = toTimestamp(now);
  if (spec.template.metadata?.annotations?.[RESTARTED_AT] === stamp) {
    return alreadySo('it was restarted within this second', revision);
  }
  const how = spec.strategy?.canary ? 'a canary first, then ' : '';
  const effect = `The pods on ${countNodes(status.desired)} are replaced as in any update: ${how}${describePace(daemonSet)}${describeHold(daemonSet)}`;
  const template = { metadata: { annotations: { [RESTARTED_AT]: stamp } } };
  return {
    ...changeTemplate(daemonSet, template),
    revision,
    message: `Started a restart of ${name}. ${effect}`,
    preview: `Would restart ${name}. ${effect}`,
  };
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
    const found = kept.find(({ revision }) =>
      [revision, ...(revision.tries ?? [])].some(e => e.number === number),
    );
    const numbers = kept.map(({ revision }) => revision.number).join(', ');
    return (
      found ??
      `there is no revision ${number}; those kept are: ${numbers || 'none'}`
    );
  }
  const isInSpec = ({ revision, replicaSet }: KeptRevision) =>
    revision === latestRevision(daemonSet) &&
    digestOf(replicaSet) === templateDigest(daemonSet.spec.template);
  const others = kept.filter(each => !isInSpec(each)).reverse();
  const good = others.filter(({ revision }) => isKnownGood(revision));
  const active = daemonSet.status?.activeReplicaSet;
  const inUse = good.find(({ revision }) => revision.replicaSet === active);
  return inUse ?? good[0] ?? whyNone(others);
}

function whyNone([last]: KeptRevision[]): string {
  if (!last) return 'there is no earlier revision';
  const { number, failure, undoneAt } = last.revision;
  const fate = undoneAt ? 'was undone' : 'was never promoted';
  return `no earlier revision is known to be good: revision ${number} ${failure ? 'failed' : fate}. To go to it all the same, use kubectl mcad canary undo --to-revision ${number}`;
}

/** The hold that will outlast a change of the template, to follow a sentence. */
function describeHold({ metadata }: ExtendedDaemonSet): string {
  const isSet = (key: string) => metadata.annotations?.[key] === 'true';
  if (isSet(ROLLOUT_ANNOTATIONS.frozen)) {
    return '. It is frozen, so no pod changes until it is unfrozen';
  }
  return isSet(ROLLOUT_ANNOTATIONS.rollingUpdatePaused)
    ? '. The update is paused, and waits until it is resumed'
    : '';
}

/** A change of the template. The patch is right only for the version that it was made from. */
function changeTemplate(
  { metadata: { resourceVersion } }: ExtendedDaemonSet,
  template: unknown,
) {
  const patch = { metadata: { resourceVersion }, spec: { template } };
  return { applies: true, patch } as const;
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
  const onDelete = spec.strategy?.type === 'OnDelete';
  const order = onDelete ? 'each when its pod is deleted' : 'broken pods first';
  return isActive || wasHealthy(revision) || !spec.strategy?.canary
    ? `It goes to ${nodes} with no canary, ${order}${hold}`
    : `It is not known to be healthy, so it gets a canary before it goes to ${nodes}; promote skips that${hold}`;
}

/** Resources are not in the spec, so those that have changed since a revision stay. To follow a sentence. */
function describeResources(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  { replicaSet }: KeptRevision,
): string {
  const own = replicaSetsOf(daemonSet, replicaSets);
  const latest = replicaSetNamed(own, latestRevision(daemonSet)?.replicaSet);
  return differInOverrides(replicaSet, latest)
    ? '. Settings and node annotations stay as they are now, and a change to them that has not passed yet is tried as a revision of its own'
    : '';
}
