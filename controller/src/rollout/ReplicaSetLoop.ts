import { ApiError, isApiError } from '@mcad/client';
import {
  decideRolloutPods,
  keyOf,
  trueCondition,
  type RolloutPodManifest,
  type RolloutPodsDecision,
  type RolloutSnapshot,
} from '@mcad/core';
import { labelledRollout } from '../runtime/Caches';
import { isRefusal, type CachedWrites } from './CachedWrites';
import { RolloutLoop, type Memory } from './RolloutLoop';

const PARALLEL_WRITES = 16;

interface PodWrite {
  /** The one to report a refusal on. */
  replicaSet?: string;
  send(): Promise<unknown>;
}

/** Sends them all, a few at a time, and returns those that failed. */
async function sendAll(writes: PodWrite[]) {
  const failures: { replicaSet?: string; error: unknown }[] = [];
  const waiting = writes.values();
  const work = async () => {
    for (const { replicaSet, send } of waiting) {
      await send().catch(error => failures.push({ replicaSet, error }));
      // A server that asks for less must not get the rest of the batch.
      if (isApiError(failures.at(-1)?.error, 'Throttled')) return;
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_WRITES }, work));
  return failures;
}

/** Owns pods and the canary's verdict. It never writes to the parent. */
export class ReplicaSetLoop extends RolloutLoop {
  protected async pass(snapshot: RolloutSnapshot, memory: Memory) {
    const { writes, refusals } = memory;
    const { daemonSet } = snapshot;
    const decision = decideRolloutPods(
      {
        ...snapshot,
        podRefusals: refusals.all('message'),
        podRetries: refusals.all('retryAt'),
      },
      Date.now(),
    );
    // The statuses record the pod writes, so all must be stored first.
    for (const { replicaSet, ...news } of decision.statuses) {
      const isStored = await this.report(
        this.caches.replicaSets,
        replicaSet,
        news,
      );
      if (!isStored) return undefined;
    }
    refusals.keepOnly(name => this.reportsError(snapshot, name));

    const podWrites = this.podWrites(snapshot, decision, writes);
    const failures = await sendAll(podWrites);
    for (const name of new Set(podWrites.map(each => each.replicaSet))) {
      if (name === undefined) continue;
      const errors = failures.filter(each => each.replicaSet === name);
      // The least message, so that the order of the answers changes no status.
      const [refusal] = errors
        .flatMap(({ error }) => (isRefusal(error) ? [error.message] : []))
        .sort();
      const known = refusals.get(name)?.message;
      if (refusal) refusals.note(name, refusal);
      else if (!errors.length) refusals.clear(name);
      if (refusals.get(name)?.message !== known)
        this.queue.add(keyOf(daemonSet));
    }
    const failure = failures.find(
      each => !each.replicaSet || !isRefusal(each.error),
    );
    if (failure) throw failure.error;
    const retries = [...refusals.all('retryAt').values()].filter(
      at => at > Date.now(),
    );
    const next = Math.min(decision.deadline ?? Infinity, ...retries);
    return next === Infinity ? undefined : next;
  }

  /** Once a replica set has nothing left to write, its refusal is history. */
  private reportsError({ daemonSet }: RolloutSnapshot, name: string): boolean {
    const key = `${daemonSet.metadata.namespace}/${name}`;
    const { conditions } = this.caches.replicaSets.get(key)?.status ?? {};
    return trueCondition(conditions, 'ReconcileError') !== undefined;
  }

  private podWrites(
    snapshot: RolloutSnapshot,
    { createPods, deletePods, labelPods }: RolloutPodsDecision,
    writes: CachedWrites,
  ): PodWrite[] {
    const { pods } = this.caches;
    return [
      ...createPods.map(({ replicaSet, pod }) => ({
        replicaSet,
        send: () => this.createPod(snapshot, pod, writes),
      })),
      ...deletePods.map(({ replicaSet, pod }) => ({
        replicaSet,
        send: () => writes.delete(pods, pod),
      })),
      ...labelPods.map(({ pod, patch }) => ({
        send: () => writes.patch(pods, pod, patch),
      })),
    ];
  }

  private async createPod(
    { daemonSet, pods: judged }: RolloutSnapshot,
    pod: RolloutPodManifest,
    writes: CachedWrites,
  ): Promise<void> {
    const { pods } = this.caches;
    if (await writes.create(pods, daemonSet.metadata.namespace, pod)) return;
    const holder = pods.get(keyOf(pod));
    const isStranger =
      holder &&
      (labelledRollout(holder) !== keyOf(daemonSet) || judged.includes(holder));
    if (!isStranger) return;
    throw new ApiError(
      'Forbidden',
      `the name ${pod.metadata.name} is taken by a pod that is not of this roll-out`,
    );
  }
}
