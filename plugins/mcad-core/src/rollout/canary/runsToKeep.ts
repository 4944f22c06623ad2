import { failedRuns, otherRuns } from '../../evidence';
import { controllerOf, type Pod } from '../../kube';
import { orderBy } from '../ordering';
import { isServing } from '../pods/podState';
import { keptRevisions } from '../revisions/replicaSets';
import type { RolloutSnapshot } from '../snapshot';

/** A few pods tell the story of thousands. */
const MOST_PODS = 5;

/**
 * The runs whose logs should outlive their pods: those of a canary that fail, and all of a failed
 * revision, also those that were merely stopped. `doomed` are the pods that are about to be deleted.
 */
export function runsToKeep(
  { daemonSet, replicaSets, pods }: RolloutSnapshot,
  doomed: readonly Pod[],
  now: number,
) {
  const { canary, damagedNodes = [] } = daemonSet.status ?? {};
  const damaged = new Set(damagedNodes.map(({ node }) => node));
  const isWell = (pod: Pod) =>
    isServing(pod) && !damaged.has(pod.spec.nodeName ?? '');
  return keptRevisions(daemonSet, replicaSets).flatMap(
    ({ replicaSet, revision: { number, failure } }) => {
      if (!failure && canary?.revision !== number) return [];
      const isOwn = (pod: Pod) =>
        controllerOf(pod)?.uid === replicaSet.metadata.uid;
      const worstOf = (candidates: readonly Pod[]) =>
        orderBy(candidates.filter(isOwn), pod => [
          isWell(pod),
          pod.metadata.name,
        ]).slice(0, MOST_PODS);
      const runs = [
        ...failedRuns(worstOf(pods)),
        ...otherRuns(failure ? worstOf(doomed) : [], 'Stopped', now),
      ];
      return runs.length ? [{ replicaSet, revision: number, runs }] : [];
    },
  );
}
