import { toTimestamp } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { observe } from '../fleet/observe';
import { findTarget, newReplicaSet } from '../revisions/replicaSets';
import type { RolloutSnapshot } from '../snapshot';
import { readStrategy } from '../strategy';
import { chooseCanaryNodes } from './chooseCanaryNodes';

/**
 * Gives each wave of a new canary its nodes, those of earlier waves included. `snapshot.daemonSet` is the stored object with the
 * spec to be tried. Empty if that is invalid or has no canary; without `waves` there is one.
 */
export function planWaves(snapshot: RolloutSnapshot, now: number) {
  const { daemonSet } = snapshot;
  const { strategy } = readStrategy(daemonSet);
  const canary = strategy?.canary;
  if (!strategy || !canary) return [];
  const observed = observe(snapshot, strategy, now);
  const { status, active, latest } = observed;
  const replicaSet =
    findTarget(daemonSet, observed.replicaSets) ??
    (newReplicaSet(daemonSet, snapshot.replicaSets) as unknown as ReplicaSet);
  const revision = {
    number: (latest?.number ?? 0) + 1,
    replicaSet: replicaSet.metadata.name,
    startedAt: toTimestamp(now),
  };
  let earlier = new Set<string>();
  return (canary.waves ?? [canary.promotion]).map((step, index) => {
    const held = index ? earlier : new Set(status.canary?.nodes);
    const { nodes, wanted } = chooseCanaryNodes(
      observed,
      canary,
      { active, canary: { replicaSet, revision, nodes: held } },
      { number: index + 1, updated: earlier },
    );

    earlier = new Set(nodes);
    return { number: index + 1, nodes, wanted, duration: step?.duration };
  });
}
