import { failedRuns, otherRuns, type ContainerRun } from '../../evidence';
import { controllerOf, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { orderBy } from '../ordering';
import { isServing } from '../pods/podState';
import { replicaSetNamed, replicaSetsOf } from '../revisions/replicaSets';
import type { RolloutSnapshot } from '../snapshot';

/** A few pods tell the story of thousands. */
const MOST_PODS = 5;

/** The runs whose logs should outlive their pods, under the revision's number. */
export interface RevisionRuns {
  replicaSet: ReplicaSet;
  revision: number;
  runs: ContainerRun[];
}

/**
 * What a canary's containers leave when they fail, and what any failed revision's do, also those
 * that were merely stopped. `doomed` are the pods that are about to be deleted.
 */
export function runsToKeep(
  { daemonSet, replicaSets, pods }: RolloutSnapshot,
  doomed: readonly Pod[],
  now: number,
): RevisionRuns[] {
  const { revisions = [], canary, damagedNodes = [] } = daemonSet.status ?? {};
  const damaged = new Set(damagedNodes.map(({ node }) => node));
  return revisions.flatMap(({ number, replicaSet: name, failure }) => {
    if (!failure && canary?.revision !== number) return [];
    const own = replicaSetsOf(daemonSet, replicaSets);
    const replicaSet = replicaSetNamed(own, name);
    if (!replicaSet) return [];
    const worstOf = (candidates: readonly Pod[]) =>
      orderBy(
        candidates.filter(
          p => controllerOf(p)?.uid === replicaSet.metadata.uid,
        ),
        pod => [
          isServing(pod) && !damaged.has(pod.spec.nodeName ?? ''),
          pod.metadata.name,
        ],
      ).slice(0, MOST_PODS);
    const runs = [
      ...failedRuns(worstOf(pods)),
      ...otherRuns(failure ? worstOf(doomed) : [], 'Stopped', now),
    ];
    return runs.length ? [{ replicaSet, revision: number, runs }] : [];
  });
}
