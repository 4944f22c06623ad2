import {
  controllerOf,
  hasPodEnded,
  requiredTerms,
  trueCondition,
  type ContainerStatus,
  type Pod,
} from '../../kube';
import {
  ROLLOUT_REPLICA_SETS,
  type ExtendedDaemonSet,
  type ReplicaSet,
} from '../api/kinds';
import { ROLLOUT_ANNOTATIONS, STAMPS } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import { isLabelledFor } from '../revisions/replicaSets';

/** The node that a pod is bound to, or pinned to until then. */
export function nodeNameOf({ spec }: Pod): string | undefined {
  return (
    spec.nodeName ||
    requiredTerms(spec)
      ?.flatMap(term => term.matchFields ?? [])
      .find(each => each.key === 'metadata.name' && each.operator === 'In')
      ?.values?.[0]
  );
}

/** Whether a pod is ready and not on its way out. */
export function isServing(pod: Pod): boolean {
  return (
    !pod.metadata.deletionTimestamp &&
    !hasPodEnded(pod) &&
    trueCondition(pod.status?.conditions, 'Ready') !== undefined
  );
}

/** Whether the scheduler has found no node for a pod. */
export function isUnschedulable({ status }: Pod): boolean {
  return Boolean(status?.conditions?.some(c => c.reason === 'Unschedulable'));
}

/** When a pod last became ready or ceased to be. */
export function readinessChangedAt({ metadata, status }: Pod): string {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return ready?.lastTransitionTime ?? metadata.creationTimestamp;
}

/** The statuses of a pod's containers of every kind. */
export function containerStatusesOf({ status }: Pod): ContainerStatus[] {
  return [
    ...(status?.initContainerStatuses ?? []),
    ...(status?.containerStatuses ?? []),
    ...(status?.ephemeralContainerStatuses ?? []),
  ];
}

/** The restarts of all of a pod's containers together. */
export function restartsOf(pod: Pod): number {
  return containerStatusesOf(pod).reduce((n, each) => n + each.restartCount, 0);
}

/** Whether a native DaemonSet controls this pod. */
export function isNativePod(pod: Pod): boolean {
  return controllerOf(pod)?.kind === 'DaemonSet';
}

/**
 * The pods that a roll-out may delete: those of its replica sets, those of the DaemonSet that it
 * replaces, and orphans that carry its label. Beside them, the agents with its label that belong
 * to someone else, such as a deleted namesake: they are never touched, but keep their node.
 */
export function podsOf(
  daemonSet: ExtendedDaemonSet,
  replicaSets: readonly ReplicaSet[],
  candidates: readonly Pod[],
): { own: Pod[]; foreign: Pod[] } {
  const { namespace, annotations } = daemonSet.metadata;
  const replaced = annotations?.[ROLLOUT_ANNOTATIONS.oldDaemonSet];
  const uids = new Set(replicaSets.map(({ metadata }) => metadata.uid));
  const own: Pod[] = [];
  const foreign: Pod[] = [];
  for (const pod of candidates) {
    if (pod.metadata.namespace !== namespace) continue;
    const owner = controllerOf(pod);
    const isLabelled = isLabelledFor(daemonSet, pod);
    const isOwn = owner
      ? uids.has(owner.uid) || (isNativePod(pod) && owner.name === replaced)
      : isLabelled;
    const isAgent =
      isNativePod(pod) || owner?.kind === ROLLOUT_REPLICA_SETS.kind;
    if (isOwn) own.push(pod);
    else if (isLabelled && isAgent) foreign.push(pod);
  }
  return { own, foreign };
}

/** Trouble from a pod's earlier life, such as before a retry, must not decide this canary. */
export function bringsOldTrouble(pod: Pod, revision: RevisionRecord): boolean {
  const { annotations, creationTimestamp } = pod.metadata;
  const madeFor = annotations?.[STAMPS.canaryRevision];
  const isEarlier = madeFor
    ? Number(madeFor) !== revision.number
    : creationTimestamp < revision.startedAt;
  return isEarlier && (!isServing(pod) || restartsOf(pod) > 0);
}
