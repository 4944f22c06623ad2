// Stands for the nodes and what runs on them, so that a wrapper that was turned down is tried again after a change.
import {
  podKeyOfWrapper,
  wrapperKeyOfPod,
  type Wrapper,
} from '../appwrapper/model';
import {
  digest,
  hasPodEnded,
  memoizeByObject,
  type Node,
  type Pod,
} from '../kube';
import { isUsable, keyOfAmounts } from '../placement';
import { requestsOfPod } from './demand';

const partOfNode = memoizeByObject((node: Node) => {
  const { metadata, spec, status } = node;
  const state = [metadata.name, metadata.labels, spec, status?.allocatable];
  return isUsable(node) ? digest(JSON.stringify(state)) : 0;
});

const partOfPod = memoizeByObject((pod: Pod) =>
  pod.spec.nodeName && !hasPodEnded(pod)
    ? digest(pod.spec.nodeName + keyOfAmounts(requestsOfPod(pod)))
    : 0,
);

export function digestOf(nodes: Iterable<Node>, pods: Iterable<Pod>): string {
  let sum = 0;
  for (const node of nodes) sum += partOfNode(node);
  for (const pod of pods) sum += partOfPod(pod);
  return sum.toString(36);
}

/** Changes whenever a node, or what others than this wrapper run on it, does. */
export function digestOfCluster(
  { nodes, pods }: { nodes: readonly Node[]; pods: readonly Pod[] },
  wrapper: Wrapper,
): string {
  const own = podKeyOfWrapper(wrapper);
  return digestOf(
    nodes,
    pods.filter(pod => wrapperKeyOfPod(pod) !== own),
  );
}
