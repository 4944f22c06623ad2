import { matchesSelector, type Node, type Pod } from '../../kube';
import { isNodeReady, nodeRulesOf, whyNotStart } from '../../placement';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { ROLLOUT_LABELS } from '../api/names';
import type { ClusterWork } from '../busy/findBusyNodes';
import { orderBy } from '../ordering';
import {
  containerStatusesOf,
  isServing,
  nodeNameOf,
  podsOf,
  restartsOf,
} from '../pods/podState';
import { replicaSetsOf } from '../revisions/replicaSets';

/** What a reader may also have the right to see. Each list makes a view richer. */
export interface RolloutDetails {
  replicaSets?: readonly ReplicaSet[];
  pods?: readonly Pod[];
  nodes?: readonly Node[];
  /** Only what the reader may see. It gives the jobs in the way their names. */
  work?: ClusterWork;
  /** The controller seems to be down. */
  unattended?: boolean;
}

/** An agent's pod for people. */
export interface RolloutPodView {
  name: string;
  node?: string;
  /** Undefined when the node is not among those given. */
  nodeReady?: boolean;
  replicaSet?: string;
  revision?: number;
  canary: boolean;
  ready: boolean;
  /** As `kubectl get pods` shows it: `Running`, `Terminating`, `CrashLoopBackOff`. */
  state: string;
  containers: number;
  unreadyContainers: string[];
  restarts: number;
  createdAt: string;
}

/** The end of the log of one of an agent's containers. */
export interface RolloutLog {
  pod: string;
  node?: string;
  container: string;
  /** Its pod is gone, and the controller kept this. */
  kept: boolean;
  /** Such as `CrashLoopBackOff` or `OOMKilled (exit code 137)`. */
  state: string;
  text: string;
  terminationMessage?: string;
  /** Why there is no text. */
  problem?: string;
}

function stateOf(pod: Pod): string {
  if (pod.metadata.deletionTimestamp) return 'Terminating';
  const { reason, conditions, phase = 'Pending' } = pod.status ?? {};
  const waiting = containerStatusesOf(pod).find(each => each.state?.waiting);
  const unscheduled = conditions?.find(
    ({ type, status }) => type === 'PodScheduled' && status === 'False',
  );
  return (
    reason ?? waiting?.state?.waiting?.reason ?? unscheduled?.reason ?? phase
  );
}

/** A roll-out's pods, by node. */
export function viewRolloutPods(
  daemonSet: ExtendedDaemonSet,
  { replicaSets = [], pods = [], nodes = [] }: RolloutDetails,
): RolloutPodView[] {
  const { revisions = [], canary } = daemonSet.status ?? {};
  const numbers = new Map(revisions.map(r => [r.replicaSet, r.number]));
  const readiness = new Map(nodes.map(n => [n.metadata.name, isNodeReady(n)]));
  // Without the replica sets, their pods look foreign.
  const known = replicaSetsOf(daemonSet, replicaSets);
  const { own, foreign } = podsOf(daemonSet, known, pods);
  const views = [...own, ...foreign].map(pod => {
    const { name, labels, creationTimestamp } = pod.metadata;
    const node = nodeNameOf(pod);
    const replicaSet = labels?.[ROLLOUT_LABELS.replicaSet];
    const isReady = (container: string) =>
      pod.status?.containerStatuses?.some(c => c.name === container && c.ready);
    return {
      name,
      node,
      nodeReady: readiness.get(node ?? ''),
      replicaSet,
      revision: numbers.get(replicaSet ?? ''),
      canary: canary !== undefined && replicaSet === canary.replicaSet,
      ready: isServing(pod),
      state: stateOf(pod),
      containers: pod.spec.containers.length,
      unreadyContainers: pod.spec.containers
        .map(container => container.name)
        .filter(container => !isReady(container)),
      restarts: restartsOf(pod),
      createdAt: creationTimestamp,
    };
  });
  return orderBy(views, ({ node = '', name }) => [node, name]);
}

/** Taints that tell how a node fares, and not what it is for. */
const CONDITION_TAINT = 'node.kubernetes.io/';

/** The nodes that are meant to have a pod: the canary's, and those that the active revision fits. */
export function wantedNodes(
  { spec, status }: ExtendedDaemonSet,
  { replicaSets = [], nodes = [] }: RolloutDetails,
): string[] {
  const active = replicaSets.find(
    ({ metadata }) => metadata.name === status?.activeReplicaSet,
  );
  const rules = (active?.spec ?? spec).template.spec;
  const fitting = nodes.filter(node => {
    const taints = node.spec?.taints?.filter(
      ({ key }) => !key.startsWith(CONDITION_TAINT),
    );
    return (
      matchesSelector(node.metadata.labels, spec.selector) &&
      whyNotStart(nodeRulesOf(rules), { ...node, spec: { taints } }) ===
        undefined
    );
  });
  return [
    ...fitting.map(({ metadata }) => metadata.name),
    ...(status?.canary?.nodes ?? []),
  ];
}
