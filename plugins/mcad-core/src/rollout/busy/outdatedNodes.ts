// Like taints, marks follow from what is stored, so one that no roll-out wants is removed, whoever left it.
import { keyOf, sameJson, type Node } from '../../kube';
import { OUTDATED_PREFIX, outdatedMarks, rolloutDigest } from '../../placement';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { CANARY_PAUSED } from '../api/names';
import { causeOf } from '../conditions';
import { observe, type Observed } from '../fleet/observe';
import { surveyFleet } from '../fleet/surveyFleet';
import { readRequests } from '../requests';
import { replicaSetNamed, replicaSetsOf } from '../revisions/replicaSets';
import type { RolloutSnapshot } from '../snapshot';
import { readStrategy } from '../strategy';
import { mayHold } from './holdTaints';

const latestOf = ({ status }: ExtendedDaemonSet) => status?.revisions?.at(-1);

/** The key and value that stand for a roll-out's present update. */
export function markOf(daemonSet: ExtendedDaemonSet): [string, string] {
  return [
    OUTDATED_PREFIX + rolloutDigest(keyOf(daemonSet)),
    String(latestOf(daemonSet)?.number),
  ];
}

/** The nodes that the latest revision has yet to reach, within its canary or beyond. */
export function outdatedNodes(observed: Observed): Node[] {
  const { daemonSet, replicaSets } = observed;
  const active = replicaSetNamed(replicaSets, latestOf(daemonSet)?.replicaSet);
  return surveyFleet(observed, { active })
    .slots.filter(({ canStart, content }) => canStart && content !== 'current')
    .map(({ node }) => node);
}

/** Whether a roll-out has requeued a job for an update that is still going on. */
export function marksNodes(
  daemonSet: ExtendedDaemonSet,
  candidates: readonly ReplicaSet[],
): boolean {
  const latest = latestOf(daemonSet);
  if (!latest || latest.failure || !mayHold(daemonSet)) return false;
  const { frozen, updatePaused } = readRequests(daemonSet);
  const { canary, conditions } = daemonSet.status ?? {};
  if (frozen || (canary ? causeOf(conditions, CANARY_PAUSED) : updatePaused))
    return false;
  return replicaSetsOf(daemonSet, candidates).some(
    ({ status }) => status?.requeued?.revision === latest.number,
  );
}

/** The marks that each node is to bear, for those roll-outs of which `marksNodes` holds. */
export function wantedMarks(
  snapshots: readonly RolloutSnapshot[],
  now: number,
): Map<string, Record<string, string>> {
  const wanted = new Map<string, Record<string, string>>();
  for (const snapshot of snapshots) {
    const { strategy } = readStrategy(snapshot.daemonSet);
    if (!strategy || !snapshot.isPrivileged) continue;
    const [key, value] = markOf(snapshot.daemonSet);
    for (const { metadata } of outdatedNodes(
      observe(snapshot, strategy, now),
    )) {
      wanted.set(metadata.name, { ...wanted.get(metadata.name), [key]: value });
    }
  }
  return wanted;
}

/** The labels to merge into a node so that it bears these marks and no others. Undefined if it does. */
export function markChanges(
  node: Node,
  wanted: Record<string, string> = {},
): Record<string, string | null> | undefined {
  const present = outdatedMarks(node.metadata.labels);
  if (sameJson(Object.fromEntries(present), wanted)) return undefined;
  return {
    ...Object.fromEntries(present.map(([key]) => [key, null])),
    ...wanted,
  };
}
