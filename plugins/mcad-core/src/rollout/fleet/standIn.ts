// A stopped update must not spread through nodes that join or lose their pod.
import type { Node } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { isInGoodStanding } from '../revisions/history';
import { replicaSetNamed } from '../revisions/replicaSets';
import type { Observed } from './observe';

/** The last good revision, if this one is active and has failed. A complete update keeps the nodes that it had. */
export function standInFor(
  { daemonSet, replicaSets }: Observed,
  { metadata: { name } }: ReplicaSet,
  node: Node,
): ReplicaSet | undefined {
  const { activeReplicaSet, revisions = [] } = daemonSet.status ?? {};
  if (name !== activeReplicaSet) return undefined;
  const { failure, completedAt } =
    revisions.find(({ replicaSet }) => replicaSet === name) ?? {};
  if (!failure) return undefined;
  if (completedAt && node.metadata.creationTimestamp < failure.time) {
    return undefined;
  }
  const good = revisions.filter(isInGoodStanding).at(-1);
  return replicaSetNamed(replicaSets, good?.replicaSet);
}
