import { controllerOf, memoizeByObject, type Node, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { ROLLOUT_LABELS } from '../api/names';
import type { RolloutStatus } from '../api/statusSchemas';
import { findBusyNodes, findUnplaced, NO_WORK } from '../busy/findBusyNodes';
import { groupBy } from '../ordering';
import { overridesReader } from '../pods/overrides';
import { pinOverrides } from '../pods/pinnedOverrides';
import { nodeNameOf, podsOf } from '../pods/podState';
import {
  latestRevision,
  replicaSetNamed,
  replicaSetsOf,
  revisionIn,
} from '../revisions/replicaSets';
import type { RolloutSnapshot } from '../snapshot';
import type { RolloutStrategy } from '../strategy';

/** A snapshot narrowed to one roll-out and indexed, for one reconcile of either loop. */
export type Observed = ReturnType<typeof observe>;

/** Computes a value when it is first asked for. */
function lazy<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= compute());
}

function observePods(
  { daemonSet, pods }: RolloutSnapshot,
  replicaSets: ReplicaSet[],
) {
  const { own, foreign } = podsOf(daemonSet, replicaSets, pods);
  const takingDown = new Set(
    replicaSets.flatMap(({ status }) => status?.takingDown ?? []),
  );
  const byNode = groupBy(own, nodeNameOf);
  const revisionOf = (pod: Pod) =>
    revisionIn(
      daemonSet.status?.revisions,
      pod.metadata.labels?.[ROLLOUT_LABELS.replicaSet] ??
        controllerOf(pod)?.name,
    );
  return {
    pods: own,
    podsByNode: byNode,
    podsOn: ({ metadata }: Node) => byNode.get(metadata.name) ?? [],
    foreignByNode: groupBy(foreign, nodeNameOf),
    /** Whether a pod is terminating, or its deletion is on record and may already have happened. */
    isLeaving: ({ metadata }: Pod) =>
      metadata.deletionTimestamp !== undefined || takingDown.has(metadata.uid),
    /** The record of the revision that made a pod. */
    revisionOf,
    /** Whether a pod is of a failed canary, and not from a time when its revision was active. */
    hasFailed(pod: Pod) {
      const { failure, wasActive } = revisionOf(pod) ?? {};
      const isCanary = pod.metadata.labels?.[ROLLOUT_LABELS.canary];
      return Boolean(failure && (isCanary || !wasActive));
    },
  };
}

const vacatedBy = memoizeByObject(
  ({ status }: ReplicaSet) =>
    new Map(status?.vacated?.map(({ node, since }) => [node, since])),
);

/** When a replica set took a node's pod down, if no successor has been ready since. */
export function vacatedAt(replicaSet: ReplicaSet, { metadata }: Node) {
  return vacatedBy(replicaSet).get(metadata.name);
}

/** Prepares a snapshot for a reconcile. */
export function observe(
  snapshot: RolloutSnapshot,
  strategy: RolloutStrategy,
  now: number,
) {
  const { daemonSet, work = NO_WORK } = snapshot;
  const status: Partial<RolloutStatus> = daemonSet.status ?? {};
  const replicaSets = replicaSetsOf(daemonSet, snapshot.replicaSets);
  const latest = latestRevision(daemonSet);
  const pinned = replicaSetNamed(replicaSets, latest?.replicaSet)?.spec
    .overrides;
  const { podSelector } = strategy.busyNodes ?? {};
  const busy = lazy(() => findBusyNodes(work, podSelector, now));
  return {
    ...snapshot,
    ...observePods(snapshot, replicaSets),
    strategy,
    now,
    replicaSets,
    /** The stored status, and from it the latest revision and the active replica set. */
    status,
    latest,
    active: replicaSetNamed(replicaSets, status.activeReplicaSet),
    /** The status is about an earlier spec, so the roles may be about to change. */
    isStale: status.observedGeneration !== daemonSet.metadata.generation,
    refusalOf: (subject: string) => snapshot.podRefusals?.get(subject),
    isAccepted: (subject: string) =>
      snapshot.acceptedPods?.has(subject) ?? true,
    /** Always undefined without `strategy.busyNodes`. */
    busyOn: (node: string) => strategy.busyNodes && busy().get(node),
    /** When the jobs' pods were created that the scheduler may be binding. */
    unplacedSince: lazy(() => findUnplaced(work, podSelector)),
    /** What the Settings and the nodes' annotations ask for now. */
    askedOverrides: pinOverrides(snapshot, pinned),
    overridesOn: overridesReader(daemonSet, snapshot.settings),
  };
}
