// A wrapper that the cluster has just turned down would only be turned down again.
import type { Waiting } from '../appwrapper/api';
import type { Wrapper } from '../appwrapper/model';
import { digest, type Node, type Pod } from '../kube';
import { toResourceList } from '../placement';
import { podKeyOfWrapper, wrapperKeyOfPod } from './promises';
import { isUsable, Room } from './room';

const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 5 * 60_000;
/** The cause may lie in something that the queue does not watch, such as a volume. */
const RETRY_ANYWAY_MS = 10 * 60_000;

/** Changes whenever a node, or what others than this wrapper run on it, does. */
export function digestOfCluster(
  cluster: { nodes: readonly Node[]; pods: readonly Pod[] },
  wrapper: Wrapper,
): string {
  const own = podKeyOfWrapper(wrapper);
  const others = cluster.pods.filter(pod => wrapperKeyOfPod(pod) !== own);
  const nodes = new Room(cluster.nodes.filter(isUsable), others).nodes.map(
    ({ node, free }) => [node.metadata.labels, node.spec, toResourceList(free)],
  );
  return digest(JSON.stringify(nodes)).toString(36);
}

/** Holds a wrapper back until a pause has passed and something has changed. */
export function pauseAfterSetback(
  { record, object, requeueRequested }: Wrapper,
  currentDigest: () => string,
  now: number,
): { waiting: Waiting; until: number } | undefined {
  const { setback, waiting } = record;
  const isStillTheCause =
    setback &&
    waiting?.reason === setback.reason &&
    waiting.shortfalls === undefined &&
    setback.generation === object.metadata.generation;
  if (!isStillTheCause || requeueRequested) return undefined;
  const since = Date.parse(setback.time);
  const doubled = FIRST_PAUSE_MS * 2 ** (setback.count - 1);
  const earliest = since + Math.min(doubled, LONGEST_PAUSE_MS);
  if (now < earliest) return { waiting, until: earliest };
  // A quota also counts objects that are no pods, and their going changes no digest.
  const isUnchanged =
    setback.reason === 'Unschedulable' &&
    setback.clusterDigest === currentDigest();
  const until = since + RETRY_ANYWAY_MS;
  return isUnchanged && now < until ? { waiting, until } : undefined;
}
