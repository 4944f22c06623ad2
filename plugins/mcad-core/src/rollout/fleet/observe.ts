import { controllerOf, type Node, type Pod, type PodSpec } from '../../kube';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { ROLLOUT_LABELS } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import {
  findBusyNodes,
  findUnplaced,
  type BusyNode,
} from '../busy/findBusyNodes';
import { groupBy } from '../ordering';
import { agentSpec } from '../pods/newPod';
import { overridesReader, type OverridesReader } from '../pods/overrides';
import { pinOverrides, type PinnedOverrides } from '../pods/pinnedOverrides';
import { nodeNameOf, podsOf } from '../pods/podState';
import { templateDigest } from '../revisions/canonicalForm';
import { replicaSetNamed, replicaSetsOf } from '../revisions/replicaSets';
import type { PodRefusal, RolloutSnapshot } from '../snapshot';
import type { RolloutStrategy } from '../strategy';

/** A snapshot narrowed to one roll-out and indexed, for one pass of either loop. */
export interface Observed {
  daemonSet: ExtendedDaemonSet;
  strategy: RolloutStrategy;
  now: number;
  verdictInputs?: RolloutSnapshot['verdictInputs'];
  nodes: readonly Node[];
  replicaSets: ReplicaSet[];
  pods: Pod[];
  podsByNode: Map<string, Pod[]>;
  foreignByNode: Map<string, Pod[]>;
  /** Whether a pod is terminating, or its deletion is on record and may already have happened. */
  isLeaving(pod: Pod): boolean;
  /** The record of the revision that made a pod. */
  revisionOf(pod: Pod): RevisionRecord | undefined;
  /** Whether a pod is of a failed canary, and not from a time when its revision was active. */
  hasFailed(pod: Pod): boolean;
  /** When it took the node's pod down, if no successor has been ready since. */
  vacatedAt(replicaSet: ReplicaSet, node: Node): string | undefined;
  refusalOf(subject: string): PodRefusal | undefined;
  isAccepted(subject: string): boolean;
  isPrivileged: boolean;
  /** Always undefined without `strategy.busyNodes`. */
  busyOn(node: string): BusyNode | undefined;
  /** When the jobs' pods were created that the scheduler may be binding. */
  unplacedSince(): number[];
  taintSeenAt(node: string): number | undefined;
  rulesOf(replicaSet: ReplicaSet): PodSpec;
  digestOf(replicaSet: ReplicaSet): string;
  /** What the Settings and the nodes' annotations ask for now. */
  askedOverrides: PinnedOverrides;
  overridesOn: OverridesReader;
}

/** Prepares a snapshot for a pass. */
export function observe(
  snapshot: RolloutSnapshot,
  strategy: RolloutStrategy,
  now: number,
): Observed {
  const { daemonSet, nodes } = snapshot;
  const replicaSets = replicaSetsOf(daemonSet, snapshot.replicaSets);
  const { own, foreign } = podsOf(daemonSet, replicaSets, snapshot.pods);
  const takingDown = new Set(
    replicaSets.flatMap(({ status }) => status?.takingDown ?? []),
  );
  const rules = new Map(replicaSets.map(each => [each, agentSpec(each)]));
  const vacated = new Map(
    replicaSets.map(each => [
      each,
      new Map(each.status?.vacated?.map(({ node, since }) => [node, since])),
    ]),
  );
  const revisionOf = (pod: Pod) => {
    const maker =
      pod.metadata.labels?.[ROLLOUT_LABELS.replicaSet] ??
      controllerOf(pod)?.name;
    return daemonSet.status?.revisions?.find(r => r.replicaSet === maker);
  };
  const digests = new Map<ReplicaSet, string>();
  const digestOf = (replicaSet: ReplicaSet) => {
    const digest =
      digests.get(replicaSet) ?? templateDigest(replicaSet.spec.template);
    digests.set(replicaSet, digest);
    return digest;
  };
  const latest = replicaSetNamed(
    replicaSets,
    daemonSet.status?.revisions?.at(-1)?.replicaSet,
  );
  let busy: Map<string, BusyNode> | undefined;
  const busyOn = (node: string) => {
    if (!strategy.busyNodes || !snapshot.work) return undefined;
    busy ??= findBusyNodes(snapshot.work, strategy.busyNodes.podSelector, now);
    return busy.get(node);
  };
  let unplaced: number[] | undefined;
  const unplacedSince = () =>
    (unplaced ??= snapshot.work
      ? findUnplaced(snapshot.work, strategy.busyNodes?.podSelector)
      : []);
  return {
    daemonSet,
    strategy,
    now,
    verdictInputs: snapshot.verdictInputs,
    nodes,
    replicaSets,
    pods: own,
    podsByNode: groupBy(own, nodeNameOf),
    foreignByNode: groupBy(foreign, nodeNameOf),
    isLeaving: ({ metadata }) =>
      metadata.deletionTimestamp !== undefined || takingDown.has(metadata.uid),
    revisionOf,
    digestOf,
    hasFailed: pod => {
      const { failure, wasActive } = revisionOf(pod) ?? {};
      const isCanary = pod.metadata.labels?.[ROLLOUT_LABELS.canary];
      return Boolean(failure && (isCanary || !wasActive));
    },
    vacatedAt: (replicaSet, { metadata }) =>
      vacated.get(replicaSet)?.get(metadata.name),
    refusalOf: subject => snapshot.podRefusals?.get(subject),
    isAccepted: subject => snapshot.acceptedPods?.has(subject) ?? true,
    isPrivileged: snapshot.isPrivileged ?? false,
    busyOn,
    unplacedSince,
    taintSeenAt: node => snapshot.taintsSeenAt?.get(node),
    rulesOf: replicaSet => rules.get(replicaSet) ?? agentSpec(replicaSet),
    askedOverrides: pinOverrides(snapshot, latest?.spec.overrides),
    overridesOn: overridesReader(daemonSet, snapshot.settings),
  };
}
