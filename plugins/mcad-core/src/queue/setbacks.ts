// A wrapper that the cluster has just turned down would only be turned down again.
import type { Waiting } from '../appwrapper/api';
import type { Wrapper } from '../appwrapper/model';
import { digest } from '../kube';
import { toResourceList, type Resources } from '../placement';
import type { Room } from './room';

const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 5 * 60_000;
/** The cause may lie in something that the queue does not watch, such as a volume. */
const RETRY_ANYWAY_MS = 10 * 60_000;

/** Changes whenever a node, or what runs on it, does. */
export function digestOfRoom(room: Room): number {
  return digest(
    JSON.stringify(
      room.nodes.map(({ node, free }) => [
        node.metadata.labels,
        node.spec?.taints,
        toResourceList(free),
      ]),
    ),
  );
}

export function digestOfCluster(room: number, quotas: Resources[]): string {
  return digest(JSON.stringify([room, quotas.map(toResourceList)])).toString(
    36,
  );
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
  const clusterDigest = waiting.clusterDigest ?? currentDigest();
  const pause =
    clusterDigest === currentDigest()
      ? RETRY_ANYWAY_MS
      : Math.min(FIRST_PAUSE_MS * 2 ** (setback.count - 1), LONGEST_PAUSE_MS);
  const until = Date.parse(setback.time) + pause;
  return now < until
    ? { waiting: { ...waiting, clusterDigest }, until }
    : undefined;
}
