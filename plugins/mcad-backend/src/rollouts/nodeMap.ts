import type { NodeHealth, NodeMapGroup } from '@mcad/common';
import {
  isNodeReady,
  viewRolloutPods,
  wantedNodes,
  type ExtendedDaemonSet,
  type Node,
  type RolloutPodView,
} from '@mcad/core';
import type { RolloutObjects } from './RolloutMirror';

const ON_ITS_WAY = new Set([
  'Pending',
  'ContainerCreating',
  'PodInitializing',
  'Running',
]);

function healthOf(
  pod: RolloutPodView | undefined,
  node: Node | undefined,
): NodeHealth {
  if (node && !isNodeReady(node)) return 'NodeDown';
  if (!pod) return 'Missing';
  if (pod.ready) return 'Ready';
  if (pod.state === 'Terminating') return 'Terminating';
  return ON_ITS_WAY.has(pod.state) && !pod.restarts ? 'Starting' : 'Failing';
}

/** Of two pods on a node, as in a surge, the newer speaks for it, unless it is on its way out. */
function speaksBefore(pod: RolloutPodView, other: RolloutPodView): boolean {
  if (pod.state === 'Terminating') return false;
  return other.state === 'Terminating' || pod.createdAt >= other.createdAt;
}

/** A roll-out's nodes, grouped by revision and health. The groups keep their order as nodes move. */
export function nodeMap(
  rollout: ExtendedDaemonSet,
  details: RolloutObjects,
): NodeMapGroup[] {
  const nodes = new Map(details.nodes.map(node => [node.metadata.name, node]));
  const canaryNodes = new Set(rollout.status?.canary?.nodes);
  const pods = new Map<string, RolloutPodView | undefined>(
    wantedNodes(rollout, details).map(name => [name, undefined]),
  );
  for (const pod of viewRolloutPods(rollout, details)) {
    const other = pods.get(pod.node ?? '');
    if (pod.node && (!other || speaksBefore(pod, other)))
      pods.set(pod.node, pod);
  }

  const groups = new Map<string, NodeMapGroup>();
  for (const name of [...pods.keys()].sort()) {
    const pod = pods.get(name);
    const look = {
      revision: pod?.revision,
      health: healthOf(pod, nodes.get(name)),
      canary: canaryNodes.has(name),
      podState: pod?.state,
    };
    const key = JSON.stringify(look);
    const group = groups.get(key) ?? { ...look, nodes: [] };
    group.nodes.push(name);
    groups.set(key, group);
  }
  return [...groups]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([, group]) => group);
}
