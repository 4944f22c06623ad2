import {
  decideRollout,
  earliest,
  keyOf,
  type ExtendedDaemonSet,
  type KubeObject,
  type RolloutSnapshot,
} from '@mcad/core';
import { isRefusal, type CachedWrites } from './CachedWrites';
import { RolloutLoop, type LoopState } from './RolloutLoop';

type ParentDecision = ReturnType<typeof decideRollout>;

const COALESCE_MS = 2000;
const CREATION = 'replica set';

/** When to write a status that can wait, unless that is now. */
function countsDueAt({ canWait }: ParentDecision, state: LoopState) {
  const dueAt = state.countsDueAt ?? Date.now() + COALESCE_MS;
  state.countsDueAt = canWait && Date.now() < dueAt ? dueAt : undefined;
  return state.countsDueAt;
}

/** Owns revisions, canary nodes and promotion. It touches no pod. */
export class ParentLoop extends RolloutLoop {
  protected async reconcile(snapshot: RolloutSnapshot, state: LoopState) {
    const { daemonSet } = snapshot;
    const { writes, refusals } = state;
    // A refusal is about one spec, so a new spec is tried at once.
    const spec = `${daemonSet.metadata.generation}:`;
    refusals.keepOnly(subject => subject.startsWith(spec));
    const creation = spec + CREATION;
    const replicaSetRefusal = refusals.get(creation)?.message;
    const decision = decideRollout(
      { ...snapshot, replicaSetRefusal },
      Date.now(),
    );
    const dueAt = countsDueAt(decision, state);
    if (dueAt) return Math.min(dueAt, decision.deadline ?? Infinity);
    const { daemonSets } = this.caches;
    const kept = `${spec}good revision`;
    let judged: ExtendedDaemonSet | undefined = daemonSet;
    const { patchDaemonSet: patch } = decision;
    if (patch) {
      await this.attempt(daemonSet, kept, state, async () => {
        const isDone = await writes.patch(daemonSets, daemonSet, patch);
        judged = isDone ? daemonSets.get(keyOf(daemonSet)) : undefined;
      });
    } else refusals.delete(kept);
    if (!judged || !(await this.report(daemonSets, judged, decision))) {
      return undefined;
    }

    const { createReplicaSet: manifest } = decision;
    const { namespace } = daemonSet.metadata;
    const steps = {
      [creation]: async () => {
        if (manifest)
          await writes.create(this.caches.replicaSets, namespace, manifest);
      },
      [`${spec}history`]: () => this.keepHistory(daemonSet, decision, writes),
      [`${spec}template`]: () =>
        this.keepPodTemplate(snapshot, decision, writes),
    };
    for (const [subject, step] of Object.entries(steps)) {
      await this.attempt(daemonSet, subject, state, step);
    }
    const retries = [...refusals.values()].map(({ retryAt }) => retryAt);
    return earliest(decision.deadline, ...retries);
  }

  /** Makes a write, unless it is backing off after a refusal. */
  private async attempt(
    daemonSet: KubeObject,
    subject: string,
    { refusals }: LoopState,
    write: () => Promise<void>,
  ): Promise<void> {
    if (Date.now() < (refusals.get(subject)?.retryAt ?? 0)) return;
    try {
      await write();
      refusals.delete(subject);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusals.note(subject, error.message);
      if (subject.endsWith(CREATION)) this.queue.add(keyOf(daemonSet));
      else this.warn(daemonSet, error);
    }
  }

  /** The roll-out goes on without this write, so it is no reason to stall. */
  private warn(daemonSet: KubeObject, { message }: Error): void {
    const event = { type: 'Warning', reason: 'WriteRefused', message } as const;
    this.runtime.events.record(this.caches.daemonSets.type, daemonSet, event);
  }

  private async keepHistory(
    daemonSet: KubeObject,
    { patchReplicaSets, deleteReplicaSets }: ParentDecision,
    writes: CachedWrites,
  ): Promise<void> {
    const { daemonSets, replicaSets } = this.caches;
    const adopts = patchReplicaSets.some(e => e.patch.metadata.ownerReferences);
    if (adopts && !(await writes.mayOwn(daemonSets, daemonSet))) return;
    for (const { replicaSet, patch } of patchReplicaSets) {
      await writes.patch(replicaSets, replicaSet, patch);
    }
    for (const replicaSet of deleteReplicaSets) {
      await writes.delete(replicaSets, replicaSet);
    }
  }

  private async keepPodTemplate(
    { daemonSet, podTemplate: stored }: RolloutSnapshot,
    { podTemplate }: ParentDecision,
    writes: CachedWrites,
  ): Promise<void> {
    if (!podTemplate) return;
    const { podTemplates } = this.caches;
    const { manifest } = podTemplate;
    if (stored) {
      const metadata = { ...stored.metadata, ...manifest.metadata };
      await writes.replace(podTemplates, { ...manifest, metadata });
    } else {
      await writes.create(podTemplates, daemonSet.metadata.namespace, manifest);
    }
  }
}
