import { hasPodEnded, type Node, type Pod } from '../../kube';
import type { ExtendedDaemonSetReplicaSet as ReplicaSet } from '../api/kinds';
import { STAMPS } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import { orderBy } from '../ordering';
import { hasOverrides } from '../pods/overrides';
import { isNativePod, isServing, restartsOf } from '../pods/podState';
import { templateHashOf } from '../revisions/replicaSets';
import { assignRevision, type Assignment, type Roles } from './assignRevision';
import { judgeHealth, type Health } from './health';
import type { Observed } from './observe';

/** What a node holds, compared with what it should. `occupied` is by a pod that is not ours. */
export type Content =
  'empty' | 'leaving' | 'occupied' | 'ended' | 'outdated' | 'current';

/** A node that should run a pod. */
export interface Slot extends Assignment {
  node: Node;
  pod?: Pod;
  content: Content;
  health: Health;
  /** When it will be stuck if nothing changes. */
  stuckAt?: number;
  /** When its revision took its pod down, if no successor has been ready since. */
  vacatedAt?: string;
}

/** Every node that should run a pod, and the pods that should not run. */
export interface Fleet {
  slots: Slot[];
  surplus: Pod[];
}

/** Whether a pod was made from a replica set's template. */
export function runsTemplate(pod: Pod, replicaSet: ReplicaSet): boolean {
  const hash = pod.metadata.annotations?.[STAMPS.templateHash];
  return hash === templateHashOf(replicaSet);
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

function contentOf(
  observed: Observed,
  { canary }: Roles,
  { node, replicaSet, pod }: Pick<Slot, 'node' | 'replicaSet' | 'pod'>,
): Content {
  if (!pod) return 'empty';
  if (observed.isLeaving(pod)) return 'leaving';
  if (hasPodEnded(pod)) return 'ended';
  const isCurrent =
    runsTemplate(pod, replicaSet) &&
    hasOverrides(pod, observed.overridesOn(replicaSet, node)) &&
    !(
      replicaSet === canary?.replicaSet &&
      bringsOldTrouble(pod, canary.revision)
    );
  return isCurrent ? 'current' : 'outdated';
}

/** The pods on one node, the one to keep first. */
function byWorth(observed: Observed, pods: Pod[]): Pod[] {
  return orderBy(pods, pod => [
    observed.isLeaving(pod),
    !isServing(pod),
    hasPodEnded(pod),
    isNativePod(pod),
    !pod.spec.nodeName,
    pod.metadata.creationTimestamp,
    pod.metadata.name,
  ]);
}

/** Compares every node with the revision that it should run. */
export function surveyFleet(observed: Observed, roles: Roles): Fleet {
  const slots: Slot[] = [];
  const kept = new Set<Pod | undefined>();
  for (const node of observed.nodes) {
    const assignment = assignRevision(observed, roles, node);
    if (!assignment) continue;
    const { name } = node.metadata;
    const [own] = byWorth(observed, observed.podsByNode.get(name) ?? []);
    const pod = own ?? observed.foreignByNode.get(name)?.[0];
    const { replicaSet, canStart } = assignment;
    const content =
      pod === own
        ? contentOf(observed, roles, { node, replicaSet, pod })
        : 'occupied';
    const vacatedAt = observed.vacatedAt(replicaSet, node);
    const slot = {
      node,
      replicaSet,
      canStart,
      pod,
      content,
      vacatedAt,
    };
    slots.push({ ...slot, ...judgeHealth(observed, slot) });
    // A failed canary's pod goes even where no successor may start.
    if (canStart || !own || !observed.hasFailed(own)) kept.add(own);
  }
  const placed = [...observed.podsByNode.values()].flat();
  return {
    slots,
    surplus: placed.filter(pod => !kept.has(pod) && !observed.isLeaving(pod)),
  };
}

/** Whether a node runs the pod that it should, and that pod is ready. */
export function isSettled({ content, health }: Slot): boolean {
  return content === 'current' && health === 'serving';
}

/** The names of the slots' nodes. */
export function nodeNames(slots: readonly Slot[]): string[] {
  return slots.map(({ node }) => node.metadata.name);
}
