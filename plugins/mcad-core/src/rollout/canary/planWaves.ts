import { toTimestamp } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { observe } from '../fleet/observe';
import {
  findTarget,
  newReplicaSet,
  replicaSetNamed,
} from '../revisions/replicaSets';
import type { RolloutSnapshot } from '../snapshot';
import { readStrategy } from '../strategy';
import { chooseCanaryNodes } from './chooseCanaryNodes';

/** One wave of a canary, as the controller would run it on this cluster. */
export interface PlannedWave {
  /** From 1. */
  number: number;
  /** The nodes that it adds. */
  added: string[];
  /** With those of earlier waves. */
  nodes: string[];
  /** More than `nodes` if there is a shortage. */
  wanted: number;
  /** In milliseconds. Undefined for a manual gate. */
  duration?: number;
}

/**
 * Gives each wave of a new canary its nodes. `snapshot.daemonSet` is the stored object with the
 * spec to be tried. Empty if that is invalid or has no canary; without `waves` there is one.
 */
export function planWaves(
  snapshot: RolloutSnapshot,
  now: number,
): PlannedWave[] {
  const { daemonSet } = snapshot;
  const { strategy } = readStrategy(daemonSet);
  const canary = strategy?.canary;
  if (!strategy || !canary) return [];
  const observed = observe(snapshot, strategy, now);
  const { status } = daemonSet;
  const active = replicaSetNamed(
    observed.replicaSets,
    status?.activeReplicaSet,
  );
  const replicaSet =
    findTarget(daemonSet, observed.replicaSets) ??
    (newReplicaSet(daemonSet, snapshot.replicaSets) as unknown as ReplicaSet);
  const revision = {
    number: (status?.revisions?.at(-1)?.number ?? 0) + 1,
    replicaSet: replicaSet.metadata.name,
    startedAt: toTimestamp(now),
  };
  let earlier = new Set<string>();
  return (canary.waves ?? [canary.promotion]).map((step, index) => {
    const held = index ? earlier : new Set(status?.canary?.nodes);
    const { nodes, wanted } = chooseCanaryNodes(
      observed,
      canary,
      { active, canary: { replicaSet, revision, nodes: held } },
      { number: index + 1, updated: earlier },
    );
    const added = nodes.filter(name => !earlier.has(name));
    earlier = new Set(nodes);
    const duration = step?.duration;
    return { number: index + 1, added, nodes, wanted, duration };
  });
}
