import { ApiError, isApiError, type WriteBrake } from '@mcad/client';
import {
  decideRolloutPods,
  keyOf,
  onlyCountsMoved,
  type RolloutPodManifest,
  type RolloutPodsDecision,
  type RolloutSnapshot,
} from '@mcad/core';
import { labelledRollout } from '../runtime/Caches';
import { isRefusal, type CachedWrites } from './CachedWrites';
import type { Refusals } from './Refusals';
import { RolloutLoop, type Memory } from './RolloutLoop';

const PARALLEL_WRITES = 16;
const COALESCE_MS = 1000;

/** Enough for a pod with overrides, and then its bare template. */
const REHEARSAL_ROUNDS = 2;

interface PodWrite {
  /** What to remember a refusal by. */
  subject?: string;
  send(): Promise<unknown>;
}

/** Sends them all, a few at a time. Notes what is refused, and returns the other errors. */
async function sendAll(
  writes: PodWrite[],
  refusals: Refusals,
  brake: WriteBrake,
) {
  const errors: unknown[] = [];
  let wasRefused = false;
  const waiting = writes.values();
  const work = async () => {
    for (const { subject, send } of waiting) {
      try {
        await send();
        if (subject) refusals.clear(subject);
      } catch (error) {
        if (subject && isRefusal(error)) {
          refusals.note(subject, error.message);
          wasRefused = true;
        } else {
          errors.push(error);
        }
      }
      // A server that asks for less, or fails at everything, must not get the rest of the batch.
      if (isApiError(errors.at(-1), 'Throttled')) return;
      if (errors.length && brake.engaged) return;
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_WRITES }, work));
  return { errors, wasRefused };
}

function decide(snapshot: RolloutSnapshot, { refusals, rehearsals }: Memory) {
  rehearsals.keepFor(snapshot.daemonSet.metadata.generation);
  const answers = {
    podRefusals: refusals.current,
    acceptedPods: rehearsals.accepted,
  };
  return decideRolloutPods({ ...snapshot, ...answers }, Date.now());
}

/** Leaves out counts that are still moving, but for once a second. */
function statusesDue({ statuses }: RolloutPodsDecision, memory: Memory) {
  const pressing = statuses.filter(
    ({ replicaSet, status }) => !onlyCountsMoved(replicaSet.status, status),
  );
  if (pressing.length < statuses.length) {
    memory.countsDueAt ??= Date.now() + COALESCE_MS;
    if (Date.now() < memory.countsDueAt) return pressing;
  }
  memory.countsDueAt = undefined;
  return statuses;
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
    // The statuses record the pod writes, so all must be stored first.
    for (const { replicaSet, ...news } of statusesDue(decision, memory)) {
      const isStored = await this.report(
        this.caches.replicaSets,
        replicaSet,
        news,
      );
      if (!isStored) return undefined;
    }
    const open = new Set(decision.openRefusals);
    refusals.keepOnly(subject => open.has(subject));

    const podWrites = this.podWrites(snapshot, decision, writes);
    const { errors, wasRefused } = await sendAll(
      podWrites,
      refusals,
      this.runtime.client.brake,
    );
    // The server's rules may have changed since the dry runs.
    if (wasRefused) rehearsals.accepted.clear();
    const failures = [...errors, ...unanswered];
    if (failures.length) throw failures[0];
    if (wasRefused || decision.rehearsePods.length) this.queue.add(key);
    const { deadline = Infinity } = decision;
    return memory.countsDueAt
      ? Math.min(memory.countsDueAt, deadline)
      : decision.deadline;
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
