import {
  pressingStatuses,
  type ExtendedDaemonSetReplicaSet,
  type RolloutPodsDecision,
  type RolloutSnapshot,
} from '@mcad/core';

type News = RolloutPodsDecision['statuses'][number];

const COALESCE_MS = 1000;

/** Replica sets' statuses that can wait. Later reconciles build on them, so no charge in one is lost. */
export class UnwrittenStatuses {
  dueAt?: number;
  /** By UID: the stored version, with the status that it is yet to get. */
  private readonly held = new Map<string, ExtendedDaemonSetReplicaSet>();

  /** The snapshot as if they were written. One for an earlier version is dropped. */
  over(snapshot: RolloutSnapshot): RolloutSnapshot {
    const replicaSets = snapshot.replicaSets.map(stored => {
      const { uid, resourceVersion } = stored.metadata;
      const held = this.held.get(uid);
      return held?.metadata.resourceVersion === resourceVersion ? held : stored;
    });
    for (const [uid, held] of this.held) {
      if (!replicaSets.includes(held)) this.held.delete(uid);
    }
    return { ...snapshot, replicaSets };
  }

  /** Holds what can wait, and gives what is to be written now. */
  sort(
    decision: RolloutPodsDecision,
    now: number,
  ): Record<'pressing' | 'progress', News[]> {
    const pressing = pressingStatuses(decision);
    for (const news of decision.statuses) {
      const { replicaSet, status } = news;
      if (pressing.includes(news)) continue;
      this.held.set(replicaSet.metadata.uid, { ...replicaSet, status });
    }
    const waiting = [...this.held.values()].filter(
      held => !pressing.some(({ replicaSet }) => replicaSet === held),
    );
    const dueAt = this.dueAt ?? now + COALESCE_MS;
    this.dueAt = waiting.length && now < dueAt ? dueAt : undefined;
    const progress = (this.dueAt ? [] : waiting).flatMap(
      (replicaSet): News[] =>
        replicaSet.status
          ? [{ replicaSet, status: replicaSet.status, events: [] }]
          : [],
    );
    return { pressing, progress };
  }
}
