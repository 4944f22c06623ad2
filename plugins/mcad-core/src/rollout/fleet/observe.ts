import type { Node, Pod, PodSpec } from '../../kube';
import type {
  ExtendedDaemonSet,
  ExtendedDaemonSetReplicaSet as ReplicaSet,
} from '../api/kinds';
import { groupBy } from '../ordering';
import { agentSpec } from '../pods/newPod';
import { overridesReader, type Overrides } from '../pods/overrides';
import { nodeNameOf, podsOf } from '../pods/podState';
import { replicaSetsOf } from '../revisions/replicaSets';
import type { RolloutSnapshot } from '../snapshot';
import type { Strategy } from '../strategy';

/** A snapshot narrowed to one roll-out and indexed, for one pass of either loop. */
export interface Observed {
  daemonSet: ExtendedDaemonSet;
  strategy: Strategy;
  now: number;
  nodes: readonly Node[];
  replicaSets: ReplicaSet[];
  pods: Pod[];
  podsByNode: Map<string, Pod[]>;
  foreignByNode: Map<string, Pod[]>;
  /** Whether a pod is terminating, or its deletion is on record and may already have happened. */
  isLeaving(pod: Pod): boolean;
  /** When its back-off after a refusal ends. */
  retryAt(replicaSet: ReplicaSet): number;
  rulesOf(replicaSet: ReplicaSet): PodSpec;
  overridesOn(replicaSet: ReplicaSet, node: Node): Overrides;
}

/** Prepares a snapshot for a pass. */
export function observe(
  snapshot: RolloutSnapshot,
  strategy: Strategy,
  now: number,
): Observed {
  const { daemonSet, nodes } = snapshot;
  const replicaSets = replicaSetsOf(daemonSet, snapshot.replicaSets);
  const { own, foreign } = podsOf(daemonSet, replicaSets, snapshot.pods);
  const takingDown = new Set(
    replicaSets.flatMap(({ status }) => status?.takingDown ?? []),
  );
  const rules = new Map(replicaSets.map(each => [each, agentSpec(each)]));
  return {
    daemonSet,
    strategy,
    now,
    nodes,
    replicaSets,
    pods: own,
    podsByNode: groupBy(own, nodeNameOf),
    foreignByNode: groupBy(foreign, nodeNameOf),
    isLeaving: ({ metadata }) =>
      metadata.deletionTimestamp !== undefined || takingDown.has(metadata.uid),
    retryAt: ({ metadata }) => snapshot.podRetries?.get(metadata.name) ?? 0,
    rulesOf: replicaSet => rules.get(replicaSet) ?? agentSpec(replicaSet),
    overridesOn: overridesReader(daemonSet, snapshot.settings),
  };
}
