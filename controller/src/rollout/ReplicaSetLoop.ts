import { ApiError } from '@mcad/client';
import {
  decideRolloutPods,
  keyOf,
  pressingStatuses,
  type RolloutPodManifest,
  type RolloutPodsDecision,
  type RolloutSnapshot,
} from '@mcad/core';
import { labelledRollout } from '../runtime/Caches';
import type { CachedWrites } from './CachedWrites';
import { RolloutLoop, type Memory } from './RolloutLoop';
import { sendAll, type PodWrite } from './sendAll';

const COALESCE_MS = 1000;

/** Enough for a pod with overrides, and then its bare template. */
const REHEARSAL_ROUNDS = 2;

function decide(snapshot: RolloutSnapshot, { refusals, rehearsals }: Memory) {
  rehearsals.keepFor(snapshot.daemonSet.metadata.generation);
  const answers = {
    podRefusals: refusals.current,
    acceptedPods: rehearsals.accepted,
  };
  return decideRolloutPods({ ...snapshot, ...answers }, Date.now());
}

/** Statuses that only tell of progress are written once a second. */
function statusesDue(decision: RolloutPodsDecision, memory: Memory) {
  const pressing = pressingStatuses(decision);
  const progress = decision.statuses.filter(each => !pressing.includes(each));
  if (progress.length) {
    memory.countsDueAt ??= Date.now() + COALESCE_MS;
    if (Date.now() < memory.countsDueAt) return { pressing, progress: [] };
  }
  memory.countsDueAt = undefined;
  return { pressing, progress };
}

/** Owns pods and the canary's verdict. It never writes to the parent. */
export class ReplicaSetLoop extends RolloutLoop {
  protected async pass(first: RolloutSnapshot, memory: Memory) {
    const { writes, refusals, rehearsals } = memory;
    const key = keyOf(first.daemonSet);
    let snapshot = first;
    let decision = decide(snapshot, memory);
    let unanswered: unknown[] = [];
    // Dry runs come before the statuses, so that a new leader does not clear an error that stands.
    for (let round = 0; round < REHEARSAL_ROUNDS; round++) {
      if (!decision.rehearsePods.length || unanswered.length) break;
      unanswered = await rehearsals.run(decision.rehearsePods);
      const latest = this.caches.snapshot(key);
      if (!latest) return undefined;
      snapshot = latest;
      decision = decide(snapshot, memory);
    }
    const { pressing, progress } = statusesDue(decision, memory);
    // These record the pod writes and charge them to the allowance, so all must be stored first.
    if (!(await this.reportAll(pressing))) return undefined;
    const open = new Set(decision.openRefusals);
    refusals.keepOnly(subject => open.has(subject));

    const podWrites = this.podWrites(snapshot, decision, writes);
    const [{ errors, wasRefused }, unreported] = await Promise.all([
      sendAll(podWrites, refusals, this.runtime.client.brake),
      this.reportAll(progress).then(
        () => [],
        (error: unknown) => [error],
      ),
    ]);
    // The server's rules may have changed since the dry runs.
    if (wasRefused) rehearsals.accepted.clear();
    const failures = [...errors, ...unreported, ...unanswered];
    if (failures.length) throw failures[0];
    if (wasRefused || decision.rehearsePods.length) this.queue.add(key);
    const { deadline = Infinity } = decision;
    return memory.countsDueAt
      ? Math.min(memory.countsDueAt, deadline)
      : decision.deadline;
  }

  /** False if a replica set has changed, which wakes the loop again. */
  private async reportAll(statuses: RolloutPodsDecision['statuses']) {
    const { replicaSets } = this.caches;
    for (const { replicaSet, ...news } of statuses) {
      if (!(await this.report(replicaSets, replicaSet, news))) return false;
    }
    return true;
  }

  private podWrites(
    snapshot: RolloutSnapshot,
    { createPods, deletePods, labelPods }: RolloutPodsDecision,
    writes: CachedWrites,
  ): PodWrite[] {
    const { pods } = this.caches;
    return [
      ...createPods.map(({ subject, pod }) => ({
        subject,
        send: () => this.createPod(snapshot, pod, writes),
      })),
      ...deletePods.map(({ subject, pod }) => ({
        subject,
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
