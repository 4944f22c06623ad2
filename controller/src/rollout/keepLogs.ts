import {
  ROLLOUT_REPLICA_SETS,
  runsToKeep,
  type RolloutPodsDecision,
  type RolloutSnapshot,
} from '@mcad/core';
import type { Keeping, LogKeeper } from '../evidence/LogKeeper';

function whenKept({ done, until }: Keeping): Promise<unknown> {
  return new Promise(resolve => {
    const timer = setTimeout(resolve, until - Date.now());
    void done.then(resolve).finally(() => clearTimeout(timer));
  });
}

/** Has the logs of failing revisions kept. Resolves when the pass may delete its pods, within a moment. */
export async function keepLogs(
  logs: LogKeeper,
  snapshot: RolloutSnapshot,
  { deletePods }: RolloutPodsDecision,
): Promise<void> {
  const doomed = deletePods.map(({ pod }) => pod);
  const keepings = runsToKeep(snapshot, doomed, Date.now()).flatMap(
    ({ replicaSet: object, revision: attempt, runs }) =>
      logs.keep({ type: ROLLOUT_REPLICA_SETS, object, attempt }, runs) ?? [],
  );
  if (doomed.length) await Promise.all(keepings.map(whenKept));
}
